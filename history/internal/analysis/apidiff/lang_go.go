package apidiff

// The rules follow "Go 1 and the Future of Go Programs" and golang.org/x/exp/apidiff's definition of compatibility.

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/symhist/symhist/history/internal/semantic/project"
	"github.com/symhist/symhist/history/internal/syntax/summary"
)

func newGoLanguage() *language {
	return &language{
		name:              "go",
		collect:           collectGo,
		describe:          describeGo,
		listMembers:       listGoMembers,
		typeExtent:        directoryExtent,
		resolvesTypes:     true,
		hasCanonicalNames: true,
		synonyms: map[string]string{
			"any": "interface { }", "byte": "uint8", "uint8": "uint8", "rune": "int32", "int32": "int32",
		},
		rules: []rule{
			changesCategory("function>variable"),
			changesTypeParameterCount,
			tightensBounds(
				func(before, after parsedType) bool { return before.equals(after) || after.String() == "interface{}" },
			),
			callRules{accepts: parsedType.equals, isExact: true}.changesParameters,
			changesResult(parsedType.equals),
			gainsTrait(needsPointer, "only a pointer to its type now has this method"),
			changesGoType,
			rule(changesValue).restrict(matchKinds(summary.KindConstant)),
			gainsTrait(closed, "it has a new unexported method, so outside code can no longer implement it"),
			changesExternalEmbedding,
			losesComparability,
		},
		additionRules: []additionRule{addsRequiredMember},
	}
}

func collectGo(a *api) {
	paths := slices.DeleteFunc(slices.Clone(a.paths), project.IsGoInternal)
	for _, f := range a.loadFiles(paths) {
		header, _, _ := bytes.Cut(f.text.Text, []byte("\npackage "))
		if f.summary.Package == "main" || bytes.Contains(header, []byte("//go:build ignore")) {
			continue
		}
		importPath := cmp.Or(a.resolver.GetImportPath(f.getPath()), path.Dir(f.getPath()))
		if importPath == "." {
			importPath = f.summary.Package
		}
		for _, d := range f.byContainer[""] {
			if d.Public && d.Kind != summary.KindMember && d.Kind != summary.KindMethod {
				exportGoName(a, importPath, d)
			}
		}
	}
}

// exportGoName exports an alias as its target type, so that moving a type behind an alias is compatible.
func exportGoName(a *api, importPath string, d definition) {
	declared := a.newTypeParser(d, nil).parse(d.Details.Type)
	if d.isAlias() && len(declared) == 1 {
		if expanded := declared.expandAliases(); len(expanded) == 1 && expanded[0].isName() {
			if target, _ := a.resolveType(expanded[0]); target.exists() {
				a.exportItem(importPath, d.Name, &Item{definition: target, alias: d})
				return
			}
		}
	}
	a.exportName(importPath, d.Name, d)
}

func describeGo(it *Item) {
	it.setTrait(abstract, it.Kind == summary.KindInterface || it.hasOwnerKind(summary.KindInterface))
	isBehindPointer := it.from != nil && it.from.isBehindPointer
	it.setTrait(needsPointer, strings.HasPrefix(it.Details.Receiver.Text, "*") && !isBehindPointer)
	if it.Kind != summary.KindInterface {
		return
	}
	methods := it.api.listDeclaredMembers(it.definition)
	for _, supertype := range it.api.listAncestors(it.definition) {
		if supertype.exists() {
			methods = slices.Concat(methods, it.api.listDeclaredMembers(supertype.definition))
		}
	}
	it.setTrait(closed, slices.ContainsFunc(methods, func(d definition) bool { return !d.Public }))
}

func listGoMembers(a *api, owner *Item) []member {
	// an embedded field is named after a type, but does not contain that type's members
	if owner.hasModifier("embedded") {
		return nil
	}
	return listVisibleMembers(a, owner)
}

