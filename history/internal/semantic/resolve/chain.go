package resolve

// An operand is a chain of nodes, each of which applies an operation to the value of the nodes before it:
//
//	a  .b  (x)  [0]  .c        a name, a member, a call, an index, a member
//
// A chain is parsed backward, because resolving a word requires only what precedes it. The lexer has already matched
// brackets, so no parser is needed, and their contents are read only on demand.

import (
	"slices"

	"github.com/symhist/symhist/history/internal/syntax/lex"
)

// nodeKind is the operation of a chainNode.
type nodeKind uint8

const (
	noNode nodeKind = iota
	// These start a chain.
	nameNode
	stringNode
	groupNode  // (a)
	listNode   // [a, b]
	bracesNode // {a: b}
	// These have a receiver.
	memberNode        // .a
	callNode          // (a)
	indexNode         // [a]
	typeArgumentsNode // <A>
	assertionNode     // a postfix operator that preserves the value, such as TypeScript's !
	customNode        // a language-specific node, with or without a receiver
)

// chainNode is one operation of a chain.
type chainNode struct {
	kind nodeKind
	// tokens is the word, or the brackets and their contents.
	tokens span
	// receiver is the last token of the preceding node, if any.
	receiver token
	selector string
}

// parseNode parses the node that ends at last.
func parseNode(last token) chainNode {
	if !last.exists() {
		return chainNode{}
	}
	if l, handled := last.file.language.parseNode(last); handled {
		return l
	}
	switch last.shape() {
	case lex.Word:
		return parseWordNode(last)
	case lex.Literal:
		return chainNode{kind: stringNode, tokens: newSpan(last, last)}
	case ')':
		return parseBracketNode(last, callNode, groupNode)
	case ']':
		return parseBracketNode(last, indexNode, listNode)
	case '}':
		if last.matchBracket().exists() {
			return chainNode{kind: bracesNode, tokens: newSpan(last.matchBracket(), last)}
		}
	case '>':
		if open := last.findOpeningAngle(); open.previous().isWord() {
			return chainNode{kind: typeArgumentsNode, tokens: newSpan(open, last), receiver: open.previous()}
		}
	}
	return chainNode{}
}

func parseWordNode(word token) chainNode {
	l := chainNode{kind: nameNode, tokens: newSpan(word, word)}
	start := word
	if word.name() != word.text() {
		start = word.previous()
	} else if open := word.previous().findOpeningAngle(); open.previous().hasShape(".:") { // a.<T>f()
		start = open
	}
	for _, selector := range word.file.traits.selectors {
		first := start.advance(-len(selector))
		if first.is(selector) && (selector != "." || start.followsDot()) {
			l.kind, l.selector, l.receiver = memberNode, selector, first.previous()
			break
		}
	}
	return l
}

// parseBracketNode returns a node of postfixKind if the brackets follow an operand, and of primaryKind otherwise.
func parseBracketNode(closer token, postfixKind, primaryKind nodeKind) chainNode {
	open := closer.matchBracket()
	if !open.exists() {
		return chainNode{}
	}
	l := chainNode{kind: primaryKind, tokens: newSpan(open, closer)}
	before := open.previous()
	if before.previous().is("?.") {
		before = before.advance(-2)
	}
	startsStatement := open.file.traits.linesEndExpressions && open.startsLine() &&
		!open.findOuterBracket().hasShape("([")
	if before.endsOperand() && !startsStatement {
		l.kind, l.receiver = postfixKind, before
	}
	return l
}

// prefixKeywords are the keywords, in any language, that can precede an expression.
var prefixKeywords = []string{
	"return", "if", "elif", "else", "while", "for", "foreach", "do", "switch", "match", "case", "throw", "raise",
	"yield", "await", "in", "is", "not", "and", "or", "assert", "with", "range", "go", "defer", "typeof", "void",
	"delete", "del", "instanceof", "extends", "default", "const", "let", "var", "except", "lambda", "mut",
}

func (t token) isPrefixKeyword() bool {
	return t.isWord() && !t.followsDot() && t.is(prefixKeywords...) && t.isKeyword()
}

func (t token) isKeyword() bool { return t.file.tokens.File.Lang.IsKeyword(t.text()) }

func (t token) endsOperand() bool {
	switch t.shape() {
	case lex.Word:
		return !t.isPrefixKeyword()
	case ')':
		keyword := t.matchBracket().previous()
		isHeader := keyword.isPrefixKeyword() && keyword.is("if", "while", "for", "foreach")
		return !isHeader || t.file.traits.linesEndExpressions
	case ']':
		return true
	case '}':
		return t.file.traits.linesEndExpressions
	case '>', '!', '?':
		return parseNode(t).kind != noNode
	}
	return false
}

