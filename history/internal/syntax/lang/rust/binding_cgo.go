//go:build cgo

package rust

import generated "github.com/tree-sitter/tree-sitter-rust/bindings/go"

var binding = generated.Language
