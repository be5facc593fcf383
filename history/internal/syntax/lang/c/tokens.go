package c

// This file adds token-level information to C summaries: directives, and attributes hidden from the parser.

import (
	"strings"

	"github.com/symhist/symhist/history/internal/syntax/extract"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/outline"
	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// summarizeIncludes adds each #include to s. It also sets HasExportList if the file is a C++ module.
func summarizeIncludes(t *lex.Tokens, s *summary.Summary) {
	s.HasExportList = s.Package != ""
	for i, token := range t.List {
		if startsDirective(token) && t.Is(i+1, "include", "include_next", "import") {
			end := findDirectiveEnd(t, i)
			imported := parseImport(t, lex.TokenRange{From: i + 2, To: end})
			imported.Range = summary.Range{Start: t.Start(i), End: t.End(end - 1)}
			s.Imports = append(s.Imports, imported)
		}
	}
}

// describeMacro completes the last definition of the outline, which is a macro, and adds its parameters.
func describeMacro(q *outline.Query, parts extract.DefinitionParts) {
	t := parts.Tokens
	index := q.Outline.Definitions[len(q.Outline.Definitions)-1].DetailsIndex
	details := q.Summary.Summary.Details[index]  // a copy, since each parameter extends the slice
	q.Summary.Hoisted[index] = summary.FileScope // macros always have file scope
	if !parts.Body.IsEmpty() {
		details.Initializer.Range = summary.Range{Start: t.Start(parts.Body.From), End: t.End(parts.Body.To - 1)}
	}
	for i := parts.QualifiedName.To; i < min(parts.Body.From, parts.Whole.To); i++ {
		var parameter summary.Parameter
		switch {
		case t.Kind(i) == lex.Word:
			parameter.Name = string(lex.ToUTF8(t.Text(i)))
			addMacroParameter(q, parameter.Name, i)
		case t.Kind(i) != '.' || !t.HasKind(i-1, "(,"):
			continue
		}
		if t.Kind(i+1) == '.' {
			parameter.Flags = summary.Variadic
		}
		details.Parameters = append(details.Parameters, parameter)
	}
	q.Summary.Summary.Details[index] = details
	if len(details.Parameters) > 0 {
		whole := summary.Range{Start: t.Start(parts.Whole.From), End: t.End(parts.Whole.To - 1)}
		scopes := &q.Summary.Summary.Scopes
		*scopes = append(*scopes, summary.Scope{Kind: summary.FunctionScope, Range: whole, DetailsIndex: index})
	}
}

func addMacroParameter(q *outline.Query, name string, token int) {
	t := q.Tokens()
	q.Outline.Definitions = append(q.Outline.Definitions, summary.Definition{
		Name:         name,
		Kind:         summary.KindArgument,
		Role:         summary.Defines,
		Local:        true,
		Start:        t.Start(token),
		NameStart:    t.Start(token),
		End:          t.End(token),
		DetailsIndex: q.Summary.AddDetails(summary.Details{}),
	})
}

// joinAttributes joins the tokens of each attribute, such as "ALIGN", "(", "8", ")", into one modifier.
func joinAttributes(tokens []string) (modifiers []string) {
	var current strings.Builder
	depth := 0
	for n, token := range tokens {
		current.WriteString(token)
		switch token {
		case "(", "[":
			depth++
		case ")", "]":
			depth--
		}
		isLast := n+1 == len(tokens)
		if isLast || depth <= 0 && tokens[n+1] != "(" {
			modifiers = append(modifiers, current.String())
			current.Reset()
		}
	}
	return modifiers
}