// parseChain returns the whole operand that ends at last, or an empty span if there is none.
func parseChain(last token) span {
	l := parseNode(last)
	for l.receiver.exists() {
		l = parseNode(l.receiver)
	}
	if l.kind == noNode {
		return span{file: last.file}
	}
	return newSpan(l.tokens.first(), last)
}

// findArgumentList returns the parenthesis that opens the arguments, if t is called.
func (t token) findArgumentList() token {
	next := t.next()
	if next.shape() == '<' {
		next = next.skipGroup()
	}
	if next.shape() != '(' {
		return token{}
	}
	return next
}

// inferOperand returns the value of the chain that ends at last.
func (s *solver) inferOperand(last token) value {
	if !last.exists() {
		return value{}
	}
	return memoize(s, newTokenQuery("operand", last), func() value {
		l := parseNode(last)
		if v, handled := last.file.language.inferNode(s, l); handled {
			return v
		}
		return s.inferNode(l)
	})
}

func (s *solver) inferNode(l chainNode) value {
	first := l.tokens.first()
	switch l.kind {
	case nameNode, memberNode:
		return s.inferWord(l)
	case stringNode:
		return inferStringLiteral(first)
	case groupNode:
		return s.inferExpr(first.getContents())
	case callNode:
		return s.inferCall(s.inferOperand(l.receiver), first)
	case indexNode:
		return s.inferOperand(l.receiver).mapUnion(func(v value) value {
			return first.file.language.inferIndex(s, v, first.getContents())
		})
	case typeArgumentsNode:
		return s.applyTypeArguments(s.inferOperand(l.receiver), s.resolveTypeList(newInnerSpan(first, l.tokens.last())))
	case assertionNode:
		return s.inferOperand(l.receiver)
	}
	return value{}
}

func inferStringLiteral(t token) value {
	v := newExternalType(t.file.traits.stringType)
	if text := t.text(); len(text) >= 2 && text[0] == text[len(text)-1] {
		v.constant = `"` + text[1:len(text)-1] + `"`
	}
	return v
}

func (s *solver) inferWord(l chainNode) value {
	word := l.tokens.first()
	f := word.file
	switch {
	case l.kind == memberNode:
	case isDigit(word.bytes()[0]), word.is("true", "false", "True", "False"):
		return opaqueExternal
	case slices.Contains(f.traits.nulls, word.text()):
		return value{kind: null}
	case slices.Contains(f.traits.self, word.text()):
		return f.language.narrowType(s, l.tokens, s.inferSelf(word))
	case slices.Contains(f.traits.super, word.text()):
		return s.inferSelf(word).toSuper()
	}
	return f.language.narrowType(s, l.tokens, s.inferBinding(s.bindWord(word)))
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

// inferExpr returns the value of the expression p.
func (s *solver) inferExpr(p span) value {
	if p.isEmpty() {
		return value{}
	}
	return memoize(s, queryKey{kind: "expression", tokens: p}, func() value {
		if c := p.findFunction(); c.exists() {
			return value{kind: function, body: c}
		}
		if v, handled := p.file.language.inferExpr(s, p); handled {
			return v
		}
		if p.isBracketed('(') && parseNode(p.last()).kind != groupNode { // as after a cast
			return s.inferExpr(p.first().getContents())
		}
		if parseChain(p.last()) != p {
			return value{}
		}
		return s.inferOperand(p.last())
	})
}

// inferUnion returns the union of the values of expressions.
func (s *solver) inferUnion(expressions ...span) value {
	return newUnion(mapSlice(expressions, s.inferExpr)...)
}

func (t token) isTernaryOperator() bool {
	return t.shape() == '?' && !t.is("?.", "??") && !t.previous().is("??")
}

// splitTernary returns a and b of "c ? a : b".
func (p span) splitTernary() (ifTrue, ifFalse span, found bool) {
	var questionMark token
	depth := 0
	for t := range p.walkTopLevel() {
		switch {
		case t.isTernaryOperator():
			if depth == 0 {
				questionMark = t
			}
			depth++
		case t.shape() == ':' && depth > 0 && !t.is("::") && !t.previous().is("::"):
			depth--
			if depth == 0 {
				return newInnerSpan(questionMark, t), p.sliceAfter(t), true
			}
		}
	}
	return span{}, span{}, false
}
