package apidiff

// A constant is compiled into its users, so a new value can break them even if its declaration is unchanged, as when an
// enumerator is inserted before it. Values are evaluated as Go expressions, which is close enough for all these
// languages. An expression that cannot be evaluated, such as 5 * time.Second, is kept as text.

import (
	"fmt"
	"go/ast"
	goconstant "go/constant"
	"go/parser"
	"go/token"
	"slices"
	"strings"

	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// constantValue is a number, string or boolean or, if value is unknown, a partially evaluated expression.
type constantValue struct {
	value goconstant.Value
	text  string
}

func newKnownValue(value goconstant.Value) *constantValue {
	return &constantValue{value: value, text: value.String()}
}

func newUnknownValue(text string) *constantValue {
	return &constantValue{value: goconstant.MakeUnknown(), text: text[:min(len(text), maxValueSize)]}
}

func (v *constantValue) isNumber() bool { return v.isInteger() || v.value.Kind() == goconstant.Float }

func (v *constantValue) isInteger() bool { return v.value.Kind() == goconstant.Int }

func (v *constantValue) isKnown() bool { return v.value.Kind() != goconstant.Unknown }

// maxValueSize limits a value in bytes and a shift in bits, since each constant can double the previous one.
const maxValueSize = 4096

// changesValue is the rule for a constant of any type.
func changesValue(before, after *Item) string {
	from, to := before.api.getValue(before.definition), after.api.getValue(after.definition)
	isSame := from.text == to.text
	if from.isKnown() && to.isKnown() {
		isSame = from.value.ExactString() == to.value.ExactString()
	}
	if isSame || from.isKnown() != to.isKnown() {
		return ""
	}
	return fmt.Sprintf("its value changed from %s to %s", from.text, to.text)
}

// changesInteger is the rule for an integer constant, unless its name suggests that each release changes it.
func changesInteger(before, after *Item) string {
	areIntegers := before.api.getValue(before.definition).isInteger() &&
		after.api.getValue(after.definition).isInteger()
	if !areIntegers || versionNameRegexp().MatchString(before.definition.Name) {
		return ""
	}
	isSentinel := after.Kind == summary.KindEnumerator && after.getInitializer() == "" &&
		sentinelNameRegexp().MatchString(after.definition.Name)
	return selectReason(!isSentinel, changesValue(before, after))
}

var (
	versionNameRegexp  = compileLazily(`(?i)version|revision|(^|_)(ver|major|minor|micro|patch|build|timestamp)(_|$)`)
	sentinelNameRegexp = compileLazily(`(?i)last|count|max|num_|_end$`)
	// suffixedNumberRegexp matches a number with a type suffix, such as 1UL or 1_u8.
	suffixedNumberRegexp = compileLazily(
		`\b(0[xX][0-9a-fA-F_]*[0-9a-fA-F]|0[bo][0-7_]+|[0-9_]*[0-9])(_?[iu](8|16|32|64|128|size)|[uUlL]+)\b`,
	)
)

// getValue returns the memoized value of the constant or enumerator d.
func (a *api) getValue(d definition) *constantValue {
	if a.constants[d] == nil {
		a.constants[d] = newUnknownValue(d.Name) // terminates a cyclic definition
		a.constants[d] = a.computeValue(d)
	}
	return a.constants[d]
}

func (a *api) computeValue(d definition) *constantValue {
	text := d.getInitializer()
	if text == "" && d.Kind == summary.KindEnumerator {
		return a.computeImplicitValue(d)
	}
	if a.language.name != "go" { // the replacements preserve offsets
		text = suffixedNumberRegexp().ReplaceAllStringFunc(text, func(number string) string {
			return fmt.Sprintf("%-*s", len(number), suffixedNumberRegexp().FindStringSubmatch(number)[1])
		})
		toGoSyntax := strings.NewReplacer("\n", " ", "\r", " ", "\\\n", "  ", "\\\r\n", "   ", "::", " .", "~", "^")
		text = toGoSyntax.Replace(text)
	}
	tree, err := parser.ParseExpr(text)
	if err != nil {
		return newUnknownValue(collapseSpaces(text))
	}
	return evaluator{api: a, constant: d}.evaluate(tree)
}

// computeImplicitValue returns the value of the enumerator before d plus 1, or 0 if d is the first.
func (a *api) computeImplicitValue(d definition) *constantValue {
	all := d.file.summary.Definitions
	n, _ := slices.BinarySearchFunc(all, d.NameStart, compareNameStart)
	t := d.file.text.Tokens()
	listStart := 0
	if open := t.FindEnclosing(t.FindIndex(d.NameStart)); open >= 0 {
		if t.Kind(open) == '(' { // a macro supplies the value
			return newUnknownValue(d.Name)
		}
		listStart = int(t.List[open].Start)
	}
	for n--; n >= 0 && all[n].NameStart > listStart; n-- {
		if all[n].Kind == summary.KindEnumerator {
			previous := a.getValue(d.file.getDefinition(n))
			return evaluateBinary(previous, token.ADD, newKnownValue(goconstant.MakeInt64(1)))
		}
	}
	return newKnownValue(goconstant.MakeInt64(0))
}

// evaluator evaluates the expression of one constant.
type evaluator struct {
	api      *api
	constant definition
}

func (e evaluator) evaluate(node ast.Expr) *constantValue {
	switch n := node.(type) {
	case *ast.BasicLit:
		if value := goconstant.MakeFromLiteral(n.Value, n.Kind, 0); value.Kind() != goconstant.Unknown {
			return newKnownValue(value)
		}
	case *ast.ParenExpr:
		return e.evaluate(n.X)
	case *ast.Ident:
		return e.evaluateIdent(n)
	case *ast.SelectorExpr:
		return e.evaluateIdent(n.Sel)
	case *ast.BinaryExpr:
		return evaluateBinary(e.evaluate(n.X), n.Op, e.evaluate(n.Y))
	case *ast.UnaryExpr:
		operand := e.evaluate(n.X)
		if operand.isInteger() && slices.Contains([]token.Token{token.ADD, token.SUB, token.XOR}, n.Op) {
			return newKnownValue(goconstant.UnaryOp(n.Op, operand.value, 0))
		}
		return newUnknownValue(n.Op.String() + operand.text)
	case *ast.CallExpr:
		callee := e.getText(n.Fun)
		isConversion := e.api.language.name == "go" && len(n.Args) == 1 && callee != "len" &&
			!strings.HasPrefix(callee, "unsafe.")
		if isConversion {
			return e.evaluate(n.Args[0])
		}
	}
	return newUnknownValue(e.getText(node))
}

// getOffset converts a 1-based position in the expression to a file offset.
func (e evaluator) getOffset(position token.Pos) int {
	return e.constant.Details.Initializer.Range.Start + int(position) - 1
}

func (e evaluator) getText(node ast.Expr) string {
	return collapseSpaces(e.constant.getInitializer()[node.Pos()-1 : node.End()-1])
}

func (e evaluator) evaluateIdent(name *ast.Ident) *constantValue {
	switch name.Name {
	case "iota":
		return newKnownValue(goconstant.MakeInt64(int64(e.constant.Details.Initializer.Iota)))
	case "true", "false":
		return newKnownValue(goconstant.MakeBool(name.Name == "true"))
	}
	found := filterSlice(e.constant.file.byName[name.Name], func(d definition) bool { return !d.isType() })
	if len(found) != 1 {
		found, _ = e.api.resolveName(e.constant.file, e.getOffset(name.Pos()))
	}
	if len(found) != 1 {
		return newUnknownValue(name.Name)
	}
	return e.api.getValue(found[0])
}

func evaluateBinary(left *constantValue, operator token.Token, right *constantValue) *constantValue {
	x, y := left.value, right.value
	areIntegers := left.isInteger() && right.isInteger()
	areNumbers := left.isNumber() && right.isNumber()
	areStrings := x.Kind() == goconstant.String && y.Kind() == goconstant.String
	isSmall := len(x.ExactString())+len(y.ExactString()) < maxValueSize
	isOperator := func(operators ...token.Token) bool { return isSmall && slices.Contains(operators, operator) }
	switch {
	case areIntegers && isOperator(token.SHL, token.SHR):
		if count, fits := goconstant.Uint64Val(y); fits && count < maxValueSize {
			return newKnownValue(goconstant.Shift(x, operator, uint(count)))
		}
	case areNumbers && isOperator(token.QUO, token.REM) && goconstant.Sign(y) == 0:
	case areIntegers && isOperator(token.QUO):
		return newKnownValue(goconstant.BinaryOp(x, token.QUO_ASSIGN, y)) // QUO_ASSIGN selects integer division
	case areIntegers && isOperator(token.REM, token.AND, token.OR, token.XOR, token.AND_NOT),
		areNumbers && isOperator(token.ADD, token.SUB, token.MUL, token.QUO),
		areStrings && isOperator(token.ADD):
		return newKnownValue(goconstant.BinaryOp(x, operator, y))
	}
	return newUnknownValue(fmt.Sprintf("(%s %s %s)", left.text, operator, right.text))
}
