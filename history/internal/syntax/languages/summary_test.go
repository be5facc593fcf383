//go:build cgo

package languages_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/symhist/symhist/history/internal/syntax/languages"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/summary"
	"github.com/symhist/symhist/history/internal/syntax/syntaxtest"
)

// summaryPrinter prints each scope with its visible names, indented.
type summaryPrinter struct {
	file    *lex.File
	summary *summary.Summary
	out     strings.Builder
}

// formatSummary returns the last section of a golden file, for a language that has SummaryRules.
func formatSummary(t *testing.T, file *lex.File) string {
	t.Helper()
	p := &summaryPrinter{file: file, summary: syntaxtest.MustSummarize(t, file)}
	p.printLine(0, addLabel("package", p.summary.Package))
	if p.summary.HasExportList {
		p.printLine(0, "lists its exports")
	}
	for _, line := range p.summary.UnparsedLines {
		p.printLine(0, fmt.Sprint("unread ", line))
	}
	p.printScope(0, 0)
	return p.out.String()
}

func addLabel(label, text string) string {
	if text == "" {
		return ""
	}
	return label + " " + text
}

// printLine prints the parts that are not empty.
func (p *summaryPrinter) printLine(depth int, parts ...string) {
	parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" })
	if len(parts) > 0 {
		p.out.WriteString(strings.Repeat("  ", depth) + strings.Join(parts, "; ") + "\n")
	}
}

func (p *summaryPrinter) printScope(n, depth int) {
	s := p.summary
	scope := s.Scopes[n]
	first, last := syntaxtest.GetLineNumber(p.file, scope.Range.Start),
		syntaxtest.GetLineNumber(p.file, max(0, scope.Range.End-1))
	title := fmt.Sprintf("%s scope %d-%d", scope.Kind, first, last)
	if scope.Owner == summary.NoIndex {
		p.printLine(depth, append([]string{title}, p.formatDetails(s.GetScopeDetails(n))...)...)
	} else {
		p.printLine(depth, title+" of "+s.Definitions[scope.Owner].Name)
	}
	p.printImports("import", s.Imports, n, depth+1)
	p.printImports("export", s.Exports, n, depth+1)
	for _, d := range s.Definitions {
		details := &s.Details[d.DetailsIndex]
		if details.ScopeIndex != n {
			continue
		}
		name := fmt.Sprint(syntaxtest.GetLineNumber(p.file, d.NameStart), " ", d.Kind, " ", d.Name)
		parts := append([]string{name}, p.formatDetails(details)...)
		if from := details.VisibleFrom; from > scope.Range.Start {
			parts = append(parts, fmt.Sprint("from ", syntaxtest.GetLineNumber(p.file, from)))
		}
		p.printLine(depth+1, parts...)
	}
	for inner := n + 1; inner < len(s.Scopes); inner++ {
		if s.Scopes[inner].Parent == n {
			p.printScope(inner, depth+1)
		}
	}
}

func (p *summaryPrinter) printImports(verb string, imports []summary.Import, scope, depth int) {
	for _, each := range imports {
		if each.ScopeIndex != scope {
			continue
		}
		name := each.Name
		if each.IsWildcard {
			name += "*"
		}
		p.printLine(depth, fmt.Sprint(syntaxtest.GetLineNumber(p.file, each.Range.Start), " ", verb),
			addLabel("path", each.Path),
			addLabel("name", name), addLabel("as", each.Alias), strings.Join(each.Modifiers, " "))
	}
}

func (p *summaryPrinter) formatDetails(d *summary.Details) []string {
	parts := []string{
		strings.Join(strings.Fields(strings.Join(d.Modifiers, " ")), " "),
		addLabel("access", d.Access),
		addLabel("receiver", d.Receiver.Text),
		p.formatParameters("<", d.TypeParameters, ">"),
		p.formatParameters("(", d.Parameters, ")"),
		addLabel("type", d.Type.Text),
	}
	for _, result := range d.Results {
		parts = append(parts, addLabel("result", result.Text))
	}
	for _, thrown := range d.Throws {
		parts = append(parts, addLabel("throws", thrown.Text))
	}
	if d.Initializer.Iota > 0 {
		parts = append(parts, fmt.Sprint("iota ", d.Initializer.Iota))
	}
	for _, supertype := range d.Supertypes {
		parts = append(parts, addLabel(string(supertype.Relation), supertype.Type.Text))
		if supertype.IsPrivate {
			parts = append(parts, "hidden")
		}
	}
	operator := "="
	if d.Initializer.IsIterated {
		operator = "in"
	}
	if d.Initializer.Member != "" {
		operator = fmt.Sprintf(".%s %s", d.Initializer.Member, operator)
	}
	if d.Initializer.TuplePosition > 0 {
		operator = fmt.Sprintf("#%d %s", d.Initializer.TuplePosition, operator)
	}
	return append(parts, addLabel(operator, p.formatSnippet(d.Initializer.Range)))
}

