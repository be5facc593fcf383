//go:build !cgo

package treesitter

import (
	"unsafe"

	"github.com/symhist/symhist/history/internal/diagnostics"
)

// CanParse reports whether this build includes tree-sitter.
const CanParse = false

// Parser parses nothing in a build without cgo.
type Parser struct{}

// NewParser returns a parser that always fails. It ignores the binding, which is nil.
func NewParser(func() unsafe.Pointer) *Parser { return &Parser{} }

// Parse returns diagnostics.ErrNoParser.
func (*Parser) Parse(string, *Budget) (*Tree, error) { return nil, diagnostics.ErrNoParser }
