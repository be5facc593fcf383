package python

import (
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/outline"
	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// matchColon opens a block at a colon that ends a line.
func matchColon(m *outline.Matcher, i int) {
	isInBrackets := len(m.Stack) > 1 && m.PeekOpener().Family != outline.IndentedFamily
	if m.Tokens.Kind(i) == ':' && m.Tokens.EndsLine(i) && !isInBrackets {
		m.PushOpener(i, outline.IndentedFamily)
	}
}

func findBlock(n *outline.Nesting, colon int) (lex.TokenRange, bool) {
	t := n.Tokens
	inside := lex.TokenRange{From: colon + 1, To: n.FindEnd(colon)}
	if t.Kind(colon) != ':' || inside.IsEmpty() {
		return inside, false
	}
	// The cases of a match statement cannot be parsed separately.
	isCase := t.Is(inside.From, "case") && !t.HasKind(inside.From+1, "=.,:")
	return inside, !isCase
}

func newSplitRules() *outline.SplitRules {
	body := &outline.Scaffold{GuessHeader: outline.HeaderParser.ParseAssignment}
	members := &outline.Scaffold{HasMembers: true, GuessHeader: outline.HeaderParser.ParseAssignment}
	return &outline.SplitRules{
		ContinuationWords:   outline.NewWordSet("else elif except finally"),
		MatchKeyword:        matchColon,
		FindBlock:           findBlock,
		Placeholder:         "pass",
		RootType:            "module",
		File:                members,
		Body:                body,
		Scaffolds:           map[string]*outline.Scaffold{"block": body},
		ScaffoldsByKind:     map[summary.Kind]*outline.Scaffold{summary.KindClass: members},
		FileDirectives:      []string{"__all__"},
		FindRequiredOffsets: findRequiredOffsets,
		Keywords:            outline.ParseKeywordKinds("def:function class type"),
		StatementWords: outline.NewWordSet(
			"import from print exec raise assert del return if for while with try match"),
	}
}

// findRequiredOffsets finds each "global a" and "nonlocal a". If forOutline is set, it adds each use of those
// names, and each "a.b" that may be an assignment target.
func findRequiredOffsets(t *lex.Tokens, forOutline bool) (offsets []int) {
	globals := outline.WordSet{}
	for i, token := range t.List {
		if token.Kind != lex.Word {
			continue
		}
		startsStatement := token.StartsLine() || t.HasKind(i-1, ";:")
		switch {
		case startsStatement && t.Is(i, "global", "nonlocal"):
			offsets = append(offsets, int(token.Start))
			for name := i + 1; name == i+1 || t.Kind(name-1) == ','; name += 2 {
				globals[string(t.Text(name))] = true
			}
		case forOutline && (isAssignedAttribute(t, i) || len(globals) > 0 && globals.ContainsToken(t, i)):
			offsets = append(offsets, int(token.Start))
		}
	}
	return offsets
}

// isAssignedAttribute reports whether a word may be the b of "a.b = 1", "a.b, c = d" or "with f() as a.b".
func isAssignedAttribute(t *lex.Tokens, i int) bool {
	if t.Kind(i-1) != '.' || t.Kind(i-2) != lex.Word || t.Kind(i-3) == '.' {
		return false
	}
	if t.Is(i-3, "as", "for") || t.Kind(i+1) == '=' && t.Kind(i+2) != '=' {
		return true
	}
	open := t.FindEnclosing(i)
	isInCall := open >= 0 && t.IsAdjacent(open) && t.Kind(open-1) == lex.Word
	return !isInCall && t.HasKind(i+1, ",:)]")
}
