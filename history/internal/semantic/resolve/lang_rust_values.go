package resolve

import (
	"slices"
	"strconv"

	"github.com/symhist/symhist/history/internal/syntax/summary"
)

func (rust) parseNode(last token) (chainNode, bool) {
	open, custom := last.matchBracket(), chainNode{kind: customNode, tokens: newSpan(last, last)}
	switch last.shape() {
	case 'w':
		return parseRustWordNode(last), true
	case '?':
		custom.receiver = last.previous()
		return custom, custom.receiver.hasShape("w)]}?")
	case '>':
		open = last.findOpeningAngle()
		custom.tokens = newSpan(open, last)
		if open.advance(-2).is("::") {
			return chainNode{kind: typeArgumentsNode, tokens: custom.tokens, receiver: open.advance(-3)}, true
		}
		return custom, open.exists() && (!open.previous().isWord() || open.previous().isPrefixKeyword()) // <T as A>
	case ')', ']', '}':
		custom.tokens = newSpan(open, last)
		if opensMacroCall(open) {
			custom.receiver = open.advance(-2)
		} else if open.is("{") && open.previous().hasShape("w>") && hasCapital(skipTurbofish(open.previous())) {
			custom.receiver = open.previous()
		}
		return custom, custom.receiver.exists()
	}
	return chainNode{}, false
}

// parseRustWordNode also handles the raw identifier "r#a" and the leading "::a" of a path.
func parseRustWordNode(word token) chainNode {
	start := word
	if word.previous().is("#") && word.advance(-2).is("r") && word.isAdjacent() {
		start = word.advance(-2)
	}
	l := parseWordNode(start)
	l.tokens = newSpan(word, word)
	isPath := l.receiver.isWord() && !l.receiver.isPrefixKeyword() && !l.receiver.is("as", "impl", "dyn", "use") ||
		l.receiver.is(">") && l.receiver.next().isAdjacent()
	if l.selector == "::" && !isPath {
		return chainNode{kind: nameNode, tokens: l.tokens}
	}
	return l
}

func (r rust) inferNode(s *solver, l chainNode) (value, bool) {
	first := l.tokens.first()
	switch l.kind {
	case nameNode, memberNode:
		return r.inferWord(s, l)
	case groupNode:
		return r.inferGroup(first.getContents(), s.inferExpr), true
	case listNode:
		return r.inferCollection(s, rustTraits.listType, first.getContents()), true
	case bracesNode:
		return r.inferBlock(s, first), first.previous().is("unsafe") || !first.previous().hasShape("w)]?")
	case typeArgumentsNode:
		return s.applyTypeArguments(s.inferOperand(l.receiver), r.resolveTypeArguments(s, first)), true
	case customNode:
		return r.inferCustomNode(s, l), true
	default:
		return value{}, false
	}
}

func (r rust) inferWord(s *solver, l chainNode) (value, bool) {
	word := l.tokens.first()
	position, err := strconv.Atoi(word.text())
	switch {
	case l.selector == "." && err == nil:
		if owner := s.inferOperand(l.receiver); owner.kind != external || !owner.isFullyExternal() {
			return s.inferTupleField(r.stripPointers(s, owner, word.file), position), true
		}
		return opaqueExternal, true
	case l.selector == "." && word.is("await"):
		if future := s.inferOperand(l.receiver); future.kind == external && getLastName(future.name) == "Future" {
			return future.getPart(0), true
		}
		return value{}, true
	case l.kind == memberNode:
	case word.is("self") && !word.next().is("::"):
		return r.inferSelf(s, word), true
	case s.findMacroBinder(word).exists():
		return r.inferMacroLocal(s, word, s.findMacroBinder(word)), true
	}
	return value{}, false
}

func (r rust) inferSelf(s *solver, word token) value {
	if findMacroBody(word).exists() {
		return value{}
	}
	for c := range word.scope().walkScopes() {
		if owner := c.owner(); owner.exists() && takesSelf(owner) {
			if typeExpr := owner.file.toSpan(owner.Details.Parameters[0].Type.Range); !typeExpr.last().is("self") {
				// as in "self: Box<Self>"
				return s.substitute(s.resolveType(typeExpr), substitution{{value: s.inferSelf(word)}})
			}
		}
	}
	return s.inferSelf(word)
}

// stripPointers dereferences v through any external pointer types.
func (r rust) stripPointers(s *solver, v value, f *file) value {
	for v.kind == external {
		target, isPointer := r.dereferenceValue(s, v, f)
		if !isPointer {
			break
		}
		v = target
	}
	return v
}

func (r rust) inferCustomNode(s *solver, l chainNode) value {
	first := l.tokens.first()
	switch {
	case first.is("?"):
		return unwrapValue(s.inferOperand(l.receiver))
	case first.is("<"):
		return s.resolveType(truncateSpan(newInnerSpan(first, l.tokens.last()), "as")).toType()
	case opensMacroCall(first):
		return r.inferMacroCall(s, l.receiver, first)
	}
	return instantiateIfType(s.inferOperand(l.receiver))
}

