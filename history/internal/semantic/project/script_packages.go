package project

// The entry points in a package.json usually name build outputs, which are not in the repository, so each is mapped to
// its probable source: "dist/index.js" to "src/index.ts". Where several candidates exist, the order differs on purpose.
// An import resolves to the file that Node.js would load. The public API is read from type declarations in preference
// to code, and from sources in preference to a committed bundle.

import (
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"
)

// ScriptPackage is a package.json. It tolerates fields of any type, as npm does.
type ScriptPackage struct {
	// Name is "" if the package has none.
	Name      string
	IsPrivate bool
	// IsProgram reports that the package declares executables, and nothing to import.
	IsProgram bool
	// Files are its library sources. Only ListScriptPackages sets them.
	Files []string

	directory string
	// exports maps each subpath, such as "." or "./a/*", to a path, or to arrays and conditions of paths. If
	// "exports" is instead the shorthand for ".", it is in fields.
	exports map[string]any
	fields  struct{ Name, Private, Bin, Exports, Source, Types, Typings, Module, Main any }
}

func parseScriptPackage(directory string, text []byte) (ScriptPackage, error) {
	p := ScriptPackage{directory: directory}
	err := json.Unmarshal(text, &p.fields)
	p.Name, _ = p.fields.Name.(string)
	p.IsPrivate = p.fields.Private == true || p.fields.Private == "true"
	p.IsProgram = p.fields.Bin != nil && p.fields.Main == nil && p.fields.Exports == nil
	if object, isObject := p.fields.Exports.(map[string]any); isObject {
		p.exports = maps.Clone(object)
		maps.DeleteFunc(p.exports, func(key string, _ any) bool { return !strings.HasPrefix(key, ".") })
	}
	if len(p.exports) > 0 {
		p.fields.Exports = nil
	}
	return p, err
}

// listTargets returns the paths at any depth of a JSON value. Conditions are in sorted order after firstCondition.
func listTargets(value any, firstCondition string) (targets []string) {
	switch v := value.(type) {
	case string:
		return []string{v}
	case []any:
		for _, element := range v {
			targets = append(targets, listTargets(element, firstCondition)...)
		}
	case map[string]any:
		targets = listTargets(v[firstCondition], firstCondition)
		for _, key := range slices.Sorted(maps.Keys(v)) {
			targets = append(targets, listTargets(v[key], firstCondition)...)
		}
	}
	return targets
}

// listSourceStems returns the probable sources of a build output: src/esm/a and src/a for dist/esm/a.
func listSourceStems(output string) (stems []string) {
	for _, rest, found := strings.Cut(output, "/"); found; _, rest, found = strings.Cut(rest, "/") {
		stems = append(stems, "src/"+rest)
	}
	return stems
}

// indexScriptPackages returns the package.json files by package name.
func (t *Tree) indexScriptPackages() map[string][]string {
	return t.computeOnce("script packages", "", func() map[string][]string {
		filesByName := map[string][]string{}
		for _, file := range slices.DeleteFunc(slices.Clone(t.byBase["package.json"]), isScriptFixture) {
			if p, isValid := t.loadManifest(file, parseScriptPackage); isValid && p.Name != "" {
				filesByName[p.Name] = append(filesByName[p.Name], file)
			}
		}
		return filesByName
	})
}

// resolveEntryPoint resolves subpath, such as "." or "./a", in the package of manifest, which need not exist.
func (t *Tree) resolveEntryPoint(from, manifest, subpath string) Import {
	p, _ := t.loadManifest(manifest, parseScriptPackage)
	var targets []string
	for _, pattern := range slices.Sorted(maps.Keys(p.exports)) {
		if middle, found := matchWildcard(pattern, subpath); found {
			for _, target := range listTargets(p.exports[pattern], "") {
				targets = append(targets, strings.Replace(target, "*", middle, 1))
			}
		}
	}
	fallback := []any{subpath}
	if f := p.fields; subpath == "." {
		fallback = []any{f.Exports, f.Source, f.Module, f.Main, f.Types, f.Typings, "index"}
	}
	for _, target := range append(targets, listTargets(fallback, "")...) {
		output := path.Clean(target)
		for _, stem := range append([]string{output, "src/" + output}, listSourceStems(output)...) {
			if file := t.findScriptFile(from, path.Join(p.directory, stem)); file != "" && target != "" {
				return newLocalImport(file)
			}
		}
	}
	return Import{}
}

