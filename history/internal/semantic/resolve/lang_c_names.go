package resolve

import (
	"slices"
	"strings"

	"github.com/symhist/symhist/history/internal/syntax/summary"
)

func joinCName(namespace, name string) string { return strings.TrimPrefix(namespace+"::"+name, "::") }

// getCNamespace returns the qualified name of the namespace that encloses inner, skipping inline namespaces.
func getCNamespace(inner scope) (full string) {
	for c := range inner.walkScopes() {
		if owner := c.owner(); c.kind() == summary.NamespaceScope && owner.exists() && !owner.isInlineNamespace() {
			full = strings.TrimSuffix(owner.Name+"::"+full, "::")
		}
	}
	return full
}

func (d definition) isInlineNamespace() bool {
	return d.token().previous().is("inline") || d.token().advance(-2).is("inline")
}

// isInCNamespace reports whether d is a member of namespace for the lookup w.
func isInCNamespace(d definition, namespace string, w lookupKey) bool {
	if d.isMacro() || d.hasReceiver() {
		return false
	}
	isHoisted := w.site.file.isPlainC() || d.isTag() && w.site.previous().isTagKeyword() && namespace == ""
	if d.scope().kind() == summary.TypeScope && !isHoisted {
		return false
	}
	return getCNamespace(d.scope()) == namespace
}

// hasCGlobalQualifier reports whether word is the name in "::name".
func hasCGlobalQualifier(word token) bool {
	return word.advance(-len("::")).is("::") && parseNode(word).kind == nameNode
}

func (cFamily) lookupInScope(s *solver, c scope, w lookupKey) (binding, bool) {
	switch {
	case c.file.isPrelude:
		return binding{}, false
	case hasCGlobalQualifier(w.site):
		return missingBinding, true
	}
	if b := lookupInCScope(s, c, w); !b.isMissing() || w.usage == asLabel {
		return b, true
	}
	return lookupInCReceiver(s, c, w), true
}

func lookupInCScope(s *solver, c scope, w lookupKey) binding {
	switch {
	case c.kind() == summary.NamespaceScope:
		if b := lookupInCNamespace(s, getCNamespace(c), w); !b.isMissing() {
			return mergeCMacros(s, b, w)
		}
		return missingBinding
	case c.kind() == summary.FileScope && w.usage != asLabel:
		return missingBinding // lookupGlobal searches the file scope and the included files
	}
	isLocal := func(d definition) bool {
		isMember := c.kind() == summary.TypeScope && !d.isTypeParameter() && d.Kind != summary.KindArgument
		isHoisted := c.file.isPlainC() && (d.isTag() || d.Kind == summary.KindEnumerator)
		isLater := d.Kind != summary.KindLabel && max(d.NameStart, d.Details.VisibleFrom) > w.site.start() &&
			w.site.file == c.file
		return (!isMember || isHoisted) && !isLater
	}
	if b := selectCDefinitions(s, filterSlice(c.lookupMatches(w), isLocal), w); !b.isMissing() {
		return b
	}
	if c.file.partResolver != nil && slices.ContainsFunc(c.findDefinitionSites(w.name), token.isUnparsed) {
		return binding{}
	}
	if c.kind() != summary.TypeScope {
		return s.lookupInImports(c, w)
	}
	if c.file.isPlainC() || c.isInHeader(w.site) || w.usage == asLabel {
		return missingBinding
	}
	return lookupInCClass(s, s.getScopeType(c), w)
}

// lookupInCReceiver searches the scopes implied by the qualifier in "void a::K::f() {": K, then a.
func lookupInCReceiver(s *solver, c scope, w lookupKey) binding {
	receiver := c.file.toSpan(c.details().Receiver.Range)
	if receiver.isEmpty() || w.site.file == c.file && w.site.index < receiver.to {
		return missingBinding
	}
	switch owner := s.inferOperand(receiver.last()); owner.kind {
	case named:
		b := lookupInCClass(s, owner.toInstance(), w)
		for enclosing := range owner.definition.body().walkScopes() {
			if !b.isMissing() && !b.isAssumed {
				break
			}
			b = s.lookupInScope(enclosing, w).orElse(b)
		}
		return b
	case module:
		for namespace := owner.name; namespace != ""; {
			if b := lookupInCNamespace(s, namespace, w); !b.isMissing() {
				return b
			}
			namespace = namespace[:max(0, strings.LastIndex(namespace, "::"))]
		}
		return missingBinding
	}
	return binding{}
}

