package resolve

// A Rust scope contains its items and its named imports. These shadow its glob imports ("use a::*"), which provide
// every name of a that is visible to the importer, including those from a's own globs.

import (
	"slices"
	"strings"

	"github.com/symhist/symhist/history/internal/syntax/summary"
)

func (r rust) lookupInModule(s *solver, m value, w lookupKey) binding {
	switch w.name {
	case "super":
		return s.bindRustModules(s.findParentModules(m.body))
	case "self":
		return s.bindRustModules([]scope{m.body})
	}
	search := rustSearch{solver: s, key: w, seen: map[scope]bool{}}
	b := search.searchScope(m.body, true)
	if w.usage == asMacro || w.usage == asImport {
		if exported := s.lookupExportedMacro(m, w); !exported.isMissing() && (b.isMissing() || b.isAssumed) {
			return exported
		}
	}
	return b
}

// rustSearch looks up one name in a scope and, transitively, in its glob imports.
type rustSearch struct {
	solver *solver
	key    lookupKey
	seen   map[scope]bool
	// startsUse reports that the name is the first segment of a "use", so that import cannot provide it.
	startsUse bool
	// acceptsAliases reports that "use a::T as _", or any other alias, counts as importing T.
	acceptsAliases bool
}

func (q rustSearch) searchScope(c scope, seesPrivate bool) binding {
	if q.seen[c] {
		return missingBinding
	}
	q.seen[c] = true
	if b := q.searchNamedItems(c, seesPrivate); !b.isMissing() {
		return b
	}
	return q.searchGlobs(c, seesPrivate)
}

func hasPub(modifiers []string) bool {
	return slices.ContainsFunc(modifiers, func(elem string) bool { return strings.HasPrefix(elem, "pub") })
}

func (q rustSearch) searchNamedItems(c scope, seesPrivate bool) binding {
	w := q.key
	items := filterSlice(c.lookupMatches(w), func(d definition) bool {
		return d.Kind != summary.KindMacro && !d.Kind.IsLocal() && (seesPrivate || hasPub(d.Details.Modifiers))
	})
	b := bindDefinitions(items...)
	if w.usage == asImport && b.status == ambiguous { // "use a::b" imports both "mod b" and "fn b"
		isModule := func(d definition) bool { return d.Kind == summary.KindNamespace }
		isOther := func(d definition) bool { return !isModule(d) }
		return bindMatching(items, isOther).addSecondary(bindMatching(items, isModule))
	}
	for _, spec := range c.file.importsByScope[c.index] {
		isMatch := !spec.IsWildcard && (rust{}).getImportedName(q.solver, c.file, spec) == w.name
		isMatch = isMatch || q.acceptsAliases && spec.Name == w.name
		if !isMatch || q.isSelfImport(spec) || !seesPrivate && !hasPub(spec.Modifiers) {
			continue
		}
		// An external import with the same name as an item is usually in another namespace.
		other := q.solver.resolveRustImport(c.file, spec, w.usage)
		if len(items) == 0 || other.getDefinition().exists() {
			b = mergeBindings(b, other)
		}
	}
	return b
}

func (q rustSearch) isSelfImport(spec summary.Import) bool {
	first, _, _ := strings.Cut(spec.Path, "::")
	return q.startsUse && first == q.key.name && !isExternCrate(spec)
}

func isExternCrate(spec summary.Import) bool { return slices.Contains(spec.Modifiers, "extern crate") }

// searchGlobs accepts any glob that provides the name, because in code that compiles no other glob does.
func (q rustSearch) searchGlobs(c scope, seesPrivate bool) binding {
	s := q.solver
	found, assumed, isAllKnown := missingBinding, missingBinding, true
	for _, spec := range c.file.importsByScope[c.index] {
		if !spec.IsWildcard || q.isSelfImport(spec) || !seesPrivate && !hasPub(spec.Modifiers) {
			continue
		}
		for _, container := range s.inferBinding(s.resolveImport(c.file, spec)).listAlternatives() {
			switch b := q.searchGlob(c, container); {
			case b.isAssumed:
				assumed = mergeBindings(assumed, b)
			case b.status == unresolved:
				isAllKnown = false
			default:
				found = mergeBindings(found, b)
			}
		}
	}
	if !isAllKnown {
		return found.endLookup()
	}
	return found.orElse(assumed)
}

