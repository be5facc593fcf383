//go:build cgo

package rust_test

import (
	"testing"

	"github.com/symhist/symhist/history/internal/syntax/outline"
	"github.com/symhist/symhist/history/internal/syntax/summary"
	"github.com/symhist/symhist/history/internal/syntax/syntaxtest"
)

func TestRustItems(t *testing.T) {
	syntaxtest.CheckBindingForms(t, "a.rs", []syntaxtest.BindingForm{
		{
			Source: `unsafe extern "C" { pub safe fn a(x: u8); pub unsafe fn b(_: u8, ...); safe fn c(); }`,
			Names:  "+function~a argument~x +function~b function~c",
		},
		{
			Source: `unsafe extern "C" { pub safe static A: u8; unsafe static mut B: u8; type C; }`,
			Names:  "+variable~A variable~B type~C",
		},
		{Source: `#[unsafe(no_mangle)] pub const unsafe extern "C" fn f() {}`, Names: "+function:f"},
		{
			Source: `pub struct A<'a, T: ?Sized = u8, const N: usize = 3>(&'a T) where T: Send;`,
			Names:  "+struct:A type:a type:T constant:N",
		},
		{Source: `pub union U { pub a: u8, pub(in crate::m) b: u8 }`, Names: "+union:U +member:U.a member:U.b"},
		{
			Source: `pub enum E { #[default] A = 1, B(u8), C { d: u8 } }`,
			Names:  "+enum:E +enumerator:E.A +enumerator:E.B +enumerator:E.C +member:E.C.d",
		},
		{
			Source: `pub trait T { type A<'a>: Send where Self: 'a; const N: u8; const M: u8 = 1; async fn ` +
				`f(); }`,
			Names: "+interface:T +type~T.A type:a +constant~T.N +constant:T.M +method~T.f",
		},
		{
			Source: `unsafe impl<T> a::Send for &K<T> {} impl !Sync for K {}`,
			Names:  "type:T +interface~K.Send +interface~K.Sync",
		},
		{
			Source: `impl From<u8> for K { type A = u8; fn from(_: u8) -> K { K } }`,
			Names:  "+interface~K.From +type:K.A +method:K.from",
		},
		{
			Source: `impl dyn Any + Send { pub fn f() {} } impl<T> [T] { fn g() {} }`,
			Names:  "+method:Any.f type:T method:[T].g",
		},
		{Source: "#![a]\n#[b]\nm! { pub mod c; }", Names: "+namespace~c"},
		{Source: `m!(a, |b| { const C: u8 = 1; });`},
		{Source: `mod m { impl Drop for K {} }`, Names: "namespace:m +interface~m.K.Drop"},
		{
			Source: `pub fn r#match(r#in: u8) {} struct K { #[a] r#type: u8 }`,
			Names:  "+function:match argument:in struct:K member:K.type",
		},
		{Source: `fn f<'a>(x: &'a u8) -> impl Sized + use<'a> { x }`, Names: "function:f type:a argument:x"},
		{
			Source: `fn f(g: for<'a> fn(x: &'a u8), h: impl AsyncFn(u8)) {}`,
			Names:  "function:f argument:g type:a argument~x argument:h",
		},
		{
			Source: `#[macro_export(local_inner_macros)] macro_rules! m { ($a:expr, $($b:tt)*) => { fn g() ` +
				`{} }; }`,
			Names: "+macro:m argument:a argument:b",
		},
		{Source: `macro_rules! m { ($) => { ~ }; } fn f() { m!($ ~); }`, Names: "macro:m function:f"},
		{
			Source: `const A: u8 = { const B: u8 = 1; B }; const _: () = { impl T for K {} };`,
			Names:  "constant:A constant:B +interface~K.T",
		},
		{
			Source: `pub unsafe auto trait A {} pub const trait B {} impl<T: [const] B> const B for K<T> {}`,
			Names:  "+interface:A +interface:B type:T +interface~K.B",
		},
		{
			Source: `impl T for K { default type A = u8; default const N: u8 = 1; default fn f() {} }`,
			Names:  "+interface~K.T +type:K.A +constant:K.N +method:K.f",
		},
		{
			Source: `fn f(p: *const u8) -> *const u8 { p } struct A<T, const N: u8>(T);`,
			Names:  "function:f argument:p struct:A type:T constant:N",
		},
	})
}

