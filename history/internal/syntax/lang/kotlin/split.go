package kotlin

import (
	"github.com/symhist/symhist/history/internal/syntax/outline"
	"github.com/symhist/symhist/history/internal/syntax/summary"
)

func newSplitRules() *outline.SplitRules {
	body := outline.NewScaffold("fun X(){", "}")
	class := &outline.Scaffold{Prefix: "class X{", Suffix: "}", HasMembers: true}
	enum := outline.NewEnumClassScaffold("enum class X{", class)
	return &outline.SplitRules{
		ContinuationWords:       outline.NewWordSet("else catch finally while where by as get set"),
		NonFinalWords:           outline.NewWordSet("else do try finally by as in is to and or"),
		PrefixWords:             outline.NewWordSet("context enum annotation value companion expect actual"),
		NeedsNewlineBeforeBrace: true,
		RootType:                "source_file",
		File:                    &outline.Scaffold{HasMembers: true},
		Body:                    body,
		Scaffolds: map[string]*outline.Scaffold{
			"block":           body,
			"lambda_literal":  outline.NewScaffold("val X=X{", "}"),
			"class_body":      class,
			"enum_class_body": enum,
		},
		ScaffoldsByKind: map[summary.Kind]*outline.Scaffold{summary.KindClass: class, summary.KindInterface: class,
			summary.KindEnum: enum},
		Keywords: outline.ParseKeywordKinds(`class interface object:class enum fun:function typealias:type
			val:variable var:variable const:constant`),
		StatementWords: outline.NewWordSet("package import init return if for while when"),
	}
}
