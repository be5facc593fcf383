package resolve

// A method is looked up in the type's inherent impls, then in the in-scope traits that it implements, and then in its
// Deref target. Given
//
//	trait T { fn a(&self); fn b(&self) {} }    impl T for K { fn a(&self) {} }    let k: Box<K>;
//
// k.a() is the a of the impl, and k.b() is the b of T. On a "dyn T" or a generic "X: T", both are those of T.

import (
	"slices"
	"strings"

	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// maxDereferences limits a Deref chain, which may be cyclic in code that does not compile.
const maxDereferences = 8

func (r rust) lookupMember(s *solver, v value, w lookupKey) (binding, bool) {
	if v.kind == module || v.kind == union {
		return binding{}, false
	}
	if v.kind == parameter && !v.definition.exists() { // a trait's Self, which remains generic in the result
		trait := s.getScopeType(findSelfScope(w.site.scope()))
		trait.isType = v.isType
		b := r.lookupBoundMember(s, trait, w)
		b.subst = append(substitution{{value: selfType}}, b.subst...)
		return b, true
	}
	for range maxDereferences {
		v = r.normalizeProjection(s, v)
		target, isPointer := r.dereferenceValue(s, v, w.site.file)
		isPointer = isPointer && !v.isType
		if b := r.lookupDirectMember(s, v, w, isPointer); !b.isMissing() || !isPointer {
			return b, true
		}
		v = target
	}
	return binding{}, true
}

// lookupDirectMember looks up w in v without dereferencing. The result can be missing only if isPointer is set.
func (r rust) lookupDirectMember(s *solver, v value, w lookupKey, isPointer bool) binding {
	switch {
	case !v.isKnown(), v.kind == null:
		return binding{}
	case isInterfaceType(v), v.kind == parameter, v.kind == intersection:
		return r.lookupBoundMember(s, v, w)
	case v.kind != named:
		return r.lookupExternalMember(s, v, w, isPointer)
	case w.usage == asField:
		return r.lookupField(s, v, w)
	}
	if b := r.lookupDeclaredMember(s, v, w); !b.isMissing() {
		b.subst = r.buildMemberSubstitution(s, v, b.getDefinition())
		return b
	}
	// Any remaining member belongs to an external trait, as clone does, unless a macro generated it.
	blanket := s.lookupExternalMember(newExternalType(rustAnyType), w)
	switch {
	case isPointer && blanket.isAssumed:
		return missingBinding
	case isPointer:
		return binding{}
	}
	b := bindInexact(w.name, value{})
	if item := r.resolveAssociatedType(s, v, "Item"); item.isKnown() && blanket.isAssumed {
		b.value = s.lookupExternalMember(newExternalType("Iterator", item), w).value
	} else {
		b.value = s.inferBinding(s.lookupBlanketMember(v, w))
	}
	return b
}

// lookupBlanketMember looks up w among the members that standard traits provide for nearly every type.
func (s *solver) lookupBlanketMember(v value, w lookupKey) binding {
	model := s.findModelType(w.site.file, newExternalType(rustAnyType))
	b := bindDefinitions(model.getMemberScope().lookupLocal(w.name)...)
	b.subst = b.subst.addArgument(definition{}, v.toInstance())
	return b
}

// buildMemberSubstitution returns the type arguments for member of v. In "K::new(a)", the call infers them.
func (rust) buildMemberSubstitution(s *solver, v value, member definition) substitution {
	var subst substitution
	if !v.isType || len(v.parts) > 0 {
		subst = s.buildSubstitution(v, member)
	}
	return subst.addArgument(definition{}, v.toInstance())
}

// lookupField looks up the field w of a struct, a union or a variant.
func (rust) lookupField(s *solver, v value, w lookupKey) binding {
	w.usage = asField
	switch v.kind {
	case named:
		b := bindDefinitions(v.getMemberScope().lookupMatches(w)...)
		b.subst = s.buildSubstitution(v, definition{})
		return b
	case external:
		return s.lookupExternalMember(v.toInstance(), w)
	}
	return binding{}
}

// inferTupleField returns the field of "K(A, B)" or "(A, B)" at position, counting from 0.
func (s *solver) inferTupleField(v value, position int) value {
	if v.kind == tuple {
		return v.getPart(position)
	}
	if fields := v.details().Parameters; v.kind == named && position >= 0 && position < len(fields) {
		return s.specializeType(s.resolveTypeExpr(v.file(), fields[position].Type), v)
	}
	return value{}
}

func findRustVariants(enum value, name string) []definition {
	isVariant := func(d definition) bool { return d.Kind == summary.KindEnumerator }
	return filterSlice(enum.getMemberScope().lookupLocal(name), isVariant)
}

// lookupDeclaredMember looks up w among the members that the repository declares for a struct, enum or union.
func (r rust) lookupDeclaredMember(s *solver, v value, w lookupKey) binding {
	if variants := findRustVariants(v, w.name); v.isType && len(variants) > 0 {
		return bindDefinitions(variants...)
	}
	appliesToType := func(d definition) bool { return r.matchesImpl(s, d.scope(), v) && (v.isType || takesSelf(d)) }
	isInherent := func(d definition) bool { return isInImpl(d) && !hasTrait(d.scope()) && appliesToType(d) }
	if b := bindMatching(w.filterMatches(v.file().byName[w.name]), isInherent); !b.isMissing() {
		return b // avoids reading every other file that defines the name
	}
	all := w.filterMatches(s.findRustItems(w.name))
	if b := bindMatching(all, isInherent); !b.isMissing() {
		return b
	}
	implemented := filterSlice(all, func(d definition) bool { return isInImpl(d) && appliesToType(d) })
	inScope := filterSlice(implemented, func(d definition) bool {
		return !d.isFunction() || r.isInScope(s, r.resolveImplTrait(s, d.scope()), w.site)
	})
	if b := bindDefinitions(inScope...); !b.isMissing() {
		return b
	}
	b := r.lookupProvidedMember(s, v, w, all)
	hasUnknownType := func(d definition) bool { return isInImpl(d) && !r.resolveImplType(s, d.scope()).isKnown() }
	if b.isMissing() && (len(implemented) > 0 || slices.ContainsFunc(all, hasUnknownType)) {
		return binding{definitions: implemented}
	}
	return b
}

// lookupProvidedMember looks up w among the members from trait defaults, or from "impl<T: A> B for T".
func (r rust) lookupProvidedMember(s *solver, v value, w lookupKey, all []definition) binding {
	found, unproven := missingBinding, missingBinding
	for _, d := range filterSlice(all, isInTrait) {
		trait := value{kind: named, definition: d.scope().owner()}
		if !r.isInScope(s, trait, w.site) {
			continue
		}
		impl := r.findImpl(s, trait, v, maxDereferences)
		switch overrides := impl.lookupMatches(w); {
		case !impl.exists(): // a macro may have generated one
			unproven = binding{}
		case len(overrides) > 0:
			found = mergeBindings(found, bindDefinitions(overrides...))
		default:
			found = mergeBindings(found, bindDefinitions(d))
		}
	}
	return found.orElse(unproven)
}

// findImpl returns an impl block that is known to implement trait for v, if any.
func (r rust) findImpl(s *solver, trait, v value, depth int) scope {
	if depth == 0 || trait.kind != named && trait.kind != external {
		return scope{}
	}
	var blanket scope
	for _, impl := range s.findTraitImpls(getTraitName(trait)) {
		if !isSameRustType(r.resolveImplTrait(s, impl), trait) {
			continue
		}
		if r.matchesImpl(s, impl, v) {
			return impl
		}
		subject := r.resolveImplType(s, impl)
		isForReference := impl.file.toSpan(impl.details().Receiver.Range).first().is("&")
		if subject.kind != parameter || isForReference {
			continue
		}
		lacks := func(bound ancestor) bool { return !r.findImpl(s, bound.Type, v, depth-1).exists() }
		if !slices.ContainsFunc(s.resolveBounds(subject.definition), lacks) {
			blanket = impl
		}
	}
	return blanket
}

// lookupBoundMember looks up w in v, of which only the trait bounds are known.
func (r rust) lookupBoundMember(s *solver, v value, w lookupKey) binding {
	if w.usage == asField {
		return binding{}
	}
	if v.kind == parameter {
		v = r.addWhereBounds(s, v, w.site)
	}
	b := s.lookupInherited(v, w)
	if len(b.definitions) > 0 || b.status == unresolved {
		return b
	}
	// A blanket impl, or an external trait with a repository supertrait, may provide it.
	if slices.ContainsFunc(w.filterMatches(s.findRustItems(w.name)), isInTrait) {
		return binding{}
	}
	if blanket := s.lookupBlanketMember(v, w); b.isMissing() && !blanket.isMissing() {
		return bindInexact(w.name, s.inferBinding(blanket))
	}
	return b.endLookup()
}

// addWhereBounds adds the bounds that a method's "where" clause puts on v, a type parameter of its impl.
func (rust) addWhereBounds(s *solver, v value, site token) value {
	all := value{kind: intersection, parts: []value{v}, isType: v.isType}
	for c := range site.scope().walkScopes() {
		for _, elem := range c.details().TypeParameters {
			if elem.Flags&summary.Constraint != 0 && elem.Name == v.definition.Name && c != v.definition.scope() {
				all.parts = append(all.parts, s.resolveTypeExpr(c.file, elem.Type))
			}
		}
	}
	if len(all.parts) == 1 {
		return v
	}
	return all
}

// lookupExternalMember looks up w in the external type v, for which the repository may implement traits.
func (r rust) lookupExternalMember(s *solver, v value, w lookupKey, isPointer bool) binding {
	if v.kind != external {
		v = newExternalType("tuple", v.parts...)
	}
	b := s.lookupInherited(v, w)
	if !b.isAssumed && !b.isMissing() {
		return b
	}
	if isExternalModule(v) {
		b.value = bindExternal(b.external).value
		return b
	}
	mayProvide := func(d definition) bool {
		if isInTrait(d) {
			return !isPointer && r.isInScope(s, value{kind: named, definition: d.scope().owner()}, w.site)
		}
		if !isInImpl(d) || !hasTrait(d.scope()) {
			return false
		}
		subject, trait := r.resolveImplType(s, d.scope()), r.resolveImplTrait(s, d.scope())
		matchesType := subject.kind == external && (v.isInexact || getLastName(subject.name) == getLastName(v.name))
		return matchesType || v.isType && isSameRustType(trait, v)
	}
	if w.usage != asField && slices.ContainsFunc(w.filterMatches(s.findRustItems(w.name)), mayProvide) {
		return binding{}
	}
	switch blanket := s.lookupBlanketMember(v, w); {
	case isPointer:
		return missingBinding
	case !blanket.isMissing():
		b.value = s.inferBinding(blanket)
	case v.isType:
		b.value = bindExternal(b.external).value
	case !s.findModelType(w.site.file, v).isKnown() && !v.isFullyExternal():
		return binding{} // it may be a smart pointer that the prelude does not model
	}
	return b
}

// isExternalModule reports whether v is an external path with a lowercase name.
func isExternalModule(v value) bool {
	name := getLastName(v.name)
	return v.isType && name == strings.ToLower(name) && !slices.Contains(rustBuiltins, v.name)
}

// dereferenceValue returns the Deref target of v, and whether it has one.
func (r rust) dereferenceValue(s *solver, v value, f *file) (target value, isPointer bool) {
	if v.kind == external {
		isPointer = len(s.findModelType(f, v).getMemberScope().lookupLocal(rustPointerMarker)) > 0
		return v.getPart(0), isPointer
	}
	isTarget := func(d definition) bool { return r.isInImplFor(s, d, v) }
	if v.kind != named || !slices.ContainsFunc(s.findRustItems("deref"), isTarget) {
		return value{}, false
	}
	return r.resolveAssociatedType(s, v, "Target"), true
}

// resolveAssociatedType returns the associated type name from an impl for v.
func (r rust) resolveAssociatedType(s *solver, v value, name string) value {
	if v.kind != named {
		return value{}
	}
	b := bindMatching(s.findRustItems(name), func(d definition) bool { return d.isType() && r.isInImplFor(s, d, v) })
	b.subst = r.buildMemberSubstitution(s, v.toInstance(), b.getDefinition())
	return s.inferBinding(b).toInstance()
}

// normalizeProjection replaces the projection "T::Item" with the associated type, if T is known.
func (r rust) normalizeProjection(s *solver, v value) value {
	if v.kind != parameter {
		return v
	}
	known := v
	switch owner := v.getPart(0); {
	case !v.definition.exists():
		known = value{}
	case len(v.parts) == 0, owner.kind == parameter, owner.kind == intersection:
	case !isInterfaceType(owner):
		known = r.resolveAssociatedType(s, owner, v.definition.Name)
	}
	known.isType = v.isType
	return known
}
