package resolve

// An unqualified name is looked up from the innermost scope outward: among each scope's definitions, then its imports,
// and finally among the language's globals. The first scope that defines it, or may define it, ends the lookup.
//
//	class A extends B {      3. A's members and B's, if hasImplicitThis is set
//	  void f(int a) {        2. a
//	    { int b; g(x); }     1. b
//	  }
//	}                        4. the file's definitions and imports, then its package

import (
	"fmt"
	"slices"
	"strings"

	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// usageKind is the kind of symbol that a word refers to, as far as the adjacent tokens indicate.
type usageKind uint8

const (
	asAnything usageKind = iota
	asCall
	asType
	asLabel
	// These are for languages with several namespaces per scope. asImport matches all namespaces.
	asField
	asMacro
	asImport
)

// lookupKey is a name to look up, with its context.
type lookupKey struct {
	name  string
	usage usageKind
	// site is the referencing word. If there is none, only its file is set.
	site token
	// isStatic reports that the name is looked up in a type rather than in an instance.
	isStatic bool
}

func newLookupKey(word token) lookupKey {
	return lookupKey{name: word.name(), usage: word.file.language.classifyUsage(word), site: word}
}

// newKey returns a key for an implicit lookup of name in f, which has no reference site.
func (f *file) newKey(name string) lookupKey {
	return lookupKey{name: name, site: token{file: f, index: -1}}
}

// withName returns w with another name, such as the one that an alias refers to.
func (w lookupKey) withName(name string) lookupKey {
	w.name = name
	return w
}

func (w lookupKey) withUsage(usage usageKind) lookupKey {
	w.usage = usage
	return w
}

// lookupMatches returns the definitions declared directly in c that have the name and kind that w requires.
func (c scope) lookupMatches(w lookupKey) []definition { return w.filterMatches(c.lookupLocal(w.name)) }

// filterMatches returns the definitions in all that are of the kind that w requires.
func (w lookupKey) filterMatches(all []definition) []definition {
	return filterSlice(all, func(d definition) bool { return d.file.language.matchesKey(d, w) })
}

// bindWord returns the binding of word.
func (s *solver) bindWord(word token) binding {
	return memoize(s, newTokenQuery("word", word), func() binding {
		if b, isSpecial := word.file.language.bindSpecial(s, word); isSpecial {
			return b.endLookup()
		}
		if d := word.definition(); d.exists() {
			return bindDefinitions(d)
		}
		if spec, found := word.findImport(); found {
			return word.file.language.resolveImport(s, word.file, spec).endLookup()
		}
		return s.lookupReference(newLookupKey(word))
	})
}

// lookupReference binds w, whose site is an unqualified name or a member access.
func (s *solver) lookupReference(w lookupKey) binding {
	l := parseNode(w.site)
	switch {
	case l.kind != memberNode:
		return s.lookupLexical(w.site.scope(), w).endLookup()
	case w.usage == asType && l.receiver.isWord():
		return s.lookupMember(s.resolveQualifier(l.receiver), w).endLookup()
	}
	return s.lookupMember(s.inferOperand(l.receiver), w).endLookup()
}

// findImport returns the import whose name or alias is t.
func (t token) findImport() (summary.Import, bool) {
	for _, spec := range t.file.importsByScope[t.scope().index] {
		if spec.Range.Contains(t.start()) && t.is(spec.Name, spec.Alias) && t.next().shape() != '.' {
			return spec, true
		}
	}
	return summary.Import{}, false
}

// lookupLexical looks up the unqualified name w in from and its enclosing scopes.
func (s *solver) lookupLexical(from scope, w lookupKey) binding {
	if w.mayBeUnparsed() {
		return binding{}
	}
	assumed := missingBinding // a member of an external supertype, used if no outer scope has the name
	for c := range from.walkScopes() {
		b := s.lookupInScope(c, w)
		switch {
		case b.isMissing():
		case b.isAssumed:
			assumed = mergeBindings(assumed, b)
		case !assumed.isMissing() && mayBeShadowed(b, w):
			return b.markUnresolved()
		default:
			return b
		}
	}
	if from.file.isPrelude {
		return bindExternal(w.name)
	}
	return from.file.language.lookupGlobal(s, from.file, w).orElse(assumed)
}

// lookupDotted binds a name such as "a.b" that has no tokens. It uses w, with the name replaced, for each component.
func (s *solver) lookupDotted(from scope, full string, w lookupKey) binding {
	names := strings.Split(full, ".")
	b := s.lookupLexical(from, w.withName(names[0]))
	for _, name := range names[1:] {
		b = s.lookupMember(s.inferBinding(b), w.withName(name))
	}
	return b.endLookup()
}

// mayBeShadowed reports whether an external supertype of an inner type may shadow the method bound by outer. A method
// that it cannot override, such as a private one, could share a name only by coincidence.
func mayBeShadowed(outer binding, w lookupKey) bool {
	d := outer.getDefinition()
	return w.usage == asCall && d.hasKind(summary.KindMethod) && d.Public && !d.hasModifier("static")
}

// mayBeUnparsed reports whether the name occurs on an unparsed line in the same function, which may define it.
func (w lookupKey) mayBeUnparsed() bool {
	f := w.site.file
	if len(f.unparsed) == 0 || !w.site.exists() {
		return false
	}
	extent := summary.Range{Start: w.site.start(), End: w.site.end()}
	for c := range w.site.scope().walkScopes() {
		if c.kind() == summary.FunctionScope {
			extent = c.getEntry().Range
		}
	}
	return slices.ContainsFunc(f.unparsed, func(line summary.Range) bool {
		return extent.Start < line.End && line.Start < extent.End && f.toSpan(line).hasWord(w.name)
	})
}

// lookupInScope looks up the unqualified name w in c only.
func (s *solver) lookupInScope(c scope, w lookupKey) binding {
	if b, handled := c.file.language.lookupInScope(s, c, w); handled {
		return b
	}
	if c.kind() == summary.TypeScope {
		return s.lookupInTypeScope(c, w)
	}
	if b := lookupVisible(c, w); !b.isMissing() {
		return b
	}
	if b := s.lookupInImports(c, w); !b.isMissing() || c.index == 0 {
		return b // lookupGlobal handles file-scope wildcards, whose precedence depends on the language
	}
	return s.lookupInWildcards(c, w)
}

func (s *solver) lookupInTypeScope(c scope, w lookupKey) binding {
	if b := bindMatching(c.lookupMatches(w), definition.isTypeParameter); !b.isMissing() {
		return b
	}
	if !c.file.traits.hasImplicitThis || c.isInHeader(w.site) || w.usage == asLabel {
		return missingBinding
	}
	return s.lookupInherited(s.getScopeType(c), w)
}

// isInHeader reports whether word precedes the members of the type c, as its supertypes do.
func (c scope) isInHeader(word token) bool {
	if word.file != c.file || !word.exists() {
		return false
	}
	if owner := c.owner(); owner.exists() && word.start() <= owner.NameStart {
		return true
	}
	details := c.details()
	endsLater := func(supertype summary.Supertype) bool { return word.start() < supertype.Type.Range.End }
	return word.start() < details.Receiver.Range.End || slices.ContainsFunc(details.Supertypes, endsLater)
}

// lookupVisible looks up w among the definitions of c. Of distinct same-name locals, the last shadows the others.
func lookupVisible(c scope, w lookupKey) binding {
	isInside := w.site.file == c.file && w.site.exists()
	found := filterSlice(c.lookupMatches(w), func(d definition) bool {
		return !isInside || d.Details.VisibleFrom <= w.site.start()
	})
	b := bindDefinitions(found...)
	if b.status == ambiguous && found[len(found)-1].Kind.IsLocal() {
		return bindDefinitions(found[len(found)-1])
	}
	return b
}

// lookupInImports looks up w among the non-wildcard imports of c.
func (s *solver) lookupInImports(c scope, w lookupKey) binding {
	b, rules := missingBinding, c.file.language
	for _, spec := range c.file.importsByScope[c.index] {
		if !spec.IsWildcard && w.usage != asLabel && rules.getImportedName(s, c.file, spec) == w.name {
			b = mergeBindings(b, s.resolveImport(c.file, spec).endLookup())
		}
	}
	return b
}

// resolveImport returns the binding of the import spec.
func (s *solver) resolveImport(f *file, spec summary.Import) binding {
	q := queryKey{kind: "import", tokens: f.toSpan(spec.Range), name: spec.Path + "\n" + spec.Name + "\n" + spec.Alias}
	return memoize(s, q, func() binding { return f.language.resolveImport(s, f, spec) })
}

// lookupInWildcards looks up w in the wildcard imports of c. An external module may define any name, and is assumed to
// only if no other module does.
func (s *solver) lookupInWildcards(c scope, w lookupKey) binding {
	var results []binding
	for _, spec := range c.file.importsByScope[c.index] {
		if !spec.IsWildcard {
			continue
		}
		container := s.inferBinding(s.resolveImport(c.file, spec))
		if c.file.language.isWildcardExport(s, container, w.name) {
			results = append(results, s.lookupMember(container, w))
		}
	}
	return mergeWildcards(results)
}

// lookupInModule looks up w in the module m, following re-exports.
func (s *solver) lookupInModule(m value, w lookupKey) binding {
	rules := w.site.file.language
	var first string
	if len(m.paths) > 0 {
		first = m.paths[0]
	}
	q := queryKey{kind: rules.traits().family, name: fmt.Sprintln(m.name, first, len(m.paths), w.name, w.usage)}
	if m.definition.exists() {
		q.tokens = newSpan(m.definition.token(), m.definition.token())
	}
	return memoize(s, q, func() binding { return rules.lookupInModule(s, m, w) })
}

// lookupTopLevel looks up w among the top-level definitions in paths that satisfy keep. If there is none and a file
// that contains the name is unreadable, the result is unresolved.
func (s *solver) lookupTopLevel(paths []string, w lookupKey, keep func(definition) bool) binding {
	var found []definition
	paths = s.filterByWord(paths, w.name)
	files := s.loadFiles(paths)
	for _, f := range files {
		found = append(found, filterSlice(f.getFileScope().lookupMatches(w), keep)...)
	}
	if len(found) == 0 && len(files) < len(paths) {
		return binding{}
	}
	return bindDefinitions(found...)
}
