package javascript

// A script exports a name in one of three ways.
//
//   - The definition has the modifier: "export const a = 1". No Export is recorded.
//   - A statement names a definition elsewhere: "export { a }", "module.exports = { a }". An Export is recorded, and
//     the definition becomes public.
//   - A statement both defines and exports: "exports.a = 1", "export default () => {}". An anonymous value is named
//     "default", or "exports" in CommonJS.
//
// A name that is visible only to other files, such as b in "export { a as b }", is a declaration.

import (
	"cmp"
	"slices"

	"github.com/symhist/symhist/history/internal/syntax/extract"
	"github.com/symhist/symhist/history/internal/syntax/summary"
	"github.com/symhist/symhist/history/internal/syntax/treesitter"
)

func markPublic(d *extract.RawDefinition) { d.Context.Access = "public" }

func markPublicIfExported(isExported bool, d *extract.RawDefinition) {
	if isExported {
		markPublic(d)
	}
}

// markExportedNamesPublic marks each top-level definition that an export names as public, regardless of their order.
func markExportedNamesPublic(r *extract.Reader) {
	names := map[string]bool{}
	for _, item := range r.Facts.Summary.Exports {
		if item.Imported.Path == "" && !slices.Contains(item.Imported.Modifiers, "member") {
			names[item.Imported.Name] = true
		}
	}
	for _, d := range r.Facts.Definitions {
		isTopLevel := d.Context.Container == "" && !d.Context.Local && d.Kind != summary.KindMethod
		markPublicIfExported(isTopLevel && names[d.Name], d)
	}
}

func visitExport(r *extract.Reader, n *treesitter.Node) {
	path := r.GetUnquotedText(n.GetField("source"))
	if n.GetField("source") != nil {
		extract.VisitImport(r, n)
	}
	switch {
	case n.HasChild("export_clause"):
		visitExportList(r, n, path)
	case n.HasChild("*", "namespace_export"):
		alias := n.FindChild("namespace_export").GetFirstNamed()
		r.DeclareName(alias, summary.KindNamespace, n)
		addExportsScope(r, alias)
		spec := summary.Export{Path: path, Alias: r.GetUnquotedText(alias), IsWildcard: true,
			Modifiers: getTypeOnlyModifiers(r, n)}
		r.AddExport(n, spec)
	case n.HasChild("="): // TypeScript's equivalent of "module.exports ="
		exportModuleValue(r, n, nil, n.GetFirstNamed())
	case n.HasChild("default") && n.GetField("value") != nil:
		visitDefaultExport(r, n)
	}
}

// addExportsScope adds a scope around n, so that its export-only names are not visible in this file.
func addExportsScope(r *extract.Reader, n *treesitter.Node) {
	if r.Input.ForSummary {
		r.AddScope(summary.TypeScope, n, nil).AddModifier("exports")
	}
}

// visitExportList reads "export { a, b as c }", with or without a path.
func visitExportList(r *extract.Reader, statement *treesitter.Node, path string) {
	for item := range statement.FindChild("export_clause").Children() {
		name, alias := item.GetField("name"), item.GetField("alias")
		spec := summary.Export{Path: path, Name: r.GetUnquotedText(name), Alias: r.GetUnquotedText(alias)}
		spec.Modifiers = append(getTypeOnlyModifiers(r, statement), getTypeOnlyModifiers(r, item)...)
		r.AddExport(item, spec)
		if alias != nil && spec.Alias != spec.Name && spec.Alias != "default" {
			markPublic(r.DeclareName(alias, summary.KindVariable, item))
			addExportsScope(r, alias)
		}
	}
}

func visitDefaultExport(r *extract.Reader, statement *treesitter.Node) {
	keyword, value := statement.FindChild("default"), statement.GetField("value")
	if name := defineExportedName(r, statement, value); name != nil {
		r.AddExport(statement, summary.Export{Name: r.GetText(name), Alias: "default"})
		return
	}
	if _, found := defineByValue(r, keyword, summary.KindFunction, statement, value); !found {
		r.DefineName(keyword, summary.KindConstant, statement, value)
		enterNamedObject(r, keyword, value)
	}
}

// defineExportedName returns the exported value's own name, or nil. If value is a named function or class, as in
// "memo(function Row() {})", it also defines that name.
func defineExportedName(r *extract.Reader, statement, value *treesitter.Node) *treesitter.Node {
	inner := unwrapCasts(value)
	if inner.Is("identifier") {
		return inner
	}
	if inner.Is("call_expression") {
		inner = findWrappedFunction(r, statement, inner)
	}
	name := inner.GetField("name")
	if name == nil || !isFunctionValue(inner) && !inner.Is("class") {
		return nil
	}
	d, _ := defineByValue(r, name, summary.KindFunction, statement, value)
	markPublic(d)
	return name
}

// isExportsObject reports whether a node is CommonJS's "exports" or "module.exports".
func isExportsObject(r *extract.Reader, n *treesitter.Node) bool {
	if n.Is("identifier") {
		return r.GetText(n) == "exports"
	}
	module := n.GetField("object")
	return module.Is("identifier") && r.GetText(n.GetField("property")) == "exports" && r.GetText(module) == "module"
}

