//go:build cgo

package c_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/symhist/symhist/history/internal/syntax/languages"
	"github.com/symhist/symhist/history/internal/syntax/summary"
	"github.com/symhist/symhist/history/internal/syntax/syntaxtest"
)

func TestCBindingForms(t *testing.T) {
	syntaxtest.CheckBindingForms(t, "a.c", []syntaxtest.BindingForm{
		{Source: "constexpr int a = 1; static typeof(a) b;", Names: "+variable:a variable:b"},
		{Source: "typeof_unqual(int *) a, b; _Atomic(int) c;", Names: "+variable:a +variable:b +variable:c"},
		{Source: "unsigned _BitInt(8) a; double _Complex z;", Names: "+variable:a +variable:z"},
		{Source: "enum E : unsigned long { A, B [[deprecated]] };", Names: "+enum:E +enumerator:A +enumerator:B"},
		{Source: "enum E : short;", Names: "+enum~E"},
		{Source: "struct [[deprecated]] S { alignas(8) int m; };", Names: "+struct:S +member:S.m"},
		{Source: "int f(int a [[maybe_unused]]) [[unsequenced]];", Names: "+function~f argument~a"},
		{
			Source: "auto g = 1; void f() { auto v = h(g); auto int w; auto *p = &w; end: }",
			Names:  "+variable:g +function:f local:v local:w local:p label:end",
		},
		{Source: "main() { int m; }", Names: "+function:main local:m"},
		{Source: "int export; int import(int module);", Names: "+variable:export +function~import argument~module"},
		{Source: "static int f(int a) hidden; char b[] hidden = {0};", Names: "function~f argument~a +variable:b"},
		{Source: "DEFINE_LIST(static, sort, struct line, next);", Names: ""},
		{Source: "static MAKE(a, \"a\")\nstatic MAKE(b, \"b\")\n\nint f(void);", Names: "+function~f"},
		{Source: "static LIST_OF(T)\nall;", Names: "variable:all"},
		{Source: "struct S { int a;\nOWN_FIELDS\nMORE_FIELDS\n};", Names: "+struct:S +member:S.a"},
		{Source: "char *weak f(s) char *s; {}", Names: "+function:f argument:s argument:s"},
		{Source: "enum {\nALL_OPTIONS\nlast,\nOLD\nDEPRECATED };", Names: "+enumerator:last +enumerator:OLD"},
		{Source: "enum { OPTION(A, 1), B };", Names: "+enumerator:B"},
	})
}

func TestCppBindingForms(t *testing.T) {
	syntaxtest.CheckBindingForms(t, "a.cpp", []syntaxtest.BindingForm{
		{Source: "module; export module a.b:c; import d.e; import <f>; module :private;", Names: ""},
		{Source: "export { int f(); class K {}; }", Names: "+function~f +class:K"},
		{Source: "export namespace n { using T = int; }", Names: "+namespace:n +type:n.T"},
		{Source: "export template <class T> T f(T a) {}", Names: "type:T +function:f argument:a"},
		{Source: "template <class = int> void f();", Names: "+function~f"},
		{
			Source: "template <class T> requires A<T> && requires (T t) { t.g(); } void f(T x) { int y; }",
			Names:  "type:T argument~t +function:f argument:x local:y",
		},
		{Source: "extern template class S<long>; template void f<int>(int);", Names: ""},
		{Source: "struct K { void m(this K &self); };", Names: "+struct:K +method~K.m argument~self"},
		{Source: "int K::*a; void (K::*b)(int) const;", Names: "+variable:a +variable:b"},
		{Source: "enum : uint32_t { A };", Names: "+enumerator:A"},
		{Source: "enum { A = Larger<B, C>::value, D };", Names: "+enumerator:A +enumerator:D"},
		{Source: "void f(int) = delete;", Names: "+function~f"},
		{Source: "void f(T * = nullptr, U u = {});", Names: "+function~f argument~u"},
		{Source: "void f() { if consteval { int a; } }", Names: "+function:f local:a"},
		{Source: "template <> L &L::operator<< <int>(int v);", Names: "+method~L.operator<< argument~v"},
		{Source: "struct K { using T::operator()...; uint8_t : 0; };", Names: "+struct:K"},
	})
}

