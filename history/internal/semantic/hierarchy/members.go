package hierarchy

import "slices"

// Presence is whether a type declares a member.
type Presence uint8

// The zero Presence asserts nothing.
const (
	Possible Presence = iota // the type is opaque
	Absent
	Declared
)

// Match is the result of FindMember.
type Match[T, M any] struct {
	// Declared has the member of the first ancestor that declares it, if any. It has several if the name is ambiguous.
	Declared []M
	// Possible has the results for the opaque ancestors that precede that ancestor.
	Possible []M
	// MayBeHidden means that one of those opaque ancestors could hide Declared.
	MayBeHidden bool
	// Rest is the part of the linearization after that ancestor, which may have more overloads.
	Rest []Ancestor[T]
}

// canHide reports whether a member of an ancestor at earlierDepth takes precedence over a later one at laterDepth.
func (r Rules) canHide(earlierDepth, laterDepth int) bool {
	return r.order != shallowestFirst || earlierDepth < laterDepth
}

// FindMember searches linearization for one name. lookup returns an ancestor's own member of that name, and is not
// called for the ancestors whose members are hidden.
func (r Rules) FindMember[T, M any](linearization []Ancestor[T], lookup func(Ancestor[T]) (M, Presence)) Match[T, M] {
	var match Match[T, M]
	var opaqueDepths []int
	for n, a := range linearization {
		switch member, presence := lookup(a); presence {
		case Absent:
		case Possible:
			match.Possible = append(match.Possible, member)
			if !a.CannotHide {
				opaqueDepths = append(opaqueDepths, a.Depth)
			}
		case Declared:
			match.Declared, match.Rest = []M{member}, linearization[n+1:]
			match.MayBeHidden = slices.ContainsFunc(opaqueDepths, func(d int) bool { return r.canHide(d, a.Depth) })
			for _, later := range match.Rest {
				if r.canHide(a.Depth, later.Depth) {
					break
				}
				if member, presence := lookup(later); presence == Declared {
					match.Declared = append(match.Declared, member)
				}
			}
			return match
		}
	}
	return match
}

// MemberSource describes a caller's members M to ListMembers.
type MemberSource[T, M any] struct {
	// ListDeclared returns the members that an ancestor declares and provides. An opaque ancestor has none.
	ListDeclared func(Ancestor[T]) []M
	GetName      func(M) string
	// Overrides reports whether earlier replaces later, which has the same name. It is used only if
	// Rules.InheritsOverloads is set.
	Overrides func(earlier, later M) bool
	// AllowsDuplicates means that the first member of an ambiguous name is listed, as in a Go interface, which may
	// embed one method twice. Otherwise none is.
	AllowsDuplicates bool
}

// ListMembers returns the members of linearization that are neither hidden nor ambiguous, in lookup order. It assumes
// that no opaque ancestor hides a member.
func (r Rules) ListMembers[T, M any](linearization []Ancestor[T], source MemberSource[T, M]) (members []M) {
	type entry struct {
		member        M
		ancestorIndex int
	}
	byName := map[string][]entry{}
	isAmbiguous := map[string]bool{}
	for n, a := range linearization {
		for _, member := range source.ListDeclared(a) {
			name := source.GetName(member)
			conflict := slices.IndexFunc(byName[name], func(earlier entry) bool {
				return earlier.ancestorIndex != n && (!r.InheritsOverloads || source.Overrides(earlier.member, member))
			})
			if conflict < 0 {
				byName[name] = append(byName[name], entry{member, n})
				members = append(members, member)
			} else if !r.canHide(linearization[byName[name][conflict].ancestorIndex].Depth, a.Depth) {
				isAmbiguous[name] = !source.AllowsDuplicates
			}
		}
	}
	return slices.DeleteFunc(members, func(member M) bool { return isAmbiguous[source.GetName(member)] })
}
