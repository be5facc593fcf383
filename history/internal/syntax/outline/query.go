package outline

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/symhist/symhist/history/internal/diagnostics"
	"github.com/symhist/symhist/history/internal/syntax/extract"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/summary"
	"github.com/symhist/symhist/history/internal/syntax/treesitter"
)

// Query is one request on one file, together with its result so far.
type Query struct {
	grammar *Grammar
	// Splitter is that of the grammar, unless the caller replaces it.
	Splitter Splitter
	File     *lex.File
	Tokens   func() *lex.Tokens
	Budget   *treesitter.Budget
	cache    *factCache
	// rewritten memoizes the result of getParserText.
	rewritten []byte

	// Targets are the sorted offsets to label. Labels has one element per target.
	Targets []int
	Labels  []Label
	// ScopesOnly skips the parsing that only roles and kinds need.
	ScopesOnly bool

	// Outline is set if the query lists definitions.
	Outline *Outline
	// nameFilter, if set, restricts the outline to one name.
	nameFilter *nameFilter
	// Summary is set if the query builds a Summary in addition to the outline.
	Summary *SummaryBuilder
	// ByteRange, if set, restricts the summary to one range of the file.
	ByteRange *summary.Range
	// SkipsBodies restricts the summary to the code that the outline needs.
	SkipsBodies bool

	// If File is a window of a larger file (RunInWindow), Shift is its offset in that file, and ownedRange is the
	// range of that file for which this query reports results.
	Shift      int
	ownedRange summary.Range
}

// NewQuery returns a query that labels the words of file, or of its embedded program, at the sorted offsets targets.
func (g *Grammar) NewQuery(file *lex.File, targets []int) *Query {
	file = file.Program()
	return &Query{
		grammar:    g,
		Splitter:   g.Splitter,
		File:       file,
		Tokens:     file.Tokens,
		Budget:     newBudget(len(file.Text)),
		cache:      &sharedCache,
		Targets:    targets,
		Labels:     make([]Label, len(targets)),
		ownedRange: summary.Range{End: len(file.Text)},
	}
}

// HasTarget reports whether [start, end) contains a target. In a full summary, every word is a target.
func (q *Query) HasTarget(start, end int) bool {
	return q.Summary != nil && !q.SkipsBodies || hasOffset(q.Targets, start, end)
}

// OwnsOffset reports whether q reports the results at offset. In a window, offset includes Shift.
func (q *Query) OwnsOffset(offset int) bool { return q.ownedRange.Contains(offset) }

// CatchPanic must be deferred. It converts a panic to an error, so that a bug affects only the file that triggers it.
func CatchPanic(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("internal error in symhist while parsing: %v", cause)
	}
}

// Run fills in q.Labels and, if it is set, q.Outline.
func (q *Query) Run() (err error) {
	defer CatchPanic(&err)
	if !treesitter.CanParse {
		return diagnostics.ErrNoParser
	}
	if err := q.Splitter.Run(q); err != nil {
		return err
	}
	if q.Summary != nil && q.ByteRange == nil && q.grammar.SummarizeTokens != nil {
		q.grammar.SummarizeTokens(q.Tokens(), &q.Summary.Summary)
	}
	return q.checkContainers()
}

// newFileInput returns the Input for a tree whose positions are file offsets.
func (q *Query) newFileInput() extract.Input {
	return extract.Input{Extractor: &q.grammar.Extractor, Text: string(q.File.Text), ForSummary: q.Summary != nil}
}

// TokenParser is the Splitter of a language without a tree-sitter grammar, and replaces its parser and rules. It calls
// the methods of r in source order, with nodes from extract.NewTokenNode.
type TokenParser func(r *extract.Reader, t *lex.Tokens)

// Run implements Splitter.
func (parse TokenParser) Run(q *Query) error {
	if !q.Budget.TryCharge(len(q.Tokens().List)) {
		return treesitter.ErrBudgetExceeded
	}
	r := extract.NewReader(q.newFileInput())
	parse(r, q.Tokens())
	recordUnmatchedBrackets(r.Facts, q.Tokens())
	q.applyFacts(r.FinalizeFacts())
	return nil
}

// recordUnmatchedBrackets marks each unmatched bracket as unparsed, because the end of its block is uncertain.
func recordUnmatchedBrackets(f *extract.Facts, t *lex.Tokens) {
	for i, token := range t.List {
		if (token.IsOpener() || token.IsCloser()) && t.GetMatch(i) < 0 {
			f.HasError = true
			f.Unparsed = append(f.Unparsed, treesitter.Extent{Start: token.Start, End: token.End})
		}
	}
}

