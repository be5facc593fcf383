package repo

import "fmt"

// environment looks up git's environment variables. An empty value counts as unset.
// Only checkSafety reads a GIT_ variable in any other way.
type environment func(name string) string

// getPath returns the value of the variable name as an absolute path, resolved against base, or "".
func (env environment) getPath(name, base string) string { return resolvePath(base, env(name)) }

func (env environment) getBool(name string, defaultValue bool) (bool, error) {
	if env(name) == "" {
		return defaultValue, nil
	}
	value, err := parseBoolean(env(name))
	if err != nil {
		return false, fmt.Errorf("environment variable %s: %w", name, err)
	}
	return value, nil
}

// listVariables returns NAME=VALUE for each of names that is set.
func (env environment) listVariables(names ...string) []string {
	var variables []string
	for _, name := range names {
		if value := env(name); value != "" {
			variables = append(variables, name+"="+value)
		}
	}
	return variables
}

// listPassedVariables returns the variables that affect git's output and do not locate the repository.
func (env environment) listPassedVariables() []string {
	variables := env.listVariables(
		"GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM", "GIT_CONFIG_GLOBAL", "GIT_CONFIG_PARAMETERS", "GIT_CONFIG_COUNT",
		"GIT_ATTR_SYSTEM", "GIT_ATTR_NOSYSTEM", "GIT_ATTR_GLOBAL", "GIT_ATTR_SOURCE",
		"GIT_NO_REPLACE_OBJECTS", "GIT_REPLACE_REF_BASE", "GIT_GRAFT_FILE", "GIT_SHALLOW_FILE",
	)
	for n := 0; ; n++ {
		key := fmt.Sprint("GIT_CONFIG_KEY_", n)
		value := fmt.Sprint("GIT_CONFIG_VALUE_", n)
		if env(key) == "" {
			return variables
		}
		variables = append(variables, key+"="+env(key), value+"="+env(value))
	}
}