// ListScriptPackages returns the packages outside auxiliary directories, or one for the root if there are none. It
// assigns each of sources to the nearest package.
func (t *Tree) ListScriptPackages(sources []string) (packages []ScriptPackage) {
	indexByDirectory := map[string]int{}
	for _, file := range t.FindLibraryFiles("package.json") {
		// An unnamed package.json in a subdirectory only sets options for that directory.
		if p, _ := t.loadManifest(file, parseScriptPackage); p.Name != "" || p.directory == "." {
			indexByDirectory[p.directory] = len(packages)
			packages = append(packages, p)
		}
	}
	if len(packages) == 0 {
		return []ScriptPackage{{directory: ".", Files: sources}}
	}
	for _, file := range sources {
		for directory := range iterateAncestors(path.Dir(file)) {
			if n, found := indexByDirectory[directory]; found {
				packages[n].Files = append(packages[n].Files, file)
				break
			}
		}
	}
	return packages
}

// ListEntryPoints maps each import specifier of p to its source file. If no source is found, each of p.Files is an
// entry point.
func (p ScriptPackage) ListEntryPoints() map[string]string {
	targetBySubpath := maps.Clone(p.exports)
	maps.DeleteFunc(targetBySubpath, func(subpath string, target any) bool {
		// A mapping such as "./*": "./*" only preserves legacy deep imports, and is not an entry point.
		return strings.HasSuffix(subpath, "*") && target == subpath
	})
	if f := p.fields; len(targetBySubpath) == 0 {
		targetBySubpath = map[string]any{".": []any{f.Source, f.Exports, f.Types, f.Typings, f.Module, f.Main}}
	}
	entries := map[string]string{}
	for subpath, target := range targetBySubpath {
		for middle, source := range p.findSources(subpath, listTargets(target, "types")) {
			entries[path.Join(p.Name, strings.Replace(subpath, "*", middle, 1))] = source
		}
	}
	if len(entries) > 0 {
		return entries
	}
	for _, file := range slices.Backward(p.Files) {
		module := trimScriptExtension(strings.TrimPrefix(file, p.directory+"/"))
		if !hasTopDirectory(module+"/", "scripts", "bin", "docs") {
			entries[path.Join(p.Name, strings.TrimSuffix(module, "/index"))] = file
		}
	}
	return entries
}

// findSources returns the sources of targets, keyed by the text that "*" matches. It tries listSourceStems, then the
// package's src/index, and finally the targets themselves.
func (p ScriptPackage) findSources(subpath string, targets []string) map[string]string {
	var sourceStems, literalStems []string
	for _, target := range targets {
		stem := trimScriptExtension(path.Clean(target))
		literalStems = append(literalStems, stem)
		if hasTopDirectory(stem, "dist", "lib", "build", "out", "esm", "cjs", "es", "types", "src") {
			sourceStems = append(sourceStems, listSourceStems(stem)...)
		}
	}
	if len(targets) > 0 && subpath == "." {
		sourceStems = append(sourceStems, "src/index")
	}
	if subpath == "." {
		literalStems = append(literalStems, "index", "src/index")
	}
	for _, stem := range slices.Concat(sourceStems, literalStems) {
		pattern, found := path.Join(p.directory, stem), map[string]string{}
		for _, file := range p.Files {
			module := trimScriptExtension(file)
			if middle, isMatch := matchWildcard(pattern, module); isMatch && module != pattern {
				found[middle] = file
			} else if rest, hasPrefix := strings.CutPrefix(module, pattern); hasPrefix && isOneOf(rest, "", "/index") {
				found[""] = cmp.Or(found[""], file)
			}
		}
		if len(found) > 0 {
			return found
		}
	}
	return nil
}