// applyFacts fills in the result from found, whose positions are file offsets.
func (q *Query) applyFacts(found *extract.Facts) {
	whole := &Excerpt{Text: q.File.Text, chunks: []chunk{{length: len(q.File.Text)}}}
	parsed := ParsedExcerpt{Excerpt: whole, Facts: found}
	for n, offset := range q.Targets {
		q.Labels[n] = parsed.GetLabel(offset)
	}
	if q.Outline != nil {
		q.CollectDefinitions(parsed, nil)
	}
}

// ParseExcerpt returns the facts of e, whose context in the file is enclosing.
func (q *Query) ParseExcerpt(e *Excerpt, enclosing extract.Context) (ParsedExcerpt, error) {
	s := extract.Input{Extractor: &q.grammar.Extractor, Text: string(e.Text), ContentStart: e.ContentStart,
		ForSummary: q.Summary != nil}
	f, err := q.cache.getOrParse(s, q.Budget)
	return ParsedExcerpt{Excerpt: e, Facts: f, Enclosing: enclosing}, err
}

// checkContainers returns an error if the result contains a container name that may have been truncated.
func (q *Query) checkContainers() error {
	for n := range q.Labels {
		if len(q.Labels[n].Container) > extract.MaxContainerLength {
			return ErrContainerTooLong
		}
	}
	if q.Outline == nil {
		return nil
	}
	for n := range q.Outline.Definitions {
		if len(q.Outline.Definitions[n].Container) > extract.MaxContainerLength {
			return ErrContainerTooLong
		}
	}
	return nil
}

// RunInWindow calls run with a subquery on a window: a range of q's file that starts at the offset shift, and that was
// lexed separately into tokens. The subquery's results in the window's byte range owned become results of q.
func (q *Query) RunInWindow(tokens *lex.Tokens, shift int, owned summary.Range, run func(*Query) error) error {
	first, _ := slices.BinarySearch(q.Targets, shift+owned.Start)
	end, _ := slices.BinarySearch(q.Targets, shift+owned.End)
	subquery := &Query{
		grammar:     q.grammar,
		File:        tokens.File,
		Tokens:      func() *lex.Tokens { return tokens },
		Budget:      q.Budget,
		cache:       q.cache,
		Labels:      q.Labels[first:end], // so that it overwrites them
		ScopesOnly:  q.ScopesOnly,
		Summary:     q.Summary,
		SkipsBodies: q.SkipsBodies,
		Shift:       q.Shift + shift,
	}
	subquery.ownedRange = summary.Range{Start: subquery.Shift + owned.Start, End: subquery.Shift + owned.End}
	for _, offset := range q.Targets[first:end] {
		subquery.Targets = append(subquery.Targets, offset-shift)
	}
	if q.Outline == nil {
		return run(subquery)
	}
	subquery.Outline = &Outline{}
	if err := run(subquery); err != nil {
		return err
	}
	q.Outline.mergeWindow(subquery.Outline, shift, owned)
	return nil
}

// mergeWindow adds the entries of window that lie entirely within owned, moved by shift. This excludes an alternative
// header for a body that o already has.
func (o *Outline) mergeWindow(window *Outline, shift int, owned summary.Range) {
	for _, d := range window.Definitions {
		if owned.Start <= d.NameStart && d.End <= owned.End {
			d.Start += shift
			d.NameStart += shift
			d.End += shift
			o.Definitions = append(o.Definitions, d)
		}
	}
	for _, unparsed := range window.Unparsed {
		if start, end := unparsed[0], unparsed[1]; owned.Start <= start && end <= owned.End {
			o.Unparsed = append(o.Unparsed, [2]int{start + shift, end + shift})
		}
	}
}

// getParserText returns the file's text with the grammar's rewrites applied.
//
// A grammar lags behind its language. Where it rejects valid code, the language's rewrite function substitutes
// supported code of the same length: "safe fn f();" becomes " fn f();". Only the parser sees the result. Rules, headers
// and hashes use the original text.
func (q *Query) getParserText() []byte {
	if q.grammar.Rewrite == nil {
		return q.File.Text
	}
	if q.rewritten == nil {
		q.rewritten = bytes.Clone(q.File.Text)
		q.grammar.Rewrite(q.Tokens(), q.rewritten)
	}
	return q.rewritten
}
