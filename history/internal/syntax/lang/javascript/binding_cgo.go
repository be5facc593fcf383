//go:build cgo

package javascript

import (
	javascript "github.com/tree-sitter/tree-sitter-javascript/bindings/go"
	typescript "github.com/tree-sitter/tree-sitter-typescript/bindings/go"
)

var (
	javascriptBinding = javascript.Language
	typescriptBinding = typescript.LanguageTypescript
	tsxBinding        = typescript.LanguageTSX
)
