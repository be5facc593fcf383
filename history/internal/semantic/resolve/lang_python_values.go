package resolve

import (
	"slices"
	"strings"

	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// isDecorated reports whether d has a decorator in names, ignoring its module.
func isDecorated(d definition, names ...string) bool {
	return slices.ContainsFunc(d.Details.Modifiers, func(modifier string) bool {
		name, _, _ := strings.Cut(modifier, "(")
		return strings.HasPrefix(name, "@") && slices.Contains(names, getLastName(name[1:]))
	})
}

func (p python) inferBinding(s *solver, b binding) (value, bool) {
	d := b.getDefinition()
	switch {
	case d.isFunction() && isDecorated(d, "property", "cached_property", "abstractproperty"):
		return s.inferResult(newFunctionValue([]definition{d})), true
	case d.isFunction() && isDecorated(d, "overload"):
		isOverload := func(elem definition) bool { return isDecorated(elem, "overload") }
		return newFunctionValue(filterSlice(b.definitions, isOverload)), true
	case d.isType(), d.isFunction():
		return value{}, false
	}
	v := p.inferVariable(s, b.definitions)
	if d.scope().kind() == summary.TypeScope && !isAttribute(d) {
		v = p.inferClassVariable(s, d, v)
	}
	return v, true
}

// inferClassVariable returns the value of reading the class variable d, which differs from assigned for an enum member
// or a descriptor.
func (python) inferClassVariable(s *solver, d definition, assigned value) value {
	class := s.getScopeType(d.scope())
	isEnumeration := func(a ancestor) bool { return strings.HasPrefix(a.Type.name, "enum.") }
	if !d.Details.Initializer.Range.IsEmpty() && slices.ContainsFunc(s.listAncestors(d.file, class), isEnumeration) {
		return class
	}
	return assigned.mapUnion(func(v value) value {
		if v.kind != named || v.isType {
			return v
		}
		if getter := s.lookupMember(v, d.file.newKey("__get__")); getter.getDefinition().exists() {
			return s.callFunction(d.file, s.inferBinding(getter), nil)
		}
		return v
	})
}

// isAnnotated reports whether d is "a: A". The type in "except A as a" applies to that assignment only.
func isAnnotated(d definition) bool {
	return d.Details.Type.Text != "" && !d.token().previous().is("as")
}

// inferVariable returns the declared type of a variable, or else the union of the values of assignments.
func (p python) inferVariable(s *solver, assignments []definition) value {
	var values []value
	for _, d := range assignments {
		parameter, _, _ := d.findParameter()
		switch {
		case parameter.Flags&summary.Self != 0:
			return p.inferReceiver(s, d.scope().owner())
		case parameter.Flags&summary.KeywordOnly != 0 && parameter.Flags&summary.Variadic != 0:
			return newExternalType("dict", newExternalType("str"), s.resolveTypeExpr(d.file, d.Details.Type))
		case isAnnotated(d):
			if v := s.inferVariable(d); v.isKnown() || d.Details.Initializer.Range.IsEmpty() ||
				d.Kind == summary.KindArgument {
				return v
			}
		}
		values = append(values, p.inferAssignment(s, d))
	}
	return newUnion(values...)
}

func (python) inferReceiver(s *solver, method definition) value {
	if !method.exists() {
		return value{}
	}
	self := s.getScopeType(method.scope())
	self.isType = isDecorated(method, "classmethod") || method.Name == "__new__" || method.Name == "__init_subclass__"
	return self
}

// inferAssignment returns the value that d assigns.
func (p python) inferAssignment(s *solver, d definition) value {
	operator := d.token().next()
	switch {
	case d.isType(), d.isFunction():
		return s.inferDefinitions([]definition{d})
	case operator.hasShape("+-*/%&|^") && d.Details.Initializer.Range.IsEmpty(): // "a += 1" preserves the type
		return value{kind: null}
	case d.hasModifier("with"):
		return s.inferInitializer(d).mapUnion(func(v value) value { return p.inferEnterResult(s, d.file, v) })
	}
	return s.inferVariable(d)
}

// inferEnterResult returns the value of a in "with v as a".
func (python) inferEnterResult(s *solver, f *file, v value) value {
	if v.kind == external && len(v.parts) == 0 {
		return opaqueExternal
	}
	return s.callFunction(f, s.inferMember(f, v, "__enter__"), nil)
}

func (python) inferResult(s *solver, callee value) (value, bool) {
	d := callee.definition
	if !d.exists() {
		lambda := callee.body.span()
		return s.inferExpr(lambda.sliceAfter(lambda.find(":"))), true
	}
	result := s.resolveDeclaredResult(callee)
	if len(d.Details.Results) == 0 {
		result = s.inferReturns(callee.body, findPythonStatementEnd)
		if result.kind == null { // a stub to be overridden
			result = value{}
		}
	}
	switch {
	case isDecorated(d, "contextmanager", "asynccontextmanager"):
		return newExternalType("ContextManager", result.getPart(0)), true
	case len(d.Details.Results) == 0 && d.Kind == summary.KindMethod && result.equals(s.getScopeType(d.scope())):
		return inferPythonSelfResult(callee, result), true
	}
	return result, true
}

// inferPythonSelfResult returns selfType if method ends in "return self", and result otherwise.
func inferPythonSelfResult(method, result value) value {
	last, parameters := method.body.span().last(), method.details().Parameters
	if len(parameters) > 0 && last.is(parameters[0].Name) && last.previous().is("return") {
		return selfType
	}
	return result
}

// findPythonStatementEnd returns the last token of the statement that contains t.
func findPythonStatementEnd(t token) token {
	for {
		next := t.skipGroup()
		if !next.exists() || next.startsLine() || next.shape() == ';' {
			return next.previous()
		}
		t = next
	}
}

func (p python) inferNode(s *solver, l chainNode) (value, bool) {
	first := l.tokens.first()
	switch l.kind {
	case listNode:
		return newExternalType("list", p.inferListElement(s, first.getContents())), true
	case bracesNode:
		if entries := first.getContents().split(","); len(entries) > 0 && !entries[0].find(":").exists() {
			return newExternalType("set", p.inferListElement(s, first.getContents())), true
		}
		return newExternalType("dict"), true
	case groupNode:
		if first.getContents().find("for").exists() {
			return newExternalType("Iterator", p.inferListElement(s, first.getContents())), true
		}
	case memberNode:
		if first.is("__class__") {
			return s.inferOperand(l.receiver).mapUnion(value.toType), true
		}
	case callNode:
		return p.inferBuiltinCall(s, l)
	case indexNode:
		if callee := s.inferOperand(l.receiver); callee.isType && callee.kind == named {
			return s.applyTypeArguments(callee, s.resolveTypeList(first.getContents())), true
		}
	}
	return value{}, false
}

// maxLiteralElements is the maximum size of a literal whose element type is inferred.
const maxLiteralElements = 50

// inferListElement returns the element type of a list literal or a comprehension, given its contents.
func (python) inferListElement(s *solver, contents span) value {
	if loop := contents.find("for"); loop.exists() {
		return s.inferExpr(contents.sliceBefore(loop))
	}
	elements := contents.split(",")
	if len(elements) == 0 || len(elements) > maxLiteralElements {
		return value{}
	}
	return s.inferUnion(elements...)
}

func (p python) inferBuiltinCall(s *solver, l chainNode) (value, bool) {
	if !l.receiver.is("super", "type", "cast") {
		return value{}, false
	}
	arguments := l.tokens.first().getContents().split(",")
	switch name := p.getModelName(s.bindWord(l.receiver).external); {
	case name == "super" && len(arguments) > 0:
		return s.inferExpr(arguments[0]).toInstance().toSuper(), true
	case name == "super":
		return s.inferSelf(l.receiver).toSuper(), true
	case name == "type" && len(arguments) == 1:
		return s.inferExpr(arguments[0]).mapUnion(value.toType), true
	case name == "cast" && len(arguments) == 2:
		return s.resolveType(arguments[0]), true
	}
	return value{}, false
}

func (p python) inferExpr(s *solver, expr span) (value, bool) {
	first := expr.first()
	if first.is("lambda", "yield", "not") {
		return value{}, true
	}
	if expr.find(",").exists() {
		all := value{kind: tuple}
		for _, elem := range expr.split(",") {
			if elem.first().is("*") || len(all.parts) > maxLiteralElements {
				return value{}, true
			}
			all.parts = append(all.parts, s.inferExpr(elem))
		}
		return all, true
	}
	if walrus := expr.find(":="); walrus.exists() {
		return s.inferExpr(expr.sliceAfter(walrus.next())), true
	}
	if test, otherwise := expr.find("if"), expr.find("else"); test.exists() && otherwise.exists() {
		return s.inferUnion(expr.sliceBefore(test), expr.sliceAfter(otherwise)), true
	}
	if alternatives := expr.split("or"); len(alternatives) > 1 {
		return s.inferUnion(alternatives...), true
	}
	switch {
	case first.is("await"):
		return s.inferExpr(expr.dropFirst()), true
	case first.shape() == '"' && expr.last().shape() == '"' && !expr.find("==", "!=", "in", "and").exists(),
		first.isWord() && first.next().shape() == '"' && first.next().isAdjacent() && expr.last().shape() == '"':
		return newExternalType(p.traits().stringType), expr.length() > 1
	}
	return value{}, false
}

func (p python) inferElement(s *solver, f *file, v value, position int) value {
	switch v.kind {
	case tuple:
		return s.unpackValue(f, newUnion(v.parts...), position)
	case named:
		if method := s.inferMember(f, v, "__iter__"); method.kind == function {
			v = s.callFunction(f, method, nil)
		}
	}
	return p.defaultRules.inferElement(s, f, v, position)
}

func (p python) inferIndex(s *solver, v value, index span) value {
	if v.kind == named {
		if method := s.inferMember(index.file, v, "__getitem__"); method.isKnown() {
			return s.callFunction(index.file, method, []span{index})
		}
	}
	if v.kind == external && index.find(":").exists() {
		return v
	}
	return p.defaultRules.inferIndex(s, v, index)
}

func (p python) findCallTarget(s *solver, f *file, v value) value {
	if v.kind == named {
		return s.inferMember(f, v, "__call__")
	}
	return p.defaultRules.findCallTarget(s, f, v)
}

func (python) findConstructor(s *solver, v value) value {
	if v.kind != named {
		return value{}
	}
	return s.inferMember(v.file(), v, "__init__")
}

// inferExternalCall treats a call of a capitalized name as a constructor call, unless an argument is a repository value
// that the result may wrap. The result of any other call is unknown.
func (python) inferExternalCall(s *solver, callee value, arguments []span) value {
	isInternal := func(argument span) bool {
		if isNamedArgument(argument) {
			argument = argument.dropFirst().dropFirst()
		}
		return s.inferExpr(argument).kind == named || argument.findFunction().exists()
	}
	if callee.isType && isCapitalized(getLastName(callee.name)) && !slices.ContainsFunc(arguments, isInternal) {
		return callee.toInstance()
	}
	return value{}
}
