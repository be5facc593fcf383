package resolve

import (
	"slices"
	"strings"
)

// valueKind is the kind of a value.
type valueKind uint8

const (
	unknown      valueKind = iota
	null                   // nil, None or undefined, which has no members
	named                  // the type in definition, with the type arguments in parts
	unnamed                // an anonymous type whose members are in body
	parameter              // the type parameter in definition
	external               // a type outside the repository, with its name, if known, and type arguments
	function               // a function with the signature of body
	overloads              // one of the functions in parts, selected by the arguments
	module                 // a package, module or namespace, with a name and language-specific fields
	tuple                  // all of parts, in order
	union                  // one of parts
	intersection           // all of parts at once
	literal                // the object literal whose tokens are entries
)

// value is the statically inferred value of an expression, usually just its type. A pointer or a reference is
// represented by its referent. The zero value is unknown.
type value struct {
	kind       valueKind
	definition definition
	body       scope
	entries    span
	name       string
	paths      []string // the files of a module
	parts      []value
	// subst holds the type arguments for the type parameters that body mentions.
	subst substitution
	// isType reports that the value is the type itself rather than an instance. For an external value, it reports that
	// the value is the named symbol itself: a type, a module or a function.
	isType bool
	// isSuper restricts member lookup to inherited members.
	isSuper bool
	// isInexact reports that the name of an external value is its access path, if any, rather than its type.
	isInexact bool
	// constant is the value's string literal type, including the quotes, if it has one.
	constant string
}

// opaqueExternal is a value known only to have an external type.
var opaqueExternal = value{kind: external, isInexact: true}

func newExternalType(name string, arguments ...value) value {
	return value{kind: external, name: name, parts: arguments}
}

func newTuple(parts ...value) value { return value{kind: tuple, parts: parts} }

func (v value) isKnown() bool { return v.kind != unknown }

// getPart returns parts[n], or unknown if n is out of range.
func (v value) getPart(n int) value {
	if n < 0 || n >= len(v.parts) {
		return value{}
	}
	return v.parts[n]
}

// toInstance returns an instance of the type v.
func (v value) toInstance() value {
	v.isType, v.isSuper = false, false
	return v
}

// instantiateIfType returns an instance of v if it is a type, and unknown otherwise.
func instantiateIfType(v value) value {
	if !v.isType {
		return value{}
	}
	return v.toInstance()
}

func (v value) toSuper() value {
	v.isSuper = true
	return v
}

// toType returns the type of the instance v.
func (v value) toType() value {
	v.isType = true
	return v
}

// listAlternatives returns the parts of v if it is a union, and v alone otherwise.
func (v value) listAlternatives() []value {
	if v.kind == union {
		return v.parts
	}
	return []value{v}
}

// mapUnion returns the union of the results of transform for each alternative of v.
func (v value) mapUnion(transform func(value) value) value {
	return mapToUnion(v.listAlternatives(), transform)
}

// mapToUnion returns the union of the results of transform for each of all.
func mapToUnion[T any](all []T, transform func(T) value) value {
	return newUnion(mapSlice(all, transform)...)
}

// maxAlternatives limits the size of a union. A larger one is unknown.
const maxAlternatives = 256

// newUnion returns the flattened, deduplicated union of values, omitting null.
func newUnion(values ...value) value {
	var parts []value
	for _, v := range values {
		for _, alternative := range v.listAlternatives() {
			if alternative.kind != null && !slices.ContainsFunc(parts, alternative.equals) {
				parts = append(parts, alternative)
			}
		}
		if len(parts) > maxAlternatives {
			return value{}
		}
	}
	switch len(parts) {
	case 0:
		return value{kind: null}
	case 1:
		return parts[0]
	}
	return value{kind: union, parts: parts}
}

// maxCompareDepth limits the depth of type comparison. More deeply nested types compare as different.
const maxCompareDepth = 6

func (v value) equals(other value) bool { return v.equalsToDepth(other, maxCompareDepth) }

func (v value) equalsToDepth(other value, depth int) bool {
	sameOrigin := v.definition == other.definition && v.body == other.body && v.entries == other.entries
	sameName := v.name == other.name && v.constant == other.constant
	if depth == 0 || v.kind != other.kind || v.isType != other.isType || !sameOrigin || !sameName {
		return false
	}
	sameValue := func(a, b value) bool { return a.equalsToDepth(b, depth-1) }
	sameEntry := func(a, b typeArgument) bool { return a.parameter == b.parameter && sameValue(a.value, b.value) }
	return slices.EqualFunc(v.parts, other.parts, sameValue) && slices.EqualFunc(v.subst, other.subst, sameEntry)
}

// isFullyExternal reports whether no value of a repository type can be obtained from v.
func (v value) isFullyExternal() bool {
	mayBeInternal := func(part value) bool {
		return part.kind != null && (part.kind != external || len(part.parts) > 0)
	}
	return v.kind == null || v.kind == external && !slices.ContainsFunc(v.parts, mayBeInternal)
}

// getLastName returns the c of "a.b.c", "a::c" and `a\c`.
func getLastName(full string) string { return full[strings.LastIndexAny(full, `.:\`)+1:] }
