package golang

import (
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/outline"
	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// findBlock recognizes var, const and type groups, such as "var ( ... )", in addition to braces.
func findBlock(n *outline.Nesting, opener int) (lex.TokenRange, bool) {
	if n.Tokens.Kind(opener) == '(' && n.Tokens.Is(opener-1, "var", "const", "type") {
		return lex.TokenRange{From: opener + 1, To: n.FindContentEnd(opener)}, true
	}
	return outline.FindBraceBlock(n, opener)
}

func newSplitRules() *outline.SplitRules {
	body := outline.NewScaffold("func X(){", "}")
	group := func(prefix string, kind summary.Kind) *outline.Scaffold {
		return &outline.Scaffold{Prefix: prefix, Suffix: ")", GuessHeader: outline.NewFirstWordParser(kind)}
	}
	fields := &outline.Scaffold{Prefix: "type X struct{", Suffix: "}",
		GuessHeader: outline.NewFirstWordParser(summary.KindVariable)}
	methods := &outline.Scaffold{Prefix: "type X interface{", Suffix: "}",
		GuessHeader: outline.HeaderParser.ParseMember}
	return &outline.SplitRules{
		HasBareSemicolons: true,
		FindBlock:         findBlock,
		RootType:          "source_file",
		File:              &outline.Scaffold{HasMembers: true},
		Body:              body,
		Scaffolds: map[string]*outline.Scaffold{
			"block":                  body,
			"field_declaration_list": fields,
			"interface_type":         methods,
			"var_spec_list":          group("var(", summary.KindVariable),
			"const_declaration":      group("const(", summary.KindConstant),
			"type_declaration":       group("type(", summary.KindType),
		},
		CodeOnlyTypes:  outline.NewWordSet("literal_value"),
		Keywords:       outline.ParseKeywordKinds("func:function type var:variable const:constant"),
		StatementWords: outline.NewWordSet("package import"),
	}
}