// searchGlob searches container, the target of one glob import in importer.
func (q rustSearch) searchGlob(importer scope, container value) binding {
	s := q.solver
	switch container.kind {
	case module:
		importerModule := s.newRustModule(findRustModuleScope(importer))
		return q.searchScope(container.body, strings.HasPrefix(importerModule.name+"::", container.name+"::"))
	case named:
		return bindDefinitions(q.key.filterMatches(findRustVariants(container, q.key.name))...)
	case external:
		container.isInexact = true // it may also come from another glob, or from the prelude
		return s.lookupExternalMember(container, q.key)
	}
	return binding{}
}

func (rust) resolveImport(s *solver, f *file, spec summary.Import) binding {
	if spec.IsWildcard {
		return s.resolveRustImport(f, spec, asType)
	}
	return s.resolveRustImport(f, spec, asImport)
}

// resolveRustImport returns the binding that spec imports for usage.
func (s *solver) resolveRustImport(f *file, spec summary.Import, usage usageKind) binding {
	tokens := f.toSpan(spec.Range)
	return memoize(s, queryKey{kind: "use", tokens: tokens, name: string(rune(usage))}, func() binding {
		last := tokens.last()
		switch {
		case isExternCrate(spec) && usage != asType && usage != asImport:
			return missingBinding
		case isExternCrate(spec):
			return s.bindCrateName(f, spec.Path)
		case spec.Alias != "":
			last = last.advance(-2)
		case spec.IsWildcard:
			last = findPathQualifier(last)
		}
		if !last.isWord() {
			return binding{}
		}
		if last.is("self") && usage != asType && usage != asImport {
			return missingBinding
		}
		b := s.bindUseWord(lookupKey{name: last.name(), usage: usage, site: last})
		b.isAssumed = false // the import proves that it exists
		b.value = mergeExternalTypes(b.value)
		return b
	})
}

// mergeExternalTypes treats #[cfg] alternatives such as a::Arc and b::Arc as one external type.
func mergeExternalTypes(v value) value {
	first := v.getPart(0)
	differs := func(other value) bool {
		return other.kind != external || getLastName(other.name) != getLastName(first.name)
	}
	if v.kind != union || slices.ContainsFunc(v.parts, differs) {
		return v
	}
	return bindExternal(getLastName(first.name)).value
}

// bindCrateName binds the a of "extern crate a" or of "::a".
func (s *solver) bindCrateName(f *file, name string) binding {
	if name == "self" {
		return s.bindRustModules(s.findCrateRoots(f))
	}
	return s.lookupCrate(f, name).endLookup()
}

// findPathQualifier returns the a of "a::b" or of "a::{c, b}", given b.
func findPathQualifier(t token) token {
	for t.previous().hasShape("{,") && t.findOuterBracket().shape() == '{' {
		t = t.findOuterBracket()
	}
	if !t.advance(-2).is("::") {
		return token{}
	}
	return t.advance(-3)
}

// isInUseItem reports whether word is part of a "use" item.
func isInUseItem(word token) bool {
	t := word
	for t.findOuterBracket().shape() == '{' && t.findOuterBracket().previous().hasShape(":,{") {
		t = t.findOuterBracket()
	}
	for t.previous().hasShape("w:#$") && !t.is("use") {
		t = t.previous()
	}
	return t.is("use") || t.findOuterBracket().is("{") && t.findOuterBracket().previous().is("use")
}

// bindUseWord binds a word of a "use" item. The result is missing if the module has no item that matches w.
func (s *solver) bindUseWord(w lookupKey) binding {
	word, f := w.site, w.site.file
	before := findPathQualifier(word)
	switch {
	case before.isWord() && !before.is("use"):
		if w.name == "self" {
			return s.bindWord(before)
		}
		return s.lookupMember(s.inferBinding(s.bindWord(before)), w)
	case word.advance(-2).is("::"), before.exists(),
		s.tree().IsRustEdition2015(f.path) && !word.is("self", "super", "crate"):
		return s.lookupFromRoot(w)
	}
	return s.lookupLexical(word.scope(), w)
}

// lookupFromRoot binds the a of "::a": a crate or, in the 2015 edition, an item of the current crate's root.
func (s *solver) lookupFromRoot(w lookupKey) binding {
	f := w.site.file
	if s.tree().IsRustEdition2015(f.path) {
		b := missingBinding
		for _, root := range s.findCrateRoots(f) {
			search := rustSearch{solver: s, key: w, seen: map[scope]bool{}, startsUse: true}
			b = mergeBindings(b, search.searchScope(root, true))
		}
		if b.isBound() && !b.isAssumed {
			return b
		}
	}
	return s.lookupCrate(f, w.name).endLookup()
}
