//go:build cgo

package java_test

import (
	"testing"

	"github.com/symhist/symhist/history/internal/syntax/syntaxtest"
)

func TestJavaDeclarations(t *testing.T) {
	syntaxtest.CheckBindingForms(t, "A.java", []syntaxtest.BindingForm{
		{Source: `import module java.base; import static a.B.*; class A {}`, Names: "class:A"},
		{Source: `open module a.b { requires transitive c; exports a.b to d; provides e.F with g.H; }`, Names: ""},
		{Source: `int count = 1; void main() { int n; }`, Names: "variable:count function:main local:n"},
		{
			Source: `public sealed interface S<T> permits A { int N = 1; void f(); private void g() {} }`,
			Names:  "+interface:S type:T +member:S.N +method~S.f method:S.g",
		},
		{
			Source: `public non-sealed class A { protected int a, b[]; A(A this) {} native void f(int x); }`,
			Names:  "+class:A +member:A.a +member:A.b method:A.A method~A.f argument~x",
		},
		{
			Source: `record R<T>(@A T a, int... rest) { R {} static int n; }`,
			Names:  "class:R type:T +member:R.a +member:R.rest method:R.R member:R.n",
		},
		{
			Source: `@interface N { int a() default 1; int B = 2; enum E { X } }`,
			Names:  "interface:N +method~N.a +member:N.B +enum:N.E +enumerator:N.E.X",
		},
		{
			Source: `enum E { @Deprecated A(1) { void f() {} }, B; E() {} }`,
			Names:  "enum:E +enumerator:E.A method:E.A.f +enumerator:E.B method:E.E",
		},
		{
			Source: `class A { void f(@N String @N @M(1) ... rest) {} a.@N B @N [] b; }`,
			Names:  "class:A method:A.f argument:rest member:A.b",
		},
		{
			Source: `class A { static { class L {} int n; } Object o = new B() { int m; }; }`,
			Names:  "class:A class:L local:n member:A.o member:m",
		},
		{
			Source: `class A { int a = switch (k) { default: int b = 1; yield b; }; }`,
			Names:  "class:A member:A.a local:b",
		},
		{
			Source: `class A { int record, when, permits, sealed, non, module; }`,
			Names: "class:A member:A.record member:A.when member:A.permits member:A.sealed member:A.non " +
				"member:A.module",
		},
	})
}

func TestJavaLocals(t *testing.T) {
	syntaxtest.CheckBindingForms(t, "A.java", []syntaxtest.BindingForm{
		{
			Source: `class A { A(int v) { int w = v; super(w); } A() { if (x) {} this(1); } A(B b) { ` +
				`b.super(); } }`,
			Names: "class:A method:A.A argument:v local:w method:A.A method:A.A argument:b",
		},
		{
			Source: `void f() { switch (o) { case a.Dot(var r, a.Box<T>(final int w)) when r > 1 -> g(); } }`,
			Names:  "function:f local:r local:w",
		},
		{
			Source: `void f() { switch (o) { case final Map<A, B> m -> g(); case null, default -> h(); } }`,
			Names:  "function:f local:m",
		},
		{
			Source: `void f() { switch (o) { case A _, B(_), a.C _ -> g(); case X, a.Y -> h(); case int i -> ` +
				`k(); } }`,
			Names: "function:f local:i",
		},
		{
			Source: `void f() { if (o instanceof a.P(int x, _) && p instanceof final @N Q q && r instanceof ` +
				`S) {} }`,
			Names: "function:f local:x local:q",
		},
		{
			Source: `void f() { g((a, _) -> a, (var b) -> b, c -> c, _ -> 1, (int... d) -> d); }`,
			Names:  "function:f argument:a argument:b argument:c argument:d",
		},
		{
			Source: `void f() { try (var a = g(); b; var _ = h()) {} catch (E | @N F e) {} catch (G _) {} }`,
			Names:  "function:f local:a local:e",
		},
		{
			Source: `void f() { out: for (int i = 0, j; ; ) for (var x : y) for (var _ : z) break out; }`,
			Names:  "function:f label:out local:i local:j local:x",
		},
		{
			Source: `void f() { record R(int a) {} enum E { B } interface I {} }`,
			Names:  "function:f class:R member:a enum:E enumerator:B interface:I",
		},
	})
}

func TestJavaHeaderEdits(t *testing.T) {
	syntaxtest.CheckHeaderEdits(t, "A.java", []syntaxtest.HeaderEdit{
		{Before: `final class A {}`, After: `non-sealed class A {}`, Differences: "modifiers"},
		{
			Before:      `@interface N { int a() default 1; }`,
			After:       `@interface N { int a() default 2; }`,
			Differences: "body",
		},
		{
			Before:      `class A { void f(int... a) {} }`,
			After:       `class A { void f(int @N ... a) {} }`,
			Differences: "shape",
		},
		{
			Before: `class A { void f(List<int[]> a) {} }`,
			After:  "class A {\nvoid f(\nList< int [] > a\n) {\n} }",
		},
	})
}

func TestJavaLateSuperCallIsNotMethodCall(t *testing.T) {
	file := syntaxtest.NewFile("A.java", "class A { A() { check(); super(); } }\n")
	if label := syntaxtest.LabelWord(t, file, "super"); label.Kind != "" {
		t.Errorf("super is %+v", label)
	}
}
