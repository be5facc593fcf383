package python

// Each name in __all__ is an Export. Adding "other.__all__" produces a wildcard with Path "other". Any other operand,
// whose names are known only at run time, produces a wildcard with the modifier "computed".

import (
	"cmp"
	"slices"
	"strings"

	"github.com/symhist/symhist/history/internal/syntax/extract"
	"github.com/symhist/symhist/history/internal/syntax/summary"
	"github.com/symhist/symhist/history/internal/syntax/treesitter"
)

// formatPath returns a dotted name without any space in it.
func formatPath(r *extract.Reader, n *treesitter.Node) string {
	return strings.Join(strings.Fields(r.GetText(n)), "")
}

func recordImport(r *extract.Reader, n *treesitter.Node) {
	for item := range n.IterField("name") {
		path := formatPath(r, cmp.Or(item.GetField("name"), item))
		r.AddImport(item, summary.Import{Path: path, Alias: r.GetText(item.GetField("alias"))})
	}
}

func recordImportFrom(r *extract.Reader, n *treesitter.Node) {
	path := cmp.Or(formatPath(r, n.GetField("module_name")), "__future__")
	r.AddImport(n.FindChild("wildcard_import"), summary.Import{Path: path, IsWildcard: true})
	for item := range n.IterField("name") {
		name := r.GetText(cmp.Or(item.GetField("name"), item))
		r.AddImport(item, summary.Import{Path: path, Name: name, Alias: r.GetText(item.GetField("alias"))})
	}
}

func isAll(r *extract.Reader, name *treesitter.Node) bool {
	return name.Is("identifier") && r.GetText(name) == "__all__" && r.StartsIn(extract.InFile, name)
}

// recordAllMutation reads __all__.append, extend and remove.
func recordAllMutation(r *extract.Reader, call *treesitter.Node) {
	callee := call.GetField("function")
	if !isAll(r, callee.GetField("object")) {
		return
	}
	arguments := call.GetField("arguments")
	if arguments.Is("argument_list") {
		arguments = arguments.GetFirstNamed()
	}
	switch r.GetText(callee.GetField("attribute")) {
	case "append", "extend":
		recordExports(r, arguments)
	case "remove":
		isRemoved := func(item extract.RawImport) bool { return item.Imported.Name == r.GetUnquotedText(arguments) }
		r.Facts.Summary.Exports = slices.DeleteFunc(r.Facts.Summary.Exports, isRemoved)
	}
}

func recordExports(r *extract.Reader, list *treesitter.Node) {
	r.Facts.Summary.HasExportList = true
	isContainer := func(n *treesitter.Node) bool {
		isSum := n.Is("binary_operator") && n.HasChild("+")
		return isSum || isSequence(n) || n.Is("parenthesized_expression", "list_splat", "set")
	}
	for part := range list.Descendants(isContainer) {
		switch {
		case isContainer(part), isAll(r, part):
		case part.Is("string") && !part.HasChild("interpolation"):
			name := strings.TrimLeft(r.GetText(part), "uUrRfF")
			r.AddExport(part, summary.Export{Name: strings.Trim(name, `"'`)})
		case r.GetText(part.GetField("attribute")) == "__all__":
			r.AddExport(part, summary.Export{Path: formatPath(r, part.GetField("object")), IsWildcard: true})
		default:
			r.AddExport(part, summary.Export{IsWildcard: true, Modifiers: []string{"computed"}})
		}
	}
}
