//go:build cgo

package php_test

import (
	"testing"

	"github.com/symhist/symhist/history/internal/syntax/syntaxtest"
)

func TestPHPForms(t *testing.T) {
	syntaxtest.CheckBindingForms(t, "a.php", []syntaxtest.BindingForm{
		{
			Source: `<?php enum E: int { case A = 1; const B = self::A, C = 2; }`,
			Names:  "+enum:E +enumerator:E.A +constant:E.B +constant:E.C",
		},
		{
			Source: `<?php interface I { public string $n { get; } } class K { public protected(set) static ?int $a; }`,
			Names:  "+interface:I +member:I.n +class:K +member:K.a",
		},
		{
			Source: `<?php function f((A&B)|null $x) { list('a' => $p) = $x; foreach ($x as [$q, $r]) {} }`,
			Names:  "+function:f argument:x local:p local:q local:r",
		},
	})
}