// unwrapValue returns the payload of an Option or a Result.
func unwrapValue(v value) value {
	name := getLastName(v.name)
	switch {
	case v.kind == external && v.isInexact && v.isFullyExternal():
		return opaqueExternal
	case v.kind == external && (name == "Option" || name == "Result"):
		return v.getPart(0)
	}
	return value{}
}

// inferGroup applies infer to the contents of parentheses, which form a tuple if empty or comma-separated.
func (rust) inferGroup(contents span, infer func(span) value) value {
	if !contents.isEmpty() && !contents.find(",").exists() {
		return infer(contents)
	}
	return newTuple(mapSlice(contents.split(","), infer)...)
}

// inferCollection returns the collection type name for the elements "a, b" or "a; n".
func (rust) inferCollection(s *solver, name string, elements span) value {
	return newExternalType(name, s.inferExpr(truncateSpan(elements, ",", ";")))
}

// inferBlock returns the value of the tail expression of the block at open.
func (rust) inferBlock(s *solver, open token) value {
	tail := open.getContents()
	for t := range open.getContents().walkTopLevel() {
		if t.is(";") {
			tail = tail.sliceAfter(t)
		}
	}
	return s.inferExpr(tail)
}

func (r rust) inferExpr(s *solver, p span) (value, bool) {
	first := p.first()
	switch {
	case first.is("&", "mut"):
		return s.inferExpr(p.dropFirst()), true
	case first.is("*"):
		v := s.inferExpr(p.dropFirst())
		if _, isPointer := r.dereferenceValue(s, v, p.file); isPointer && v.kind == named {
			return value{}, true // "*" may remove either a reference or the smart pointer
		}
		return v, true
	case first.is("unsafe") && p.dropFirst().isBracketed('{'):
		return r.inferBlock(s, first.next()), true
	case first.is("if", "match") && p.last().is("}"):
		return r.inferBranches(s, p), true
	}
	if as := p.find("as"); as.exists() && !p.sliceAfter(as).find("as", "+", "-", "/", "==").exists() {
		return s.resolveType(p.sliceAfter(as)), true
	}
	return value{}, false
}

// inferBranches returns the value of an if or a match from its first known branch, as all have one type.
func (r rust) inferBranches(s *solver, p span) (best value) {
	var branches []span
	if body := p.last().matchBracket(); p.first().is("match") && findScrutinee(body).first() == p.first().next() {
		for t := range body.getContents().walkTopLevel() {
			switch rest := body.getContents().sliceAfter(t); {
			case !t.isArrowHead() || !t.previous().is("=>"):
			case rest.first().is("{"):
				branches = append(branches, newSpan(rest.first(), rest.first().matchBracket()))
			default:
				branches = append(branches, truncateSpan(rest, ","))
			}
		}
	}
	for t := range p.walkTopLevel() {
		if p.first().is("if") && t.is("{") && (t.matchBracket() == p.last() || t.matchBracket().next().is("else")) {
			branches = append(branches, newSpan(t, t.matchBracket()))
		}
	}
	for _, branch := range branches {
		v := s.inferExpr(branch)
		if branch.isBracketed('{') {
			v = r.inferBlock(s, branch.first())
		}
		isUnknown := func(part value) bool { return !part.isKnown() }
		if v.isKnown() && !v.isType && (!best.isKnown() || slices.ContainsFunc(best.parts, isUnknown)) {
			best = v
		}
	}
	return best
}

func (r rust) resolveType(s *solver, p span) (value, bool) {
	first, last := p.first(), p.last()
	bounds := p.split("+")
	switch {
	case first.is("&", "*", "mut", "const", "dyn", "impl", "?"):
		return s.resolveType(p.dropFirst()), true
	case first.is("'") && len(bounds) == 1:
		return s.resolveType(p.dropFirst().dropFirst()), true
	case first.is("for"):
		return s.resolveType(p.sliceFrom(first.next().skipGroup())), true
	case p.findFunction().exists():
		return value{kind: function, body: p.findFunction()}, true
	case len(bounds) > 1:
		return r.intersectBounds(s, bounds), true
	case first.is("::"), p.length() > 2 && first.isWord() && first.next().isAssignment(): // "::T" or "Item = T"
		return s.resolveType(p.dropFirst().dropFirst()), true
	case p.length() == 1 && first.is("Self") && p.file.isPrelude:
		return selfType, true
	case p.isBracketed('('):
		return r.inferGroup(first.getContents(), s.resolveType), true
	case p.isBracketed('['):
		return newExternalType(rustTraits.listType, s.resolveType(truncateSpan(first.getContents(), ";"))), true
	case parseNode(last).kind == typeArgumentsNode && parseChain(last) == p:
		return s.resolveNamedType(skipTurbofish(last), r.resolveTypeArguments(s, last.findOpeningAngle())), true
	}
	return r.resolveFnBound(s, s.resolveCommonType(p)), true
}

