package project

// A Go package is a directory. Its import path is the module path of the nearest go.mod plus the relative path. In a
// revision without a go.mod, the repository's import path is inferred from the imports of its files.

import (
	"bytes"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
)

// goModule is a root directory and the prefix of its import paths, which is "." for the standard library.
type goModule struct {
	prefix, directory string
}

var (
	goRemoteImport = regexp.MustCompile(`^\s*(?:import\s+)?(?:[\w.]+\s+)?"(\w[\w-]*\.[\w.-]+/[^"\s]+)"\s*$`)
	goMajorVersion = regexp.MustCompile(`[./]v\d+$`)
)

// parseGoModule parses the requirements only if the faster scan for a one-line module directive fails.
func parseGoModule(directory string, text []byte) (goModule, error) {
	switch modulePath := modfile.ModulePath(text); modulePath {
	case "std":
		return goModule{".", directory}, nil
	case "", "(":
		parsed, err := modfile.ParseLax("go.mod", text, nil)
		if err != nil || parsed.Module == nil {
			return goModule{}, err
		}
		return goModule{parsed.Module.Mod.Path, directory}, nil
	default:
		return goModule{modulePath, directory}, nil
	}
}

func (t *Tree) listGoModules() []goModule {
	return t.computeOnce("go modules", "", func() (modules []goModule) {
		for _, file := range t.byBase["go.mod"] {
			if m, isValid := t.loadManifest(file, parseGoModule); isValid && m.prefix != "" {
				modules = append(modules, m)
			}
		}
		if len(modules) == 0 {
			return t.inferGoModule()
		}
		return modules
	})
}

// Without a go.mod, the imports of about goSampledFiles files are sampled. The repository's import path is the prefix
// that matches the most directories, provided that it matches at least goMinMatches.
const (
	goSampledFiles = 300
	goMinMatches   = 2
)

func (t *Tree) inferGoModule() []goModule {
	sources := filterPaths(t.paths, func(file string) bool {
		return strings.HasSuffix(file, ".go") && !hasComponent(file, "vendor")
	})
	matches := map[string]map[string]bool{}
	for n := 0; n < len(sources); n += 1 + len(sources)/goSampledFiles {
		text, _ := t.readText(sources[n])
		for _, imported := range scanGoRemoteImports(text) {
			if prefix, directory := t.splitGoImportPath(imported); directory != "" {
				if matches[prefix] == nil {
					matches[prefix] = map[string]bool{}
				}
				matches[prefix][directory] = true
			}
		}
	}
	best := ""
	for _, prefix := range slices.Sorted(maps.Keys(matches)) {
		if len(matches[prefix]) >= max(goMinMatches, len(matches[best])+1) {
			best = prefix
		}
	}
	if best == "" {
		return nil
	}
	return []goModule{{best, "."}}
}

// scanGoRemoteImports returns the import paths with a host name that precede the first declaration in text.
func scanGoRemoteImports(text []byte) (paths []string) {
	for line := range bytes.Lines(text) {
		if bytes.HasPrefix(line, []byte("func ")) || bytes.HasPrefix(line, []byte("type ")) {
			break
		}
		if _, quoted, _ := bytes.Cut(line, []byte(`"`)); !bytes.Contains(quoted, []byte(".")) {
			continue
		}
		if found := goRemoteImport.FindSubmatch(line); found != nil {
			paths = append(paths, string(found[1]))
		}
	}
	return paths
}

// splitGoImportPath splits importPath before its longest suffix that is a package directory in the repository.
func (t *Tree) splitGoImportPath(importPath string) (prefix, directory string) {
	for n := range len(importPath) {
		if importPath[n] == '/' && t.isGoPackage(importPath[n+1:]) {
			return importPath[:n], importPath[n+1:]
		}
	}
	return "", ""
}

// ListGoFiles returns the Go files in directory.
func (t *Tree) ListGoFiles(directory string, withTests bool) []string {
	return filterPaths(t.byDirectory[directory], func(file string) bool {
		return strings.HasSuffix(file, ".go") && (withTests || !IsGoTest(file))
	})
}

func (t *Tree) isGoPackage(directory string) bool { return len(t.ListGoFiles(directory, false)) > 0 }

// GetGoImportPath returns the import path of the package in directory, or directory if it is in no module.
func (t *Tree) GetGoImportPath(directory string) string {
	if _, vendored, found := strings.Cut("/"+directory, "/vendor/"); found {
		return vendored
	}
	modules := t.listGoModules()
	for ancestor := range iterateAncestors(directory) {
		if n := slices.IndexFunc(modules, func(m goModule) bool { return m.directory == ancestor }); n >= 0 {
			rest, _ := cutPathPrefix(ancestor, directory)
			return path.Join(modules[n].prefix, rest)
		}
	}
	return directory
}

// ResolveGoImport resolves importPath, imported by the file from, to a directory.
func (t *Tree) ResolveGoImport(from, importPath string) Import {
	if strings.HasPrefix(importPath, ".") {
		return newLocalImport(path.Join(path.Dir(from), importPath))
	}
	var found []string
	for _, m := range t.listGoModules() {
		rest, isInModule := cutPathPrefix(m.prefix, importPath)
		if isInModule && t.isGoPackage(path.Join(m.directory, rest)) {
			found = append(found, path.Join(m.directory, rest)+"/")
		}
	}
	if found = FindNearestPaths(slices.Compact(found), from); len(found) > 0 {
		found[0] = path.Clean(found[0])
		return newLocalImport(found...)
	}
	for ancestor := range iterateAncestors(path.Dir(from)) {
		if directory := path.Join(ancestor, "vendor", importPath); t.isGoPackage(directory) {
			return newLocalImport(directory)
		}
	}
	if t.mayBeGoLocal(importPath) {
		return Import{}
	}
	return Import{External, importPath}
}

// mayBeGoLocal reports whether importPath may name a package of a repository whose module path is unknown.
func (t *Tree) mayBeGoLocal(importPath string) bool {
	host, _, _ := strings.Cut(importPath, "/")
	if len(t.listGoModules()) > 0 || !strings.Contains(host, ".") {
		return false
	}
	_, directory := t.splitGoImportPath(importPath)
	return directory != "" ||
		slices.Contains(GuessGoPackageNames(importPath), t.ReadGoPackageName(t.ListGoFiles(".", false)))
}

// GuessGoPackageNames returns the conventional package names for importPath: yaml for "a.org/go-yaml.v3".
func GuessGoPackageNames(importPath string) []string {
	last := path.Base(goMajorVersion.ReplaceAllString(importPath, ""))
	short := strings.TrimSuffix(strings.TrimSuffix(strings.TrimPrefix(last, "go-"), "-go"), ".go")
	stripper := strings.NewReplacer("-", "", ".", "")
	afterDot := short[strings.LastIndex(short, ".")+1:]
	return []string{path.Base(importPath), last, stripper.Replace(last), stripper.Replace(short), afterDot}
}

// ReadGoPackageName returns the name of the importable package in files, without parsing.
func (t *Tree) ReadGoPackageName(files []string) string {
	for _, file := range files {
		text, err := t.readFile(file)
		if err != nil || IsGoTest(file) {
			continue
		}
		if name := string(text.Tokens().Text(1)); name != "main" && name != "documentation" {
			return name
		}
	}
	return ""
}
