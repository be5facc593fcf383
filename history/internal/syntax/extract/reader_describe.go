package extract

// These reader methods are for a grammar's SummaryRules. They record extents, whose text is read from the file later.
// Like the other reader methods, they accept nil for any node.

import (
	"slices"
	"strings"

	"github.com/symhist/symhist/history/internal/syntax/summary"
	"github.com/symhist/symhist/history/internal/syntax/treesitter"
)

// SummaryFacts is what an excerpt contributes to a summary, in addition to its marks and definitions.
type SummaryFacts struct {
	PackageName      string
	Details          map[int32]*RawDetails // by the start of the word
	Scopes           []RawScope
	Imports, Exports []RawImport
	HasExportList    bool
}

// RawType is the extents of an excerpt that make up one type expression. Most types have a single extent.
type RawType []treesitter.Extent

// NewRawType returns the type expression formed by the non-nil nodes, in order.
func NewRawType(nodes ...*treesitter.Node) RawType {
	var p RawType
	for _, n := range nodes {
		if n != nil {
			p = append(p, n.GetExtent())
		}
	}
	return p
}

// ExcludeNode returns p without n, such as the name in C's "int (*name)[2]".
func (p RawType) ExcludeNode(n *treesitter.Node) RawType {
	if n == nil {
		return p
	}
	var rest RawType
	for _, x := range p {
		before := treesitter.Extent{Start: x.Start, End: min(x.End, n.Start)}
		after := treesitter.Extent{Start: max(x.Start, n.End), End: x.End}
		rest = append(rest, before, after)
	}
	return slices.DeleteFunc(rest, treesitter.Extent.IsEmpty)
}

// RawDetails is the excerpt-relative form of a definition's Details.
type RawDetails struct {
	DeclaredType, Receiver     RawType
	Results, Throws            []RawType
	TypeParameters, Parameters []RawParameter
	Supertypes                 []RawSupertype
	// Modifiers are added to those in the definition's header, such as "static" for Ruby's "def self.f".
	Modifiers []string

	Value         treesitter.Extent
	TuplePosition int
	ValueMember   string
	IsIterated    bool
	Iota          int

	// HoistTo, if set, hoists the name to the nearest scope of that kind, as JavaScript does for var.
	HoistTo summary.ScopeKind
	// VisibleFrom, if set, is the position where the name becomes visible. Otherwise it is visible in its whole scope.
	VisibleFrom int32
}

// RawParameter is the excerpt-relative form of a summary.Parameter.
type RawParameter struct {
	Name         string
	DeclaredType RawType
	DefaultValue treesitter.Extent
	Flags        summary.ParameterFlags
}

// RawSupertype is the excerpt-relative form of a summary.Supertype.
type RawSupertype struct {
	Relation  summary.Relation
	TypeExpr  RawType
	IsPrivate bool
}

// RawScope is the excerpt-relative form of a summary.Scope.
type RawScope struct {
	Kind    summary.ScopeKind
	Extent  treesitter.Extent
	Details *RawDetails
}

// RawImport is an import or an export, and the extent of its statement.
type RawImport struct {
	Extent   treesitter.Extent
	Imported summary.Import
}

// DescribeName returns the details of name, for a rule to fill in. The name may be marked as a definition before or
// after the call. The details of a name that is never marked have no effect.
func (r *Reader) DescribeName(name *treesitter.Node) *RawDetails {
	if name == nil || r.IsScaffolding(name) {
		return &RawDetails{}
	}
	details, start := r.Facts.Summary.Details, r.FindWordStart(name)
	if details[start] == nil {
		details[start] = &RawDetails{}
	}
	return details[start]
}

// DescribeVariable records the declared type and the initializer of name.
func (r *Reader) DescribeVariable(name, declaredType, value *treesitter.Node) *RawDetails {
	d := r.DescribeName(name)
	d.DeclaredType = NewRawType(declaredType)
	d.Value = treesitter.GetExtentOrZero(value)
	return d
}

// DescribeParameter describes name as a variable, and returns it as a parameter.
func (r *Reader) DescribeParameter(name, declaredType, defaultValue *treesitter.Node,
	flags summary.ParameterFlags) RawParameter {
	d := r.DescribeVariable(name, declaredType, defaultValue)
	return RawParameter{Name: r.GetText(name), DeclaredType: d.DeclaredType, DefaultValue: d.Value, Flags: flags}
}

// AddResult adds the result type n.
func (d *RawDetails) AddResult(n *treesitter.Node) {
	if n != nil {
		d.Results = append(d.Results, NewRawType(n))
	}
}

