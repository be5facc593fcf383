package render

import (
	"fmt"

	"github.com/symhist/symhist/history"
)

// NewFindingPrinter returns a printer for the findings of check. Text formats use compiler-style lines.
func NewFindingPrinter(o *Output) Printer[history.Finding] {
	if o.Format.IsAnnotationFormat() {
		return newAnnotationPrinter(o, buildFindingAnnotation)
	}
	text := newStreamPrinter(func(f history.Finding) {
		location := o.formatLocation(f.Path, f.Line)
		if f.Column > 0 {
			location += fmt.Sprintf(":%d", f.Column)
		}
		o.printf("%s: %s: %s\n", location, o.colorize(red, formatFindingTitle(f)), Sanitize(f.Message))
	})
	return selectPrinter(o, text, false, "rule", "symbol", "path", "line", "message")
}

func formatFindingTitle(f history.Finding) string {
	switch {
	case f.Rule == history.RuleAPI:
		return "break of " + f.Symbol
	case f.Unsure:
		return "possible new use of " + f.Symbol
	}
	return "new use of " + f.Symbol
}

var findingRules = map[history.Rule]rule{
	history.RuleBan: {
		id:      string(history.RuleBan),
		summary: "New use of a symbol that .symhist.toml bans.",
		help:    "Replace the use, or accept it with a comment that contains symhist:allow.",
	},
	history.RuleAPI: {
		id:      string(history.RuleAPI),
		summary: breakingRule.summary,
		help:    "Keep the old definition, or add its name to api.accept in .symhist.toml.",
	},
}

func buildFindingAnnotation(f history.Finding) annotation {
	return annotation{
		rule: findingRules[f.Rule], isError: true, path: f.Path, line: f.Line, occurrence: f.Use, isRemoved: f.Removed,
		title: formatFindingTitle(f), detail: f.Message,
	}
}
