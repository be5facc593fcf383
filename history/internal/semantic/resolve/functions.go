package resolve

import (
	"slices"

	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// newFunctionValue returns the function, or the overload set, that definitions declare.
func newFunctionValue(definitions []definition) value {
	all := value{kind: overloads}
	for _, d := range definitions {
		all.parts = append(all.parts, value{kind: function, definition: d, body: d.body()})
	}
	if len(all.parts) == 1 {
		return all.parts[0]
	}
	return all
}

// findFunction returns the scope of the function literal or function type that spans exactly p, if any.
func (p span) findFunction() scope {
	for c := range p.first().scope().walkScopes() {
		extent := c.span()
		if extent.from < p.from {
			break
		}
		if extent == p && c.kind() == summary.FunctionScope {
			return c
		}
	}
	return scope{}
}

// toFunction returns the function that a call of v invokes.
func (s *solver) toFunction(f *file, v value) value {
	switch v.kind {
	case function, overloads, unknown:
		return v
	}
	return f.language.findCallTarget(s, f, v)
}

// inferCall returns the value of a call of callee whose argument list starts at open.
func (s *solver) inferCall(callee value, open token) value {
	f, arguments := open.file, open.getContents().split(",")
	return callee.mapUnion(func(v value) value {
		if v.kind == external {
			return s.callExternal(f, v, arguments)
		}
		if v.isType {
			return v.toInstance()
		}
		return s.callFunction(f, s.toFunction(f, v), arguments)
	})
}

func (s *solver) callFunction(f *file, callee value, arguments []span) value {
	return s.mapOverloads(callee, arguments, func(overload value) value {
		return s.substitute(s.inferResult(overload), s.inferTypeArguments(f, overload, arguments))
	})
}

// mapOverloads returns the union of the results of transform for the overloads of callee that accept arguments. It is
// unknown if there are none.
func (s *solver) mapOverloads(callee value, arguments []span, transform func(value) value) value {
	selected := s.selectOverloads(callee, arguments)
	if len(selected) == 0 {
		return value{}
	}
	return newUnion(mapSlice(selected, transform)...)
}

// inferResult returns the result type of callee in terms of its own type parameters.
func (s *solver) inferResult(callee value) value {
	f := callee.file()
	result, handled := f.language.inferResult(s, callee)
	if !handled {
		result = s.resolveDeclaredResult(callee)
	}
	return s.substitute(result, callee.subst)
}

func (s *solver) resolveDeclaredResult(callee value) value {
	var results []value
	for _, elem := range callee.details().Results {
		results = append(results, s.resolveTypeExpr(callee.file(), elem))
	}
	if len(results) > 1 {
		return newTuple(results...)
	}
	return newTuple(results...).getPart(0)
}

// inferTypeArguments infers the type arguments of callee from arguments. Those it cannot infer are unknown.
func (s *solver) inferTypeArguments(f *file, callee value, arguments []span) substitution {
	parameters := callee.file().language.getTypeParameters(s, callee)
	if len(parameters) == 0 {
		return nil
	}
	i := inference{solver: s, file: f, isFree: func(d definition) bool { return slices.Contains(parameters, d) }}
	for n, argument := range arguments {
		if declared := s.getParameterType(callee, n); !isNamedArgument(argument) && i.hasFreeParameter(declared) {
			i.unify(declared, s.inferExpr(argument))
		}
	}
	return append(i.found, newSubstitution(parameters, nil)...)
}

// isNamedArgument reports whether an argument is of the form "name = value".
func isNamedArgument(argument span) bool {
	return argument.file.traits.hasNamedArguments && argument.first().isWord() && argument.first().next().isAssignment()
}

// getExplicitParameters returns the parameters of callee without the receiver parameter.
func getExplicitParameters(callee value) []summary.Parameter {
	all := callee.details().Parameters
	if len(all) > 0 && all[0].Flags&summary.Self != 0 {
		return all[1:]
	}
	return all
}

// getParameterType returns the type of the parameter of callee that receives argument n, counting from 0.
func (s *solver) getParameterType(callee value, n int) value {
	all := getExplicitParameters(callee)
	for position, p := range all {
		isVariadic := p.Flags&summary.Variadic != 0
		if p.Flags&summary.KeywordOnly == 0 && (position == n || isVariadic && position < n) {
			return s.substitute(s.resolveTypeExpr(callee.file(), p.Type), callee.subst)
		}
	}
	return value{}
}

// inferLambdaParameter infers the type of the parameter of lambda at position from the lambda's expected type.
func (s *solver) inferLambdaParameter(lambda scope, position int) value {
	return s.inferExpectedType(lambda.span()).mapUnion(func(v value) value {
		callback := s.toFunction(lambda.file, v)
		if callback.kind != function {
			return value{}
		}
		return s.getParameterType(callback, position)
	})
}

// inferExpectedType returns the type that the context of the expression p requires.
func (s *solver) inferExpectedType(p span) value {
	return memoize(s, queryKey{kind: "expected", tokens: p}, func() value {
		before, open := p.first().previous(), p.first().findOuterBracket()
		switch isSameLine := !p.first().startsLine(); {
		case before.is("return") && isSameLine:
			return s.resolveDeclaredResult(value{kind: function, body: before.scope().findScope(summary.FunctionScope)})
		case before.isAssignment():
			return s.inferAssigneeType(before, p)
		case before.shape() == ')' && (isSameLine || !p.file.traits.isDynamic): // a cast
			return s.resolveType(before.matchBracket().getContents())
		case open.shape() == '(' && before.hasShape("(,") && p.last().next().hasShape(",)"):
			return s.inferExpectedArgument(open, p)
		}
		return value{}
	})
}

// inferAssigneeType returns the declared type of the target to which p is assigned.
func (s *solver) inferAssigneeType(equals token, p span) value {
	for t := equals.previous(); t.index > equals.index-maxTypeArgumentTokens && t.exists(); t = t.previous() {
		if d := t.definition(); d.exists() && d.initializer() == p {
			return s.resolveTypeExpr(d.file, d.Details.Type)
		}
	}
	return s.inferOperand(equals.previous())
}

func (s *solver) inferExpectedArgument(open token, p span) value {
	l, arguments := parseNode(open.matchBracket()), open.getContents().split(",")
	position := slices.Index(arguments, p)
	if l.kind != callNode || position < 0 {
		return value{}
	}
	callee := s.inferOperand(l.receiver)
	if callee.isType {
		callee = open.file.language.findConstructor(s, callee)
	}
	return s.mapOverloads(s.toFunction(open.file, callee), arguments, func(overload value) value {
		// Use only the preceding arguments, to avoid a cyclic dependency.
		known := s.inferTypeArguments(open.file, overload, arguments[:position])
		return s.substitute(s.getParameterType(overload, position), known)
	})
}

// inferReturns returns the union of the values that body returns. findEnd locates the end of each expression.
func (s *solver) inferReturns(body scope, findEnd func(first token) token) value {
	if !body.exists() {
		return value{}
	}
	return memoize(s, queryKey{kind: "returned", tokens: body.span()}, func() value {
		var results []span
		for t := range body.span().all() {
			isInBody := t.is("return", "yield") && t.scope().findScope(summary.FunctionScope) == body
			if isInBody && t.is("yield") {
				return value{}
			}
			if isInBody && !t.next().startsLine() && !t.next().hasShape(";}") {
				results = append(results, newSpan(t.next(), findEnd(t.next())))
			}
		}
		return s.inferUnion(results...)
	})
}
