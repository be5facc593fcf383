package project

// Python's module search path is known only at run time. An absolute import is looked up in the usual entries: the
// repository root, the importing script's directory and its ancestors, and any directory that is named src or lib or
// contains a manifest. None of them may be inside a package. An import of a package that exists only elsewhere is
// Unknown.

import (
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

var pythonManifests = []string{"pyproject.toml", "setup.py", "setup.cfg"}

func parsePyprojectName(text []byte) (string, error) {
	var decoded struct{ Project struct{ Name string } }
	err := toml.Unmarshal(text, &decoded)
	return decoded.Project.Name, err
}

// IsPythonPackage reports whether directory is a regular package or a stub package.
func (t *Tree) IsPythonPackage(directory string) bool {
	return t.HasFile(path.Join(directory, "__init__.py")) || t.HasFile(path.Join(directory, "__init__.pyi"))
}

// findPythonRoot returns the source root of the files in directory: the parent of their outermost package.
func (t *Tree) findPythonRoot(directory string) string {
	return t.computeOnce("python root", directory, func() string {
		root := directory
		for ancestor := range iterateAncestors(directory) {
			if ancestor != "." && t.IsPythonPackage(ancestor) {
				root = path.Dir(ancestor)
			}
		}
		return root
	})
}

// FindPythonModule returns the file of the module at stem, a path without an extension, or "". For a namespace package,
// which has no __init__.py, it returns the directory with a trailing slash.
func (t *Tree) FindPythonModule(stem string) string {
	for _, suffix := range []string{"/__init__.py", "/__init__.pyi", ".py", ".pyi"} {
		if file := path.Clean(stem + suffix); t.HasFile(file) {
			return file
		}
	}
	if slices.ContainsFunc(t.listDescendants(stem), func(file string) bool { return strings.HasSuffix(file, ".py") }) {
		return stem + "/"
	}
	return ""
}

// GetPythonModuleName returns the dotted name of file, a result of FindPythonModule.
func (t *Tree) GetPythonModuleName(file string) string {
	stem := strings.TrimSuffix(strings.TrimSuffix(path.Clean(file), path.Ext(file)), "/__init__")
	name, _ := cutPathPrefix(t.findPythonRoot(path.Dir(path.Clean(file))), stem)
	return strings.ReplaceAll(name, "/", ".")
}

// listPythonRoots returns the directories that are likely to be on every file's search path.
func (t *Tree) listPythonRoots() []string {
	return t.computeOnce("python roots", "", func() []string {
		roots := []string{"."}
		for _, file := range t.paths {
			if slices.Contains(pythonManifests, path.Base(file)) {
				roots = append(roots, path.Dir(file))
			} else if strings.HasSuffix(file, ".py") {
				if root := t.findPythonRoot(path.Dir(file)); isOneOf(path.Base(root), "src", "lib", "Lib", "python") {
					roots = append(roots, root)
				}
			}
		}
		slices.Sort(roots)
		return filterPaths(slices.Compact(roots), func(root string) bool { return t.findPythonRoot(root) == root })
	})
}

// ResolvePythonImport resolves name, the first component of an absolute import in the file from, to a module's file.
func (t *Tree) ResolvePythonImport(from, name string) Import {
	root := t.findPythonRoot(path.Dir(from))
	return t.computeOnce("python import", root+"\n"+name, func() Import {
		var found, namespacePackages []string
		searchRoot := func(root string) {
			if file := t.FindPythonModule(path.Join(root, name)); strings.HasSuffix(file, "/") {
				namespacePackages = append(namespacePackages, file)
			} else if file != "" {
				found = append(found, file)
			}
		}
		for ancestor := root; len(found) == 0 && ancestor != "."; ancestor = path.Dir(ancestor) {
			searchRoot(ancestor)
		}
		if len(found) == 0 {
			for _, other := range t.listPythonRoots() {
				searchRoot(other)
			}
		}
		isPackage := func(file string) bool {
			return path.Base(path.Dir(file)) == name && t.GetPythonModuleName(file) == name
		}
		if len(found) == 0 && !slices.ContainsFunc(t.byBase["__init__.py"], isPackage) {
			if found = slices.Compact(namespacePackages); len(found) == 0 {
				return Import{External, name}
			}
		}
		return newLocalImport(FindNearestPaths(found, root+"/")...)
	})
}
