//go:build cgo

package kotlin

import generated "github.com/tree-sitter-grammars/tree-sitter-kotlin/bindings/go"

var binding = generated.Language
