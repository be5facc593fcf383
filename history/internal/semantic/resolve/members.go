package resolve

// A member is looked up in a type's linearization, which package hierarchy computes from the direct supertypes.
//
// An external supertype is opaque: it may have any member. So a member found after one that could shadow it is
// unresolved, and a member that is not found is assumed to belong to the external type.

import (
	"slices"

	"github.com/symhist/symhist/history/internal/semantic/hierarchy"
	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// ancestor is a type in a linearization, or a direct supertype.
type ancestor = hierarchy.Ancestor[value]

// lookupMember looks up the member w of v.
func (s *solver) lookupMember(v value, w lookupKey) binding {
	if s.exceedsStepLimit() {
		return binding{}
	}
	w.isStatic = v.isType
	if b, handled := w.site.file.language.lookupMember(s, v, w); handled {
		return b
	}
	switch v.kind {
	case module:
		return s.lookupInModule(v, w)
	case union:
		// Code that compiles has excluded the alternatives that lack the member.
		b := missingBinding
		for _, alternative := range v.parts {
			b = s.mergeMembers(b, s.lookupMember(alternative, w))
		}
		return b
	case named, unnamed, parameter, external, intersection, literal:
		b := s.lookupInherited(v, w)
		if b.isAssumed && v.kind != external && w.site.file.traits.isDynamic {
			return binding{} // it may belong to a subtype instead
		}
		return b
	}
	return binding{}
}

// mergeMembers is mergeBindings for a member of two union alternatives, whose type arguments may differ.
func (s *solver) mergeMembers(a, b binding) binding {
	merged := mergeBindings(a, b)
	if a.getDefinition().exists() && b.getDefinition().exists() && merged.isBound() {
		merged.subst = a.subst.merge(b.subst)
	}
	return merged
}

// inferMember returns the value of the member name of v, for a lookup in f that has no reference site.
func (s *solver) inferMember(f *file, v value, name string) value {
	return v.mapUnion(func(alternative value) value {
		return s.inferBinding(s.lookupMember(alternative, f.newKey(name)))
	})
}

// lookupInherited looks up w in v and its ancestors.
func (s *solver) lookupInherited(v value, w lookupKey) binding {
	ancestors := s.newTypeGraph(w.site.file).Linearize(v)
	if v.isSuper {
		ancestors = ancestors[1:]
	}
	b := s.lookupInAncestors(ancestors, w)
	if len(b.definitions) > 0 {
		b.subst = b.subst.addArgument(definition{}, v.toInstance())
	}
	return b
}

// lookupInAncestors looks up w in a linearization.
func (s *solver) lookupInAncestors(ancestors []ancestor, w lookupKey) binding {
	rules := w.site.file.getInheritanceRules()
	match := rules.FindMember(ancestors, func(a ancestor) (binding, hierarchy.Presence) {
		switch b := s.lookupOwnMember(a, w); {
		case b.isMissing():
			return b, hierarchy.Absent
		case b.isAssumed || !a.Type.isKnown():
			return b, hierarchy.Possible
		default:
			return b, hierarchy.Declared
		}
	})
	opaque := missingBinding
	for _, b := range match.Possible {
		if opaque.isMissing() || !b.isBound() {
			opaque = b
		}
	}
	if len(match.Declared) == 0 {
		return opaque
	}
	b := match.Declared[0]
	switch {
	case b.external != "" && opaque.external != "": // the model of an external type's own supertype
		b.external = opaque.external
		return b
	case match.MayBeHidden:
		return b.markUnresolved()
	case rules.InheritsOverloads && w.usage == asCall && b.getDefinition().exists() && b.getDefinition().isFunction():
		return s.resolveOverloads(b, match.Rest, w)
	}
	for _, other := range match.Declared[1:] {
		if len(other.definitions) > 0 {
			b = mergeBindings(b, other)
		}
	}
	return b
}

// findMembers returns every member of d called name: a field and a method may share a name, as may a static and an
// instance member. It assumes that no external supertype shadows a member.
func (s *solver) findMembers(d definition, name string) (found []binding) {
	ancestors := slices.DeleteFunc(s.newTypeGraph(d.file).Linearize(s.instantiateType(d, nil)), func(a ancestor) bool {
		return a.Type.kind != named && a.Type.kind != unnamed
	})
	w := d.file.newKey(name)
	for _, w.usage = range []usageKind{asAnything, asCall} {
		for _, w.isStatic = range []bool{false, true} {
			b := s.lookupInAncestors(ancestors, w)
			isListed := func(other binding) bool { return other.getKey() == b.getKey() }
			if b.getDefinition().exists() && !slices.ContainsFunc(found, isListed) {
				found = append(found, b)
			}
		}
	}
	return found
}

// lookupOwnMember looks up w among the non-inherited members of a.
func (s *solver) lookupOwnMember(a ancestor, w lookupKey) binding {
	v := a.Type
	if b, handled := w.site.file.language.lookupOwnMember(s, v, w); handled {
		return b
	}
	switch v.kind {
	case named, unnamed:
		b := bindDefinitions(w.filterMatches(s.findOwnMembers(a, w.name))...)
		b.subst = s.buildSubstitution(v, b.getDefinition())
		return b
	case external:
		return s.lookupExternalMember(v, w)
	case parameter, intersection, null, function:
		return missingBinding
	}
	return binding{}
}

func (s *solver) findOwnMembers(a ancestor, name string) []definition {
	isMember := func(d definition) bool { return !d.isTypeParameter() }
	found := filterSlice(a.Type.getMemberScope().lookupLocal(name), isMember)
	if !a.IsUnderlying {
		found = append(found, a.Type.file().language.findExtraMembers(s, a.Type, name)...)
	}
	return slices.DeleteFunc(found, func(d definition) bool { return !a.Provides(d.Kind, d.Details) })
}

// file returns the file that declares the type or function v, if it is in the repository.
func (v value) file() *file {
	if v.definition.exists() {
		return v.definition.file
	}
	return v.body.file
}

// getMemberScope returns the scope that contains the members declared by the type v.
func (v value) getMemberScope() scope {
	if v.kind == named {
		return v.definition.body()
	}
	return v.body
}

// details returns the summary's details for the type or function v.
func (v value) details() *summary.Details {
	switch {
	case v.definition.exists():
		return v.definition.Details
	case v.body.exists():
		return v.body.details()
	}
	return &summary.Details{}
}

// maxAncestors limits a linearization. A longer one ends in an unknown type.
const maxAncestors = 500

// typeKey is the identity of a type, without its type arguments.
type typeKey struct {
	definition definition
	body       scope
	name       string
}

func (f *file) getInheritanceRules() hierarchy.Rules {
	return hierarchy.GetRules(f.tokens.File.Lang.Name)
}

// newTypeGraph returns the supertype relation, for a lookup in f.
func (s *solver) newTypeGraph(f *file) hierarchy.Graph[value, typeKey] {
	return hierarchy.Graph[value, typeKey]{
		Rules:          f.getInheritanceRules(),
		GetKey:         func(v value) typeKey { return typeKey{v.definition, v.body, v.name} },
		ListSupertypes: func(v value) []ancestor { return s.listSupertypes(f, v) },
		ExceedsLimit:   func(keyCount int) bool { return keyCount > maxAncestors || s.exceedsStepLimit() },
	}
}

// listAncestors returns v and all of its ancestors, in member lookup order.
func (s *solver) listAncestors(f *file, v value) []ancestor {
	return s.newTypeGraph(f).ListAncestors(v)
}

// listSupertypes returns the direct supertypes of v.
func (s *solver) listSupertypes(f *file, v value) (direct []ancestor) {
	switch v.kind {
	case named, unnamed:
		return v.file().language.listSupertypes(s, v)
	case external:
		if model := s.findModelType(f, v); model.isKnown() {
			return s.listDeclaredSupertypes(model)
		}
	case parameter:
		if !v.definition.exists() {
			return []ancestor{{}}
		}
		return v.definition.file.language.resolveBounds(s, v.definition)
	case intersection:
		for _, part := range v.parts {
			direct = append(direct, ancestor{Type: part, CannotHide: true})
		}
	}
	return direct
}

// listDeclaredSupertypes returns the supertypes of v that the summary lists.
func (s *solver) listDeclaredSupertypes(v value) (direct []ancestor) {
	for _, elem := range v.details().Supertypes {
		supertype := s.specializeType(s.resolveTypeExpr(v.file(), elem.Type), v)
		rules := v.file().getInheritanceRules()
		direct = append(direct, rules.NewSupertype(supertype, elem.Relation, v.getTypeKind(), supertype.getTypeKind()))
	}
	return direct
}

// getTypeKind returns the kind of the definition of v, or "" if v is not a named repository type.
func (v value) getTypeKind() summary.Kind {
	if v.kind != named {
		return ""
	}
	return v.definition.Kind
}

// getScopeType returns an instance of the type whose members c contains.
func (s *solver) getScopeType(c scope) value {
	if !c.exists() {
		return value{}
	}
	if owner := c.owner(); owner.exists() && owner.isType() {
		v := value{kind: named, definition: owner}
		for _, elem := range c.file.language.getTypeParameters(s, v) {
			v.parts = append(v.parts, value{kind: parameter, definition: elem})
		}
		return v
	}
	if receiver := c.details().Receiver; receiver.Text != "" {
		return s.resolveTypeExpr(c.file, receiver)
	}
	return value{kind: unnamed, body: c}
}

// inferSelf returns the receiver of the method that contains word.
func (s *solver) inferSelf(word token) value {
	for c := range word.scope().walkScopes() {
		if c.kind() == summary.TypeScope {
			return s.getScopeType(c)
		}
		if receiver := c.details().Receiver; receiver.Text != "" {
			return s.resolveTypeExpr(c.file, receiver)
		}
	}
	return value{}
}
