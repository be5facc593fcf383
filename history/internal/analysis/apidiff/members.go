package apidiff

// A type has its declared members and those of its ancestors. Package hierarchy decides which are hidden. In
//
//	class Box<T>                     { T get(); void put(T item); }
//	class Label extends Box<String>  { void put(String item); }
//
// Label declares put, and inherits get from Box, with T bound to String.

import (
	"path"
	"slices"

	"github.com/symhist/symhist/history/internal/semantic/hierarchy"
	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// ancestor is a direct or indirect supertype.
type ancestor struct {
	// definition is zero for an external type.
	definition
	// declared is the type expression by which the subtype refers to it.
	declared parsedType
	relation summary.Relation
	// arguments maps its type parameters to their arguments.
	arguments map[string]parsedType
	// isBehindPointer is set if it, or a type on the path to it, is embedded as a pointer.
	isBehindPointer bool
}

// member is a declared or inherited member of a type, with the traits that depend on how the type acquires it.
type member struct {
	definition
	// name, if set, overrides the definition's name.
	name   string
	from   *ancestor
	traits traits
}

// newTypeGraph returns the supertype relation. It needs no limit, because an external type has no known supertypes.
func (a *api) newTypeGraph() hierarchy.Graph[*ancestor, definition] {
	return hierarchy.Graph[*ancestor, definition]{
		Rules:          hierarchy.GetRules(a.language.name),
		GetKey:         func(typ *ancestor) definition { return typ.definition },
		ListSupertypes: a.listSupertypes,
	}
}

// listAncestors returns the direct and indirect supertypes of typ, in member lookup order.
func (a *api) listAncestors(typ definition) (all []*ancestor) {
	for _, supertype := range a.newTypeGraph().ListAncestors(&ancestor{definition: typ})[1:] {
		all = append(all, supertype.Type)
	}
	return all
}

// listSupertypes returns the direct supertypes of subtype.
func (a *api) listSupertypes(subtype *ancestor) (direct []hierarchy.Ancestor[*ancestor]) {
	if !subtype.exists() {
		return nil
	}
	rules, parser := hierarchy.GetRules(a.language.name), a.newTypeParser(subtype.definition, subtype)
	if a.language.name == "go" && subtype.Kind == summary.KindType && !subtype.isAlias() {
		return a.listUnderlyingType(parser.parse(subtype.Details.Type), subtype)
	}
	for _, part := range a.listParts(subtype.definition) {
		parser.file = part.file
		for _, supertype := range part.Details.Supertypes {
			next := a.resolveAncestor(parser.parse(supertype.Type), subtype)
			next.relation = supertype.Relation
			var kind summary.Kind
			if next.exists() {
				kind = next.Kind
			}
			direct = append(direct, rules.NewSupertype(next, supertype.Relation, subtype.Kind, kind))
		}
	}
	return direct
}

// listUnderlyingType returns declared, the B of Go's "type A B" or "type A B[T]", if it is a repository type.
func (a *api) listUnderlyingType(declared parsedType, subtype *ancestor) []hierarchy.Ancestor[*ancestor] {
	if len(declared) != 1 && declared.getWord(1) != "[" || !declared[0].isName() || declared.startsWith("map") ||
		declared.startsWith("chan") {
		return nil
	}
	if underlying := a.resolveAncestor(declared, subtype); underlying.exists() {
		return []hierarchy.Ancestor[*ancestor]{{Type: underlying, IsUnderlying: true}}
	}
	return nil
}

func (a *api) resolveAncestor(declared parsedType, subtype *ancestor) *ancestor {
	found := &ancestor{declared: declared, arguments: map[string]parsedType{}}
	found.isBehindPointer = subtype.isBehindPointer || declared.startsWith("*")
	if name, isNamed := declared.findBaseName(); isNamed {
		found.definition, _ = a.resolveType(name)
	}
	if !found.exists() {
		return found
	}
	parameters := found.Details.TypeParameters
	for n, argument := range declared.getArguments() {
		if n < len(parameters) {
			found.arguments[parameters[n].Name] = argument
		}
	}
	return found
}

// typeExtent specifies which files can add members to a type.
type typeExtent int

const (
	fileExtent typeExtent = iota
	directoryExtent
	globalExtent
)

// listContainer returns the definitions in container, from f and the files that can extend its types.
func (a *api) listContainer(f *file, container string) []definition {
	group := ""
	switch a.language.typeExtent {
	case fileExtent:
		return f.byContainer[container]
	case directoryExtent:
		group = path.Dir(f.getPath())
	}
	if a.containers[group] == nil {
		isOutsideGroup := func(other string) bool { return group != "" && path.Dir(other) != group }
		a.containers[group] = map[string][]definition{}
		for _, groupFile := range a.loadFiles(slices.DeleteFunc(slices.Clone(a.paths), isOutsideGroup)) {
			for name, members := range groupFile.byContainer {
				key := groupFile.summary.Package + " " + name
				a.containers[group][key] = append(a.containers[group][key], members...)
			}
		}
	}
	return a.containers[group][f.summary.Package+" "+container]
}

// listParts returns all definitions of the type d, of which a partial class has several.
func (a *api) listParts(d definition) (parts []definition) {
	if a.language.typeExtent != globalExtent {
		return []definition{d}
	}
	for _, part := range a.listContainer(d.file, d.Container) {
		if part.Name == d.Name && part.Kind == d.Kind &&
			len(part.Details.TypeParameters) == len(d.Details.TypeParameters) {
			parts = append(parts, part)
		}
	}
	return parts
}

// listDeclaredMembers returns the members that owner declares, regardless of visibility.
func (a *api) listDeclaredMembers(owner definition) []definition {
	members := a.listContainer(owner.file, owner.getFullName())
	if a.language.typeExtent != globalExtent || len(members) == 0 {
		return members
	}
	// C# distinguishes Task from Task<T>, although they have the same container name.
	parts := a.listParts(owner)
	return slices.DeleteFunc(slices.Clone(members), func(d definition) bool {
		parent := d.findParent()
		return parent.exists() && !slices.Contains(parts, parent)
	})
}

// listVisibleMembers returns the declared and inherited members of owner that external code can use.
func listVisibleMembers(a *api, owner *Item) []member {
	graph, root := a.newTypeGraph(), &ancestor{definition: owner.definition}
	linearization := []hierarchy.Ancestor[*ancestor]{{Type: root}}
	if owner.isType() {
		linearization = graph.Linearize(root)
	}
	listDeclared := func(typ hierarchy.Ancestor[*ancestor]) (members []member) {
		if !typ.Type.exists() {
			return nil
		}
		for _, d := range a.listDeclaredMembers(typ.Type.definition) {
			m := member{definition: d}
			if typ.Type != root {
				m.from = typ.Type
			}
			if m.from == nil || typ.Provides(d.Kind, d.Details) && a.language.isInherited(m) {
				members = append(members, m)
			}
		}
		return members
	}
	isOwnStruct := func(typ hierarchy.Ancestor[*ancestor]) bool {
		return typ.Depth == 0 && typ.Type.Kind == summary.KindStruct
	}
	all := graph.Rules.ListMembers(linearization, hierarchy.MemberSource[*ancestor, member]{
		ListDeclared:     listDeclared,
		GetName:          func(m member) string { return m.Name },
		Overrides:        a.overridesMember,
		AllowsDuplicates: !slices.ContainsFunc(linearization, isOwnStruct),
	})
	return slices.DeleteFunc(all, func(m member) bool { return !a.language.isVisible(m.definition, owner) })
}

// overridesMember reports whether earlier replaces later, which has the same name, in a language with overloads.
func (a *api) overridesMember(earlier, later member) bool {
	if !earlier.isFunction() || !later.isFunction() {
		return earlier.isFunction() == later.isFunction()
	}
	return slices.Equal(a.eraseParameters(earlier.definition, earlier.from),
		a.eraseParameters(later.definition, later.from))
}
