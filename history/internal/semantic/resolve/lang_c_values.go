package resolve

// In C++, p.get() differs from p->get(), and v[0] differs between a vector and a pointer to one. So unlike in other
// languages, a pointer is a distinct type. An array is treated as a pointer, and a reference as its referent.

import (
	"regexp"
	"slices"
	"strings"

	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// The names of the two derived types. Their only part is the pointee or the result type.
const (
	cPointer  = "*"
	cFunction = "()"
)

func newPointerType(v value) value { return newExternalType(cPointer, v) }

func (v value) isPointer() bool { return v.kind == external && v.name == cPointer }

func (t token) isCQualifier() bool {
	return t.is("const", "volatile", "restrict", "typename", "static", "extern", "inline", "constexpr", "mutable",
		"register", "virtual", "_Atomic")
}

// cStandardInteger matches the integer types of the standard headers, which need no lookup.
var cStandardInteger = regexp.MustCompile(`^(u?int(8|16|32|64|ptr|max)|s?size|ptrdiff|wchar)_t$`)

func (t token) isCPrimitive() bool {
	return t.is("void", "char", "short", "int", "long", "float", "double", "signed", "unsigned", "bool", "_Bool") ||
		t.isWord() && cStandardInteger.Match(t.bytes())
}

// resolveType resolves "const T *", or the type of b given all of "T a = 1, *b[2]".
func (cFamily) resolveType(s *solver, p span) (value, bool) {
	v, end := parseCBaseType(s, p)
	declarator := p.sliceFrom(end)
	if all := declarator.split(","); len(all) > 1 {
		declarator = all[len(all)-1]
	}
	return applyCDeclarator(v, declarator), true
}

// applyCDeclarator returns the type that declarator derives from v.
func applyCDeclarator(v value, declarator span) value {
	var nested token
	for t := range declarator.walkTopLevel() {
		isAttribute := t.previous().isMacroLike() && !t.previous().definition().exists()
		switch {
		case t.hasShape("*[") && t.next().shape() != '[':
			v = newPointerType(v)
		case t.shape() != '(' || isAttribute && t.next().shape() != '*':
		case !nested.exists() && t.matchBracket().next().hasShape("(["): // (*name)(int)
			nested = t
		default:
			v = newExternalType(cFunction, v)
		}
	}
	if nested.exists() {
		return applyCDeclarator(v, nested.getContents())
	}
	return v
}

// parseCBaseType returns the type that the declaration p starts with, and the token after it.
func parseCBaseType(s *solver, p span) (v value, end token) {
	t := p.first()
	for t.isCQualifier() || t.isTagKeyword() {
		t = t.next()
	}
	switch {
	case t.shape() == '{' && t.previous().is("enum"):
		return opaqueExternal, t.skipGroup()
	case t.shape() == '{':
		return s.getScopeType(t.scope()), t.skipGroup()
	case t.isCPrimitive():
		return newExternalType(t.text()), t.next()
	case t.is("decltype", "typeof", "__typeof__", "__typeof"):
		return s.inferExpr(t.next().getContents()).toInstance(), t.next().skipGroup()
	case t.is("::"):
		t = t.advance(len("::"))
	}
	if !t.isWord() || t.is("auto") || isDigit(t.bytes()[0]) || !p.contains(t) {
		return value{}, p.last().next()
	}
	for end = skipTypeArguments(t); end.is("::") && p.contains(end); end = skipTypeArguments(t) {
		t = end.advance(len("::"))
		if t.is("template") {
			t = t.next()
		}
	}
	if !t.isWord() || end.shape() == '<' || t.isPasted() {
		return value{}, p.last().next()
	}
	return resolveCTypeName(s, t, s.resolveTypeList(newInnerSpan(t.next(), end.previous()))), end
}

// resolveCTypeName returns the type that word names, as a union if several #if branches define it.
func resolveCTypeName(s *solver, word token, arguments []value) value {
	b := s.bindTypeName(word)
	if !b.getDefinition().exists() {
		return s.resolveNamedType(word, arguments)
	}
	var alternatives []value
	for _, d := range b.definitions {
		switch {
		case d.isMacroParameter():
			alternatives = append(alternatives, value{kind: parameter, definition: d})
		case d.isMacro() && !d.isFunctionLike():
			alternatives = append(alternatives, s.resolveType(d.initializer()))
		case !d.isType():
			return value{}
		case d.token().next().shape() != '<' || len(b.definitions) == 1: // no specialization
			alternatives = append(alternatives, s.substitute(s.instantiateType(d, arguments), b.subst))
		}
	}
	return newUnion(alternatives...)
}

// expandAlias treats the S of "typedef struct { ... } S;" as a distinct type, because it has no other name.
func (l cFamily) expandAlias(s *solver, d definition) (value, bool) {
	if body := d.body(); body.exists() && !findCTypeBody(body).isEmpty() {
		return value{}, false
	}
	return l.defaultRules.expandAlias(s, d)
}

// listSupertypes uses the first definition of a base that has several, because they all share one key.
func (cFamily) listSupertypes(s *solver, v value) []ancestor {
	direct := s.listDeclaredSupertypes(v)
	for n, elem := range direct {
		direct[n].Type = elem.Type.listAlternatives()[0]
	}
	return direct
}

func (cFamily) inferBinding(s *solver, b binding) (value, bool) {
	d := b.getDefinition()
	switch {
	case d.Kind == summary.KindNamespace && d.Details.Type.Text != "":
		return s.resolveQualifier(d.file.toSpan(d.Details.Type.Range).last()), true
	case d.Kind == summary.KindNamespace && d.isInlineNamespace():
		return value{kind: module, name: getCNamespace(d.scope())}, true
	case d.Kind == summary.KindNamespace:
		return value{kind: module, name: joinCName(getCNamespace(d.scope()), d.Name)}, true
	case d.Kind == summary.KindEnumerator:
		return opaqueExternal, true
	case d.isMacroParameter():
		return value{kind: parameter, definition: d}, true
	case d.file.isPrelude && d.Kind == summary.KindType && !d.isTypeParameter():
		return s.resolveTypeExpr(d.file, d.Details.Type).toType(), true
	case d.isType(), d.isFunction():
		return value{}, false
	}
	var values []value
	for _, elem := range b.definitions {
		// K&R parameter
		if isBareName := elem.Details.Type.Text == "" && elem.Kind == summary.KindArgument; !isBareName {
			values = append(values, inferCVariable(s, elem))
		}
	}
	return newUnion(values...), true
}

func inferCVariable(s *solver, d definition) value {
	return memoize(s, newTokenQuery("variable", d.token()), func() value {
		isSeparator := func(r rune) bool { return strings.ContainsRune(" *&", r) }
		typeWords := strings.FieldsFunc(d.Details.Type.Text, isSeparator)
		switch {
		case d.isMacro() && d.isFunctionLike():
			return value{}
		case len(typeWords) == 0, slices.Contains(typeWords, "auto"), slices.Contains(typeWords, "__auto_type"):
			return s.inferInitializer(d)
		}
		return s.resolveTypeExpr(d.file, d.Details.Type)
	})
}

func (cFamily) parseNode(last token) (chainNode, bool) {
	single := newSpan(last, last)
	switch {
	case last.next().shape() == '.' && (last.hasShape("{,") || last.isInDirective() && !last.next().isInDirective()):
		// { .member = 1 }
		return chainNode{kind: customNode, tokens: single}, true
	case last.isWord() && last.previous().is("template") && last.advance(-2).hasShape(".>:"):
		l := parseWordNode(last.previous())
		l.tokens = single
		return l, true
	case last.isWord() && last.next().is("::") && (last.previous().is(".") || last.advance(-len("->")).is("->")):
		return chainNode{kind: nameNode, tokens: single}, true // v.Base::f()
	case last.isWord() && last.advance(-len("::")).is("::") && !mayBeCQualifier(last.advance(-len("w::"))):
		return chainNode{kind: nameNode, tokens: single}, true
	case last.shape() == ')' && last.matchBracket().exists() && startsCOperand(last.matchBracket()):
		return chainNode{kind: groupNode, tokens: newSpan(last.matchBracket(), last)}, true
	}
	return chainNode{}, false
}

// mayBeCQualifier reports whether t, which precedes "::", is a qualifier as in "a::f", unlike in "return ::f".
func mayBeCQualifier(t token) bool {
	if t.shape() == ')' {
		return t.matchBracket().previous().is("decltype")
	}
	isName := t.isWord() && !t.isKeyword() && !t.isCPrimitive() && t.isInDirective() == t.next().isInDirective()
	return isName || t.findOpeningAngle().exists()
}

// startsCOperand reports whether the parenthesis open starts an operand, although it appears to follow a callee.
func startsCOperand(open token) bool {
	before := open.previous()
	switch {
	case before.isInDirective() && open.startsLine(), before.is("sizeof", "co_await", "co_return"):
		return true
	case before.isWord():
		return before.isInDirective() && before.previous().is("define")
	case before.shape() != ')':
		return false
	}
	return isCCast(before) || before.isInDirective() && before.matchBracket().advance(-2).is("define")
}

// isCCast reports whether the parentheses that end at closer can only contain a type.
func isCCast(closer token) bool {
	open := closer.matchBracket()
	if !open.exists() || open.previous().isWord() && !open.previous().isKeyword() && !open.advance(-2).is("define") {
		return false
	}
	first := open.next()
	isOneName := first.isWord() && first.next() == closer
	mayFollow := closer.next().isWord() || closer.next().shape() == '{' || closer.next().shape() == lex.Literal
	startsType := first.isCPrimitive() || first.isCQualifier() || first.isTagKeyword()
	isHeader := open.previous().is("if", "while", "for", "switch", "catch", "sizeof")
	return !isHeader && (startsType || closer.previous().hasShape("*&") || mayFollow && (isOneName || first.isWord()))
}

func (cFamily) inferNode(s *solver, l chainNode) (value, bool) {
	first := l.tokens.first()
	switch l.kind {
	case customNode:
		if first.shape() != '{' {
			first = first.next().findOuterBracket()
		}
		return inferCInitializerType(s, first), true
	case nameNode:
		if first.is("this") && !first.file.isPlainC() {
			if self := s.inferSelf(first); self.isKnown() {
				return newPointerType(self), true
			}
		}
	case callNode:
		return inferCCall(s, l.receiver, first), true
	case listNode: // { [INDEX].member = 1 }
		return getCElementType(inferCInitializerType(s, first.findOuterBracket())), true
	}
	return value{}, false
}

// inferCCall returns the value of the call whose callee ends at last and whose argument list starts at open.
func inferCCall(s *solver, last, open token) value {
	angle := last.findOpeningAngle()
	if angle.previous().is("static_cast", "dynamic_cast", "const_cast", "reinterpret_cast") {
		return s.resolveType(newInnerSpan(angle, last))
	}
	if last.is("decltype") {
		return s.inferExpr(open.getContents()).toType()
	}
	if last.isWord() {
		if b := s.bindWord(last); b.getDefinition().isMacro() && b.getDefinition().isFunctionLike() {
			return inferCMacroCall(s, b.definitions, open)
		}
	}
	return s.inferOperand(last).mapUnion(func(callee value) value {
		if callee.isType && parseNode(last).kind == groupNode { // (T)(x)->member
			return s.inferExpr(open.getContents())
		}
		for callee.isPointer() && !callee.isType {
			callee = callee.getPart(0)
		}
		if callee.kind == external && callee.name == cFunction && !callee.isType {
			return callee.getPart(0)
		}
		return s.inferCall(callee, open)
	})
}

func (cFamily) inferExpr(s *solver, p span) (value, bool) {
	if ifTrue, ifFalse, found := p.splitTernary(); found {
		return s.inferUnion(ifTrue, ifFalse), true
	}
	first := p.first()
	for t := range p.walkTopLevel() {
		isSum := t.hasShape("+-") && !t.is("->") && t.previous().endsOperand()
		if t != first && (isSum || t.isAssignment()) && (t.previous().shape() != ')' || !isCCast(t.previous())) {
			left := s.inferExpr(p.sliceBefore(t))
			if isSum && !left.isPointer() && !t.is("++", "--") {
				return value{}, true
			}
			return left, true
		}
	}
	switch {
	case first.is("++", "--", "::"):
		return s.inferExpr(p.dropFirst().dropFirst()), true
	case first.shape() == '&':
		return newPointerType(s.inferExpr(p.dropFirst())), true
	case first.shape() == '*':
		return s.inferExpr(p.dropFirst()).mapUnion(func(v value) value { return dereferenceCValue(s, p.file, v) }), true
	case first.is("new") && !p.file.isPlainC():
		return inferCNewExpr(s, p.dropFirst()), true
	case first.shape() == '(' && first.matchBracket().index < p.last().index && isCCast(first.matchBracket()):
		return s.resolveType(first.getContents()), true
	case p.last().shape() == '}' && p.last().matchBracket() != first: // K{1, 2}
		return inferCInitializerType(s, p.last().matchBracket()), true
	}
	return value{}, false
}

// inferCNewExpr returns the value of a new expression, given the tokens p after "new".
func inferCNewExpr(s *solver, p span) value {
	if p.first().shape() == '(' {
		p = p.sliceFrom(p.first().skipGroup())
	}
	return newPointerType(s.resolveType(truncateSpan(p, "(", "{", "[")))
}

// callCOperator returns the result of calling the operator or method name on v.
func callCOperator(s *solver, f *file, v value, name string, arguments ...span) value {
	return s.callFunction(f, s.inferMember(f, v, name), arguments)
}

// dereferenceCValue returns the value of *v.
func dereferenceCValue(s *solver, f *file, v value) value {
	if v.isPointer() {
		return v.getPart(0)
	}
	return callCOperator(s, f, v, "operator*")
}

// maxArrowDepth limits a chain of operator-> calls.
const maxArrowDepth = 8

// applyCArrow returns the value whose member "v->" selects.
func applyCArrow(s *solver, f *file, v value) value {
	for range maxArrowDepth {
		switch {
		case v.isType:
			return value{}
		case v.isPointer():
			return v.getPart(0)
		case v.isFullyExternal():
			return opaqueExternal
		case s.lookupMember(v, f.newKey("operator->")).isMissing(): // typedef struct { ... } *handle;
			return v
		}
		v = callCOperator(s, f, v, "operator->")
	}
	return value{}
}

func (cFamily) inferIndex(s *solver, v value, index span) value {
	if v.isPointer() {
		return v.getPart(0)
	}
	return callCOperator(s, index.file, v, "operator[]", index)
}

func (cFamily) inferElement(s *solver, f *file, v value, position int) value {
	if !v.isPointer() {
		v = callCOperator(s, f, v, "begin")
	}
	element := v.mapUnion(func(iterator value) value { return dereferenceCValue(s, f, iterator) })
	if position == 0 {
		return element
	}
	if element.kind == external && getLastName(element.name) == "pair" {
		return element.getPart(position - 1)
	}
	return value{}
}

func (cFamily) findCallTarget(s *solver, f *file, v value) value {
	return s.inferMember(f, v, "operator()")
}

// inferExternalCall returns unknown, because an undeclared function may be generated or a macro.
func (cFamily) inferExternalCall(*solver, value, []span) value { return value{} }
