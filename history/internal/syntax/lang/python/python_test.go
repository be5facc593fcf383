//go:build cgo

package python_test

import (
	"testing"

	"github.com/symhist/symhist/history/internal/syntax/syntaxtest"
)

func TestModernPythonSyntax(t *testing.T) {
	syntaxtest.CheckOutlines(t, "a.py", [][2]string{
		{"def f[T: (A, B) = A, *Ts = *tuple[int], **P = [int]](a: T, *b: *Ts): pass", "function:f"},
		{"type A[T = int] = list[T]\ntype(a).b = 1\ntype = 2", "type:A variable:type"},
		{"a = *(1, 2), *[3]\nfor b in *'xy', *c: pass", "variable:a variable:b"},
		{"def f():\n    return (a.\nb)\ndef g(): pass", "function:f function:g"},
		{"with (a as b, c as (d, e)): pass", "variable:b variable:d variable:e"},
		{"try: pass\nexcept* A as b: pass", "variable:b"},
		{"match a:\n    case K(b, c=d, e=E.f) | [_, *g] as h: pass", "variable:b variable:d variable:g variable:h"},
		{"@overload\ndef f(a): ...\n@typing.overload\ndef f(): ...\ndef f(): pass", "function~f function~f function:f"},
		{"class K:\n  def m(self): self.a = 1\n  def __init__(me):\n    if b: me.a, me._c = d; me.e.f = me.g[0] = 1",
			"class:K method:K.m method:K.__init__ member:K.a -member:K._c"},
		{"class K:\n  def m(self): self.a = self.b = 1\n  @property\n  def a(self): pass\n  b: int",
			"class:K method:K.m method:K.a member:K.b"},
		{"class K:\n  @staticmethod\n  def m(a): a.b = 1\n  @classmethod\n  def n(cls): cls.c = 1",
			"class:K method:K.m method:K.n member:K.c"},
		{"class K:\n  def m(self):\n    def f(): self.a = 1\n    def g(self): self.b = 1",
			"class:K method:K.m member:K.a"},
	})
}
