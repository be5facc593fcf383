// Package bash is the outline.Grammar of shell scripts: its split rules, node rules and summary rules.
package bash

import (
	"slices"
	"strings"
	"sync"

	"github.com/symhist/symhist/history/internal/syntax/extract"
	"github.com/symhist/symhist/history/internal/syntax/outline"
	"github.com/symhist/symhist/history/internal/syntax/summary"
	"github.com/symhist/symhist/history/internal/syntax/treesitter"
)

// LoadGrammar returns the grammar of shell scripts, which it builds on first use.
var LoadGrammar = sync.OnceValue(func() *outline.Grammar {
	return &outline.Grammar{
		Parser:   treesitter.NewParser(binding),
		Splitter: newSplitRules(),
		Rules: map[string]extract.Rule{
			"function_definition": visitFunction,
			"variable_assignment": visitAssignment,
			"declaration_command": visitDeclaration,
			"for_statement": func(r *extract.Reader, n *treesitter.Node) {
				markVariable(r, n.GetField("variable"))
			},
			"binary_expression": visitArithmetic,
			"expansion":         visitExpansion,
			"command":           visitCommand,
		},
		SummaryRules:            newSummaryRules(),
		IsPublic:                func(*summary.Definition, []string, extract.Context) bool { return true },
		AllowsUnmatchedBrackets: true, // the patterns of a case statement
	}
})

func visitFunction(r *extract.Reader, n *treesitter.Node) {
	d := r.DefineFunction(n.GetField("name"), n, nil, n.GetField("body"))
	// "function f" and "f()" are equivalent
	d.QualifiedName = treesitter.Extent{Start: d.Whole.Start, End: d.Body.Start}
}

// getAssignedName returns a of "a=1" or "a[i]=1".
func getAssignedName(assignment *treesitter.Node) *treesitter.Node {
	name := assignment.GetField("name")
	if name.Is("subscript") {
		return name.GetField("name")
	}
	return name
}

func visitAssignment(r *extract.Reader, n *treesitter.Node) {
	defineVariable(r, getAssignedName(n), n, n.GetField("value"))
}

// visitDeclaration defines the names without a value in "local a b".
func visitDeclaration(r *extract.Reader, n *treesitter.Node) {
	// These only export or print names defined elsewhere. With -f and -F, the names are functions.
	if n.HasChild("export") || strings.ContainsAny(collectOptions(r, n), "fFp") {
		return
	}
	for name := range n.Children() {
		if name.Is("variable_name") {
			defineVariable(r, name, name, nil)
		}
	}
}

// collectOptions returns the letters of the options that follow the keyword of a declaration.
func collectOptions(r *extract.Reader, declaration *treesitter.Node) (letters string) {
	for option := declaration.GetFirstNamed(); option.Is("word") && r.HasPrefix(option, "-"); option = option.Next {
		letters += r.GetText(option)[1:]
	}
	return letters
}

// isLocalDeclaration reports whether n is a command that declares function-local variables.
func isLocalDeclaration(r *extract.Reader, n *treesitter.Node) bool {
	isDeclaration := n.Is("declaration_command") && n.First.Is("local", "declare", "typeset")
	return isDeclaration && r.StartsIn(extract.InBody, n) && !strings.Contains(collectOptions(r, n), "g")
}

// defineVariable defines name as a variable, which is global unless its function declares it local.
func defineVariable(r *extract.Reader, name, owner, value *treesitter.Node) {
	switch {
	case owner.Parent.Is("command"): // "A=1 command" sets it for that command only
		r.MarkName(name, summary.Defines, summary.KindVariable)
	case isLocalDeclaration(r, owner.Parent):
		r.MarkLocal(name)
	default:
		r.DefineName(name, summary.KindVariable, owner, value)
	}
}

// markVariable marks name as an implicitly bound variable, which the outline does not list.
func markVariable(r *extract.Reader, name *treesitter.Node) {
	text := r.GetText(name)
	if text != "" && !strings.ContainsAny(text, `$-[/."'`+"`") {
		r.MarkName(name, summary.Defines, summary.KindVariable)
	}
}

// visitArithmetic handles the assignment "(( a = 1 ))". In "[ a = b ]", "=" is a comparison.
func visitArithmetic(r *extract.Reader, n *treesitter.Node) {
	if n.HasChild("=") && n.Parent.HasChild("((", "$((") {
		markVariable(r, n.GetField("left"))
	}
}

// visitExpansion handles "${a:=default}", which also assigns.
func visitExpansion(r *extract.Reader, n *treesitter.Node) {
	if name := n.GetFirstNamed(); name.Is("variable_name") && name.Next.Is(":=", "=") {
		markVariable(r, name)
	}
}

func visitCommand(r *extract.Reader, n *treesitter.Node) {
	name := n.GetField("name")
	r.MarkCall(name)
	if findVariables := bindingBuiltins[r.GetText(name)]; findVariables != nil {
		for _, variable := range findVariables(r, slices.Collect(n.IterField("argument"))) {
			markVariable(r, variable)
		}
	}
}

// bindingBuiltins maps each builtin that binds variables to a function that selects them from its arguments.
var bindingBuiltins = map[string]func(r *extract.Reader, arguments []*treesitter.Node) []*treesitter.Node{
	"read":      newOperandFilter("dinNptu"), // not -a, whose argument is a name too
	"mapfile":   newOperandFilter("dnOsuCc"),
	"readarray": newOperandFilter("dnOsuCc"),
	"getopts": func(_ *extract.Reader, arguments []*treesitter.Node) []*treesitter.Node { // getopts LETTERS name
		return arguments[min(1, len(arguments)):min(2, len(arguments))]
	},
	"printf": func(r *extract.Reader, arguments []*treesitter.Node) []*treesitter.Node { // printf -v name FORMAT
		if len(arguments) > 1 && r.GetText(arguments[0]) == "-v" {
			return arguments[1:2]
		}
		return nil
	},
	"let": findAssignedNames,
}

// newOperandFilter returns a function that selects the operands. valueOptions lists the options with a value.
func newOperandFilter(valueOptions string) func(*extract.Reader, []*treesitter.Node) []*treesitter.Node {
	return func(r *extract.Reader, arguments []*treesitter.Node) (operands []*treesitter.Node) {
		for i := 0; i < len(arguments); i++ {
			letters, isOption := strings.CutPrefix(r.GetText(arguments[i]), "-")
			if !isOption {
				operands = append(operands, arguments[i])
				continue
			}
			valueFollows := letters != "" && strings.IndexAny(letters, valueOptions) == len(letters)-1
			if valueFollows { // in "-rp prompt", but not in "-n1"
				i++
			}
		}
		return operands
	}
}

// findAssignedNames returns the a of each argument of the form "a=1".
func findAssignedNames(r *extract.Reader, arguments []*treesitter.Node) (names []*treesitter.Node) {
	for _, argument := range arguments {
		if length := strings.Index(r.GetText(argument), "="); length > 0 {
			names = append(names, treesitter.NewRangeNode(argument.Start, argument.Start+int32(length)))
		}
	}
	return names
}
