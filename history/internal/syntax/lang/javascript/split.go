package javascript

import (
	"github.com/symhist/symhist/history/internal/syntax/outline"
	"github.com/symhist/symhist/history/internal/syntax/summary"
)

func newSplitRules() *outline.SplitRules {
	body, class := outline.NewScaffold("", ""), outline.NewClassScaffold("class X{")
	interfaces, enum := outline.NewClassScaffold("interface X{"), outline.NewEnumScaffold("enum X{")
	object := &outline.Scaffold{Prefix: "X={", Suffix: "}", IsCommaSeparated: true}
	objectType := &outline.Scaffold{Prefix: "type X={", Suffix: "}", IsCommaSeparated: true,
		GuessHeader: outline.HeaderParser.ParseMember}
	return &outline.SplitRules{
		ContinuationWords: outline.NewWordSet(
			"else catch finally while from as satisfies in instanceof extends implements"),
		NonFinalWords: outline.NewWordSet(
			"else do try finally new typeof extends implements in instanceof as const let var from"),
		RootType: "program",
		File:     &outline.Scaffold{HasMembers: true},
		Body:     body,
		Scaffolds: map[string]*outline.Scaffold{
			"statement_block": body,
			"class_body":      class,
			"interface_body":  interfaces,
			"enum_body":       enum,
			"object":          object,
			"object_type":     objectType,
		},
		ScaffoldsByKind: map[summary.Kind]*outline.Scaffold{summary.KindClass: class, summary.KindInterface: interfaces,
			summary.KindEnum:      enum,
			summary.KindNamespace: body},
		OutlineDirectives: outline.NewWordSet("export import module exports Object"),
		Keywords: outline.ParseKeywordKinds(`function class interface enum type namespace module:namespace
			const:constant let:variable var:variable using:constant`),
		StatementWords: outline.NewWordSet("import return throw if for while do switch try await new"),
	}
}
