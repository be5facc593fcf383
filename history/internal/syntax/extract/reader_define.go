package extract

// These reader methods mark a name and record its RawDefinition. In each, owner is the node of the whole definition.
// Each returns the RawDefinition for the rule to adjust. If nothing was defined, it returns an unrecorded one, so that
// rules need no nil check.

import (
	"cmp"
	"strings"

	"github.com/symhist/symhist/history/internal/syntax/summary"
	"github.com/symhist/symhist/history/internal/syntax/treesitter"
)

// DefineFunc is a reader method that defines name with value as its body.
type DefineFunc func(r *Reader, name, owner, value *treesitter.Node) *RawDefinition

// DefineName defines name as an entity of kind, whose body may be nil.
func (r *Reader) DefineName(name *treesitter.Node, kind summary.Kind, owner, body *treesitter.Node) *RawDefinition {
	if !r.MarkName(name, summary.Defines, kind) {
		return &RawDefinition{}
	}
	d := &RawDefinition{
		Name:          strings.Trim(r.GetText(name), "`\"'"),
		Kind:          kind,
		Role:          summary.Defines,
		Context:       r.GetContext(name.Start),
		Whole:         owner.GetExtent(),
		WordStart:     name.Start,
		QualifiedName: name.GetExtent(),
		Body:          treesitter.Extent{Start: owner.End, End: owner.End},
	}
	for outer := owner.Parent; outer.Is(r.Input.Extractor.Wrappers...); outer = outer.Parent {
		d.Whole.Start = outer.Start
	}
	if body != nil {
		d.Body = body.GetExtent()
	}
	r.Facts.Definitions = append(r.Facts.Definitions, d)
	return d
}

// DeclareName is DefineName for an entity that is defined elsewhere.
func (r *Reader) DeclareName(name *treesitter.Node, kind summary.Kind, owner *treesitter.Node) *RawDefinition {
	d := r.DefineName(name, kind, owner, nil)
	if d.Name != "" {
		d.Role = summary.Declares
		r.Facts.Marks[r.FindWordStart(name)] = Mark{Role: summary.Declares, Kind: kind, End: name.End}
	}
	return d
}

// LookupDefinitions returns the definitions of name so far, for a statement that modifies an earlier definition.
func (r *Reader) LookupDefinitions(name string) []*RawDefinition {
	if r.definitionsByName == nil {
		r.definitionsByName = map[string][]*RawDefinition{}
	}
	for _, d := range r.Facts.Definitions[r.indexedCount:] {
		r.definitionsByName[d.Name] = append(r.definitionsByName[d.Name], d)
	}
	r.indexedCount = len(r.Facts.Definitions)
	return r.definitionsByName[name]
}

// NarrowToDeclarator restricts d to the declarator own, in a list that starts at first. In "int a, b, c;", the
// definition of b becomes "int b".
func (d *RawDefinition) NarrowToDeclarator(first, own *treesitter.Node) {
	d.Excluded = treesitter.Extent{Start: first.Start, End: own.Start}
	if own.Next.Is(",") {
		d.Whole.End = own.End
		d.Body.Start = min(d.Body.Start, own.End)
		d.Body.End = min(d.Body.End, own.End)
	}
}

// DefineVariable defines a local, a member or a variable, depending on the enclosing construct.
func (r *Reader) DefineVariable(name, owner, value *treesitter.Node) *RawDefinition {
	switch {
	case r.StartsIn(InBody, name):
		r.MarkLocal(name)
		return &RawDefinition{}
	case r.StartsIn(InClass, name):
		return r.DefineMember(name, owner, value)
	}
	return r.DefineName(name, summary.KindVariable, owner, value)
}

// DefineConstant defines a constant. Inside a function, it defines a local instead.
func (r *Reader) DefineConstant(name, owner, value *treesitter.Node) *RawDefinition {
	if r.StartsIn(InBody, name) {
		return r.DefineVariable(name, owner, value)
	}
	return r.DefineName(name, summary.KindConstant, owner, value)
}

// DefineMember defines name as a member, with value as its body.
func (r *Reader) DefineMember(name, owner, value *treesitter.Node) *RawDefinition {
	return r.DefineName(name, summary.KindMember, owner, value)
}

// defineBindings defines each name that pattern binds as a variable.
func (r *Reader) defineBindings(pattern, owner, value *treesitter.Node) {
	r.ForEachBinding(pattern, func(name *treesitter.Node) {
		d := r.DefineVariable(name, owner, value)
		d.QualifiedName = pattern.GetExtent() // exclude the sibling names from its signature hashes
	})
}

// DefineFunction defines a function or a method, depending on the enclosing construct. A nil name means a lambda.
func (r *Reader) DefineFunction(name, owner, parameters, body *treesitter.Node) *RawDefinition {
	switch {
	case name == nil:
		VisitBody(r, owner)
		return &RawDefinition{}
	case r.StartsIn(InClass, name):
		return r.DefineCallable(name, summary.KindMethod, owner, parameters, body)
	}
	return r.DefineCallable(name, summary.KindFunction, owner, parameters, body)
}

// DefineCallable defines a function or a method and enters its scope, or declares one that has no body.
func (r *Reader) DefineCallable(name *treesitter.Node, kind summary.Kind, owner, parameters,
	body *treesitter.Node) *RawDefinition {
	if body == nil {
		r.EnterConstruct(parameters, InPrototype)
		return r.DeclareName(name, kind, owner)
	}
	d := r.DefineName(name, kind, owner, body)
	start := cmp.Or(parameters, body).Start
	r.EnterScope(start, max(owner.End, body.End), cmp.Or(d.Name, r.GetText(name)))
	return d
}

// DefineClass defines a type whose body contains members, which default to access.
func (r *Reader) DefineClass(name *treesitter.Node, kind summary.Kind, owner, body *treesitter.Node,
	access string) *RawDefinition {
	d := r.DefineName(name, kind, owner, body)
	if body != nil {
		r.EnterMembers(body.Start, body.End, r.GetText(name), access)
	}
	return d
}

// DefineRecord defines the class n, whose parameters are its members. getName returns the name of a parameter.
func (r *Reader) DefineRecord(n *treesitter.Node, getName func(*treesitter.Node) *treesitter.Node) {
	name := n.GetField("name")
	r.DefineClass(name, summary.KindClass, n, n.GetField("body"), "")
	parameters := cmp.Or(n.GetField("parameters"), n.FindChild("parameter_list"))
	if parameters == nil {
		return
	}
	r.EnterMembers(parameters.Start, parameters.End, r.GetText(name), "public")
	for parameter := range parameters.Children() {
		r.DefineMember(getName(parameter), parameter, nil)
	}
}

// DefineNamespace defines a namespace that extends only to headerEnd, because its members are separate definitions.
func (r *Reader) DefineNamespace(name, owner *treesitter.Node, headerEnd int32) {
	d := r.DefineName(name, summary.KindNamespace, owner, nil)
	d.Whole.End = headerEnd
}

// DefineNestedNamespaces defines each name of "a::b" or "a.b", and makes it the container up to end.
func (r *Reader) DefineNestedNamespaces(name, owner *treesitter.Node, end int32) {
	for part := range name.Descendants(func(*treesitter.Node) bool { return true }) {
		if part.Is("identifier", "namespace_identifier") {
			r.DefineNamespace(part, owner, part.End)
			r.EnterContainer(part.End, end, r.GetText(part))
		}
	}
}
