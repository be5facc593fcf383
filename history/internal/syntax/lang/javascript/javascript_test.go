//go:build cgo

package javascript_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/symhist/symhist/history/internal/syntax/syntaxtest"
)

func TestScriptExportForms(t *testing.T) {
	cases := [][2]string{
		{"export { f }; function f() {} function g() {}", "function:f -function:g"},
		{"const a = 1; export { a as b, a as default };", "constant:a variable~b"},
		{"export { a, b as c } from 'p'; function a() {}", "variable~c -function:a"},
		{"export * from 'p'; export * as all from 'q';", "namespace~all"},
		{"export const f = () => 1, g = () => 2, { h } = k;", "function:f function:g constant:h"},
		{"export default function () {}", "function:default"},
		{"export default async function* named() {}", "function:named"},
		{"export default (a) => a;", "function:default"},
		{"export default class { m() {} }", "class:default method:default.m"},
		{"export default { a: 1, in: { m() {} } };", "constant:default member:default.a member:default.in " +
			"method:default.in.m"},
		{"export default 3;", "constant:default"},
		{"class K {}\nexport default K;", "class:K"},
		{"export default memo(function Row() {});", "function:Row"},
		{"export const api = { open() {}, shut: () => {} };", "constant:api method:api.open method:api.shut"},
		{"module.exports = { m() {}, n: 1, f, b: g }; function f() {} let g;",
			"method:m member:n variable~b function:f variable:g"},
		{"module.exports = Object.freeze({ m() {} });", "method:m"},
		{"module.exports = function () {};", "function:exports"},
		{"module.exports = function named() {};", "function:named"},
		{"module.exports = class K { m() {} };", "class:K method:K.m"},
		{"module.exports = [1];", "variable:exports"},
		{"function f() {}\nmodule.exports = exports = f;", "function:f"},
		{"module.exports = require('p');", ""},
		{"exports.A = 3; module.exports.f = () => {}; exports['K'] = class {};", "variable:A function:f class:K"},
		{"exports.a = exports.b = void 0; exports.__esModule = true;", ""},
		{"exports.f = f; exports.g = f; function f() {}", "variable~g function:f"},
		{"Object.assign(exports, { m() {} });", "method:m"},
		{"Object.defineProperty(exports, 'a', { value: 1 });", "variable:a"},
		{"reexports.f = function () {}; config.exports.a = 1;", "-function:f"},
		{"use({ f() {} }); export { f }; let f;", "-method:f variable:f"},
	}
	for _, path := range []string{"a.js", "a.ts"} {
		syntaxtest.CheckOutlines(t, path, cases)
	}
}

func TestWrappedFunctionIsSingleDefinition(t *testing.T) {
	syntaxtest.CheckOutlines(t, "a.tsx", [][2]string{
		{"const f = memo(function f() {});", "-function:f"},
		{"const f = React.memo(forwardRef<A, B>((a, b) => <i/>));", "-function:f"},
		{"const f = connect(a)(() => 1), g = _.once(() => 1);", "-function:f -function:g"},
		{"const f = util.wrap(function f() {});", "-function:f"},
		{"const f = (() => {}) as T;", "-function:f"},
		{"class K { f = debounce(() => {}, 9); }", "-class:K method:K.f"},
		{"const a = items.map(() => 1), b = ITEMS.map(() => 1);", "-constant:a -constant:b"},
		{"const a = setTimeout(() => 1), b = sum(1, () => 1), c = new P(() => 1);",
			"-constant:a -constant:b -constant:c"},
	})
	inner := syntaxtest.NewFile("a.js", "function outer() { const value = compute(() => word()); }")
	if got := syntaxtest.LabelWord(t, inner, "word").Scope; got != "outer" {
		t.Errorf("a callback inside a function has the scope %q", got)
	}
}

func TestScriptHashesCoverEntireDefinition(t *testing.T) {
	for _, source := range []string{
		"const f = debounce(() => {}, OLD);",
		"const f = (() => {}) as OLD;",
		"class K { @route(OLD) f() {} }",
		"class K { @a.OLD @b f() {} }",
	} {
		var hashes [2][]uint64
		for n, text := range []string{source, strings.Replace(source, "OLD", "NEW", 1)} {
			all := syntaxtest.MustOutline(t, syntaxtest.NewFile("a.ts", text), nil).Definitions
			f := all[len(all)-1]
			hashes[n] = slices.Concat(f.SignatureHashes, f.ModifierHashes, f.BodyHashes)
		}
		if slices.Equal(hashes[0], hashes[1]) {
			t.Errorf("f does not change with OLD in %s", source)
		}
	}
}

func TestScriptDefinitionsIgnoreFormatting(t *testing.T) {
	for _, tc := range []struct{ path, before, after string }{
		{"a.js", "const f = async x => x", "const f = async (x) => x;"},
		{"a.js", "const f = memo(x => <b/>)", "const f = memo(\n  (x) => (\n    <b />\n  ),\n);"},
		{"a.js", "const f = once(x => {}, 1)", "const f = once(\n  (x) => {},\n  1,\n);"},
		{"a.js", "module.exports = {'a': 1, 'f': function(){}}",
			"module.exports = {\n  a: 1,\n  f: function () {},\n};"},
		{"a.js", "const a = b && c", "const a = (\n  b && c\n);"},
		{"a.ts", "interface I { a: 1; m(b: B): void }", "interface I {\n  a: 1;\n  m(\n    b: B,\n  ): void;\n}"},
		{"a.ts", "type A = { a: 1; b: 2 } | B", "type A =\n  | { a: 1; b: 2 }\n  | B;"},
		{"a.ts", "class K { @a() b = 1\n c?: C }", "class K {\n  @a()\n  b = 1;\n  c?: C;\n}"},
		{"a.ts", "enum E { A = 1, B }", "enum E {\n  A = 1,\n  B,\n}"},
		{"a.py", "class K():\n  def f(s,a='b')->T: s.a=1",
			"class K:\n    def f(\n        s,\n        a=\"b\",\n    ) -> T:\n        s.a = 1"},
		{"a.py", "a, b = c", "(\n    a,\n    b,\n) = c"},
	} {
		before := syntaxtest.MustOutline(t, syntaxtest.NewFile(tc.path, tc.before+"\n"), nil)
		after := syntaxtest.MustOutline(t, syntaxtest.NewFile(tc.path, tc.after+"\n"), nil)
		if len(before.Definitions) == 0 || !before.Equal(after) {
			t.Errorf("%s differs from\n%s", tc.before, tc.after)
		}
	}
}

