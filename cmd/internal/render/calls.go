package render

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/symhist/symhist/history"
)

// NewCallersPrinter returns a printer for call trees rooted at the callees.
func NewCallersPrinter(o *Output) Printer[history.Call] {
	return newCallPrinter(o, getCallee, getCaller)
}

// NewCalleesPrinter returns a printer for call trees rooted at the callers.
func NewCalleesPrinter(o *Output) Printer[history.Call] {
	return newCallPrinter(o, getCaller, getCallee)
}

// callNode is a node of the call graph. It is keyed by name and path, not by line, so overloads share a node.
type callNode struct {
	name, path string
}

// callEndpoint is a node, with the definition that one call refers to.
type callEndpoint struct {
	callNode
	definition history.Definition
}

func getCaller(c history.Call) callEndpoint {
	return callEndpoint{name: FormatFullName(&c.Caller), path: c.Caller.Path, definition: c.Caller}
}

func getCallee(c history.Call) callEndpoint {
	name := cmp.Or(c.Outside, FormatFullName(&c.Callee))
	return callEndpoint{name: name, path: c.Callee.Path, definition: c.Callee}
}

func newCallPrinter(o *Output, getParent, getChild func(history.Call) callEndpoint) Printer[history.Call] {
	if o.Format == Dot {
		return o.newDotPrinter()
	}
	tree := &callTree{out: o, getParent: getParent, getChild: getChild, callsByParent: map[callNode][]history.Call{}}
	text := Printer[history.Call]{Print: tree.addCall, End: tree.printTrees}
	if o.Format == Grep {
		text = newStreamPrinter(o.printCallGrepLine)
	}
	columns := []string{"caller.name", "caller.path", "line", "callee.name", "callee.path", "count", "depth", "change"}
	if o.MayBeUnsure {
		columns = append(columns, "unsure")
	}
	return selectPrinter(o, text, false, columns...)
}

// printCallGrepLine prints the location of the first call of the edge c.
func (o *Output) printCallGrepLine(c history.Call) {
	edge := Sanitize(getCaller(c).name + " -> " + getCallee(c).name)
	o.printf("%s:%d:%s%s%s\n", o.formatGrepPath(c.Caller.Path), c.Line, o.formatChangeMarker(c), edge,
		o.formatCallDetails(c))
}

// callTree buffers all calls, since they arrive breadth-first and are printed depth-first.
type callTree struct {
	out                 *Output
	getParent, getChild func(history.Call) callEndpoint
	// parents are ordered by their first call. Entries of callsByParent are deleted once they are printed.
	parents       []callEndpoint
	callsByParent map[callNode][]history.Call
}

func (t *callTree) addCall(c history.Call) {
	parent := t.getParent(c)
	if t.callsByParent[parent.callNode] == nil {
		t.parents = append(t.parents, parent)
	}
	t.callsByParent[parent.callNode] = append(t.callsByParent[parent.callNode], c)
}

func (t *callTree) printTrees() {
	for _, parent := range t.parents {
		if t.callsByParent[parent.callNode] != nil {
			t.out.printf("%s%s\n", t.out.colorize(bold, parent.name), t.out.formatEndpointLocation(parent))
			t.printChildren(parent.callNode, "")
		}
	}
}

// printChildren prints the calls of parent. It expands each node only at its minimum depth.
func (t *callTree) printChildren(parent callNode, indent string) {
	o, calls := t.out, t.callsByParent[parent]
	delete(t.callsByParent, parent)
	for n, c := range calls {
		branch, childIndent := "├─ ", "│  "
		if n == len(calls)-1 {
			branch, childIndent = "└─ ", "   "
		}
		child := t.getChild(c)
		label := o.formatChangeMarker(c) + Sanitize(child.name) + o.formatEndpointLocation(child)
		o.printf("%s%s%s\n", o.colorize(dim, indent+branch), label, o.formatCallDetails(c))
		if next := t.callsByParent[child.callNode]; next != nil && next[0].Depth > c.Depth {
			t.printChildren(child.callNode, indent+childIndent)
		}
	}
}

func (o *Output) formatEndpointLocation(endpoint callEndpoint) string {
	switch {
	case endpoint.path == "":
		return ""
	case endpoint.definition.Line == 0:
		return "  " + o.formatPath(endpoint.path) + "  " + o.colorize(dim, "top level")
	}
	return "  " + o.formatDefinitionLocation(&endpoint.definition)
}

func (o *Output) formatChangeMarker(c history.Call) string {
	if c.Change == "" {
		return ""
	}
	return o.colorize(changeColors[c.Change], string(c.Change)) + " "
}

func (o *Output) formatCallDetails(c history.Call) string {
	if c.Count == 1 {
		return o.formatUnsureMarker(c.Unsure)
	}
	return "  " + o.colorize(dim, FormatCount(c.Count, "call")) + o.formatUnsureMarker(c.Unsure)
}

// newDotPrinter returns a printer for calls in Graphviz DOT format.
func (o *Output) newDotPrinter() Printer[history.Call] {
	o.printf("digraph calls {\n  rankdir=LR;\n  node [shape=box];\n")
	nodeIDs := map[callNode]int{}
	getNodeID := func(endpoint callEndpoint) int {
		if nodeIDs[endpoint.callNode] == 0 {
			nodeIDs[endpoint.callNode] = len(nodeIDs) + 1
			label := escapeDot(endpoint.name)
			if endpoint.path != "" {
				label += `\n` + escapeDot(endpoint.path)
			}
			o.printf("  n%d [label=\"%s\"];\n", nodeIDs[endpoint.callNode], label)
		}
		return nodeIDs[endpoint.callNode]
	}
	return Printer[history.Call]{
		Print: func(c history.Call) {
			from, to := getNodeID(getCaller(c)), getNodeID(getCallee(c))
			o.printf("  n%d -> n%d%s;\n", from, to, formatDotAttributes(c))
		},
		End: func() { o.printf("}\n") },
	}
}

var dotEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")

// escapeDot escapes text for a quoted label.
func escapeDot(text string) string { return dotEscaper.Replace(Sanitize(text)) }

var dotColors = map[history.ChangeKind]string{history.Added: "darkgreen", history.Removed: "red"}

func formatDotAttributes(c history.Call) string {
	var attributes []string
	label := string(c.Change)
	if c.Count > 1 {
		label = strings.TrimSpace(fmt.Sprint(label, " ", c.Count))
	}
	if label != "" {
		attributes = append(attributes, fmt.Sprintf("label=%q", label))
	}
	if c.Change != "" {
		attributes = append(attributes, "color="+dotColors[c.Change])
	}
	if c.Unsure {
		attributes = append(attributes, "style=dashed")
	}
	if len(attributes) == 0 {
		return ""
	}
	return " [" + strings.Join(attributes, ", ") + "]"
}
