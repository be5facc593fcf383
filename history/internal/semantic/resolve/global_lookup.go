package resolve

// In some languages an import does not identify the defining file: a namespace or a type's methods may span any files.
// The index lists the files that contain the word, and a token prefilter selects those to parse.

import (
	"slices"

	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// findFiles returns the files of language in which an occurrence of word satisfies matches. cacheKey names matches.
func (r *Resolver) findFiles(language, cacheKey, word string, matches func(t *lex.Tokens, i int) bool) []*file {
	return computeOnce(r, language+" "+cacheKey+" "+word, func() []*file {
		return r.loadFiles(slices.DeleteFunc(slices.Clone(r.searchWord(word)), func(path string) bool {
			t := r.readTokens(language, path)
			for i := range t.List {
				if t.Is(i, word) && matches(t, i) {
					return false
				}
			}
			return true
		}))
	})
}

// readTokens returns the tokens of path, or none if the file is unreadable or not in language.
func (r *Resolver) readTokens(language, path string) *lex.Tokens {
	text, err := r.source.ReadFile(path)
	if err != nil || text.Lang == nil || text.Lang.Name != language {
		return &lex.Tokens{}
	}
	return text.Tokens()
}

// collectDefinitions returns the definitions of word in files.
func collectDefinitions(files []*file, word string) (found []definition) {
	for _, f := range files {
		found = append(found, f.byName[word]...)
	}
	return found
}

// isInNamespace reports whether d is declared directly in a namespace or at file scope.
func (d definition) isInNamespace() bool {
	kind := d.scope().kind()
	return d.Kind != summary.KindNamespace && (kind == summary.FileScope || kind == summary.NamespaceScope)
}

// getNamespace returns the dotted name of the innermost namespace that is or encloses c.
func getNamespace(c scope) string {
	c = c.findScope(summary.NamespaceScope)
	if !c.owner().exists() {
		return ""
	}
	name := c.owner().token()
	for name.previous().is(`\`) { // PHP's "namespace A\B" defines only B
		name = name.advance(-2)
	}
	return joinDotted(c.owner().Container, separatorNormalizer.Replace(newSpan(name, c.owner().token()).text()))
}

func joinDotted(outer, inner string) string {
	if outer == "" || inner == "" {
		return outer + inner
	}
	return outer + "." + inner
}

// applyExtensions chooses between member, found in v, and the same-name extensions declared outside its type. An
// extension applies only if the type has no applicable member, which can rarely be proven.
func (s *solver) applyExtensions(member binding, v value, extensions []definition) binding {
	if len(extensions) == 0 || !v.isKnown() {
		return member
	}
	ancestors := s.listAncestors(extensions[0].file, v)
	isOpaque := func(a ancestor) bool { return !a.Type.isKnown() }
	var matching, possible []definition
	for _, d := range extensions {
		receiver := s.resolveTypeExpr(d.file, d.Details.Receiver)
		isMatch := func(a ancestor) bool { return isSameType(d.file, a.Type, receiver) }
		switch {
		case slices.ContainsFunc(ancestors, isMatch):
			matching = append(matching, d)
		case receiver.kind != named || slices.ContainsFunc(ancestors, isOpaque):
			possible = append(possible, d)
		}
	}
	switch {
	case len(matching)+len(possible) == 0:
		return member
	case len(matching) > 0 && (member.isMissing() || member.isAssumed):
		return mergeBindings(bindDefinitions(matching...), bindDefinitions(possible...))
	}
	return binding{definitions: slices.Concat(member.definitions, matching, possible)}
}