// lookupInCNamespace looks up w among the members of namespace.
func lookupInCNamespace(s *solver, namespace string, w lookupKey) binding {
	visible := findCVisible(s, w)
	isMember := func(d definition) bool { return isInCNamespace(d, namespace, w) }
	b := selectCDefinitions(s, filterSlice(w.filterMatches(visible.definitions), isMember), w)
	if tag := b.getDefinition(); tag.exists() && tag.isTag() && !w.site.previous().isTagKeyword() {
		// The header may be C, and rely on its includer for the typedef declared next to the struct.
		inSameFile := filterSlice(w.filterMatches(findCGlobals(s, tag.file.path, w.name).definitions), isMember)
		b = bindMatching(inSameFile, func(d definition) bool { return d.Kind == summary.KindType }).orElse(b)
	}
	for _, word := range visible.usings {
		isSelf := word.file.path == w.site.file.path && word.index == w.site.index
		if c := word.scope(); !isSelf && c.kind() != summary.TypeScope && getCNamespace(c) == namespace {
			b = mergeBindings(b, s.bindWord(word))
		}
	}
	if visible.isUncertain && !b.isMissing() {
		return b.markUnresolved()
	}
	return b
}

// selectCDefinitions binds w to the preferred definitions among found, which belong to one scope.
func selectCDefinitions(s *solver, found []definition, w lookupKey) binding {
	found = preferMatching(found, func(d definition) bool { return !d.isTag() }) // stat() hides struct stat
	if bindDefinitions(found...).status == ambiguous {
		// A definition takes its linkage from an earlier declaration.
		found = preferMatching(found, func(d definition) bool {
			return d.hasModifier("static") && d.file.isPlainC() && d.file.path == w.site.file.path
		})
		found = preferMatching(found, func(d definition) bool { return !d.isInternalConstant() })
	}
	return filterCOverloads(completeCType(s, bindDefinitions(found...), w), w)
}

// filterCOverloads disambiguates b if only one of its overload sets accepts the call's argument count.
func filterCOverloads(b binding, w lookupKey) binding {
	open := w.site.findArgumentList()
	if b.status != ambiguous || !open.exists() {
		return b
	}
	arguments := open.getContents().split(",")
	mayAccept := func(d definition) bool {
		return !d.isFunction() || matchesArity(newFunctionValue([]definition{d}), arguments)
	}
	if remaining := bindMatching(b.definitions, mayAccept); remaining.isBound() {
		return remaining
	}
	return b
}

// completeCType replaces the forward declarations in b with the type's definition, which may be in a file that w's file
// does not include.
func completeCType(s *solver, b binding, w lookupKey) binding {
	isForward := func(d definition) bool { return d.isTag() && d.Role == summary.Declares }
	if !slices.ContainsFunc(b.definitions, isForward) {
		return b
	}
	forward, subst := b.definitions[0], b.subst
	isBody := func(d definition) bool { return d.isTag() && !isForward(d) && haveSameCOwner(s, d, forward) }
	bodies := filterSlice(b.definitions, func(d definition) bool { return !isForward(d) })
	if len(bodies) == 0 {
		bodies = filterSlice(searchCIncludes(s, w.site.file.path, forward.Name).definitions, isBody)
	}
	if len(bodies) == 0 {
		candidates := filterSlice(searchCFiles(s, forward.Name, false).definitions, isBody)
		// A class defined in a header is complete there. In C, two sources may each define a same-name struct.
		if len(candidates) == 0 || forward.Kind != summary.KindClass {
			candidates = filterSlice(searchCFiles(s, forward.Name, true).definitions, isBody)
		}
		includesForward := func(d definition) bool {
			return getCIncludeClosure(s.Resolver, d.file.path).paths[forward.file.path]
		}
		bodies = filterSlice(candidates, includesForward)
		if len(bodies) == 0 {
			bodies = filterSlice(candidates, func(d definition) bool { return !isCSource(d.file.path) })
		}
	}
	if len(bodies) == 0 {
		bodies = []definition{forward}
	}
	b = bindDefinitions(bodies...)
	b.subst = subst
	return b
}

