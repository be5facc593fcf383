package resolve

// A non-local name is looked up in every included file that contains the word. Most of those only reference it, so each
// occurrence passes three filters of increasing cost, none of which rejects a definition: the adjacent bytes, the
// enclosing brackets, and a parse of the enclosing declaration.

import (
	"fmt"
	"path"
	"slices"

	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// cGlobals is the set of namespace-scope declarations of one name in some files.
type cGlobals struct {
	definitions []definition
	// usings holds the last word of each declaration such as "using a::name;".
	usings []token
	// isUncertain reports that the set may be incomplete, or that its definitions may not be visible.
	isUncertain bool
}

func (n *cGlobals) add(extra cGlobals) {
	n.definitions = append(n.definitions, extra.definitions...)
	n.usings = append(n.usings, extra.usings...)
	n.isUncertain = n.isUncertain || extra.isUncertain
}

// findCVisible returns the declarations of w that are visible in its file.
func findCVisible(s *solver, w lookupKey) cGlobals {
	if w.isStandardNamespace() {
		return cGlobals{}
	}
	included := searchCIncludes(s, w.site.file.path, w.name)
	if len(w.filterMatches(included.definitions)) > 0 || len(included.usings) > 0 {
		return included
	}
	unincluded := searchCUnincluded(s, w)
	unincluded.isUncertain = unincluded.isUncertain || included.isUncertain
	return unincluded
}

func (w lookupKey) isStandardNamespace() bool { return w.name == "std" && w.usage == asType }

func searchCIncludes(s *solver, from, name string) cGlobals {
	return memoize(s, queryKey{kind: "c included", name: from + "\n" + name}, func() (found cGlobals) {
		closure := getCIncludeClosure(s.Resolver, from)
		hasNamespace := false
		for _, path := range s.searchWord(name) {
			if !closure.paths[path] {
				continue
			}
			// Every header of a project may open its namespace; parsing one of them is sufficient.
			opensNamespace := scanCOccurrences(s.Resolver, path, name).onlyOpensNamespace
			if !opensNamespace || !hasNamespace {
				found.add(findCGlobals(s, path, name))
			}
			hasNamespace = hasNamespace || opensNamespace
		}
		return found
	})
}

// searchCFiles returns the declarations of name in all headers and, if withSources is set, all sources.
func searchCFiles(s *solver, name string, withSources bool) cGlobals {
	return memoize(s, queryKey{kind: fmt.Sprint("c anywhere ", withSources), name: name}, func() (found cGlobals) {
		for _, path := range s.searchWord(name) {
			lang := lex.DetectByPath(path)
			if lang != nil && (lang.Name == "c" || lang.Name == "cpp") && (withSources || !isCSource(path)) {
				found.add(findCGlobals(s, path, name))
			}
		}
		return found
	})
}

// searchCUnincluded searches the files that w's file does not include. A header may depend on the earlier includes of
// its includer, and C allows calling an undeclared function.
func searchCUnincluded(s *solver, w lookupKey) (found cGlobals) {
	from := w.site.file
	// Assume that a C++ source does not depend on another source for a type.
	all := searchCFiles(s, w.name, w.usage != asType || from.isPlainC() || !isCSource(from.path))
	var unproven []definition
	for _, d := range w.filterMatches(all.definitions) {
		isShared := d.hasExternalLinkage() || !isCSource(d.file.path)
		// A definition in another directory may be another program's replacement for a system function.
		isSibling := path.Dir(d.file.path) == path.Dir(from.path)
		isLinkTarget := d.hasExternalLinkage() && d.Kind == summary.KindFunction && from.isPlainC() && isSibling
		// A header without external includes may still get the name from a system header through its includer.
		hasNoOtherSource := (isCSource(from.path) || isSibling) &&
			!getCIncludeClosure(s.Resolver, from.path).hasExternal
		switch {
		case isLinkTarget, isShared && hasNoOtherSource, haveCommonCIncluder(s, from, d):
			found.definitions = append(found.definitions, d)
		case isShared:
			unproven = append(unproven, d)
		}
	}
	if len(found.definitions) == 0 {
		return cGlobals{definitions: unproven, isUncertain: all.isUncertain || len(unproven) > 0}
	}
	return found
}

// haveCommonCIncluder reports whether some file includes both f and the file of d.
func haveCommonCIncluder(s *solver, f *file, d definition) bool {
	includesBoth := func(path string) bool {
		closure := getCIncludeClosure(s.Resolver, path).paths
		return closure[f.path] && closure[d.file.path]
	}
	if isCSource(d.file.path) {
		return includesBoth(d.file.path)
	}
	return includesBoth(d.file.path) || slices.ContainsFunc(findCIncluders(s.Resolver, f.path), includesBoth)
}

// findCGlobals returns the namespace-scope declarations of name in path.
func findCGlobals(s *solver, path, name string) cGlobals {
	offsets := scanCOccurrences(s.Resolver, path, name).offsets
	if len(offsets) == 0 {
		return cGlobals{}
	}
	return memoize(s, queryKey{kind: "c top", name: path + "\n" + name}, func() (found cGlobals) {
		lexed := s.lexFile(path)
		if lexed == nil {
			return cGlobals{isUncertain: true}
		}
		for _, offset := range offsets {
			if t := lexed.findToken(offset); t.start() != offset || !t.isWord() || !mayBeCGlobal(t) {
				continue
			}
			word := s.findWord(Location{Path: path, Offset: offset})
			if !word.exists() {
				return cGlobals{isUncertain: true}
			}
			found.addWord(word)
		}
		return found
	})
}

func (n *cGlobals) addWord(word token) {
	d := word.definition()
	_, isImported := word.findImport()
	switch {
	case d.exists() && !d.Local:
		n.definitions = append(n.definitions, d)
	case isImported && !d.exists():
		n.usings = append(n.usings, word)
	case word.isUnparsed():
		n.isUncertain = true
	}
}

// isUnparsed reports whether t is not a known definition and is on a line that the parser could not parse.
func (t token) isUnparsed() bool {
	containsToken := func(line summary.Range) bool { return line.Contains(t.start()) }
	return !t.definition().exists() && slices.ContainsFunc(t.file.unparsed, containsToken)
}