// intersectBounds resolves "A + B + 'c". If one bound is a function type, it returns that.
func (rust) intersectBounds(s *solver, bounds []span) value {
	all := value{kind: intersection}
	for _, elem := range bounds {
		if elem.first().is("'", "?") {
			continue
		}
		v := s.resolveType(elem)
		if v.kind == function {
			return v
		}
		all.parts = append(all.parts, v)
	}
	if len(all.parts) == 1 {
		return all.parts[0]
	}
	return all
}

// resolveFnBound replaces the F of "F: Fn(A)" with that function type, so that closure parameters can be inferred.
func (rust) resolveFnBound(s *solver, v value) value {
	if v.kind != parameter || !v.definition.exists() {
		return v
	}
	for _, bound := range v.definition.Details.Supertypes {
		if typeExpr := v.definition.file.toSpan(bound.Type.Range); typeExpr.find("Fn", "FnMut", "FnOnce").exists() {
			return s.resolveType(typeExpr)
		}
	}
	return v
}

// resolveTypeArguments omits lifetimes, as listTypeParameters does.
func (rust) resolveTypeArguments(s *solver, open token) (types []value) {
	for _, elem := range newInnerSpan(open, open.findClosingAngle()).split(",") {
		if !elem.first().is("'") {
			types = append(types, s.resolveType(elem))
		}
	}
	return types
}

// expandAlias treats a trait's "type Item;" as a type parameter whose only part is the type that it belongs to.
func (r rust) expandAlias(s *solver, d definition) (value, bool) {
	if d.Kind == summary.KindType && isInTrait(d) {
		return value{kind: parameter, definition: d, parts: []value{selfType}}, true
	}
	return r.defaultRules.expandAlias(s, d)
}

func (r rust) inferBinding(s *solver, b binding) (value, bool) {
	d := b.getDefinition()
	switch {
	case d.Kind == summary.KindNamespace:
		return s.resolveModItems(b.definitions), true
	case d.Kind == summary.KindEnumerator && d.scope().owner().exists():
		// A variant with fields is called as a constructor, like a type.
		return value{kind: named, definition: d.scope().owner(), isType: d.body().exists()}, true
	case d.Kind == summary.KindMacro, d.Kind == summary.KindLabel, d.token().previous().is("$"):
		return value{}, true
	case d.Kind.IsLocal() && d.Details.Type.Text == "":
		return r.inferPattern(s, d.token()), true
	}
	return value{}, false
}

func (r rust) inferElement(s *solver, f *file, v value, _ int) value {
	if item := r.resolveAssociatedType(s, v, "Item"); item.isKnown() {
		return item
	}
	if v = r.stripPointers(s, v, f); v.kind == external {
		return s.inferBinding(s.lookupInherited(v, f.newKey(elementMember)))
	}
	return value{}
}

func (r rust) inferIndex(s *solver, v value, index span) value {
	if index.find("..").exists() && v.kind == external {
		return v
	}
	if v = r.stripPointers(s, v, index.file); v.kind == external {
		return s.inferBinding(s.lookupInherited(v, index.file.newKey(indexedMember)))
	}
	return r.resolveAssociatedType(s, v, "Output")
}

func (r rust) findCallTarget(s *solver, f *file, v value) value {
	if v = r.stripPointers(s, v, f); v.kind == function {
		return v
	}
	return value{}
}

func (rust) findConstructor(*solver, value) value { return value{} }

// getTypeParameters includes those of the impl if, as in "K::new(a)", the call must infer them.
func (r rust) getTypeParameters(s *solver, function value) []definition {
	all := r.defaultRules.getTypeParameters(s, function)
	if d := function.definition; d.exists() && isInImpl(d) {
		for _, elem := range listTypeParameters(d.scope()) {
			if _, isSubstituted := function.subst.find(elem); !isSubstituted {
				all = append(all, elem)
			}
		}
	}
	return all
}

func (rust) inferResult(s *solver, function value) (value, bool) {
	d, tokens := function.definition, function.body.span()
	switch {
	case d.exists() && d.hasModifier("async"):
		return newExternalType("Future", s.resolveDeclaredResult(function)), true
	case !d.exists() && len(function.details().Results) == 0 && tokens.first().is("|", "move"):
		return s.inferExpr(tokens.sliceAfter(findClosingBar(tokens.find("|")))), true
	}
	return value{}, false
}

// inferExternalCall returns unknown for a free function, as later code may determine its type: "let a = channel()".
func (r rust) inferExternalCall(s *solver, callee value, arguments []span) value {
	if callee.isType {
		return value{}
	}
	return r.defaultRules.inferExternalCall(s, callee, arguments)
}
