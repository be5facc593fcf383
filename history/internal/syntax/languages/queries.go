package languages

import (
	"sync"

	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/outline"
	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// ListDefinitions returns the outline of file. Inside functions, it includes only the definitions at offsets. On error,
// the outline is empty.
func ListDefinitions(file *lex.File, offsets []int) (*outline.Outline, error) {
	g := findGrammar(file)
	if g == nil {
		return &outline.Outline{}, nil
	}
	return g.NewQuery(file, offsets).BuildOutline()
}

// FindDefinitions is ListDefinitions restricted to name. If withLocals is set, it includes definitions inside
// functions. Syntax errors are reported only for the declarations that mention name.
func FindDefinitions(file *lex.File, name string, withLocals bool) (*outline.Outline, error) {
	g := findGrammar(file)
	if g == nil {
		return &outline.Outline{}, nil
	}
	return g.FindDefinitions(file, name, withLocals)
}

// Words is a set of words in a file, identified by offset.
type Words struct {
	File    *lex.File
	Offsets []int // in order
	// Tokens returns the file's tokens, or at least those around Offsets.
	Tokens func() *lex.Tokens
}

// NewWords returns the words of file at offsets, which must be sorted.
func NewWords(file *lex.File, offsets []int) Words {
	return Words{File: file, Offsets: offsets, Tokens: file.NewLazyTokenizer(offsets)}
}

// ComputeLabels returns the label of each word. On error, every label is a plain reference.
func (w Words) ComputeLabels() ([]outline.Label, error) { return w.runQuery(false) }

// ComputeScopes is a faster ComputeLabels in which only Scope and Container are reliable.
func (w Words) ComputeScopes() ([]outline.Label, error) { return w.runQuery(true) }

func (w Words) runQuery(scopesOnly bool) ([]outline.Label, error) {
	if len(w.Offsets) == 0 {
		return []outline.Label{}, nil
	}
	g := findGrammar(w.File)
	if g == nil {
		return make([]outline.Label, len(w.Offsets)), nil
	}
	q := g.NewQuery(w.File, w.Offsets)
	if q.File == w.File { // not an embedded program
		q.Tokens = sync.OnceValue(w.Tokens)
	}
	q.ScopesOnly = scopesOnly
	if err := q.Run(); err != nil {
		return make([]outline.Label, len(w.Offsets)), err
	}
	return q.Labels, nil
}

// Summarize returns the summary of file. It is empty on error, and for an unsupported language.
func Summarize(file *lex.File) (*summary.Summary, error) { return summarize(file, false) }

// SummarizeHeaders is like Summarize, but skips function bodies, which account for most of the work.
func SummarizeHeaders(file *lex.File) (*summary.Summary, error) { return summarize(file, true) }

func summarize(file *lex.File, skipsBodies bool) (*summary.Summary, error) {
	g := findGrammar(file)
	if g == nil {
		return outline.NewEmptySummary(file), nil
	}
	q := g.NewQuery(file, nil)
	q.SkipsBodies = skipsBodies
	return q.BuildSummary()
}

// ListChangedDefinitions outlines two versions of a file. In C and C++, a statement that is identical in both is not
// parsed: both outlines contain the same outline.Placeholder instead.
func ListChangedDefinitions(files [2]*lex.File) (outlines [2]*outline.Outline, errs [2]error) {
	if g := GetGrammar(files[0].Lang); g != nil && files[0].Lang == files[1].Lang {
		if splitter, ok := g.Splitter.(outline.StatementSplitter); ok {
			if outlines, ok := splitter.ListChangedDefinitions(g, files); ok {
				return outlines, errs
			}
		}
	}
	for side, file := range files {
		outlines[side], errs[side] = ListDefinitions(file, nil)
	}
	return outlines, errs
}

// SummarizeRange is Summarize for the statements of file that overlap byteRange. It omits #include directives.
func SummarizeRange(file *lex.File, byteRange summary.Range) (*summary.Summary, error) {
	q := findGrammar(file).NewQuery(file, nil)
	q.ByteRange = &byteRange
	return q.BuildSummary()
}
