//go:build cgo

package csharp_test

import (
	"testing"

	"github.com/symhist/symhist/history/internal/syntax/syntaxtest"
)

func TestCSharpForms(t *testing.T) {
	syntaxtest.CheckBindingForms(t, "a.cs", []syntaxtest.BindingForm{
		{
			Source: `class P { void M() { foreach (F<T> a in x) {} foreach (N.D<K, L<(int, V)>> b in y) {} } }`,
			Names:  "class:P method:P.M local:a local:b",
		},
		{
			Source: `public static class W { extension<T>(List<T> all) { public bool B => true; } }`,
			Names:  "+class:W type:T argument:all +member:W.B",
		},
		{
			Source: `class P { public partial P(int a); public partial event Action E; string S { get => field; } }`,
			Names:  "class:P +method~P.P argument~a +member:P.E member:P.S",
		},
		{
			Source: `class P { void M() { if (b is [1, .. var r] and {} w) T(out var o); (int p, var q) = G(); } }`,
			Names:  "class:P method:P.M local:r local:w local:o local:p local:q",
		},
	})
}
