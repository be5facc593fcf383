package project

// Three rules classify paths by name, and differ on purpose. IsLibrarySource and IsAuxiliary exclude code from a public
// API, so they match whole components. LooksLikeTest ranks the files of a patch, so it matches words within names, and
// not examples or vendored code. Import resolution excludes only isScriptFixture, since tests and examples have
// imports.

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

var auxiliaryDirectories = strings.Fields(`test tests testdata testsuite __tests__ __mocks__ __fixtures__ fixtures e2e
	example examples sample samples demo demos bench benches benchmark benchmarks fuzz
	vendor third_party thirdparty 3rdparty node_modules`)

// IsAuxiliary reports whether any component of directory is hidden, or is an auxiliary directory in any language.
func IsAuxiliary(directory string) bool {
	return anyComponent(directory, func(name string) bool {
		return slices.Contains(auxiliaryDirectories, strings.ToLower(name)) || len(name) > 1 && name[0] == '.'
	})
}

// IsLibrarySource reports whether file may be part of a library: it is not a test, an example, a build script or
// vendored code. language is the lexer's name for the file's language.
func IsLibrarySource(language, file string) bool {
	directory, base := path.Dir(file), path.Base(file)
	switch language {
	case "csharp":
		return !IsAuxiliary(directory) && !anyComponent(directory, func(name string) bool { // such as Shop.Tests
			return strings.HasSuffix(name, "Tests") ||
				isOneOf(path.Ext(name), ".Test", ".Specs", ".Benchmarks", ".Samples")
		})
	case "go":
		isIgnored := strings.HasPrefix(file, "_") || strings.Contains(file, "/_")
		return !isIgnored && !IsGoTest(file) && !IsAuxiliary(directory)
	case "java", "kotlin":
		return isJVMLibrarySource(file) && path.Ext(file) != ".kts"
	case "javascript", "typescript":
		parts := strings.Split(base, ".")
		return !isOneOf(parts[0], "", "test") && !IsAuxiliary(directory) &&
			!slices.ContainsFunc(parts[1:], func(part string) bool {
				return isOneOf(part, "test", "spec", "test-d", "stories", "bench", "config", "min")
			})
	case "python":
		name := strings.TrimSuffix(base, path.Ext(base))
		isTest := strings.HasPrefix(name, "test_") || strings.HasSuffix(name, "_test") ||
			isOneOf(name, "conftest", "tests")
		isProgram := isOneOf(name, "setup", "noxfile", "__main__") ||
			hasTopDirectory(file, "scripts", "tools", "bin", "docs", "doc")
		// A "test" subpackage often has test utilities for the package's users.
		return !isTest && !isProgram && !IsAuxiliary(strings.ReplaceAll(directory+"/", "/test/", "/"))
	case "ruby":
		return path.Ext(file) == ".rb" && !IsAuxiliary(directory) && !hasComponent(file, "spec") &&
			!hasTopDirectory(file, "features", "bin")
	case "rust":
		return !IsAuxiliary(strings.SplitAfter(file, "src/")[0])
	}
	return !IsAuxiliary(directory)
}

// isJVMLibrarySource checks only the source root, since a package may be called com.example.
func isJVMLibrarySource(file string) bool {
	root := guessJVMSourceRoot(file)
	isTestSet := func(name string) bool { // such as jvmTest, testFixtures and guava-tests
		return strings.HasSuffix(name, "Test") || strings.HasSuffix(name, "-tests") ||
			isOneOf(name, "testFixtures", "jmh", "it")
	}
	return !IsAuxiliary(root) && !anyComponent(root, isTestSet) && !hasTopDirectory(file, "buildSrc")
}

// ListPublicHeaders returns the C and C++ headers in paths that are under an "include" directory, or else all of them.
func ListPublicHeaders(paths []string) []string {
	headers := filterPaths(paths, func(file string) bool {
		return isOneOf(strings.ToLower(path.Ext(file)), ".h", ".hh", ".hpp", ".hxx", ".h++")
	})
	for _, isPublic := range []func(string) bool{
		func(file string) bool { return hasTopDirectory(file, "include") },
		func(file string) bool {
			return hasComponent(file, "include") && !hasComponent(file, "deps", "external", "contrib")
		},
	} {
		if public := filterPaths(headers, isPublic); len(public) > 0 {
			return public
		}
	}
	return headers
}

// FindLibraryFiles is FindByName without the files in auxiliary directories.
func (t *Tree) FindLibraryFiles(base string) []string {
	return filterPaths(t.byBase[base], func(file string) bool { return !IsAuxiliary(path.Dir(file)) })
}

// IsGoTest reports whether only "go test" compiles file.
func IsGoTest(file string) bool { return strings.HasSuffix(file, "_test.go") }

// IsGoInternal reports whether other modules cannot import the package of file.
func IsGoInternal(file string) bool { return hasComponent(file, "internal") }

var getTestPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(
		`(?i:(^|[/_.-])(tests?|testing|testdata|testsuite|specs?|unittests?|selftests?)[/_.-])|[a-z]Tests?\.\w+$`)
})

// LooksLikeTest reports whether file or one of its directories has a usual name for tests, in any language.
func LooksLikeTest(file string) bool { return getTestPattern().MatchString(file) }

// isScriptFixture reports whether the package.json at file is an installed dependency or test data.
func isScriptFixture(file string) bool {
	return hasComponent(file, "node_modules") || strings.Contains(file, "fixtures")
}

// hasTopDirectory reports whether the first path component of file is one of directories.
func hasTopDirectory(file string, directories ...string) bool {
	top, _, isNested := strings.Cut(file, "/")
	return isNested && isOneOf(top, directories...)
}

func hasComponent(file string, names ...string) bool {
	return anyComponent(file, func(name string) bool { return isOneOf(name, names...) })
}

func anyComponent(file string, matches func(name string) bool) bool {
	return slices.ContainsFunc(strings.Split(file, "/"), matches)
}

func filterPaths(paths []string, matches func(file string) bool) (found []string) {
	for _, file := range paths {
		if matches(file) {
			found = append(found, file)
		}
	}
	return found
}

func isOneOf(name string, names ...string) bool { return slices.Contains(names, name) }
