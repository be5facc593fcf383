//go:build cgo

package languages_test

import (
	"testing"

	"github.com/symhist/symhist/history/internal/syntax/syntaxtest"
)

func TestParameterTypes(t *testing.T) {
	for _, c := range []struct {
		path, source string
		areEqual     bool
	}{
		{"A.java", `class A { A(String[] a, int b) {} A(final String[] c, @Min(0) int d) throws E {} }`, true},
		{"A.java", `class A { A(String[] a, int b) {} A(int b, String[] a) {} }`, false},
		{"A.java", `class A { void f(Map<K, V> a) {} void f(Map<J, V> a) {} }`, false},
		{"a.kt", "fun f(a: Int = 1) {}\nfun f(b: Int) {}\n", true},
		{"a.kt", "fun f(a: Int) {}\nfun f(a: Long) {}\n", false},
		{"a.cpp", `void f(std::string); void f(std::string name);`, true},
		{"a.cpp", `void f(std::string); void f(std::wstring);`, false},
	} {
		found := syntaxtest.MustOutline(t, syntaxtest.NewFile(c.path, c.source), nil).Definitions
		first, second := found[len(found)-2], found[len(found)-1]
		if areEqual := first.ParameterTypesHash == second.ParameterTypesHash; areEqual != c.areEqual {
			t.Errorf("%s: equal types: %v", c.source, areEqual)
		}
	}
}