func TestModernJavaScriptSyntax(t *testing.T) {
	syntaxtest.CheckOutlines(t, "a.js", [][2]string{
		{"import a from 'p' with { type: 'json' }; export { b } from 'p' with { type: 'json' };", ""},
		{"import defer * as a from 'p'; import source b from 'q';", ""},
		{"using a = open(); await using b = open();", "-constant:a -constant:b"},
		{"function f() { for (using a of b) {} for (await using c of d) {} }", "-function:f"},
		{"class K { accessor a = 1; static accessor #b; static { let c; } }", "-class:K member:K.a -member:K.#b"},
		{"@a export class K { @b.c(1) m() { return #d in this; } }", "class:K method:K.m"},
		{"export @a class K {}", "class:K"},
		{"switch (a) { case 1: const b = 2; }", ""},
		{"K.prototype = { m() {} }; a.K.prototype.n = 1;", "method:K.m member:K.n"},
	})
}

func TestFlowSyntaxPreservesDefinitions(t *testing.T) {
	syntaxtest.CheckOutlines(t, "a.js", [][2]string{
		{"function f(a: string => void, b: ?() => void): string => void {}", "-function:f"},
		{"const f = async (a: (A, B<>) => C): Promise<?A> => a ? (b: any) : c;", "-function:f"},
		{"type A = {| +a: 1, -b?: 2, ...B, ...{ c: 3 } |};", "-type:A member:A.a member:A.b"},
		{"type A = {||}; type B = { ... }; type C = A?.['a'];", "-type:A -type:B -type:C"},
		{"type A = component(a: B) renders C; type D = interface { d: 1 };", "-type:A -type:D"},
		{"export opaque type A: B = C; declare export opaque type D;", "type:A type:D"},
		{"declare class K<+T> mixins M { (string): T; @@iterator(): I<T>; proto a: 1; static m(?T): void }",
			"class:K method~K.@@iterator member:K.a method~K.m"},
		{"declare module 'p' { declare module.exports: { +a: 1 }; declare export var b: ?B; }",
			"namespace:p variable:p.b"},
		{"declare export default (string) => void;", "constant:default"},
		{"declare function f(a: mixed): boolean %checks(typeof a === 'string');", "function~f"},
		{"function f(a: mixed): implies a is ?B {}", "-function:f"},
		{"export default component C(a as b: B) renders? D {}\nhook useA() {}", "function:C -function:useA"},
		{"enum E of symbol { A, ... }", "-enum:E enumerator:E.A"},
		{"interface I<-T> { +m: T => void, abstract?: 1 }", "-interface:I member:I.m member:I.abstract"},
		{"const f = <T: B>(a: T): T => a, g = <T>(a: T) => a;", "-function:f -function:g"},
		{"function f(module: ?M) { switch (a) { case g(): return (module as ?M); } }", "-function:f"},
	})
}

func TestModernTypeScriptSyntax(t *testing.T) {
	cases := [][2]string{
		{"export type * from 'p'; export type * as all from 'p';", "namespace~all"},
		{"interface I<in out T, const U> { get a(): T; set a(v: T) }", "-interface:I method~I.a method~I.a"},
		{"interface I {\n  a: A\n  in: B\n  <T>(b: T): T\n  <U>(b: U): U\n}", "-interface:I member:I.a member:I.in"},
		{"abstract class K { abstract accessor a: 1; override abstract m(): void; static override accessor b = 1 }",
			"-class:K member:K.a method~K.m member:K.b"},
		{"class K { constructor(private a: A, readonly b: B, c: C) {} }",
			"-class:K method:K.constructor -member:K.a member:K.b"},
		{"type A<in T> = T extends `a${infer U extends number}` ? import('p').B<U>[] : never;", "-type:A"},
		{"type A = B & { a: { m(): void } } & ({ b: 1 }); type C = { c: 1 } | D;",
			"-type:A member:A.a member:A.b -type:C"},
		{"let a: { m(): void };", "-variable:a"},
		{"declare namespace a.b { function f(): void }", "namespace:a namespace:a.b function~a.b.f"},
		{"declare module 'p' { global { var a: 1 } }", "namespace:p variable:p.a"},
		{"function f() {}\nexport = f; export as namespace N;", "function:f"},
		{"export declare const enum E { A = 1 }", "enum:E enumerator:E.A"},
		{"export default interface I {}", "interface:I"},
		{"export default abstract class K {}", "class:K"},
		{"using a = open();", "-constant:a"},
	}
	for _, path := range []string{"a.ts", "a.tsx"} {
		syntaxtest.CheckOutlines(t, path, cases)
	}
}

func TestAwaitIsNotCall(t *testing.T) {
	file := syntaxtest.NewFile("a.js", "async function f() { a = await (async () => {})(); }\n")
	if label := syntaxtest.LabelWord(t, file, "await"); label.Kind != "" {
		t.Errorf("got %+v", label)
	}
}
