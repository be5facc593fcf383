package resolve

import "github.com/symhist/symhist/history/internal/syntax/summary"

// inferBinding returns the value of the name bound by b.
func (s *solver) inferBinding(b binding) value {
	if b.status == ambiguous { // such as a field of several alternatives, which may share one type
		return mapToUnion(b.definitions, func(d definition) value { return s.inferBinding(bindDefinitions(d)) })
	}
	d := b.getDefinition()
	switch {
	case !b.isBound():
		return value{}
	case !d.exists():
		return b.value
	}
	v, handled := d.file.language.inferBinding(s, b)
	if !handled {
		v = s.inferDefinitions(b.definitions)
	}
	return s.substitute(v, b.subst)
}

func (s *solver) inferDefinitions(definitions []definition) value {
	d := definitions[0]
	switch {
	case d.isType():
		return s.instantiateType(d, nil).toType()
	case d.isFunction():
		return newFunctionValue(filterSlice(definitions, definition.isFunction))
	case d.Kind == summary.KindNamespace:
		return value{kind: module, name: d.getKey(), definition: d}
	case d.Kind == summary.KindEnumerator && d.Details.Type.Text == "":
		return s.getScopeType(d.scope().findScope(summary.TypeScope))
	}
	return s.inferVariable(d)
}

// inferVariable returns the declared type of the variable d, or else the type of its initializer.
func (s *solver) inferVariable(d definition) value {
	return memoize(s, newTokenQuery("variable", d.token()), func() value {
		if d.Details.Type.Text == "" {
			return s.inferInitializer(d)
		}
		v := s.resolveTypeExpr(d.file, d.Details.Type)
		if p, _, found := d.findParameter(); found && p.Flags&summary.Variadic != 0 {
			return newExternalType(d.file.traits.listType, v)
		}
		return v
	})
}

// inferInitializer returns the initial value of the variable d.
func (s *solver) inferInitializer(d definition) value {
	initializer := d.Details.Initializer
	if _, position, found := d.findParameter(); found {
		return s.inferLambdaParameter(d.scope(), position)
	}
	v := s.inferExpr(d.file.toSpan(initializer.Range))
	switch {
	case initializer.IsIterated:
		v = v.mapUnion(func(elem value) value {
			return d.file.language.inferElement(s, d.file, elem, initializer.TuplePosition)
		})
	case initializer.TuplePosition > 0:
		v = s.unpackValue(d.file, v, initializer.TuplePosition)
	}
	if initializer.Member != "" {
		return s.inferMember(d.file, v, initializer.Member)
	}
	return v
}

// findParameter returns the entry for d in its function's parameter list, if d is a parameter.
func (d definition) findParameter() (p summary.Parameter, position int, found bool) {
	if d.Kind != summary.KindArgument {
		return p, 0, false
	}
	for n, elem := range d.scope().details().Parameters {
		if elem.Name == d.Name {
			return elem, n, true
		}
	}
	return p, 0, false
}

// unpackValue returns the component of v assigned to the target at the 1-based position, or v if position is 0.
func (s *solver) unpackValue(f *file, v value, position int) value {
	if position == 0 {
		return v
	}
	return v.mapUnion(func(elem value) value {
		if elem.kind == tuple {
			return elem.getPart(position - 1)
		}
		return s.inferMember(f, elem, elementMember)
	})
}
