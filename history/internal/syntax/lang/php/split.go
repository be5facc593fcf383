package php

import (
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/outline"
	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// matchKeyword matches the alternative control syntax, such as "if (a):" with "endif".
func matchKeyword(m *outline.Matcher, i int) {
	t := m.Tokens
	if t.Kind(i) == ':' {
		opensBlock := t.Kind(i-1) == ')' && t.Kind(i+1) != ':'
		if opensBlock && t.Is(t.GetMatch(i-1)-1, "if", "for", "foreach", "while", "switch", "declare") {
			m.PushOpener(i, outline.KeywordFamily)
		}
		return
	}
	isClosing := t.Text(i)[0] == 'e' && t.Is(i, "endif", "endfor", "endforeach", "endwhile", "endswitch", "enddeclare")
	if isClosing && !t.HasKind(i-1, "$>") {
		m.MatchCloser(i, outline.KeywordFamily)
	}
}

func newSplitRules() *outline.SplitRules {
	body, class := outline.NewScaffold("<?php {", "}"), outline.NewClassScaffold("<?php class X{")
	cases := outline.NewScaffold("<?php enum X{", "}")
	enum := outline.NewClassScaffold(class.Prefix)
	enum.SelectOverride = func(t *lex.Tokens, declaration, _ lex.TokenRange) *outline.Scaffold {
		for i := declaration.From; i < declaration.To && t.Kind(i) != '{'; i = t.SkipBrackets(i) {
			if t.Is(i, "case") {
				return cases
			}
		}
		return nil
	}
	return &outline.SplitRules{
		NeedsSemicolons:   true,
		TypePrecedesName:  true,
		HasHereDocuments:  true,
		HasInlineHTML:     true,
		MatchKeyword:      matchKeyword,
		ContinuationWords: outline.NewWordSet("else elseif catch finally while extends implements instanceof and or"),
		RootType:          "program",
		File:              &outline.Scaffold{Prefix: "<?php ", HasMembers: true},
		Body:              body,
		Scaffolds: map[string]*outline.Scaffold{
			"compound_statement": body, "declaration_list": class, "enum_declaration_list": enum,
		},
		ScaffoldsByKind: map[summary.Kind]*outline.Scaffold{summary.KindClass: class, summary.KindInterface: class,
			summary.KindEnum: enum, summary.KindNamespace: body},
		CodeOnlyTypes:   outline.NewWordSet("property_hook_list match_block"),
		LabelDirectives: outline.NewWordSet("namespace"),
		Keywords: outline.ParseKeywordKinds(
			"function class trait:class interface enum namespace const:constant"),
		StatementWords: outline.NewWordSet(
			"use echo return if for foreach while switch declare require require_once include"),
	}
}