// changesGoType also handles a type inferred from the initializer, and untyped constants.
func changesGoType(before, after *Item) string {
	if before.isFunction() || isUnchanged(before, after) {
		return ""
	}
	from, to := inferGoType(before), inferGoType(after)
	switch {
	case before.Kind == summary.KindType && before.isAlias() != after.isAlias():
		return "it changed between an alias and a type of its own"
	case from.equals(to):
		return ""
	case len(from) > 0 && len(to) > 0:
		return "its type changed" + formatTypeChange(from, to)
	case before.Kind != summary.KindConstant || !isGoLiteral(before) && len(from) == 0 ||
		!isGoLiteral(after) && len(to) == 0:
		return ""
	case len(from) == 0:
		return fmt.Sprintf("it had no type, and is now of type %s", to)
	}
	return fmt.Sprintf("it is no longer of type %s", from)
}

// isGoLiteral reports whether the item's initializer has no identifier other than iota, true and false.
func isGoLiteral(it *Item) bool {
	value := it.parseType(it.file.getTypeExpr(it.Details.Initializer.Range))
	return !slices.ContainsFunc(value,
		func(t typeToken) bool { return t.isName() && !matchesAny(t.word, "iota", "true", "false") })
}

// inferGoType returns the declared type, or the T of the initializers T{}, &T{} and, for a constant, T(1).
func inferGoType(it *Item) parsedType {
	if it.Details.Type.Text != "" || it.Details.Initializer.TuplePosition > 0 {
		return it.parseType(it.Details.Type)
	}
	opener := "{"
	if it.Kind == summary.KindConstant {
		opener = "("
	}
	text, _, isFound := strings.Cut(it.getInitializer(), opener)
	if !isFound || text == "len" || strings.ContainsAny(strings.TrimPrefix(text, "&"), "()\"`+-<|& ") ||
		strings.HasSuffix(text, "struct") || strings.HasSuffix(text, "interface") {
		return nil
	}
	inferred := it.parseType(summary.TypeExpr{Text: text, Range: it.Details.Initializer.Range})
	if inferred.startsWith("&") {
		inferred[0].word = "*"
	}
	return inferred
}

// changesExternalEmbedding compares embedded external types, whose members cannot be listed.
func changesExternalEmbedding(before, after *Item) string {
	if !before.isType() {
		return ""
	}
	if lost := findMissingAncestor(before, after, (*ancestor).isExternal, hasSameBase); lost != nil {
		return fmt.Sprintf("it no longer embeds %s", lost.declared)
	}
	gained := findMissingAncestor(after, before, (*ancestor).isExternal, hasSameBase)
	if gained != nil && before.Kind == summary.KindInterface && !before.hasTrait(closed) {
		return fmt.Sprintf("it now embeds %s, which implementers must provide", gained.declared)
	}
	return ""
}

func losesComparability(before, after *Item) string {
	if before.Kind != summary.KindStruct || before.api.findIncomparableField(before.definition, 0) != "" {
		return ""
	}
	field := after.api.findIncomparableField(after.definition, 0)
	return selectReason(field != "", "it can no longer be compared with ==, because of its field "+field)
}

// findIncomparableField returns the first field of structType that is or contains a slice, map or function.
func (a *api) findIncomparableField(structType definition, depth int) string {
	for _, field := range structType.file.byContainer[structType.getFullName()] {
		if field.Kind == summary.KindMember &&
			a.isIncomparable(a.newTypeParser(field, nil).parse(field.Details.Type), depth) {
			return field.Name
		}
	}
	return ""
}

func (a *api) isIncomparable(p parsedType, depth int) bool {
	switch {
	case len(p) == 0 || depth > maxNesting:
		return false
	case p.startsWith("map"), p.startsWith("func"), p.startsWith("[") && p.getWord(1) == "]":
		return true
	case p.startsWith("["):
		return a.isIncomparable(p[slices.IndexFunc(p, func(t typeToken) bool { return t.word == "]" })+1:], depth+1)
	case !p[0].isName() || matchesAny(p.getWord(0), "chan", "interface", "struct"):
		return false
	}
	named, _ := a.resolveType(p[0])
	switch {
	case !named.exists():
		return false
	case named.Kind == summary.KindStruct:
		return a.findIncomparableField(named, depth+1) != ""
	}
	return a.isIncomparable(a.newTypeParser(named, nil).parse(named.Details.Type), depth+1)
}
