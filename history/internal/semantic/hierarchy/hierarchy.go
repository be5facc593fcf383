// Package hierarchy orders the supertypes of a type, and selects the members that it inherits.
//
// A supertype is direct, and an ancestor is any type that supertypes lead to. A linearization is a type followed by its
// ancestors, in member lookup order. With "class D(B, C)", "class B(A)" and "class C(A)", that of D is D, B, C, A. A
// member hides those of its name in later ancestors. An ancestor is opaque if it is external or unresolved: it may have
// any member.
//
// The package reads no files and resolves no names. A caller supplies its own representation of a type, in a [Graph],
// so that the resolver can look up inherited members while it is still resolving the supertypes of other types.
package hierarchy

import (
	"slices"

	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// order is an algorithm for linearization.
type order uint8

const (
	// depthFirst puts an ancestor that several paths lead to at its last position, after all of its subtypes.
	depthFirst order = iota
	// c3 is Python's method resolution order. It also preserves the linearization of each supertype.
	c3
	// shallowestFirst is Go's order of embedded types. Ancestors at the same depth do not hide each other.
	shallowestFirst
)

// Rules are the inheritance rules of a language. The zero value searches supertypes in declaration order.
type Rules struct {
	// InheritsOverloads means that a method hides only the inherited overloads with the same parameters.
	InheritsOverloads bool

	order order
	// searchesMixinsFirst means that a mixin's members hide those of the superclass.
	searchesMixinsFirst bool
	// searchesClassesFirst means that the superclass precedes the interfaces, regardless of declaration order.
	searchesClassesFirst bool
	// skipsImplemented means that "implements" only requests a type check, and has no effect on member lookup.
	skipsImplemented bool
	// skipsInterfaceMembers means that a class does not inherit the members that its interfaces declare. The interfaces
	// stay in its linearization, because an opaque one may have extension methods.
	skipsInterfaceMembers bool
	// skipsInterfaceStatics means that the static methods of an interface are not inherited.
	skipsInterfaceStatics bool
}

// GetRules returns the rules of the language that the lexer calls languageName.
func GetRules(languageName string) Rules {
	switch languageName {
	case "csharp":
		return Rules{InheritsOverloads: true, searchesClassesFirst: true, skipsInterfaceMembers: true}
	case "go":
		return Rules{order: shallowestFirst}
	case "java":
		return Rules{InheritsOverloads: true, searchesClassesFirst: true, skipsInterfaceStatics: true}
	case "javascript", "typescript":
		return Rules{skipsImplemented: true}
	case "kotlin":
		return Rules{InheritsOverloads: true, searchesClassesFirst: true}
	case "php":
		return Rules{searchesMixinsFirst: true}
	case "python":
		return Rules{order: c3}
	}
	return Rules{order: depthFirst}
}

// Ancestor is a type in a linearization, or a direct supertype, with the properties of the path that leads to it.
type Ancestor[T any] struct {
	Type T
	// Depth is 0 for the first type of a linearization, and 1 for its direct supertypes.
	Depth int
	// CannotHide means that Type, even if opaque, hides no member of a later ancestor, as for an interface. It also
	// applies to the ancestors of Type.
	CannotHide bool
	// IsUnderlying means that only the members in the body of Type are inherited, at the depth of its subtype, as for
	// the B of Go's "type A B".
	IsUnderlying bool

	isMixin, isSkipped, providesNoMembers, providesNoStaticMethods bool
}

// NewSupertype returns typ as the direct supertype that a type of subtypeKind declares with relation. supertypeKind is
// the kind of typ, or "" if typ is opaque.
func (r Rules) NewSupertype[T any](
	typ T, relation summary.Relation, subtypeKind, supertypeKind summary.Kind,
) Ancestor[T] {
	isInterface, isInInterface := supertypeKind == summary.KindInterface, subtypeKind == summary.KindInterface
	// The relation does not decide this: C# has one syntax for a superclass and for an interface.
	providesNoMembers := r.skipsInterfaceMembers && isInterface && !isInInterface
	return Ancestor[T]{
		Type:                    typ,
		CannotHide:              relation == summary.Implements || isInInterface || providesNoMembers,
		isMixin:                 relation == summary.Embeds,
		isSkipped:               r.skipsImplemented && relation == summary.Implements,
		providesNoMembers:       providesNoMembers,
		providesNoStaticMethods: r.skipsInterfaceStatics && isInterface,
	}
}

// Provides reports whether subtypes inherit a member of a.Type that has kind and details.
func (a Ancestor[T]) Provides(kind summary.Kind, details *summary.Details) bool {
	switch {
	case a.IsUnderlying:
		return details.Receiver.Text == ""
	case a.providesNoStaticMethods && kind.IsFunction():
		return !slices.Contains(details.Modifiers, "static")
	}
	return !a.providesNoMembers
}
