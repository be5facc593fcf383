//go:build cgo

package golang_test

import (
	"testing"

	"github.com/symhist/symhist/history/internal/syntax/outline"
	"github.com/symhist/symhist/history/internal/syntax/summary"
	"github.com/symhist/symhist/history/internal/syntax/syntaxtest"
)

func TestGoDeclarations(t *testing.T) {
	syntaxtest.CheckBindingForms(t, "a.go", []syntaxtest.BindingForm{
		{
			Source: `var A, b = new(int64(3)), new(time.Now()); func F() {}`,
			Names:  "+variable:A variable:b +function:F",
		},
		{
			Source: `var a = []any{new(1 + 2), new("s"), new(T{}), new(&x), new(-1), new(<-c), new((*T)(p))}`,
			Names:  "variable:a",
		},
		{
			Source: `var a = []any{new([]int{1}), new([]byte(s)), new(struct{}{}), new(func() int { return 1 ` +
				`}())}`,
			Names: "variable:a",
		},
		{
			Source: `var a = []any{new(*[]int), new(map[K]V), new(<-chan T), new(func() (A, B)), ` +
				`new([]interface{})}`,
			Names: "variable:a",
		},
		{
			Source: `var a = []any{new(p.T[[]int, K]), make(T, 1), make([]T, n(1)), make(chan (T)), new(([]T))}`,
			Names:  "variable:a",
		},
		{
			Source: `func new(a, b int) {}; func f() { new(1, 2); make(g()) }`,
			Names:  "function:new argument:a argument:b function:f",
		},
		{Source: `type Vec[T any] = []T; type (A int; B = A)`, Names: "+type:Vec type:T +type:A +type:B"},
		{
			Source: `type K struct { io.Reader; *base; p.List[int]; N int }`,
			Names:  "+struct:K +member~K.Reader member~K.base +member~K.List +member:K.N",
		},
		{
			Source: `type I interface { io.Reader; ~int | ~uint; M(a int) }`,
			Names:  "+interface:I +method~I.M argument~a",
		},
		{
			Source: `func (k *K[T, _]) M() {}; func (K) n(); func ((*K)) o() {}`,
			Names:  "argument:k type:T +method:K.M method~K.n method:K.o",
		},
		{
			Source: `func (k *K[T, _]) M[U any, V ~int | ~uint](a U, b ...T) (c V) { d := 1 }; func (K) n[U any]()`,
			Names: "argument:k type:T +method:K.M type:U type:V argument:a argument:b argument:c local:d " +
				"method~K.n type:U",
		},
		{
			Source: "func ( /* c */ k (*K),\n) M[U interface{ N() }](a U) {}",
			Names:  "argument:k +method:K.M type:U method~N argument:a",
		},
		{
			Source: "var f =\nfunc(a int) List[T] { return nil }\nvar g func(int) map[K](V)",
			Names:  "variable:f argument:a variable:g",
		},
		{
			Source: `func f(x interface{ M() }) {}; var v interface{ N() }`,
			Names:  "function:f argument:x method~M variable:v +method~v.N",
		},
		{
			Source: `func f() { for i := range 3 { select { case v, ok := <-c: } } }`,
			Names:  "function:f local:i local:v local:ok",
		},
		{Source: `func f() { nil, iota := 1, 2 }`, Names: "function:f local:nil local:iota"},
		{
			Source: `func f(a, b, c, d, e, g, h, i, j, k int)`,
			Names: "function~f argument~a argument~b argument~c argument~d argument~e argument~g argument~h " +
				"argument~i argument~j argument~k",
		},
	})
}

func TestGoHeaderEdits(t *testing.T) {
	syntaxtest.CheckHeaderEdits(t, "a.go", []syntaxtest.HeaderEdit{
		{Before: `func (t T) f() {}`, After: `func (t *T) f() {}`, Differences: "shape"},
		{Before: `func (t *T) f() {}`, After: `func (other *T) f() {}`},
		{Before: `func (t *T) f() {}`, After: `func (*U[K]) f() {}`, Differences: "container"},
		{Before: `func (t T) f[P any]() {}`, After: `func (t *T) f[P any]() {}`, Differences: "shape"},
		{Before: `func (t *T) f[P any]() {}`, After: `func (other *T) f[P any]() {}`},
		{Before: `func (t *T) f() {}`, After: `func (t *T) f[P any]() {}`, Differences: "shape"},
		{Before: `type K struct { B }`, After: `type K struct { *B }`, Differences: "shape"},
		{Before: `type K struct { a.B }`, After: `type K struct { c.B }`, Differences: "shape"},
		{Before: `type K struct { B "x" }`, After: `type K struct { B "y" }`, Differences: "body"},
	})
}

func TestEmbeddedFieldAlsoReferencesType(t *testing.T) {
	file := syntaxtest.NewFile("a.go", "package p\ntype K struct { io.Reader }\n")
	expected := outline.Label{Role: summary.Declares, Kind: summary.KindMember, Container: "K", IsAlsoReference: true}
	if got := syntaxtest.LabelWord(t, file, "Reader"); got != expected {
		t.Errorf("got %+v", got)
	}
}
