//go:build cgo

package ruby

import generated "github.com/tree-sitter/tree-sitter-ruby/bindings/go"

var binding = generated.Language
