package resolve

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/symhist/symhist/history/internal/semantic/project"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// prefilterGoFiles returns the paths that may define name at the top level.
func (s *solver) prefilterGoFiles(paths []string, name string) []string {
	q := queryKey{kind: "go definers", name: name + "\n" + strings.Join(paths, "\n")}
	return memoize(s, q, func() []string {
		return s.prefilterFiles(s.filterByWord(paths, name), name, func(t *lex.Tokens, word int) bool {
			if open := t.FindEnclosing(word); open >= 0 {
				return t.Is(open-1, "var", "const", "type") || !t.IsBalanced()
			}
			isMethod := t.Kind(word-1) == ')' && (t.Kind(word+1) == '(' || t.Kind(word+1) == '[')
			return isMethod || t.Kind(word-1) == ',' || t.Is(word-1, "func", "var", "const", "type")
		})
	})
}

// getGoPackageKey distinguishes the packages in one directory. A "build ignore" file is its own package.
func getGoPackageKey(f *file) string {
	if header := f.tokens.File.Text[:f.findToken(0).start()]; bytes.Contains(header, []byte("build ignore")) {
		return f.path
	}
	return path.Dir(f.path) + " " + f.summary.Package
}

func (golang) resolveImport(s *solver, f *file, spec summary.Import) binding {
	return bindImport(s.tree().ResolveGoImport(f.path, spec.Path), func(directory string) value {
		// An external test package also sees the declarations in the package's own test files.
		return s.newGoModule(directory, directory == path.Dir(f.path))
	})
}

func (s *solver) newGoModule(directory string, withTests bool) value {
	t := s.tree()
	return value{kind: module, name: t.GetGoImportPath(directory), paths: t.ListGoFiles(directory, withTests)}
}

// lookupGoImport looks up the import of f that declares the package name. If onlyLikely is set, it considers only the
// imports whose alias or path suggests name.
func (s *solver) lookupGoImport(f *file, name string, onlyLikely bool) binding {
	b := missingBinding
	for _, spec := range f.summary.Imports {
		isLikely := spec.Alias == name ||
			spec.Alias == "" && slices.Contains(project.GuessGoPackageNames(spec.Path), name)
		if spec.IsWildcard || !isLikely && (onlyLikely || spec.Alias != "") {
			continue
		}
		found := s.resolveImport(f, spec)
		isInternal := found.value.kind == module
		if isInternal && cmp.Or(spec.Alias, s.tree().ReadGoPackageName(found.value.paths)) == name ||
			!isInternal && isLikely {
			if spec.Alias == name {
				return found
			}
			b = mergeBindings(b, found)
		}
	}
	return b
}

func (golang) getModule(s *solver, f *file) value { return s.newGoModule(path.Dir(f.path), false) }

func (golang) lookupInModule(s *solver, m value, w lookupKey) binding {
	return s.lookupTopLevel(s.prefilterGoFiles(m.paths, w.name), w, func(d definition) bool {
		isSeparatePackage := getGoPackageKey(d.file) == d.file.path ||
			strings.HasSuffix(d.file.summary.Package, "_test")
		return isGoPackageLevel(d) && d.Public && !isSeparatePackage
	})
}