func (p *summaryPrinter) formatParameters(opener string, parameters []summary.Parameter, closer string) string {
	if len(parameters) == 0 {
		return ""
	}
	var all []string
	for _, each := range parameters {
		words := []string{each.Name, each.Type.Text, addLabel("=", p.formatSnippet(each.Default))}
		flagNames := []string{"optional", "variadic", "keyword-only", "positional-only", "self", "private",
			"constraint"}
		for bit, flagName := range flagNames {
			if each.Flags&(1<<bit) != 0 {
				words = append(words, "["+flagName+"]")
			}
		}
		all = append(all, strings.Join(strings.Fields(strings.Join(words, " ")), " "))
	}
	return opener + strings.Join(all, ", ") + closer
}

// formatSnippet returns the beginning of the text of r, on one line.
func (p *summaryPrinter) formatSnippet(r summary.Range) string {
	return fmt.Sprintf("%.40s", strings.Join(strings.Fields(string(p.file.Text[r.Start:r.End])), " "))
}

func TestSummaryContainsEveryLabeledDefinition(t *testing.T) {
	syntaxtest.ForEachSample(t, func(t *testing.T, _ string, file *lex.File) {
		definitions := syntaxtest.MustSummarize(t, file).Definitions
		offsets, tokens := syntaxtest.ListWordOffsets(file), file.Tokens()
		for n, label := range syntaxtest.MustLabel(t, languages.NewWords(file, offsets)) {
			isMatch := func(d summary.Definition) bool {
				return d.Kind == label.Kind && d.NameStart <= offsets[n] && offsets[n] <= d.NameStart+len(d.Name)
			}
			// The summary omits macro parameters, and an alternative header under #else.
			isNeeded := label.Role != summary.Reference && tokens.List[tokens.FindIndex(offsets[n])].IsActive()
			if isNeeded && !slices.ContainsFunc(definitions, isMatch) {
				t.Errorf("the summary lacks the %s at %.30q", label.Kind, file.Text[offsets[n]:])
			}
		}
	})
}

func TestSummaryOfMutatedSourceIsWellFormed(t *testing.T) {
	syntaxtest.ForEachSample(t, func(t *testing.T, _ string, sample *lex.File) {
		rng := rand.New(rand.NewPCG(11, 12))
		for range 10 {
			file := syntaxtest.MutateSample(rng, sample)
			s := syntaxtest.MustSummarize(t, file)
			if !reflect.DeepEqual(s, syntaxtest.MustSummarize(t, file)) {
				t.Fatalf("repeated summaries differ for:\n%s", file.Text)
			}
			for n, scope := range s.Scopes {
				if scope.Parent >= n || scope.Range.End > len(file.Text) {
					t.Fatalf("scope %d is %+v, in:\n%s", n, scope, file.Text)
				}
			}
		}
	})
}

func TestGoSummary(t *testing.T) {
	file := syntaxtest.NewFile("a.go", `package p
import (. "a/b"; x "c")
type T[K any] struct { *x.Base; n int }
func (t *T[K]) f(a, b int, c ...string) (int, error) {
	for k, v := range c { a := a }
}`)
	const expected = `package p
file scope 1-6
  2 import; path a/b; name *
  2 import; path c; as x
  3 struct T; <K any>; embeds *x.Base
  4 method f; receiver *T[K]; (a int, b int, c string [variadic]); result int; result error
`
	if got := formatSummary(t, file); !strings.HasPrefix(got, expected) {
		t.Errorf("got:\n%s", got)
	}
	s := syntaxtest.MustSummarize(t, file)
	inner := s.Definitions[len(s.Definitions)-1]
	details := s.Details[inner.DetailsIndex]
	if inner.Name != "a" || details.VisibleFrom != details.Initializer.Range.End {
		t.Errorf("the inner a is visible in its own value: %+v", details)
	}
}