func TestRustLocals(t *testing.T) {
	syntaxtest.CheckBindingForms(t, "a.rs", []syntaxtest.BindingForm{
		{
			Source: `fn f() { let c = async |x| x; let d = async move |K(y), z: u8| y; }`,
			Names:  "function:f local:c argument:x local:d argument:y argument:z",
		},
		{
			Source: `fn f() { let Some(a) = b else { return }; let N = 1; let é = 2; }`,
			Names:  "function:f local:a local:N local:é",
		},
		{
			Source: `fn f() { if let A(a) = x && let B { b, c: d, ref e, .. } = a {} }`,
			Names:  "function:f local:a local:b local:d local:e",
		},
		{
			Source: `fn f() { while let [a, rest @ .., None] = x {} for (i, &mut v) in y {} }`,
			Names:  "function:f local:a local:rest local:i local:v",
		},
		{
			Source: `fn f() { match x { n @ (1..=LOW | 9..) if n > m => 1, a::b => 2, ..0 => 3 }; }`,
			Names:  "function:f local:n",
		},
		{Source: `fn f() { 'a: { break 'a; } 'b: loop { continue 'b; } }`, Names: "function:f label:a label:b"},
		{
			Source: `fn f(#[a] #[b] x: u8) { let K { #[cfg(a)] y, .. } = x; let g = |#[a] z| z; }`,
			Names:  "function:f argument:x local:y local:g argument:z",
		},
		{
			Source: `fn f() { let p = &raw const x; let s = c"a"; let v = const { 1 }; let gen = 1; }`,
			Names:  "function:f local:p local:s local:v local:gen",
		},
		{
			Source: `fn f() { let K { 0: a, .. } = try!(g::<-1>()); K { b, .. } = k; let box c = T![const]; }`,
			Names:  "function:f local:a local:c",
		},
		{
			Source: `fn f(a: &(dyn 'a + Send), b: impl async Fn()) { match c { char @ 'a' => r#box } }`,
			Names:  "function:f argument:a argument:b local:char",
		},
		{Source: `macro_rules ! m { () => {} } default unsafe impl T for K {}`, Names: "macro:m +interface~K.T"},
		{
			Source: `fn f() { struct K { a: u8 } fn g() {} let safe = 1; let auto = default; }`,
			Names:  "function:f struct:K member:a function:g local:safe local:auto",
		},
	})
}

func TestRustHeaderEdits(t *testing.T) {
	syntaxtest.CheckHeaderEdits(t, "a.rs", []syntaxtest.HeaderEdit{
		{Before: `pub struct Id(pub u8);`, After: `pub struct Id(pub u16);`, Differences: "shape"},
		{Before: `impl From<u8> for K {}`, After: `impl From<u16> for K {}`, Differences: "shape"},
		{Before: `impl Send for K {}`, After: `impl !Send for K {}`, Differences: "shape"},
		{Before: `impl Send for K {}`, After: `#[cfg(unix)] impl Send for K {}`, Differences: "modifiers"},
		{Before: `extern { #[a] safe fn f(); }`, After: `extern { #[b] fn f(); }`, Differences: "shape modifiers"},
		{Before: `struct K { #[a] x: u8 }`, After: `struct K { #[b] x: u8 }`, Differences: "modifiers"},
		{Before: `fn f<A, B>(a: A) where A: B {}`, After: "fn f<\nA,\nB,\n>(\na: A,\n)\nwhere\nA: B,\n{\n}"},
		{Before: `impl T for (A, B) { fn f() {} }`, After: "impl T for (A,\n  B) { fn f() {} }"},
	})
}

func TestRustImplLabelsTraitAsReference(t *testing.T) {
	file := syntaxtest.NewFile("a.rs", "#[cfg(any(not(unix)))]\nimpl Store for K {}\n")
	for _, word := range []string{"Store", "not"} {
		if label := syntaxtest.LabelWord(t, file, word); label != (outline.Label{}) {
			t.Errorf("%s is %+v", word, label)
		}
	}
}

func TestMacroContainingItemsIsLabeledAsCall(t *testing.T) {
	if got := syntaxtest.LabelWord(t, syntaxtest.NewFile("a.rs", "word! { pub fn f() {} }"), "word"); got.Kind !=
		summary.KindCall {
		t.Errorf("got %+v", got)
	}
}
