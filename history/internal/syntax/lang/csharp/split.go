package csharp

import (
	"github.com/symhist/symhist/history/internal/syntax/outline"
	"github.com/symhist/symhist/history/internal/syntax/summary"
)

func newSplitRules() *outline.SplitRules {
	body, class, enum := outline.NewScaffold("{", "}"), outline.NewClassScaffold("class X{"),
		outline.NewEnumScaffold("enum X{")
	return &outline.SplitRules{
		NeedsSemicolons:  true,
		TypePrecedesName: true,
		ContinuationWords: outline.NewWordSet(
			"else catch finally while where is as switch with and or when select orderby"),
		RootType: "compilation_unit",
		File:     &outline.Scaffold{HasMembers: true},
		Body:     body,
		Scaffolds: map[string]*outline.Scaffold{
			"block": body, "declaration_list": class, "enum_member_declaration_list": enum,
		},
		ScaffoldsByKind: map[summary.Kind]*outline.Scaffold{
			summary.KindClass: class, summary.KindStruct: class, summary.KindInterface: class,
			summary.KindNamespace: class, summary.KindEnum: enum,
		},
		CodeOnlyTypes:   outline.NewWordSet("initializer_expression accessor_list switch_expression"),
		FindInlineItems: findExtensionItems,
		LabelDirectives: outline.NewWordSet("namespace"),
		Keywords:        outline.ParseKeywordKinds("class struct interface enum record:class namespace const:constant"),
		StatementWords:  outline.NewWordSet("using global extern return if for foreach while await"),
	}
}

// findExtensionItems returns the brace of "extension(T a) { }", whose members belong to the enclosing class.
func findExtensionItems(p outline.HeaderParser) (int, bool) {
	t, first := p.Splitter.Tokens, p.SkipAnnotations()
	if !t.Is(first, "extension") || !t.HasKind(first+1, "(<") {
		return 0, false
	}
	opener := p.ParseTail(outline.TokenHeader{}, first+1).Body
	return opener, opener > 0
}
