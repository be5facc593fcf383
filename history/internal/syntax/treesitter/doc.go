// Package treesitter parses text with tree-sitter, under a work limit, and copies the syntax tree into Go. It contains
// all of the module's cgo code. In a build without cgo, every parse returns diagnostics.ErrNoParser.
//
// A position is a byte index in the parsed text, and an extent is a range of positions. A node has a type, and may be
// in a field of its parent. A binding is the Language function of a generated grammar's Go package.
package treesitter
