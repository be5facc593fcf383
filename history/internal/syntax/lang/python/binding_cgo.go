//go:build cgo

package python

import generated "github.com/tree-sitter/tree-sitter-python/bindings/go"

var binding = generated.Language