// visitExportsAssignment reads "module.exports = value".
func visitExportsAssignment(r *extract.Reader, n *treesitter.Node) {
	left, value := n.GetField("left"), n.GetField("right")
	if value.Is("assignment_expression") { // "module.exports = exports = f", or "module.exports = K = class {}"
		value = value.GetField("left")
	}
	if !isExportsObject(r, value) {
		exportModuleValue(r, n, cmp.Or(left.GetField("property"), left), value)
	}
}

// exportModuleValue exports value as the module itself. An anonymous value is defined under the name placeholder.
func exportModuleValue(r *extract.Reader, statement, placeholder, value *treesitter.Node) {
	if object := findObjectLiteral(r, value); object != nil {
		exportObjectEntries(r, object)
		return
	}
	if path, isRequired := getRequiredPath(r, value); isRequired {
		r.AddExport(statement, summary.Export{Path: path, IsWildcard: true, Modifiers: []string{"commonjs"}})
		return
	}
	name := defineExportedName(r, statement, value)
	if name == nil {
		name = placeholder
		defineExportedValue(r, name, statement, value)
	}
	if name != nil {
		r.AddExport(name, summary.Export{Name: r.GetText(name), Alias: "default", Modifiers: []string{"commonjs"}})
	}
}

// exportObjectEntries records each entry of object as an export.
func exportObjectEntries(r *extract.Reader, object *treesitter.Node) {
	object.SetClaim(treesitter.Owned)
	addExportsScope(r, object)
	for entry := range object.Children() {
		spec := summary.Export{Modifiers: []string{"commonjs"}}
		key, value := entry.GetField("key", "name"), entry.GetField("value")
		switch {
		case entry.Is("shorthand_property_identifier"):
			spec.Name = r.GetText(entry)
		case entry.Is("spread_element"):
			spec.IsWildcard = true
			spec.Path, _ = getRequiredPath(r, entry.GetFirstNamed())
			if spec.Path == "" {
				spec.Name = r.GetText(entry.GetFirstNamed())
			}
		case !isStaticName(key):
			continue
		case value.Is("identifier"):
			entry.SetClaim(treesitter.Ignored)
			exportProperty(r, key, entry, value)
			continue
		default:
			recordMemberExport(r, key)
			continue
		}
		r.AddExport(entry, spec)
	}
}

// exportProperty reads "exports.key = value".
func exportProperty(r *extract.Reader, key, owner, value *treesitter.Node) {
	last := value
	for last.Is("assignment_expression") {
		last = last.GetField("right")
	}
	// Compilers pre-initialize exports with "exports.a = exports.b = void 0", and set __esModule.
	isBoilerplate := last.Is("undefined") || last.HasChild("void") || r.GetUnquotedText(key) == "__esModule"
	if key == nil || isBoilerplate {
		return
	}
	unwrapped := unwrapCasts(value)
	if !unwrapped.Is("identifier") {
		defineExportedValue(r, key, owner, value)
		recordMemberExport(r, key)
		return
	}
	spec := summary.Export{Name: r.GetText(unwrapped), Modifiers: []string{"commonjs"}}
	if alias := r.GetUnquotedText(key); alias != spec.Name {
		spec.Alias = alias
		markPublic(r.DeclareName(key, summary.KindVariable, owner))
	}
	r.AddExport(unwrapped, spec)
}

// recordMemberExport records the export of a member of the exports object, which is defined at its key.
func recordMemberExport(r *extract.Reader, key *treesitter.Node) {
	r.AddExport(key, summary.Export{Name: r.GetUnquotedText(key), Modifiers: []string{"commonjs", "member"}})
}

func defineExportedValue(r *extract.Reader, name, owner, value *treesitter.Node) {
	d, found := defineByValue(r, name, summary.KindFunction, owner, value)
	if !found {
		d = r.DefineName(name, summary.KindVariable, owner, value)
		enterNamedObject(r, name, value)
	}
	markPublic(d)
}

// visitCall marks a call, and handles Object.assign and Object.defineProperty on the exports object.
func visitCall(r *extract.Reader, n *treesitter.Node) {
	innermost := n.GetField("function")
	for innermost.Is("call_expression") {
		innermost = innermost.GetField("function")
	}
	if !innermost.Is("identifier") || r.GetText(innermost) != "await" { // the grammar parses "await (a)()" as two calls
		r.MarkCall(n.GetField("function"))
	}
	if !isObjectMethodCall(r, n, "assign", "defineProperty") {
		return
	}
	arguments := slices.Collect(n.GetField("arguments").Children())
	if len(arguments) < 2 || !isExportsObject(r, arguments[0]) {
		return
	}
	if key := arguments[1]; key.Is("string") {
		if r.GetUnquotedText(key) != "__esModule" {
			markPublic(r.DefineName(key, summary.KindVariable, n, n.GetField("arguments").GetLastNamed()))
			recordMemberExport(r, key)
			addExportsScope(r, key)
		}
		return
	}
	for _, argument := range arguments[1:] {
		if argument.Is("object") {
			exportObjectEntries(r, argument)
		}
	}
}