// AddSupertype adds the supertype that nodes form.
func (d *RawDetails) AddSupertype(relation summary.Relation, nodes ...*treesitter.Node) {
	if typeExpr := NewRawType(nodes...); typeExpr != nil {
		d.Supertypes = append(d.Supertypes, RawSupertype{Relation: relation, TypeExpr: typeExpr})
	}
}

// AddSupertypes adds each named child of list as a supertype.
func (d *RawDetails) AddSupertypes(relation summary.Relation, list *treesitter.Node) {
	for supertype := range list.Children() {
		d.AddSupertype(relation, supertype)
	}
}

// LimitLocalVisibility makes the name that d describes visible only from position, if declaration is in a body.
func (r *Reader) LimitLocalVisibility(d *RawDetails, declaration *treesitter.Node, position int32) {
	if r.StartsIn(InBody, declaration) {
		d.VisibleFrom = position
	}
}

// DescribeEnumerator is the rule for a node with a name and an optional value.
func DescribeEnumerator(r *Reader, n *treesitter.Node) {
	r.DescribeVariable(n.GetField("name"), nil, n.GetField("value"))
}

// NewHoistingRule returns a rule that hoists a node's first named child to the nearest scope of kind.
func NewHoistingRule(kind summary.ScopeKind) Rule {
	return func(r *Reader, n *treesitter.Node) { r.DescribeName(n.GetFirstNamed()).HoistTo = kind }
}

// AddScope adds a scope that covers n, and returns the details of owner, or the scope's own if owner is nil. The
// owner's name is visible outside the scope even if it is inside n.
func (r *Reader) AddScope(kind summary.ScopeKind, n, owner *treesitter.Node) *RawDetails {
	d := r.DescribeName(owner)
	if n != nil && !r.IsScaffolding(n) {
		scopes := &r.Facts.Summary.Scopes
		*scopes = append(*scopes, RawScope{Kind: kind, Extent: n.GetExtent(), Details: d})
	}
	return d
}

// NewScopeRule returns a rule for a node that forms a scope, owned by the node's name if it has one.
func NewScopeRule(kind summary.ScopeKind) Rule {
	return func(r *Reader, n *treesitter.Node) { r.AddScope(kind, n, n.GetField("name")) }
}

// NewBlockScopeRule returns a rule for a block that forms a scope, unless its parent has one of sharingTypes. A
// function body, for example, shares the scope of the parameters.
func NewBlockScopeRule(sharingTypes ...string) Rule {
	return func(r *Reader, n *treesitter.Node) {
		if !n.Parent.Is(sharingTypes...) {
			r.AddScope(summary.BlockScope, n, nil)
		}
	}
}

// NewLeadingScopeRule returns a rule for a statement whose scope ends with the child in field.
func NewLeadingScopeRule(field string) Rule {
	return func(r *Reader, n *treesitter.Node) {
		if last := n.GetField(field); last != nil {
			r.AddScope(summary.BlockScope, treesitter.NewRangeNode(n.Start, last.End), nil)
		}
	}
}

// FormatScopedName returns a qualified name without white space or comments. qualifierField is the field that contains
// all but the last name of a scoped_identifier.
func (r *Reader) FormatScopedName(name *treesitter.Node, qualifierField, separator string) string {
	var parts []string
	for ; name.Is("scoped_identifier"); name = name.GetField(qualifierField) {
		parts = append(parts, r.GetText(name.GetField("name")))
	}
	parts = append(parts, r.GetText(name))
	slices.Reverse(parts)
	return strings.Join(parts, separator)
}

// SetPackage records name as the package of the file.
func (r *Reader) SetPackage(name *treesitter.Node) { r.Facts.Summary.PackageName = r.GetText(name) }

// AddImport records the import statement n. Its Range and ScopeIndex are filled in later.
func (r *Reader) AddImport(n *treesitter.Node, imported summary.Import) {
	if n != nil {
		r.Facts.Summary.Imports = append(r.Facts.Summary.Imports, RawImport{Extent: n.GetExtent(), Imported: imported})
	}
}

// AddExport is AddImport for an export.
func (r *Reader) AddExport(n *treesitter.Node, exported summary.Export) {
	if n != nil {
		r.Facts.Summary.Exports = append(r.Facts.Summary.Exports, RawImport{Extent: n.GetExtent(), Imported: exported})
	}
}

// GetUnquotedText returns the text of a plain string without its quotes.
func (r *Reader) GetUnquotedText(n *treesitter.Node) string {
	return strings.Trim(r.GetText(n), "\"'`")
}

// AddModifier adds a modifier that the definition's header lacks.
func (d *RawDetails) AddModifier(word string) { d.Modifiers = append(d.Modifiers, word) }
