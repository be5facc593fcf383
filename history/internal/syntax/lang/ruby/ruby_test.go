//go:build cgo

package ruby_test

import (
	"testing"

	"github.com/symhist/symhist/history/internal/syntax/syntaxtest"
)

func TestRubyForms(t *testing.T) {
	syntaxtest.CheckBindingForms(t, "a.rb", []syntaxtest.BindingForm{
		{
			Source: "class K\n  def save!; end\n  private def y? = 1\n  private attr_reader :x\n  alias z? y?\nend",
			Names:  "+class:K +method:K.save! method:K.y? member:K.x method:K.z?",
		},
		{
			Source: "def f(*, **, &)\n  v => {w:}\nrescue E => failure\nend",
			Names:  "+function:f local:w local:failure",
		},
	})
}
