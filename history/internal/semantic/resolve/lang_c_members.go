package resolve

import (
	"slices"
	"strings"

	"github.com/symhist/symhist/history/internal/syntax/summary"
)

func (cFamily) lookupMember(s *solver, v value, w lookupKey) (binding, bool) {
	return lookupCSelector(s, v, parseNode(w.site).selector, w), true
}

// lookupCSelector looks up w in "v.w", "v->w" or "v::w".
func lookupCSelector(s *solver, v value, selector string, w lookupKey) binding {
	if selector == "->" {
		v = v.mapUnion(func(elem value) value { return applyCArrow(s, w.site.file, elem) })
	}
	b := missingBinding
	for _, alternative := range v.listAlternatives() {
		if selector == "." && alternative.isType { // a variable that was not found, and so assumed external
			return binding{}
		}
		b = s.mergeMembers(b, lookupCMember(s, alternative, w))
	}
	if b.isMissing() && w.site.exists() {
		return mergeCMacros(s, b, w) // #define short_name u.long_name
	}
	return b
}

func lookupCMember(s *solver, v value, w lookupKey) binding {
	switch {
	case v.kind == module:
		return lookupInCNamespace(s, v.name, w)
	case v.isPointer():
		return binding{}
	case v.kind == external && v.isType && !s.findModelType(w.site.file, v).isKnown():
		return bindExternal(v.name + "::" + w.name)
	case v.kind == external:
		return s.lookupInherited(v, w)
	case v.kind != named && v.kind != unnamed:
		return binding{}
	}
	b := lookupInCClass(s, v, w)
	if b.isAssumed && !strings.HasPrefix(b.external, "std::") {
		return binding{} // a missing base class may be generated, and derive from a repository class
	}
	return b
}

// lookupInCClass looks up w in the class v and its bases.
func lookupInCClass(s *solver, v value, w lookupKey) binding {
	b := s.lookupInherited(v, w)
	if len(b.definitions) == 0 && parseNode(w.site).kind != memberNode {
		// A class's name is injected as a member, so a base class can be named without its namespace.
		for _, a := range s.listAncestors(w.site.file, v) {
			d := a.Type.definition
			if a.Type.kind == named && d.Name == w.name && d.isTag() && !w.site.file.isPlainC() {
				return bindDefinitions(d)
			}
		}
	}
	d := b.getDefinition()
	if d.exists() && d.isFunction() {
		// "using Base::f;" alongside the class's own overloads
		for _, spec := range d.file.importsByScope[d.Details.ScopeIndex] {
			if spec.Name == w.name && !spec.Range.Contains(w.site.start()) {
				return filterCOverloads(mergeBindings(b, s.resolveImport(d.file, spec)), w)
			}
		}
	}
	if len(b.definitions) > 1 && b.status == ambiguous { // typedef struct S {} S;
		chosen := selectCDefinitions(s, b.definitions, w)
		chosen.subst = b.subst
		return chosen
	}
	if b.isBound() {
		return completeCType(s, b, w)
	}
	return b
}

// findExtraMembers returns the enumerators of an unscoped enum, or the members that macros add to a struct.
func (cFamily) findExtraMembers(s *solver, v value, name string) (found []definition) {
	body := v.getMemberScope()
	if d := v.definition; !body.exists() && d.hasKind(summary.KindEnum) {
		return findCEnumerators(d, name)
	}
	if !body.exists() || body.file.isPrelude || len(body.lookupLocal(name)) > 0 {
		return nil
	}
	return filterSlice(expandCMemberMacros(s, findCTypeBody(body)), func(d definition) bool { return d.Name == name })
}

func findCEnumerators(enum definition, name string) []definition {
	isInside := func(d definition) bool { return d.exists() && enum.NameStart < d.NameStart && d.NameStart < enum.End }
	if enum.file.partResolver == nil {
		return filterSlice(enum.file.byName[name], isInside)
	}
	words := enum.file.findDefinitionSites(summary.Range{Start: enum.Start, End: enum.End}, name, token.isWord)
	return filterSlice(mapSlice(words, token.definition), isInside)
}

// findCTypeBody returns the tokens between the braces of the type scope c.
func findCTypeBody(c scope) span {
	last := c.span().last()
	for last.shape() != '}' && c.span().contains(last) { // an attribute may follow
		last = last.previous()
	}
	if last.shape() != '}' || !last.matchBracket().exists() {
		return span{file: c.file}
	}
	return last.matchBracket().getContents()
}

// bindCMemberInitializer binds the initialized a in "K::K(int a) : a(a) {": a member or base, never a parameter.
func bindCMemberInitializer(s *solver, word token) (binding, bool) {
	c := word.scope()
	if !word.next().hasShape("({") || !word.previous().hasShape(":,") && !word.previous().isInDirective() {
		return binding{}, false
	}
	isInConstructor := c.kind() == summary.FunctionScope && c.owner().exists() && c.owner().isConstructor()
	if !isInConstructor || c.span().contains(word.findOuterBracket()) {
		return binding{}, false
	}
	w := newLookupKey(word)
	if b := lookupInCClass(s, findCOwnerClass(s, c.owner()), w); len(b.definitions) > 0 {
		return b, true
	}
	return s.bindTypeName(word), true
}

// inferCInitializerType returns the type initialized by the braces that start at open.
func inferCInitializerType(s *solver, open token) value {
	if open.shape() != '{' {
		return value{}
	}
	return memoize(s, newTokenQuery("c braces", open), func() value {
		before := open.previous()
		if d := findCInitializedVariable(open); d.exists() {
			return s.resolveTypeExpr(d.file, d.Details.Type)
		}
		switch {
		case before.shape() == ')' && isCCast(before): // (struct S){
			return s.resolveType(before.matchBracket().getContents())
		case before.is("return"):
			return s.resolveDeclaredResult(value{kind: function, body: open.scope().findScope(summary.FunctionScope)})
		case before.hasShape("{,"), before.isInDirective():
			return getCElementType(inferCInitializerType(s, open.findOuterBracket()))
		case !before.isAssignment():
			return instantiateIfType(s.inferOperand(before))
		case parseNode(before.previous()).kind == listNode: // [INDEX] = {
			return getCElementType(inferCInitializerType(s, open.findOuterBracket()))
		}
		return s.inferOperand(before.previous())
	})
}

func getCElementType(v value) value {
	if !v.isPointer() {
		return value{}
	}
	return v.getPart(0)
}

// findCInitializedVariable returns the variable whose initializer starts at open.
func findCInitializedVariable(open token) definition {
	all := open.file.summary.Definitions
	after, _ := slices.BinarySearchFunc(all, open.start(), func(d summary.Definition, offset int) int {
		return d.NameStart - offset
	})
	if after > 0 {
		if d := open.file.getDefinition(after - 1); d.Details.Initializer.Range.Start == open.start() && !d.isMacro() {
			return d
		}
	}
	return definition{}
}