// haveSameCOwner reports whether the definition body is in the same namespace or class as forward.
func haveSameCOwner(s *solver, body, forward definition) bool {
	if !body.hasReceiver() {
		return body.Container == forward.Container
	}
	switch owner := s.inferOperand(body.file.toSpan(body.Details.Receiver.Range).last()); owner.kind {
	case named:
		class := forward.scope().owner()
		return class.exists() && class.getKey() == owner.definition.getKey()
	case module:
		return forward.scope().kind() != summary.TypeScope && owner.name == getCNamespace(forward.scope())
	}
	return false
}

func (cFamily) lookupGlobal(s *solver, _ *file, w lookupKey) binding {
	if w.usage == asLabel {
		return binding{}
	}
	if w.isStandardNamespace() {
		return bindExternal(w.name)
	}
	b := lookupInCNamespace(s, "", w)
	if !hasCGlobalQualifier(w.site) {
		b = filterCOverloads(mergeBindings(mergeBindings(b, lookupInCUsings(s, w)), lookupInCFixture(s, w)), w)
	}
	if b = mergeCMacros(s, b, w); !b.isMissing() {
		return b
	}
	if mayBeCInternal(s, w) {
		return binding{}
	}
	return bindExternal(w.name)
}

// lookupInCUsings looks up w in the namespaces of the "using namespace" directives that precede it.
func lookupInCUsings(s *solver, w lookupKey) binding {
	b := missingBinding
	for c := range w.site.scope().walkScopes() {
		for _, spec := range c.file.importsByScope[c.index] {
			if !spec.IsWildcard || spec.Range.End > w.site.start() || !c.file.toSpan(spec.Range).first().is("using") {
				continue
			}
			switch container := s.inferBinding(s.resolveImport(c.file, spec)); container.kind {
			case module:
				b = mergeBindings(b, lookupInCNamespace(s, container.name, w))
			case named: // using enum
				b = mergeBindings(b, s.lookupInherited(container, w))
			}
		}
	}
	return b
}

// findCMacroHeader returns the parenthesis of the "TEST(K, name) {" whose body contains word, if any.
func findCMacroHeader(word token) token {
	for c := range word.scope().walkScopes() {
		isOutermost := c.kind() == summary.BlockScope && c.parent().kind() != summary.BlockScope
		if before := c.span().first().previous(); isOutermost && before.shape() == ')' && !c.parent().isInFunction() {
			return before.matchBracket()
		}
	}
	return token{}
}

func (c scope) isInFunction() bool { return c.findScope(summary.FunctionScope).exists() }

// lookupInCFixture looks up w in the K of "TEST(K, name) {", as such a macro often defines a method of a subclass.
func lookupInCFixture(s *solver, w lookupKey) binding {
	class := findCMacroHeader(w.site).next()
	if !class.isWord() || w.site.file.isPlainC() {
		return missingBinding
	}
	if v := s.resolveType(newSpan(class, class)); v.kind == named {
		if b := lookupInCClass(s, v, w); len(b.definitions) > 0 {
			return b
		}
	}
	return missingBinding
}

// mayBeCInternal reports whether w, which no lookup found, may still be defined in the repository.
func mayBeCInternal(s *solver, w lookupKey) bool {
	visible := findCVisible(s, w)
	if visible.isUncertain || len(w.filterMatches(visible.definitions)) > 0 { // through a using in a header, or by ADL
		return true
	}
	if w.usage == asType {
		return false
	}
	// an external macro may use it in any way
	isArgument := w.site.previous().hasShape("(,") && w.site.next().hasShape(",).")
	isFragment := strings.HasSuffix(w.site.file.path, ".inc") || strings.HasSuffix(w.site.file.path, ".def")
	if isArgument || isFragment || w.site.isInDirective() && w.usage != asCall {
		return true
	}
	self := s.inferSelf(w.site)
	return self.kind == named && lookupCMember(s, self, w).status == unresolved
}

func (cFamily) resolveImport(s *solver, f *file, spec summary.Import) binding {
	statement := f.toSpan(spec.Range)
	last := statement.last()
	if last.shape() == ';' {
		last = last.previous()
	}
	if !statement.first().is("using", "namespace") || !last.isWord() {
		return binding{}
	}
	w := newLookupKey(last)
	if spec.Name == "" {
		w.usage = asType
	}
	return s.lookupReference(w)
}

// getImportedName ignores a namespace alias, which is a definition.
func (cFamily) getImportedName(_ *solver, _ *file, spec summary.Import) string { return spec.Name }
