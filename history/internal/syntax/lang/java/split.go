package java

import (
	"github.com/symhist/symhist/history/internal/syntax/outline"
	"github.com/symhist/symhist/history/internal/syntax/summary"
)

func newSplitRules() *outline.SplitRules {
	body, class := outline.NewScaffold("class X{{", "}}"), outline.NewClassScaffold("class X{")
	interfaces, enum := outline.NewClassScaffold("interface X{"), outline.NewEnumClassScaffold("enum X{", class)
	return &outline.SplitRules{
		NeedsSemicolons:   true,
		TypePrecedesName:  true,
		ContinuationWords: outline.NewWordSet("else catch finally while throws extends implements permits instanceof"),
		RootType:          "program",
		File:              &outline.Scaffold{HasMembers: true, GuessHeader: outline.HeaderParser.ParseMember},
		Body:              body,
		Scaffolds: map[string]*outline.Scaffold{
			"block":                body,
			"constructor_body":     outline.NewScaffold("class X{X(){", "}}"),
			"class_body":           class,
			"interface_body":       interfaces,
			"enum_body":            enum,
			"annotation_type_body": outline.NewClassScaffold("@interface X{"),
		},
		ScaffoldsByKind: map[summary.Kind]*outline.Scaffold{summary.KindClass: class, summary.KindInterface: interfaces,
			summary.KindEnum: enum},
		CodeOnlyTypes:  outline.NewWordSet("array_initializer"),
		Keywords:       outline.ParseKeywordKinds("class interface enum record:class"),
		StatementWords: outline.NewWordSet("package import module open"),
	}
}
