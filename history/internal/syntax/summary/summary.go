// Package summary defines the symbol table of one file, which outline builds and the semantic layer reads.
//
// A definition is a named entity, and its Kind says which sort. A scope is a byte range in which names are visible.
// Details are the declared types, parameters and supertypes of a definition or an unnamed scope. All offsets count
// bytes in the file.
//
// A Summary contains no pointers: its parts refer to each other by index, so any encoding of its fields is lossless.
package summary

import "sort"

// Summary is the symbol table of one file. It depends only on the file's bytes and language, so nothing in it is
// resolved: types and paths appear as in the source.
type Summary struct {
	// Package is the name in the file's package or module clause, if it has one.
	Package string
	// Definitions includes locals and arguments, sorted by name offset.
	Definitions []Definition
	// Scopes are sorted by start offset, outer first. The first is the file scope.
	Scopes []Scope
	// Details is indexed by the DetailsIndex of definitions and scopes. Its first element belongs to the file scope.
	Details []Details
	Imports []Import
	Exports []Export
	// HasExportList is set if the file exports only the names in Exports, as with Python's __all__.
	HasExportList bool
	// CallOffsets are the sorted offsets of the words of KindCall.
	CallOffsets []int
	// UnparsedLines are the 1-based lines on which a definition may have been missed.
	UnparsedLines []int
}

// Range is the half-open range of file offsets [Start, End).
type Range struct {
	Start, End int
}

// Contains reports whether offset is in r.
func (r Range) Contains(offset int) bool { return r.Start <= offset && offset < r.End }

// IsEmpty reports whether r contains no offset.
func (r Range) IsEmpty() bool { return r.End <= r.Start }

// TypeExpr is an unresolved type expression, on one line and without comments. Text is empty if there is none.
type TypeExpr struct {
	Text  string
	Range Range
}

// ScopeKind is the kind of construct that forms a scope.
type ScopeKind string

// The kinds of scope.
const (
	FileScope      ScopeKind = "file"
	NamespaceScope ScopeKind = "namespace"
	TypeScope      ScopeKind = "type" // also a block that adds members to a type, like Rust's impl
	FunctionScope  ScopeKind = "function"
	BlockScope     ScopeKind = "block"
)

// NoIndex is the Parent of the file scope, and the Owner of a scope that has none.
const NoIndex = -1

// Scope is a lexical scope. The scope of a function or a type includes its header.
type Scope struct {
	Kind   ScopeKind
	Range  Range
	Parent int // the index of the enclosing scope
	Owner  int // the index of the definition whose scope it is
	// DetailsIndex is the owner's, or the scope's own for an unnamed construct such as a lambda or an impl block.
	DetailsIndex int
}

// Import brings a module, or names from one, into a scope.
//
//	import a.b              Path "a.b"
//	import x "a/b"          Path "a/b", Alias "x"
//	from .a import b as c   Path ".a", Name "b", Alias "c"
//	use a::b::*;            Path "a::b", IsWildcard
type Import struct {
	Path, Name, Alias string
	IsWildcard        bool
	// Modifiers are words such as "static", "type" and "global".
	Modifiers  []string
	Range      Range
	ScopeIndex int
}

// Export exports a name by a statement other than its definition.
//
//	export { a as b }        Name "a", Alias "b"
//	export default a         Name "a", Alias "default"
//	export * as n from "p"   Path "p", IsWildcard, Alias "n"
//	pub use a::b;            Path "a", Name "b", and an Import too
type Export = Import

// GetScopeDetails returns the details of the scope at index n.
func (s *Summary) GetScopeDetails(n int) *Details { return &s.Details[s.Scopes[n].DetailsIndex] }

// FindScope returns the index of the innermost scope that contains offset.
func (s *Summary) FindScope(offset int) int {
	after := sort.Search(len(s.Scopes), func(n int) bool { return s.Scopes[n].Range.Start > offset })
	return s.FindOpenAncestor(max(0, after-1), offset)
}

// FindOpenAncestor returns scope n or its nearest ancestor that has not ended at offset, or else the file scope.
func (s *Summary) FindOpenAncestor(n, offset int) int {
	for n > 0 && s.Scopes[n].Range.End <= offset {
		n = s.Scopes[n].Parent
	}
	return n
}
