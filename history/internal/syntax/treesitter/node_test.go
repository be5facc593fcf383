//go:build cgo

package treesitter

import (
	"errors"
	"testing"

	"github.com/google/go-cmp/cmp"
	golang "github.com/tree-sitter/tree-sitter-go/bindings/go"
)

func TestNavigationFollowsParsedTree(t *testing.T) {
	const text = "func f(a int, /* c */ b T) {}\n"
	tree, err := NewParser(golang.Language).Parse(text, &Budget{Remaining: 1_000_000})
	if err != nil || tree.HasError {
		t.Fatalf("got %+v, %v", tree, err)
	}
	function := tree.Nodes[0].FindChild("function_declaration")
	var got []string
	for parameter := range function.GetField("parameters").Children() {
		got = append(got, text[parameter.Start:parameter.End])
	}
	if diff := cmp.Diff([]string{"a int", "b T"}, got); diff != "" {
		t.Errorf("parameters (-expected +got):\n%s", diff)
	}
	if missing := function.GetField("result").GetFirstNamed().GetParent(); missing != nil {
		t.Errorf("a path through a missing field leads to %+v", missing)
	}
}

func TestParseFailsWhenBudgetIsExceeded(t *testing.T) {
	budget := &Budget{Remaining: 1}
	if _, err := NewParser(golang.Language).Parse("package p\n", budget); !errors.Is(err, ErrBudgetExceeded) ||
		!budget.IsExceeded() {
		t.Errorf("got %v, with %d remaining", err, budget.Remaining)
	}
}
