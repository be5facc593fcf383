//go:build cgo

package kotlin_test

import (
	"testing"

	"github.com/symhist/symhist/history/internal/syntax/syntaxtest"
)

func TestKotlinForms(t *testing.T) {
	syntaxtest.CheckBindingForms(t, "a.kt", []syntaxtest.BindingForm{
		{
			Source: "context(log: Log, m: Map<A, B>)\n@A private fun f() = log\ncontext(c: C) val p: Int get() = c.n",
			Names:  "argument:log argument:m function:f argument:c +variable:p",
		},
		{
			Source: "class K {\n  val a: List<Int>\n    field = f()\n  typealias N = Int\n}",
			Names:  "+class:K +member:K.a +type:K.N",
		},
		{
			Source: "fun f() {\n  val (a, b) = x\n  x.let { (c, d) -> }\n  for (i in 0..<a) {}\n}",
			Names:  "+function:f local:a local:b argument:c argument:d local:i",
		},
	})
}
