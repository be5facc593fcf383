package resolve

import "github.com/symhist/symhist/history/internal/syntax/summary"

// resolveTypeExpr returns an instance of the type typeExpr from the summary of f.
func (s *solver) resolveTypeExpr(f *file, typeExpr summary.TypeExpr) value {
	return s.resolveType(f.toSpan(typeExpr.Range))
}

// resolveType returns an instance of the type that the tokens p denote.
func (s *solver) resolveType(p span) value {
	if p.isEmpty() {
		return value{}
	}
	return memoize(s, queryKey{kind: "type", tokens: p}, func() value {
		if v, handled := p.file.language.resolveType(s, p); handled {
			return v
		}
		return s.resolveCommonType(p)
	})
}

func (s *solver) resolveTypeList(list span) []value { return mapSlice(list.split(","), s.resolveType) }

// resolveCommonType resolves the type syntax that most languages share: a.B, B<C>, B[] and (B).
func (s *solver) resolveCommonType(p span) value {
	last := p.last()
	switch {
	case p.isBracketed('('):
		return s.resolveType(p.first().getContents())
	case last.shape() == ']' && last.previous().shape() == '[':
		return newExternalType(p.file.traits.listType, s.resolveType(p.sliceBefore(last.previous())))
	case parseChain(last) != p:
		return value{}
	}
	l := parseNode(last)
	switch l.kind {
	case nameNode, memberNode:
		return s.resolveNamedType(last, nil)
	case typeArgumentsNode, indexNode:
		if l.receiver.isWord() {
			return s.resolveNamedType(l.receiver, s.resolveTypeList(newInnerSpan(l.tokens.first(), last)))
		}
	}
	return value{}
}

// resolveNamedType returns an instance of the type that word names, with the type arguments in arguments.
func (s *solver) resolveNamedType(word token, arguments []value) value {
	b := s.bindTypeName(word)
	if d := b.getDefinition(); d.exists() && d.isType() {
		return s.substitute(s.instantiateType(d, arguments), b.subst)
	}
	return instantiateIfType(s.applyTypeArguments(s.inferBinding(b), arguments))
}

// bindTypeName binds word, which is known to name a type or the qualifier of one.
func (s *solver) bindTypeName(word token) binding {
	return memoize(s, newTokenQuery("type name", word), func() binding {
		if d := word.definition(); d.exists() && d.isType() {
			return bindDefinitions(d)
		}
		return s.lookupReference(lookupKey{name: word.name(), usage: asType, site: word})
	})
}

// resolveQualifier returns the value of the a in the type "a.B".
func (s *solver) resolveQualifier(word token) value { return s.inferBinding(s.bindTypeName(word)) }

// instantiateType returns an instance of the type d with the type arguments in arguments, expanding an alias.
func (s *solver) instantiateType(d definition, arguments []value) value {
	switch {
	case d.isTypeParameter():
		return value{kind: parameter, definition: d}
	case d.file.isPrelude:
		return newExternalType(d.Name, arguments...)
	}
	if v, isAlias := d.file.language.expandAlias(s, d); isAlias {
		return s.substitute(v, newSubstitution(listTypeParameters(d.body()), arguments))
	}
	return value{kind: named, definition: d, parts: arguments}
}

// applyTypeArguments returns the value of "v<arguments>".
func (s *solver) applyTypeArguments(v value, arguments []value) value {
	if len(arguments) == 0 {
		return v
	}
	switch v.kind {
	case named, external:
		v.parts = arguments
	case function:
		v.subst = append(newSubstitution(listTypeParameters(v.body), arguments), v.subst...)
	case overloads:
		v.parts = mapSlice(v.parts, func(overload value) value { return s.applyTypeArguments(overload, arguments) })
	}
	return v
}

// resolveTypeLiteral returns an instance of the anonymous type whose member list starts at open.
func resolveTypeLiteral(open token) value {
	c := open.scope()
	if c.kind() != summary.TypeScope {
		return value{}
	}
	return value{kind: unnamed, body: c}
}
