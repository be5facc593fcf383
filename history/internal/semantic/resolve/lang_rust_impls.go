package resolve

import (
	"slices"

	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// findRustItems returns the functions, constants, aliases and macros called name in the whole repository.
func (s *solver) findRustItems(name string) []definition {
	isDefined := func(t *lex.Tokens, i int) bool {
		return t.Is(i-1, "fn", "const", "type") || t.Is(i-2, "macro_rules") || t.Kind(i-1) == '#'
	}
	return collectDefinitions(s.findFiles("rust", "defines", name, isDefined), name)
}

// findTraitImpls returns the trait impl blocks of the files in which trait may occur in an impl header.
func (s *solver) findTraitImpls(trait string) (impls []scope) {
	mayBeInHeader := func(t *lex.Tokens, i int) bool { return t.Is(i+1, "for") || t.Kind(i+1) == '<' }
	for _, f := range s.findFiles("rust", "implements", trait, mayBeInHeader) {
		for n := range f.summary.Scopes {
			if c := (scope{file: f, index: n}); isImpl(c) && hasTrait(c) {
				impls = append(impls, c)
			}
		}
	}
	return impls
}

func isImpl(c scope) bool { return c.kind() == summary.TypeScope && c.details().Receiver.Text != "" }

func hasTrait(impl scope) bool { return len(impl.details().Supertypes) > 0 }

func isInImpl(d definition) bool { return isImpl(d.scope()) && !d.isTypeParameter() }

func isInTrait(d definition) bool {
	return d.scope().owner().hasKind(summary.KindInterface) && !d.isTypeParameter()
}

func takesSelf(d definition) bool {
	return len(d.Details.Parameters) > 0 && d.Details.Parameters[0].Flags&summary.Self != 0
}

func (rust) resolveImplType(s *solver, impl scope) value {
	return s.resolveTypeExpr(impl.file, impl.details().Receiver)
}

func (rust) resolveImplTrait(s *solver, impl scope) value {
	if !hasTrait(impl) {
		return value{}
	}
	return s.resolveTypeExpr(impl.file, impl.details().Supertypes[0].Type)
}

// matchesImpl reports whether impl may apply to the type v. An impl for K<A> does not apply to K<B>.
func (r rust) matchesImpl(s *solver, impl scope, v value) bool {
	subject := r.resolveImplType(s, impl)
	for n, part := range subject.parts {
		if part.kind == named && v.getPart(n).kind == named && !isSameRustType(part, v.getPart(n)) {
			return false
		}
	}
	return isSameRustType(subject, v)
}

// isInImplFor reports whether d is an item of an impl block that may apply to the type v.
func (r rust) isInImplFor(s *solver, d definition, v value) bool {
	return isInImpl(d) && r.matchesImpl(s, d.scope(), v)
}

// isSameRustType compares a and b, ignoring type arguments. A built-in name equals its full path.
func isSameRustType(a, b value) bool {
	if a.kind == named && b.kind == named {
		return a.definition == b.definition || a.definition.getKey() == b.definition.getKey()
	}
	isBuiltin := getLastName(a.name) == getLastName(b.name) && slices.Contains(rustBuiltins, getLastName(a.name))
	return a.kind == external && b.kind == external && a.name != "" && (a.name == b.name || isBuiltin)
}

func getTraitName(trait value) string {
	if trait.kind == named {
		return trait.definition.Name
	}
	return getLastName(trait.name)
}

// isInScope reports whether the methods of trait are callable at site.
func (r rust) isInScope(s *solver, trait value, site token) bool {
	if trait.kind != named && trait.kind != external || !site.exists() {
		return false
	}
	name := getTraitName(trait)
	for c := range site.scope().walkScopes() {
		if isImpl(c) && isSameRustType(r.resolveImplTrait(s, c), trait) || r.providesTrait(s, c, trait, name) {
			return true
		}
		if isRustModule(c) {
			break
		}
	}
	return trait.kind == external && slices.Contains(rustBuiltins, name)
}

// providesTrait reports whether c defines or imports trait, under name or as "_".
func (rust) providesTrait(s *solver, c scope, trait value, name string) bool {
	w := c.file.newKey(name).withUsage(asType)
	search := rustSearch{solver: s, key: w, seen: map[scope]bool{}, acceptsAliases: true}
	b := search.searchScope(c, true)
	return b.isAssumed && b.isInexact && trait.kind == external || isSameRustType(s.inferBinding(b), trait)
}

// findExtraMembers supports "impl dyn T { }".
func (r rust) findExtraMembers(s *solver, v value, name string) []definition {
	if v.kind != named || v.file().isPrelude {
		return nil
	}
	return filterSlice(s.findRustItems(name), func(d definition) bool { return r.isInImplFor(s, d, v) })
}

// listSupertypes returns a trait's supertraits. A struct has none, even if it derives traits.
func (rust) listSupertypes(s *solver, v value) []ancestor {
	if v.kind != named || v.definition.Kind != summary.KindInterface {
		return nil
	}
	return s.listDeclaredSupertypes(v)
}

// bindSelf binds Self to a value without a definition, because it is not an occurrence of the type's name.
func (rust) bindSelf(s *solver, c scope) binding {
	c = findSelfScope(c)
	v := s.getScopeType(c)
	if c.owner().exists() && isInterfaceType(v) {
		v = selfType
	}
	return binding{status: bound, value: v.toType()}
}

// findSelfScope returns the scope of the type, trait or impl that Self refers to in from.
func findSelfScope(from scope) scope {
	for c := range from.walkScopes() {
		if c.kind() == summary.TypeScope && !c.owner().hasKind(summary.KindEnumerator, summary.KindType) {
			return c
		}
	}
	return scope{}
}
