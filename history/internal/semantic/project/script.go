package project

// A JavaScript or TypeScript import specifier is relative, is mapped by the nearest tsconfig.json, or starts with a
// package name. A package is local if some package.json has that name.

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

var scriptExtensions = []string{".ts", ".tsx", ".js", ".jsx", ".mts", ".cts", ".mjs", ".cjs", ".vue", ".svelte"}

// IsScript reports whether file has the extension of a JavaScript or TypeScript module.
func IsScript(file string) bool { return slices.Contains(scriptExtensions, path.Ext(file)) }

// trimScriptExtension returns file without an extension such as ".js" or ".d.ts".
func trimScriptExtension(file string) string {
	if !IsScript(file) {
		return file
	}
	return strings.TrimSuffix(strings.TrimSuffix(file, path.Ext(file)), ".d")
}

// ResolveScriptImport resolves specifier, imported by the file from, to a file.
func (t *Tree) ResolveScriptImport(from, specifier string) Import {
	if strings.HasPrefix(specifier, ".") {
		stem := path.Join(path.Dir(from), specifier)
		if file := t.findScriptFile(from, stem); file != "" {
			return newLocalImport(file)
		}
		return t.resolveEntryPoint(from, path.Join(stem, "package.json"), ".")
	}
	for _, stem := range t.findPathMapping(path.Dir(from)).mapSpecifier(specifier) {
		if file := t.findScriptFile(from, stem); file != "" {
			return newLocalImport(file)
		}
	}
	for name := range iterateAncestors(specifier) {
		if manifests := FindNearestPaths(t.indexScriptPackages()[name], from); len(manifests) > 1 {
			return Import{}
		} else if len(manifests) == 1 {
			return t.resolveEntryPoint(from, manifests[0], "."+strings.TrimPrefix(specifier, name))
		}
	}
	// These prefixes are not valid in a package name, so they indicate a bundler alias.
	if strings.HasPrefix(specifier, "@/") || strings.IndexAny(specifier, "~#$/") == 0 {
		return Import{}
	}
	return Import{External, strings.TrimPrefix(specifier, "node:")}
}

// findScriptFile returns the file that stem refers to, with or without an extension, or "" if there is none.
func (t *Tree) findScriptFile(from, stem string) string {
	trimmed := trimScriptExtension(stem)
	if IsScript(stem) && t.HasFile(stem) && (!strings.HasSuffix(from, "ts") || !t.HasFile(trimmed+".ts")) {
		return stem
	}
	for _, base := range []string{trimmed, stem, path.Join(stem, "index")} {
		for _, extension := range append(slices.Clip(scriptExtensions), ".d.ts") {
			if t.HasFile(base + extension) {
				return base + extension
			}
		}
	}
	return ""
}

// tsconfig is the part of a tsconfig.json or jsconfig.json that affects import resolution.
type tsconfig struct {
	// Extends is a path, a package specifier or an array of them. Only a path is followed.
	Extends         any
	CompilerOptions struct {
		BaseURL string
		Paths   map[string][]string
	}
}

// parseTSConfig parses JSON with comments and trailing commas. An empty file is valid.
func parseTSConfig(_ string, text []byte) (config tsconfig, err error) {
	if len(bytes.TrimSpace(text)) == 0 {
		return config, nil
	}
	// hujson modifies its input, and requires a newline after a line comment.
	if text, err = hujson.Standardize(slices.Concat(text, []byte("\n"))); err == nil {
		err = json.Unmarshal(text, &config)
	}
	return config, err
}

// pathMapping is the baseUrl and paths of a tsconfig and the files that it extends, relative to the repository root.
type pathMapping struct {
	base  string
	paths map[string][]string
}

// maxExtendsDepth limits a chain of "extends" settings, which may be cyclic.
const maxExtendsDepth = 8

func (t *Tree) findPathMapping(directory string) pathMapping {
	files := t.findManifests(directory, "tsconfig.json", "jsconfig.json")
	if len(files) == 0 {
		return pathMapping{}
	}
	return t.computeOnce("path mapping", files[0], func() pathMapping {
		return t.readPathMapping(files[0], maxExtendsDepth)
	})
}

func (t *Tree) readPathMapping(file string, depth int) (mapping pathMapping) {
	config, _ := t.loadManifest(file, parseTSConfig) // the valid options of a mistyped file still apply
	directory, options := path.Dir(file), config.CompilerOptions
	if extends, _ := config.Extends.(string); strings.HasPrefix(extends, ".") && depth > 0 {
		mapping = t.readPathMapping(path.Join(directory, strings.TrimSuffix(extends, ".json")+".json"), depth-1)
	}
	if options.BaseURL != "" {
		mapping.base = path.Join(directory, options.BaseURL)
	}
	if options.Paths != nil {
		mapping.paths = map[string][]string{}
	}
	for pattern, targets := range options.Paths {
		for _, target := range targets {
			mapping.paths[pattern] = append(mapping.paths[pattern], path.Join(cmp.Or(mapping.base, directory), target))
		}
	}
	return mapping
}

// mapSpecifier returns the paths to try for specifier: those of the longest matching pattern, then the base URL's.
func (m pathMapping) mapSpecifier(specifier string) (stems []string) {
	longest := -1
	for _, pattern := range slices.Sorted(maps.Keys(m.paths)) {
		if middle, found := matchWildcard(pattern, specifier); found && len(specifier)-len(middle) > longest {
			longest, stems = len(specifier)-len(middle), nil
			for _, target := range m.paths[pattern] {
				stems = append(stems, strings.Replace(target, "*", middle, 1))
			}
		}
	}
	if m.base != "" {
		stems = append(stems, path.Join(m.base, specifier))
	}
	return stems
}

// matchWildcard returns the part of text that the * in pattern matches.
func matchWildcard(pattern, text string) (middle string, found bool) {
	prefix, suffix, hasStar := strings.Cut(pattern, "*")
	if !hasStar {
		return "", pattern == text
	}
	rest, hasPrefix := strings.CutPrefix(text, prefix)
	middle, hasSuffix := strings.CutSuffix(rest, suffix)
	return middle, hasPrefix && hasSuffix
}
