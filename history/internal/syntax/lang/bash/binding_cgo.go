//go:build cgo

package bash

import generated "github.com/tree-sitter/tree-sitter-bash/bindings/go"

var binding = generated.Language
