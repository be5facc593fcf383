package resolve

// A type expression is resolved once, in terms of the type parameters that it mentions. Each use then substitutes its
// type arguments. In
//
//	class Box<T> { T get(); }    Box<File> b;    b.get()
//
// the result of get is T. Looking up get in Box<File> yields the substitution T = File, so the call is a File.

import (
	"slices"

	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// typeArgument maps a type parameter to a type.
type typeArgument struct {
	parameter definition
	value     value
}

// substitution is an immutable list of type arguments. The first entry for a parameter takes precedence.
type substitution []typeArgument

// selfType is the type of the receiver from which a member is selected, like Python's Self. It is represented as a type
// parameter without a definition.
var selfType = value{kind: parameter}

// newSubstitution maps parameters to arguments by position. Parameters without an argument are unknown.
func newSubstitution(parameters []definition, arguments []value) (subst substitution) {
	for n, elem := range parameters {
		subst = append(subst, typeArgument{parameter: elem, value: newTuple(arguments...).getPart(n)})
	}
	return subst
}

func (c substitution) find(parameter definition) (value, bool) {
	for _, elem := range c {
		if elem.parameter == parameter {
			return elem.value, true
		}
	}
	return value{}, false
}

// addArgument returns c extended with parameter = v, unless c already maps parameter.
func (c substitution) addArgument(parameter definition, v value) substitution {
	if _, found := c.find(parameter); found {
		return c
	}
	return append(slices.Clip(c), typeArgument{parameter: parameter, value: v})
}

// merge maps each parameter of c to the union of its type arguments in c and other.
func (c substitution) merge(other substitution) (merged substitution) {
	for _, elem := range c {
		second, _ := other.find(elem.parameter)
		merged = append(merged, typeArgument{parameter: elem.parameter, value: newUnion(elem.value, second)})
	}
	return merged
}

// listTypeParameters returns the type parameters of the type or function scope c, in order.
func listTypeParameters(c scope) (parameters []definition) {
	if !c.exists() {
		return nil
	}
	for _, elem := range c.details().TypeParameters {
		if found := c.lookupLocal(elem.Name); len(found) > 0 && found[0].isTypeParameter() {
			parameters = append(parameters, found[0])
		}
	}
	return parameters
}

// resolveBounds returns the bounds that the summary lists for parameter.
func (s *solver) resolveBounds(parameter definition) (bounds []ancestor) {
	if !parameter.exists() {
		return []ancestor{{}}
	}
	all := mapSlice(parameter.Details.Supertypes, func(bound summary.Supertype) summary.TypeExpr { return bound.Type })
	if len(all) == 0 {
		for _, elem := range parameter.scope().details().TypeParameters {
			if elem.Name == parameter.Name && elem.Type.Text != "" {
				all = append(all, elem.Type)
			}
		}
	}
	for _, elem := range all {
		bounds = append(bounds, ancestor{Type: s.resolveTypeExpr(parameter.file, elem), CannotHide: true})
	}
	return bounds
}

// buildSubstitution returns the type arguments that apply in member, or in the supertypes of v. A member declared
// outside its type has its own type parameters, like the T of "func (b Box[T]) get()".
func (s *solver) buildSubstitution(v value, member definition) substitution {
	if v.kind != named {
		return v.subst
	}
	subst := append(newSubstitution(v.file().language.getTypeParameters(s, v), v.parts), v.subst...)
	if len(subst) == 0 || !member.exists() {
		return subst
	}
	for _, receiver := range []summary.TypeExpr{member.Details.Receiver, member.scope().details().Receiver} {
		for n, elem := range s.resolveTypeExpr(member.file, receiver).parts {
			if elem.kind == parameter {
				subst = subst.addArgument(elem.definition, v.getPart(n))
			}
		}
	}
	return subst
}

// specializeType substitutes the type arguments of owner in v, a type that the declaration of owner mentions.
func (s *solver) specializeType(v, owner value) value {
	return s.substitute(v, s.buildSubstitution(owner, definition{}))
}

// substitute replaces the type parameters in v according to subst.
func (s *solver) substitute(v value, subst substitution) value {
	if len(subst) == 0 {
		return v
	}
	if s.exceedsStepLimit() {
		return value{}
	}
	switch v.kind {
	case parameter:
		if argument, found := subst.find(v.definition); found {
			argument.isType = argument.isType || v.isType
			return argument
		}
	case unnamed, function, literal:
		var composed substitution
		for _, elem := range v.subst {
			composed = append(composed, typeArgument{parameter: elem.parameter, value: s.substitute(elem.value, subst)})
		}
		for _, elem := range subst {
			composed = composed.addArgument(elem.parameter, elem.value)
		}
		v.subst = composed
	}
	if len(v.parts) == 0 {
		return v
	}
	parts := make([]value, len(v.parts))
	for n, part := range v.parts {
		parts[n] = s.substitute(part, subst)
	}
	if v.kind == union {
		return newUnion(parts...)
	}
	v.parts = parts
	return v
}

// inference infers a generic function's type arguments from the arguments of a call.
type inference struct {
	solver *solver
	file   *file
	// isFree reports whether a type parameter is being inferred, as opposed to one of an enclosing declaration.
	isFree func(definition) bool
	found  substitution
}

// unify matches the declared type with the actual one: List<T> and ArrayList<File> yield T = File.
func (i *inference) unify(declared, actual value) {
	s := i.solver
	if actual.kind == null || !i.hasFreeParameter(declared) || s.exceedsStepLimit() {
		return
	}
	switch declared.kind {
	case parameter:
		if declared.isType {
			actual = actual.toInstance()
		}
		actual.constant = ""
		i.assign(declared.definition, actual)
	case union:
		// A union is unified only if exactly one alternative mentions a free type parameter.
		if generic := filterSlice(declared.parts, i.hasFreeParameter); len(generic) == 1 {
			i.unify(generic[0], actual)
		}
	case function:
		if callback := s.toFunction(i.file, actual); callback.kind == function {
			i.unify(s.inferResult(declared), s.inferResult(callback))
		}
	case tuple:
		if actual.kind == tuple {
			i.unifyParts(declared, actual)
		}
	case named, external:
		i.unifyAncestor(declared, actual)
	}
}

// assign records actual as the type argument of parameter. Conflicting types make it unknown.
func (i *inference) assign(parameter definition, actual value) {
	for n, elem := range i.found {
		if elem.parameter == parameter && !elem.value.equals(actual) {
			i.found[n].value = value{}
		}
	}
	i.found = i.found.addArgument(parameter, actual)
}

func (i *inference) unifyAncestor(declared, actual value) {
	if actual.kind == function {
		if callback := i.solver.toFunction(i.file, declared); callback.kind == function {
			i.unify(callback, actual)
		}
		return
	}
	for _, a := range i.solver.listAncestors(i.file, actual) {
		if isSameType(i.file, a.Type, declared) {
			i.unifyParts(declared, a.Type)
			return
		}
	}
}

func (i *inference) unifyParts(declared, actual value) {
	for n, part := range declared.parts {
		i.unify(part, actual.getPart(n))
	}
}

func (i *inference) hasFreeParameter(v value) bool {
	switch v.kind {
	case parameter:
		return v.definition.exists() && i.isFree(v.definition)
	case function:
		return true
	}
	return !i.solver.exceedsStepLimit() && slices.ContainsFunc(v.parts, i.hasFreeParameter)
}

// isSameType reports whether a and b are the same type, ignoring type arguments.
func isSameType(f *file, a, b value) bool {
	if a.kind == named && b.kind == named {
		return a.definition == b.definition || a.definition.getKey() == b.definition.getKey()
	}
	areNamed := a.kind == external && b.kind == external && !a.isInexact && !b.isInexact
	return areNamed && f.language.getModelName(a.name) == f.language.getModelName(b.name)
}
