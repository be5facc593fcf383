package apidiff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/symhist/symhist/history/internal/match/definitions"
	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// Item is a definition under one of the names by which external code can refer to it.
type Item struct {
	// Name is the qualified name that a user writes. Package is its prefix before any type name, and may be empty.
	Name, Package string
	Owner         *Item

	definition
	api    *api
	traits traits
	// alias, if it exists, is the definition that declares this name. Records show it instead of the target.
	alias definition
	// from is the supertype that an inherited member comes from.
	from *ancestor
}

// traits is a bit set of the language-independent properties that rules test.
type traits uint32

const (
	protected traits = 1 << iota
	static
	final    // it cannot be overridden or extended
	abstract // a type has no instances of its own; a member must be implemented
	async
	readOnly
	initOnly // it can be set only during construction of its owner
	optional
	property // it is read without a call
	unsafe
	constant // it can be used at compile time
	virtual
	explicit
	constructor
	closed         // external code cannot extend or implement it
	nonExhaustive  // users must allow for more variants or fields
	constructible  // users can write a literal of it, which names every field
	needsPointer   // only a pointer to its owner has this method
	constReceiver  // it can be called on a const object
	implementation // it declares that its owner implements a trait
	implicit       // the compiler generates it

	// opaque means that only its name is known.
	opaque
	// incidental means that the name is accessible but not intended for users. It is never listed, added or removed,
	// but it prevents an old name from being reported as removed.
	incidental
)

// hasTrait reports whether the item has any trait in mask.
func (it *Item) hasTrait(mask traits) bool { return it.traits&mask != 0 }

func (it *Item) isListed() bool { return !it.hasTrait(incidental) }

func (it *Item) setTrait(mask traits, condition bool) {
	if condition {
		it.traits |= mask
	}
}

// applyModifiers sets the traits that table assigns to the item's modifiers.
func (it *Item) applyModifiers(table map[string]traits) {
	for _, modifier := range it.Details.Modifiers {
		it.traits |= table[modifier]
	}
	it.traits |= table[it.Details.Access] & protected
}

func (it *Item) countOwners() (owners int) {
	for owner := it.Owner; owner != nil; owner = owner.Owner {
		owners++
	}
	return owners
}

func (it *Item) hasOwnerKind(kinds ...summary.Kind) bool {
	return it.Owner != nil && matchesAny(it.Owner.Kind, kinds...)
}

// canBeOverridden reports whether external code can declare a subtype of the item's owner.
func (it *Item) canBeOverridden() bool { return it.Owner != nil && !it.Owner.hasTrait(final|closed) }

// mustBeImplemented reports whether external code may have had to implement the item.
func (it *Item) mustBeImplemented() bool {
	return it.hasTrait(abstract) && it.canBeOverridden() && it.Owner.hasTrait(abstract)
}

// listMembers returns the items that it owns. They follow it in api.items.
func (it *Item) listMembers() (members []*Item) {
	for _, other := range slices.Backward(it.api.items) {
		if other == it {
			break
		}
		if other.Owner == it {
			members = append(members, other)
		}
	}
	return members
}

// IsInherited reports whether the item's owner inherits it from a supertype.
func (it *Item) IsInherited() bool { return it.from != nil }

// GetSupertypeName returns the name of the supertype that defines an inherited item, or "".
func (it *Item) GetSupertypeName() string {
	if it.from == nil {
		return ""
	}
	return it.api.getShortestName(it.from.definition)
}

// getShortestName returns the shortest API name of d, or its declared name if it is not in the API.
func (a *api) getShortestName(d definition) string {
	if names := a.namesByDefinition[d]; len(names) > 0 {
		return slices.MinFunc(names, func(x, y string) int { return len(x) - len(y) })
	}
	return d.getFullName()
}

// GetDisplayDefinition returns the definition for a record. An inherited or aliased member is located at its owner.
func (it *Item) GetDisplayDefinition() *definitions.Definition {
	site := it.findDisplaySite()
	if site == it.definition || site == it.alias {
		return site.attachFile()
	}
	moved := *it.Definition
	moved.Container = site.getFullName()
	moved.Start, moved.NameStart, moved.End = site.NameStart, site.NameStart, site.NameStart+1
	return &definitions.Definition{Definition: &moved, File: site.file.defsFile}
}

// findDisplaySite returns the definition at whose location the item is displayed.
func (it *Item) findDisplaySite() definition {
	switch {
	case it.alias.exists():
		return it.alias
	case it.from != nil || it.Owner != nil && it.Owner.alias.exists():
		return it.Owner.findDisplaySite()
	}
	return it.definition
}

// Path returns the path at which the item is displayed.
func (it *Item) Path() string { return it.findDisplaySite().file.getPath() }

// isDeprecated checks the item's alias if it has one, since often only the alias is deprecated.
func (it *Item) isDeprecated() bool { return it.getDeclaration().Deprecated }

func (it *Item) getDeclaration() definition { return cmp.Or(it.alias, it.definition) }

// getParameters returns the parameters that a caller passes, which excludes self.
func (it *Item) getParameters() []summary.Parameter {
	all := it.Details.Parameters
	if len(all) > 0 && all[0].Flags&summary.Self != 0 {
		return all[1:]
	}
	return all
}

// eraseParameters returns the parameter types that distinguish the item from its overloads.
func (it *Item) eraseParameters() []string { return it.api.eraseParameters(it.definition, it.from) }

// getCategory returns the kind as far as it matters to users: a method and a function are both "function".
func (it *Item) getCategory() string {
	switch {
	case it.hasTrait(property):
		return "property"
	case it.isFunction():
		return "function"
	case matchesAny(it.Kind, summary.KindMember, summary.KindVariable):
		return "variable"
	case it.Kind == summary.KindInterface && it.api.language.name == "rust":
		return "trait"
	}
	return string(it.Kind)
}

func addArticle(noun string) string {
	if strings.ContainsRune("aeio", rune(noun[0])) {
		return "an " + noun
	}
	return "a " + noun
}