func TestQtKeywordsAreNotDefinitions(t *testing.T) {
	syntaxtest.CheckBindingForms(t, "a.h", []syntaxtest.BindingForm{
		{Source: "class W { Q_OBJECT Q_PROPERTY(int n READ n) public: int n(); };", Names: "+class:W +method~W.n"},
		{Source: "struct W { OUR_GADGET private: int a; };", Names: "+struct:W member:W.a"},
		{Source: "class W { int a; signals: void b(); };", Names: "+class:W member:W.a +method~W.b"},
		{
			Source: "class W { Q_SIGNALS: void a(); private slots: void b(); };",
			Names:  "+class:W +method~W.a method~W.b",
		},
		{Source: "void f() { emit a(1); if (b) Q_EMIT c->d(); }", Names: "+function:f"},
		{Source: "void f() { foreach (const S &s, all) {} forever { int n; } }", Names: "+function:f local:s local:n"},
	})
}

func TestCppMacrosDoNotHideDeclaredNames(t *testing.T) {
	syntaxtest.CheckBindingForms(t, "a.h", []syntaxtest.BindingForm{
		{Source: "API const char *(*f)(R *r) ATTR;", Names: "+variable:f argument~r"},
		{
			Source: "API number (check)(int n); API size (*hook)(int);",
			Names:  "+function~check argument~n +variable:hook",
		},
		{Source: "API void (f)(S *a); API number (g)(S *b);", Names: "+function~f argument~a +function~g argument~b"},
		{Source: "void each(void(visit)(S *)) {}", Names: "+function:each argument:visit"},
		{Source: "API state *(make)(int n);", Names: "+function~make argument~n"},
		{Source: "R *nonnull K::f(R *nonnull p) {}", Names: "+method:K.f argument:p"},
		{Source: "struct K { NOINLINE K() : a() {} };", Names: "+struct:K +method:K.K"},
		{Source: "struct K { queue<fn<void()>> q GUARDED_BY(m); };", Names: "+struct:K +member:K.q"},
		{Source: "struct K { bool b : 1 GUARDED_BY(m); };", Names: "+struct:K +member:K.b"},
		{Source: "using T OLD() = U; using V = W *nullable;", Names: "+type:T +type:V"},
		{Source: "const ElfW(Phdr) *f(ElfW(Off) at);", Names: "+function~f argument~at"},
		{Source: "int n = 0 REPEAT(1); auto s = F(\"a\" B), t = 1;", Names: "+variable:n +variable:s +variable:t"},
		{Source: "WEAK std::ostream &operator<<(S &s) {}", Names: "+function:operator<< argument:s"},
		{Source: "FLAG(int, a, 0).OnUpdate([] { int b; });", Names: "local:b"},
		{Source: "enum { A =\n#if X\n1\n#else\n2\n#endif\n, B };", Names: "+enumerator:A +enumerator:B"},
	})
}

func TestCppHeaderHashes(t *testing.T) {
	syntaxtest.CheckHeaderEdits(t, "a.cppm", []syntaxtest.HeaderEdit{
		{Before: "API const char *(*f)(int) ATTR;", After: "API const char * (*f) (int)\n\tATTR;", Differences: ""},
		{Before: "API const char *(*f)(int) ATTR;", After: "API const char *(*f)(long) ATTR;", Differences: "shape"},
		{Before: "API const char *(*f)(int) ATTR;", After: "const char *(*f)(int) ATTR;", Differences: "modifiers"},
		{Before: "int n = 0 REPEAT(1);", After: "int n = 0 REPEAT(2);", Differences: "body"},
		{Before: "export int f();", After: "int f();", Differences: "modifiers"},
		{Before: "QT_BEGIN_NAMESPACE\nint f();", After: "int f();", Differences: ""},
		{Before: "class K { Q_OBJECT\nint f(); };", After: "class K { int f(); };", Differences: ""},
	})
}

