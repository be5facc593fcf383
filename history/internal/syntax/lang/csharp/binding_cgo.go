//go:build cgo

package csharp

import generated "github.com/tree-sitter/tree-sitter-c-sharp/bindings/go"

var binding = generated.Language
