package rust

import (
	"github.com/symhist/symhist/history/internal/syntax/extract"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/outline"
	"github.com/symhist/symhist/history/internal/syntax/summary"
)

func newSplitRules() *outline.SplitRules {
	body, enum := outline.NewScaffold("{", "}"), outline.NewEnumScaffold("enum X{")
	items := &outline.Scaffold{Prefix: "mod X{", Suffix: "}", HasMembers: true}
	fields := &outline.Scaffold{Prefix: "struct X{", Suffix: "}", IsCommaSeparated: true,
		GuessHeader: outline.HeaderParser.ParseMember}
	return &outline.SplitRules{
		NeedsSemicolons:   true,
		ContinuationWords: outline.NewWordSet("else where as"),
		RootType:          "source_file",
		File:              &outline.Scaffold{HasMembers: true},
		Body:              body,
		Scaffolds: map[string]*outline.Scaffold{
			"block":                  body,
			"declaration_list":       items,
			"field_declaration_list": fields,
			"enum_variant_list":      enum,
		},
		ScaffoldsByKind: map[summary.Kind]*outline.Scaffold{
			summary.KindStruct: fields, summary.KindUnion: fields, summary.KindEnum: enum,
			summary.KindInterface: items, summary.KindNamespace: items, extract.ExtensionKind: items,
		},
		CodeOnlyTypes:   outline.NewWordSet("field_initializer_list token_tree macro_definition match_block"),
		FindInlineItems: findMacroItems,
		Keywords: outline.ParseKeywordKinds(
			`fn:function struct union enum trait:interface type mod:namespace impl:extension
			const:constant static:variable let:variable macro`),
		StatementWords: outline.NewWordSet("use"),
		IsCall:         func(t *lex.Tokens, word int) bool { return t.Kind(word+1) == '!' && t.Kind(word+2) != '=' },
	}
}

// findMacroItems returns the bracket of "a::m! { }", if it contains an item keyword followed by a name.
func findMacroItems(p outline.HeaderParser) (int, bool) {
	t, bang := p.Splitter.Tokens, p.SkipAnnotations()
	for t.Kind(bang) == '#' && t.Kind(bang+1) == '!' && t.Kind(bang+2) == '[' { // an attribute of the module
		bang = t.SkipBrackets(bang + 2)
	}
	for t.Kind(bang) == '#' && t.Kind(bang+1) == '[' {
		bang = t.SkipBrackets(bang + 1)
	}
	for t.Kind(bang) == lex.Word || t.Kind(bang) == ':' {
		bang++
	}
	opener := bang + 1
	if t.Kind(bang) != '!' || !t.HasKind(opener, "({[") || opener >= p.Declaration.To {
		return 0, false
	}
	// Another declaration on the same line would be lost.
	if end := p.Splitter.Nesting.FindEnd(opener); end < p.Declaration.To && t.Kind(end) != ';' {
		return 0, false
	}
	for i := opener + 1; i+1 < p.Declaration.To; i++ {
		if t.Kind(i) == '|' && t.FindEnclosing(i) == opener { // definitions in a closure are local
			return 0, false
		}
		isItem := p.GetKeywordKind(i) != "" && !t.Is(i, "let") && !t.HasKind(i-1, "'*$.<")
		isReexport := t.Is(i, "use") && t.Is(i-1, "pub")
		if isReexport || isItem && (t.Kind(i+1) == lex.Word || t.Is(i, "impl")) {
			return opener, true
		}
	}
	return 0, false
}
