package resolve

// An unqualified name is looked up in each enclosing namespace, innermost first: among the namespace's types in any
// file, then through its using directives. The directives of the file and of the project come last.

import (
	"slices"
	"strings"

	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/summary"
)

func newCSharpNamespace(name string) value { return value{kind: module, name: name} }

func (s *solver) findCSharpTypes(name string) []definition {
	isDefined := func(t *lex.Tokens, i int) bool {
		first := i
		for hasAnyShape(t, first-1, "w<>,.?") {
			first--
			if t.Is(first, "delegate") {
				return true
			}
		}
		return t.Is(i-1, "class", "struct", "interface", "enum", "record")
	}
	return filterSlice(collectDefinitions(s.findFiles("csharp", "defines", name, isDefined), name), definition.isType)
}

// lookupCSharpType looks up the type w in namespace. Types in w's own project shadow the others.
func (s *solver) lookupCSharpType(namespace string, w lookupKey) binding {
	if w.usage == asCall || w.usage == asLabel {
		return missingBinding
	}
	from := w.site.file
	found := filterSlice(w.filterMatches(s.findCSharpTypes(w.name)), func(d definition) bool {
		return d.isInNamespace() && d.Container == namespace && (!d.hasModifier("file") || d.file == from)
	})
	return bindDefinitions(preferMatching(found, func(d definition) bool { return d.file.project == from.project })...)
}

// hasNamespace reports whether any file declares the namespace full or one nested in it.
func (s *solver) hasNamespace(full string) bool {
	return computeOnce(s.Resolver, "csharp namespace "+full, func() bool {
		return slices.ContainsFunc(s.searchWord(getLastName(full)), func(path string) bool {
			t := s.readTokens("csharp", path)
			for i := range t.List {
				if t.Is(i, "namespace") && strings.HasPrefix(parseNamespaceName(t, i)+".", full+".") {
					return true
				}
			}
			return false
		})
	})
}

// parseNamespaceName returns the name after the token index keyword, qualified by the enclosing namespaces.
func parseNamespaceName(t *lex.Tokens, keyword int) (name string) {
	for i := keyword + 1; hasAnyShape(t, i, "w."); i++ {
		name += string(t.Text(i))
	}
	for outer := t.FindEnclosing(keyword) - 1; hasAnyShape(t, outer, "w."); outer-- {
		if t.Is(outer, "namespace") {
			return joinDotted(parseNamespaceName(t, outer), name)
		}
	}
	return name
}

// lookupInNamespace looks up w among the repository's types and namespaces in namespace.
func (s *solver) lookupInNamespace(namespace string, w lookupKey) binding {
	if b := s.lookupCSharpType(namespace, w); !b.isMissing() {
		return b
	}
	mayBeNamespace := !w.site.exists() || w.site.next().is(".") || isInImport(w.site)
	if full := joinDotted(namespace, w.name); mayBeNamespace && s.hasNamespace(full) {
		return bindModule(newCSharpNamespace(full))
	}
	return missingBinding
}

func (csharp) lookupInModule(s *solver, m value, w lookupKey) binding {
	return s.lookupInNamespace(m.name, w).orElse(bindExternal(joinDotted(m.name, w.name)))
}

// bindUsingWord binds a word of "using A.B", ignoring sibling using directives.
func (csharp) bindUsingWord(s *solver, word token) binding {
	w := lookupKey{name: word.text(), usage: asType, site: word}
	switch {
	case word.next().isAssignment():
		return s.lookupInImports(word.scope(), w)
	case parseNode(word).kind == memberNode:
		return s.lookupMember(s.inferBinding(s.bindWord(word.advance(-2))), w)
	}
	for outer := range word.scope().walkScopes() {
		if b := s.lookupInNamespace(getNamespace(outer), w); !b.isMissing() {
			return b
		}
	}
	return bindExternal(w.name)
}

func (c csharp) resolveImport(s *solver, f *file, spec summary.Import) binding {
	last := f.toSpan(spec.Range).last().previous()
	if open := last.findOpeningAngle(); open.exists() {
		last = open.previous()
	}
	if !last.isWord() {
		return binding{}
	}
	b := c.bindUsingWord(s, last)
	b.isAssumed = false
	return b
}