func TestIrreducibleCDeclarationIsUnparsed(t *testing.T) {
	const depth = 65 // one more than maxReducedDepth
	tooDeep := strings.Repeat("(*", depth) + "f" + strings.Repeat(")()", depth)
	declarations := []string{"int @ lost;", "int lost(void) int g(void) = ;", "R *" + tooDeep + " = 0 REPEAT(1);"}
	for _, broken := range declarations {
		summary := syntaxtest.MustSummarize(t, syntaxtest.NewFile("a.c", "int before;\n\n"+broken+"\nint after;\n"))
		if !slices.Equal(summary.UnparsedLines, []int{3}) {
			t.Errorf("%.40s: unparsed lines are %v, expected [3]", broken, summary.UnparsedLines)
		}
		first, last := summary.Definitions[0], summary.Definitions[len(summary.Definitions)-1]
		if first.Name != "before" || last.Name != "after" {
			t.Errorf("%.40s: first and last definitions are %s and %s", broken, first.Name, last.Name)
		}
	}
}

// Each text is parsed with one copy of middle, and then with many.
func TestLongCHeadersMatchShortHeaders(t *testing.T) {
	for _, c := range []struct{ path, before, middle, after string }{
		{path: "a.c", before: "int f(" + syntaxtest.RepeatNumbered("a%d,", 300) + "z)", middle: " int a%d;",
			after: "{ int word; }"},
		{path: "a.cpp", before: "struct S : B<", middle: "T%d, ", after: "Z> { int a; } word;"},
		{path: "a.cpp", before: "class ", middle: "EXPORT_%d ", after: "K { int word; };"},
		{path: "a.c", middle: "EXPORT_%d ", after: "result_t word(void) {}"},
		{path: "a.cpp", before: "EXPORT Map<", middle: "T%d, ", after: "Z> word() {}"},
		{path: "a.cpp", before: "void f() { struct S : B<", middle: "T%d, ", after: "Z> { int word; }; }"},
	} {
		expected := syntaxtest.LabelWord(t,
			syntaxtest.NewFile(c.path, c.before+syntaxtest.RepeatNumbered(c.middle, 1)+c.after), "word")
		long := syntaxtest.NewFile(c.path, c.before+syntaxtest.RepeatNumbered(c.middle, 300)+c.after)
		if got := syntaxtest.LabelWord(t, long, "word"); got != expected || got.Role != summary.Defines {
			t.Errorf("%.40s: got %+v, expected the definition %+v", long.Text, got, expected)
		}
		syntaxtest.CheckPruning(t, long, []int{strings.LastIndex(string(long.Text), "word")})
	}
}

func TestPruningPreservesNestedScopes(t *testing.T) {
	file := syntaxtest.NewFile("a.c",
		"void f() { if (a) { int inner(int b) { return b; } } while (c) { struct S { int d; } e; } }")
	syntaxtest.CheckPruning(t, file, syntaxtest.ListWordOffsets(file))
}

func TestMemberAccessLabelsMatchWithoutParse(t *testing.T) {
	file := syntaxtest.NewFile("a.cpp", `template <class... Ts> void f(P *p) {
		p->a(1); p->b = q.c; (p->d)(2); p->e<int>(3); p->g(*h)[0]; while (i-->j) { k(q.l, q.m()); }
		auto n = [](Ts... rest) -> R { return rest.o; }; S s = {.u = 1}; q.template v<int>(); q.~W();
		struct In { int x() { return q.y; } };
	}`)
	syntaxtest.CheckPruning(t, file, syntaxtest.ListWordOffsets(file))
}

func TestWordInUnparsedCIsFlagged(t *testing.T) {
	file := syntaxtest.NewFile("a.h",
		"int before(void);\n@interface word : Base\n@end\nint f(void) { a b c = used; }\n")
	if !syntaxtest.LabelWord(t, file, "word").Unparsed || syntaxtest.LabelWord(t, file, "used").Unparsed ||
		syntaxtest.LabelWord(t, file, "before").Unparsed {
		t.Errorf("got %+v", syntaxtest.MustLabel(t, languages.NewWords(file, syntaxtest.ListWordOffsets(file))))
	}
}
