package bash

import (
	"bytes"

	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/outline"
	"github.com/symhist/symhist/history/internal/syntax/summary"
)

func matchKeyword(m *outline.Matcher, i int) {
	t := m.Tokens
	switch string(t.Text(i)) {
	case "if", "case", "do":
		if isCommand(t, i) && !t.HasKind(i+1, ")|") { // which would make it the pattern of a case
			m.PushOpener(i, outline.KeywordFamily)
		}
	case "fi", "esac", "done":
		isPattern := t.HasKind(i+1, ")|") && t.Is(m.PeekOpener().Token, "case") && !t.Is(i, "esac")
		if isCommand(t, i) && !isPattern {
			m.MatchCloser(i, outline.KeywordFamily)
		}
	}
}

// isCommand reports whether word i is in command position, and is not the start of a name such as "if-up".
func isCommand(t *lex.Tokens, i int) bool {
	if t.IsAdjacent(i+1) && !t.HasKind(i+1, ";&|<>()}`\"") {
		return false
	}
	followsSubstitution := t.Kind(i-1) == lex.Literal && outline.StartsInterpolation(t.Text(i-1))
	followsKeyword := t.Is(i-1, "if", "elif", "while", "until", "then", "do", "else", "fi", "done", "esac")
	return t.StartsLine(i) || t.HasKind(i-1, ";&|(){}!") || followsSubstitution || followsKeyword
}

// findBlock excludes the braces of "${a}" and "{a,b}".
func findBlock(n *outline.Nesting, opener int) (lex.TokenRange, bool) {
	inside, ok := outline.FindBraceBlock(n, opener)
	return inside, ok && n.Tokens.Kind(opener-1) != '$' && !n.Tokens.IsAdjacent(opener+1)
}

func newSplitRules() *outline.SplitRules {
	body := &outline.Scaffold{GuessHeader: parseHeader}
	return &outline.SplitRules{
		ContinuationWords: outline.NewWordSet("then do else elif fi done esac in"),
		MatchKeyword:      matchKeyword,
		FindBlock:         findBlock,
		IsShell:           true,
		HasHereDocuments:  true,
		Placeholder:       "true",
		RootType:          "program",
		File:              &outline.Scaffold{HasMembers: true, GuessHeader: parseHeader},
		Body:              body,
		Scaffolds:         map[string]*outline.Scaffold{"compound_statement": body},
		Keywords:          outline.ParseKeywordKinds("function"),
		IsCall: func(t *lex.Tokens, word int) bool {
			return bytes.HasSuffix(t.Text(word-1), []byte("$("))
		},
	}
}

// parseHeader parses "a=1" and "f() { }".
func parseHeader(p outline.HeaderParser) outline.TokenHeader {
	t, first := p.Splitter.Tokens, p.Declaration.From
	if t.Kind(first+1) == '(' && t.Kind(first+2) == ')' {
		return outline.NewFirstWordParser(summary.KindFunction)(p)
	}
	if t.Kind(first+1) == '=' && t.IsAdjacent(first+1) {
		return outline.NewFirstWordParser(summary.KindVariable)(p)
	}
	return outline.TokenHeader{}
}