func (c csharp) lookupInScope(s *solver, current scope, w lookupKey) (binding, bool) {
	if w.name == "global" && w.site.next().is("::") {
		return bindModule(newCSharpNamespace("")), true
	}
	if current.kind() == summary.TypeScope && current.isInHeader(w.site) && w.usage != asType {
		// The parameters of a primary constructor are in scope in the base's arguments.
		isEarlier := func(d definition) bool { return d.Start < w.site.start() }
		return bindMatching(current.lookupLocal(w.name), isEarlier), true
	}
	if current.file.isPrelude || current.kind() != summary.NamespaceScope && current.index > 0 {
		return binding{}, false
	}
	isStatementLocal := func(d definition) bool { return !d.isType() } // declared by a top-level statement
	if b := bindMatching(current.lookupMatches(w), isStatementLocal); !b.isMissing() {
		return b, true
	}
	b := s.lookupInNamespace(getNamespace(current), w)
	if !b.isMissing() {
		return b, true
	}
	for _, spec := range current.file.importsByScope[current.index] {
		b = mergeBindings(b, c.lookupInUsing(s, current.file, spec, w))
	}
	if current.index == 0 {
		b = mergeBindings(b, c.lookupInGlobalUsings(s, w))
	}
	return b, true
}

// lookupInUsing looks up w through the using directive spec: a repository namespace or type, or an alias.
func (csharp) lookupInUsing(s *solver, f *file, spec summary.Import, w lookupKey) binding {
	if !spec.IsWildcard {
		if spec.Alias != w.name || w.usage == asCall || countTypeArguments(w.site) > 0 {
			return missingBinding
		}
		return s.resolveImport(f, spec).endLookup()
	}
	switch container := s.inferBinding(s.resolveImport(f, spec)); container.kind {
	case module:
		return s.lookupCSharpType(container.name, w)
	case named:
		return s.lookupOwnMember(ancestor{Type: container}, w)
	}
	return missingBinding
}

// lookupInGlobalUsings looks up w through the project's "global using" directives and <Using> items.
func (c csharp) lookupInGlobalUsings(s *solver, w lookupKey) binding {
	b, project := missingBinding, w.site.file.project
	isDirective := func(t *lex.Tokens, i int) bool { return t.Is(i+1, "using") }
	for _, f := range s.findFiles("csharp", "uses", "global", isDirective) {
		for _, spec := range f.summary.Imports {
			if f.project == project && slices.Contains(spec.Modifiers, "global") {
				b = mergeBindings(b, c.lookupInUsing(s, f, spec, w))
			}
		}
	}
	for _, namespace := range s.tree().ListCSharpUsings(project) {
		b = mergeBindings(b, s.lookupCSharpType(namespace, w))
	}
	return b
}

// lookupGlobal binds w as external only if the repository has no such type, because a build may add directives.
func (csharp) lookupGlobal(s *solver, f *file, w lookupKey) binding {
	switch {
	case len(filterSlice(w.filterMatches(s.findCSharpTypes(w.name)), definition.isInNamespace)) > 0:
		return binding{}
	case w.usage == asType, w.usage == asAnything && w.site.next().is(".") && isCapitalized(w.name):
		b := bindExternal(w.name)
		b.isInexact = true
		return b
	}
	return lookupExternalStatic(s, f, w).endLookup()
}

// lookupExternalStatic assumes that an otherwise unbound call comes from a "using static" of an external type.
func lookupExternalStatic(s *solver, f *file, w lookupKey) binding {
	b := missingBinding
	for _, spec := range f.summary.Imports {
		if w.usage != asCall || !spec.IsWildcard || !slices.Contains(spec.Modifiers, "static") {
			continue
		}
		if container := s.inferBinding(s.resolveImport(f, spec)); container.kind == external {
			b = mergeBindings(b, s.lookupExternalMember(container, w))
		}
	}
	return b
}
