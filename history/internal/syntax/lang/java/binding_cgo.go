//go:build cgo

package java

import generated "github.com/tree-sitter/tree-sitter-java/bindings/go"

var binding = generated.Language
