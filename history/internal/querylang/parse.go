package querylang

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// MaxNesting is the maximum depth of parentheses and negations in a query.
const MaxNesting = 64

const (
	spaces = " \t\r\n"
	// wordTerminators are the bytes that end a bare word, unless they are escaped with a backslash.
	wordTerminators = spaces + `()"`
)

// SyntaxError is a syntax error at an offset in a query.
type SyntaxError struct {
	Query  string
	Offset int // in bytes
	Reason string
}

func (e *SyntaxError) Error() string {
	const quotedRunes = 20 // enough to locate the error
	where := "at its end"
	if rest := []rune(e.Query[e.Offset:]); len(rest) > 0 {
		where = fmt.Sprintf("at %q", string(rest[:min(len(rest), quotedRunes)]))
	}
	column := utf8.RuneCountInString(e.Query[:e.Offset]) + 1
	return fmt.Sprintf("bad query: %s (column %d, %s)", e.Reason, column, where)
}

// Unwrap returns ErrPattern.
func (*SyntaxError) Unwrap() error { return ErrPattern }

// Parse parses a query. field is the default field of its terms.
//
//	or    = and { ("OR" | "||") and }
//	and   = unary { ["AND" | "&&"] unary }
//	unary = ("NOT" | "-" | "!" | "+" | FIELD ":") unary | ("(" or ")" | term) ["^" number]
//	term  = (word | '"' phrase '"') ["~" [number]] | "/" regexp "/" | ("[" | "{") word "TO" word ("]" | "}")
func Parse(text string, field Field) (*Node, error) {
	if err := checkLength(text); err != nil {
		return nil, err
	}
	p := &parser{text: text}
	node, err := p.parseOr(field, 0)
	if err != nil {
		return nil, err
	}
	if !p.isAtEnd() {
		return nil, p.newError(p.offset, "unmatched )")
	}
	return node, nil
}

// parser is a recursive descent parser. Each method takes the default field and the current nesting depth.
type parser struct {
	text   string
	offset int // of the first unread byte
}

// parseOr parses the clauses of a query or group. As in OpenGrok, a prohibited or required clause applies to all
// alternatives: "a OR b -c" is "(a OR b) -c". A + on the only clause of an alternative has no effect.
func (p *parser) parseOr(field Field, depth int) (*Node, error) {
	var alternatives [][]clause
	for {
		clauses, err := p.parseAnd(field, depth)
		if err != nil {
			return nil, err
		}
		alternatives = append(alternatives, clauses)
		if !p.accept("OR", "||") {
			return combineClauses(alternatives), nil
		}
	}
}

// clause is an operand with its optional sign.
type clause struct {
	node                     *Node
	isProhibited, isRequired bool
}

func combineClauses(alternatives [][]clause) *Node {
	var branches, shared []*Node
	for _, clauses := range alternatives {
		var operands []*Node
		for _, c := range clauses {
			isShared := c.isProhibited || c.isRequired && len(clauses) > 1
			if isShared && len(alternatives) > 1 {
				shared = append(shared, c.node)
			} else {
				operands = append(operands, c.node)
			}
		}
		if len(operands) > 0 {
			branches = append(branches, joinOperands(And, operands))
		}
	}
	if len(branches) == 0 {
		return joinOperands(And, shared)
	}
	return joinOperands(And, append([]*Node{joinOperands(Or, branches)}, shared...))
}

func (p *parser) parseAnd(field Field, depth int) ([]clause, error) {
	var clauses []clause
	for {
		next := clause{isProhibited: p.peek("NOT", "-", "!"), isRequired: p.peek("+")}
		var err error
		next.node, err = p.parseUnary(field, depth)
		if err != nil {
			return nil, err
		}
		clauses = append(clauses, next)
		if p.isAtEnd() || p.peek("OR", "||", ")") {
			return clauses, nil
		}
		p.accept("AND", "&&") // optional
	}
}

