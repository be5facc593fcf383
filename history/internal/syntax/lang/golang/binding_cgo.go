//go:build cgo

package golang

import generated "github.com/tree-sitter/tree-sitter-go/bindings/go"

var binding = generated.Language
