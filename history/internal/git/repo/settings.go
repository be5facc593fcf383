package repo

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// settings maps each git config key, such as "core.bare", to its values in order.
// Keys are lowercase, except for the subsection.
type settings map[string][]setting

type setting struct {
	text string
	// isValueless is set for a key without "=", which means true.
	isValueless bool
}

// findLast returns the effective value of a single-valued setting.
func (s settings) findLast(key string) (value setting, isSet bool) {
	if values := s[key]; len(values) > 0 {
		return values[len(values)-1], true
	}
	return setting{}, false
}

func (s settings) getString(key string) string {
	value, _ := s.findLast(key)
	return value.text
}

func (s settings) getBool(key string, defaultValue bool) (bool, error) {
	found, isSet := s.findLast(key)
	if !isSet {
		return defaultValue, nil
	}
	if found.isValueless {
		return true, nil
	}
	value, err := parseBoolean(found.text)
	if err != nil {
		return false, fmt.Errorf("config setting %s: %w", key, err)
	}
	return value, nil
}

func parseBoolean(text string) (bool, error) {
	switch strings.ToLower(text) {
	case "true", "yes", "on":
		return true, nil
	case "false", "no", "off", "":
		return false, nil
	}
	number, err := strconv.ParseInt(text, 0, 0)
	if err != nil {
		return false, fmt.Errorf("invalid boolean value %q", text)
	}
	return number != 0, nil
}

// readAllSettings returns the effective configuration: system, global and local, with includes, plus that of
// the environment and git -c. It starts a subprocess, so call it only when a setting is needed.
// Without git it returns only the local settings.
func (r *Repo) readAllSettings(ctx context.Context) (settings, error) {
	listing, err := r.runGit(ctx, "config", "--list", "-z")
	if errors.Is(err, errNoGit) {
		if r.localSettings.hasInclude() {
			return nil, fmt.Errorf("following an include in the repository's config requires git, but %w", err)
		}
		return r.localSettings, nil
	}
	if err != nil {
		return nil, fmt.Errorf("reading the git config: %w", err)
	}
	// A git that is too old for the repository's format omits the local settings.
	listed := settings{}
	listed.addListing(listing)
	all := maps.Clone(r.localSettings)
	maps.Copy(all, listed)
	return all, nil
}

// addListing adds the output of git config --list -z.
func (s settings) addListing(listing string) {
	for entry := range strings.SplitSeq(listing, "\x00") {
		if key, text, hasValue := strings.Cut(entry, "\n"); key != "" {
			s[key] = append(s[key], setting{text: text, isValueless: !hasValue})
		}
	}
}

func (s settings) hasInclude() bool {
	for key := range s {
		if key == "include.path" || strings.HasPrefix(key, "includeif.") {
			return true
		}
	}
	return false
}

// readPathSetting returns the absolute path in each value of key. An empty value stays empty.
// A value with the prefix ":(optional)" is omitted if its file does not exist.
func (r *Repo) readPathSetting(ctx context.Context, all settings, key string) ([]string, error) {
	var paths []string
	for _, value := range all[key] {
		text, isOptional := strings.CutPrefix(value.text, ":(optional)")
		path, err := r.expandPath(ctx, text)
		if err != nil {
			return nil, err
		}
		if _, err := os.Stat(path); isOptional && isNotExist(err) {
			continue
		}
		paths = append(paths, path)
	}
	return paths, nil
}

// expandPath makes a path from a setting absolute.
func (r *Repo) expandPath(ctx context.Context, path string) (string, error) {
	if relative, ok := strings.CutPrefix(path, "~/"); ok {
		home, err := os.UserHomeDir()
		return filepath.Join(home, relative), err
	}
	// These are another user's home directory, and the directory in which git is installed.
	if strings.HasPrefix(path, "~") || strings.HasPrefix(path, "%(prefix)/") {
		expanded, err := r.runGit(ctx, "config", "-z", "--type=path", "--default", path, "--get", "symhist.unset")
		return strings.TrimSuffix(expanded, "\x00"), err
	}
	return resolvePath(r.baseDir, path), nil
}
