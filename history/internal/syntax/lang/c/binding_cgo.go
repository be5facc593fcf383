//go:build cgo

package c

import (
	c "github.com/tree-sitter/tree-sitter-c/bindings/go"
	cpp "github.com/tree-sitter/tree-sitter-cpp/bindings/go"
)

var cBinding, cppBinding = c.Language, cpp.Language