func joinOperands(op Op, operands []*Node) *Node {
	if len(operands) == 1 {
		return operands[0]
	}
	return &Node{Op: op, Operands: operands}
}

func (p *parser) parseUnary(field Field, depth int) (*Node, error) {
	p.skipSpaces()
	if depth > MaxNesting {
		return nil, p.newError(p.offset, fmt.Sprintf("the query is nested more than %d deep", MaxNesting))
	}
	if p.isAtEnd() || p.peek(")", "OR", "||", "AND", "&&") {
		return nil, p.newError(p.offset, "a word is missing")
	}
	if p.accept("NOT", "-", "!") {
		operand, err := p.parseUnary(field, depth+1)
		if err != nil {
			return nil, err
		}
		return &Node{Op: Not, Operands: []*Node{operand}}, nil
	}
	if p.accept("+") { // "required", as every operand of an AND already is
		return p.parseUnary(field, depth+1)
	}
	if p.peek("(") {
		return p.parseGroup(field, depth)
	}
	if name := p.peekFieldName(); name != "" {
		return p.parseField(name, depth)
	}
	return p.parseTerm(field)
}

func (p *parser) parseGroup(field Field, depth int) (*Node, error) {
	start := p.offset
	p.accept("(")
	node, err := p.parseOr(field, depth+1)
	if err != nil {
		return nil, err
	}
	if !p.accept(")") {
		return nil, p.newError(start, "unclosed (")
	}
	p.skipBoost()
	return node, nil
}

// peekFieldName returns the "defs" of "defs:main", if that is next. The "std" of "std::vector" is not a field.
func (p *parser) peekFieldName() string {
	after := strings.TrimLeft(p.getRest(), "abcdefghijklmnopqrstuvwxyz")
	if !strings.HasPrefix(after, ":") || strings.HasPrefix(after, "::") {
		return ""
	}
	return strings.TrimSuffix(p.getRest(), after)
}

func (p *parser) parseField(name string, depth int) (*Node, error) {
	field, isKnown := fieldNames[name]
	if !isKnown {
		const advice = "use full, refs, defs, path, type or hist, or quote the term"
		return nil, p.newError(p.offset, fmt.Sprintf("unknown field %q: %s", name, advice))
	}
	p.offset += len(name) + len(":")
	if p.peek("(") { // "defs:(" is one level, which the parenthesis counts
		return p.parseUnary(field, depth)
	}
	return p.parseUnary(field, depth+1)
}

func (p *parser) newError(offset int, reason string) error {
	return &SyntaxError{Query: p.text, Offset: offset, Reason: reason}
}

func (p *parser) getRest() string { return p.text[p.offset:] }

func (p *parser) skipSpaces() { p.offset = len(p.text) - len(strings.TrimLeft(p.getRest(), spaces)) }

func (p *parser) isAtEnd() bool {
	p.skipSpaces()
	return p.offset == len(p.text)
}

// peek reports whether one of operators is next.
func (p *parser) peek(operators ...string) bool { return p.findOperator(operators) != "" }

// accept consumes one of operators, and reports whether one was next.
func (p *parser) accept(operators ...string) bool {
	operator := p.findOperator(operators)
	p.offset += len(operator)
	return operator != ""
}

// findOperator skips spaces, and returns the element of operators that is next, or "".
func (p *parser) findOperator(operators []string) string {
	p.skipSpaces()
	for _, operator := range operators {
		after, found := strings.CutPrefix(p.getRest(), operator)
		isWord := unicode.IsLetter(rune(operator[0])) // a keyword needs a word boundary: ORbit is not OR
		if found && (!isWord || isAtDelimiter(after, wordTerminators)) {
			return operator
		}
	}
	return ""
}

func isAtDelimiter(text, delimiters string) bool {
	return text == "" || strings.IndexByte(delimiters, text[0]) >= 0
}
