//go:build cgo

package php

import generated "github.com/tree-sitter/tree-sitter-php/bindings/go"

var binding = generated.LanguagePHP
