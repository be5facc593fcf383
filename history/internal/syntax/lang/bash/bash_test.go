//go:build cgo

package bash_test

import (
	"testing"

	"github.com/symhist/symhist/history/internal/syntax/syntaxtest"
)

func TestShellDefinitions(t *testing.T) {
	syntaxtest.CheckOutlines(t, "a.sh", [][2]string{
		{"f() { local a=1; }\nfunction g { :; }", "function:f function:g"},
		{"A=1\nif b; then\n  C=${A}\nfi", "variable:A variable:C"},
		{"case $a in\n  if) b ;;\nesac\nf() { :; }", "function:f"},
	})
}
