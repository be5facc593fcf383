package extract

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// readClass records the facts of a class with a method and two variables. The first contentStart bytes are scaffolding.
func readClass(contentStart int32) *Facts {
	const text = "K { a f { b } }"
	tokens := lex.NewFile("a.java", []byte(text)).Tokens()
	r := NewReader(Input{Extractor: &Extractor{}, Text: text, ContentStart: contentStart})
	r.DefineClass(NewTokenNode(tokens, 0, 1), summary.KindClass, NewTokenNode(tokens, 0, 8), NewTokenNode(tokens, 1, 8),
		"public")
	r.DefineVariable(NewTokenNode(tokens, 2, 3), NewTokenNode(tokens, 2, 3), nil)
	r.DefineFunction(NewTokenNode(tokens, 3, 4), NewTokenNode(tokens, 3, 7), nil, NewTokenNode(tokens, 4, 7))
	r.DefineVariable(NewTokenNode(tokens, 5, 6), NewTokenNode(tokens, 5, 6), nil)
	return r.FinalizeFacts()
}

func TestKindDependsOnEnclosingConstruct(t *testing.T) {
	facts := readClass(0)
	expectedMarks := map[int32]Mark{
		0:  {Role: summary.Defines, Kind: summary.KindClass, End: 1},
		4:  {Role: summary.Defines, Kind: summary.KindMember, End: 5},
		6:  {Role: summary.Defines, Kind: summary.KindMethod, End: 7},
		10: {Role: summary.Defines, Kind: summary.KindLocal, End: 11},
	}
	if diff := cmp.Diff(expectedMarks, facts.Marks); diff != "" {
		t.Errorf("marks (-expected +got):\n%s", diff)
	}
	expected := Context{Scope: "f", Container: "K", Construct: InBody, Class: "K", Local: true, Access: "public"}
	if diff := cmp.Diff(expected, facts.FindRegion(10).Context); diff != "" {
		t.Errorf("context of b (-expected +got):\n%s", diff)
	}
}

func TestScaffoldingDefinesNothing(t *testing.T) {
	var names []string
	for _, d := range readClass(3).Definitions {
		names = append(names, JoinNames(d.Context.Container, d.Name))
	}
	if diff := cmp.Diff([]string{"a", "f"}, names); diff != "" {
		t.Errorf("definitions (-expected +got):\n%s", diff)
	}
}
