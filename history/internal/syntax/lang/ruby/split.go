package ruby

import (
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/outline"
	"github.com/symhist/symhist/history/internal/syntax/summary"
)

func matchKeyword(m *outline.Matcher, i int) {
	t := m.Tokens
	opens := false
	switch string(t.Text(i)) {
	case "end":
		if isKeyword(t, i) {
			m.MatchCloser(i, outline.KeywordFamily)
		}
	case "class", "module", "begin", "case", "for":
		opens = true
	case "def":
		opens = !isEndlessMethod(t, i)
	case "if", "unless", "while", "until": // except as statement modifiers
		opens = startsExpression(t, i)
	case "do": // except that of a loop, which is already open
		opens = m.PeekOpener().Line != m.Line || !t.Is(m.PeekOpener().Token, "while", "until", "for")
	}
	if opens && isKeyword(t, i) {
		m.PushOpener(i, outline.KeywordFamily)
	}
}

// isKeyword is false for the same word as a method, a symbol, a key or a variable: a.end, :end, end:, @end.
func isKeyword(t *lex.Tokens, i int) bool {
	isRange := t.Kind(i-2) == '.' && t.IsAdjacent(i-1)
	isMethod := t.Kind(i-1) == '.' && !isRange || t.Is(i-1, "def", "alias") && !t.StartsLine(i)
	hasSigil := t.IsAdjacent(i) && t.HasKind(i-1, ":@$")
	isKey := t.IsAdjacent(i+1) && t.Kind(i+1) == ':' && t.Kind(i+2) != ':'
	hasSuffix := t.IsAdjacent(i+1) && t.HasKind(i+1, "?!")
	return !isMethod && !hasSigil && !isKey && !hasSuffix
}

func startsExpression(t *lex.Tokens, i int) bool {
	if t.StartsLine(i) {
		return true
	}
	switch before := i - 1; t.Kind(before) {
	case lex.Word:
		return t.Is(before, "then", "else", "do", "and", "or", "not", "begin") && isKeyword(t, before)
	case lex.Literal:
		return outline.StartsInterpolation(t.Text(before))
	case ')', ']', '}':
		return false
	case '?', '!': // which may end a method's name
		return !t.IsAdjacent(before)
	default: // an operator, unless it is a symbol or a variable such as :+ and $;
		return !t.IsAdjacent(before) || !t.HasKind(before-1, ":$")
	}
}

// isEndlessMethod distinguishes "def f(a) = b" from "def f=(a)" and "def f a = b".
func isEndlessMethod(t *lex.Tokens, def int) bool {
	const maxNameTokens = 16 // "self.[]=" has five
	i := def + 2
	for i < def+maxNameTokens && t.IsAdjacent(i) && !t.HasKind(i, "(;") {
		i++
	}
	if t.Kind(i) == '(' && !t.StartsLine(i) {
		i = t.SkipBrackets(i)
	}
	return t.Kind(i) == '=' && !t.StartsLine(i)
}

// findBlock returns the lines between the header of a class, a method or a block and its "end".
func findBlock(n *outline.Nesting, opener int) (lex.TokenRange, bool) {
	t := n.Tokens
	if !t.Is(opener, "class", "module", "def", "do") {
		return lex.TokenRange{}, false
	}
	inside := lex.TokenRange{From: n.SkipHidden(opener + 1), To: n.FindContentEnd(opener)}
	for previous := opener; !inside.IsEmpty(); {
		headerContinues := t.HasKind(previous, ",<") && !t.Is(opener, "def") || t.Kind(previous) == ','
		if t.Kind(previous) == ';' || t.StartsLine(inside.From) && !headerContinues {
			return inside, true
		}
		previous = n.FindEnd(inside.From) - 1
		inside.From = n.SkipGroup(inside.From)
	}
	return inside, false
}

func newSplitRules() *outline.SplitRules {
	body := &outline.Scaffold{Prefix: "class X\n", Suffix: "end", GuessHeader: outline.HeaderParser.ParseAssignment}
	members := &outline.Scaffold{Prefix: "class X\n", Suffix: "end", HasMembers: true,
		GuessHeader: outline.HeaderParser.ParseAssignment}
	return &outline.SplitRules{
		ContinuationWords: outline.NewWordSet("rescue ensure else elsif when in then end"),
		NonFinalWords:     outline.NewWordSet("and or not if unless while until"),
		MatchKeyword:      matchKeyword,
		FindBlock:         findBlock,
		HasHereDocuments:  true,
		Placeholder:       "nil",
		RootType:          "program",
		File:              &outline.Scaffold{HasMembers: true, GuessHeader: outline.HeaderParser.ParseAssignment},
		Body:              body,
		Scaffolds:         map[string]*outline.Scaffold{"body_statement": body},
		ScaffoldsByKind: map[summary.Kind]*outline.Scaffold{summary.KindClass: members,
			summary.KindNamespace: members},
		OutlineDirectives: outline.NewWordSet("private protected public module_function"),
		NonLocalWords:     []string{"alias"},
		Keywords:          outline.ParseKeywordKinds("def:function class module:namespace"),
		StatementWords: outline.NewWordSet(
			"require require_relative include extend puts raise return if unless while case"),
		IsCall: func(t *lex.Tokens, word int) bool { return t.Kind(word-1) == '.' },
	}
}
