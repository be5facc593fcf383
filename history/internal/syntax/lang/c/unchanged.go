package c

// Two versions of a C file share most statements, which a comparison does not need. ListChangedDefinitions first hashes
// each file-level and namespace-level statement of both versions, using only tokens. A statement that occurs equally
// often in both is then skipped instead of parsed.

import (
	"maps"
	"slices"
	"strconv"

	"github.com/cespare/xxhash/v2"

	"github.com/symhist/symhist/history/internal/syntax/extract"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/outline"
	"github.com/symhist/symhist/history/internal/syntax/summary"
	"github.com/symhist/symhist/history/internal/syntax/treesitter"
)

// statementCounts counts statements by their hashes.
type statementCounts map[uint64]int

// ListChangedDefinitions implements outline.StatementSplitter.
func (statementSplitter) ListChangedDefinitions(g *outline.Grammar,
	files [2]*lex.File) (outlines [2]*outline.Outline, ok bool) {
	common, err := findCommonStatements(g, files)
	if err != nil {
		return outlines, false
	}
	for side, file := range files {
		q := g.NewQuery(file, nil)
		q.Splitter = statementSplitter{unchanged: common}
		outlines[side], err = q.BuildOutline()
		if err != nil {
			return outlines, false
		}
	}
	// countStatements recognizes namespaces from tokens, and the walk from a parse. If they disagree, one version may
	// have skipped a statement that the other parsed.
	if !maps.Equal(countPlaceholders(outlines[0]), countPlaceholders(outlines[1])) {
		return outlines, false
	}
	dropUnusedPlaceholders(outlines)
	return outlines, true
}

// findCommonStatements returns the statements that occur equally often in both files.
func findCommonStatements(g *outline.Grammar, files [2]*lex.File) (common statementCounts, err error) {
	defer outline.CatchPanic(&err)
	counts := [2]statementCounts{{}, {}}
	for side, file := range files {
		w := newWalker(g.NewQuery(file, nil))
		if err := w.countStatements(w.getFullRange(), extract.Context{}, counts[side]); err != nil {
			return nil, err
		}
	}
	common = counts[0]
	maps.DeleteFunc(common, func(hash uint64, count int) bool { return count != counts[1][hash] })
	return common, nil
}

// countStatements adds the statements of block, including those in its namespaces, to counts.
func (w *walker) countStatements(block lex.TokenRange, enclosing extract.Context, counts statementCounts) error {
	if w.depth > outline.MaxBlockDepth {
		return outline.ErrTooDeep
	}
	w.depth++
	defer func() { w.depth-- }()
	for first := w.splitter.findNextLive(block.From); first < block.To; {
		tokens, kind := w.splitter.findStatement(first, block.To, enclosing)
		if hash, ok := w.hashStatement(tokens, kind, enclosing); ok {
			counts[hash]++
		}
		if w.query.Budget.IsExceeded() {
			return treesitter.ErrBudgetExceeded
		}
		if body, inside, ok := w.matchNamespace(tokens, enclosing); ok {
			if err := w.countStatements(body, inside, counts); err != nil {
				return err
			}
		}
		first = w.splitter.findNextLive(tokens.To)
	}
	return nil
}

// matchNamespace returns the body and inner context of `namespace {}`, `namespace n {}` or `extern "C" {}`.
func (w *walker) matchNamespace(tokens lex.TokenRange,
	enclosing extract.Context) (body lex.TokenRange, inside extract.Context, ok bool) {
	closer := tokens.To - 1
	open := w.tokens.GetMatch(closer)
	isUnnamed := open == tokens.From+1
	isNamed := open == tokens.From+2
	if w.tokens.Kind(closer) != '}' || !isUnnamed && !isNamed {
		return body, inside, false
	}
	h := w.splitter.parseBlockHeader(tokens.From, open)
	inside = extract.Context{Container: extract.JoinNames(enclosing.Container, h.name), Access: enclosing.Access}
	if isUnnamed {
		inside.Access = hiddenAccess
	}
	return lex.TokenRange{From: open + 1, To: closer}, inside, h.keyword == "namespace"
}

// hashStatement hashes all inputs of a statement's definitions: its text, its context, and the preceding comment, which
// may deprecate it. It returns false for a statement with a shadowed branch, because the choice of the live branch
// depends on text outside the statement.
func (w *walker) hashStatement(tokens lex.TokenRange, kind statementKind,
	enclosing extract.Context) (hash uint64, ok bool) {
	w.query.Budget.ChargeWork(tokens.To - tokens.From)
	if slices.ContainsFunc(w.tokens.List[tokens.From:tokens.To], lex.Token.IsShadowed) {
		return 0, false
	}
	var digest xxhash.Digest
	digest.ResetWithSeed(uint64(kind))
	start := int32(0)
	if tokens.From > 0 {
		start = w.tokens.List[tokens.From-1].End
		// A comment on the same line as the previous token belongs to that token.
		_, _ = digest.WriteString("after a token")
	}
	for _, part := range [...]string{"\x00", enclosing.Container, "\x00", enclosing.Access, "\x00"} {
		_, _ = digest.WriteString(part) // a digest never fails
	}
	_, _ = digest.Write(w.query.File.Text[start:w.tokens.List[tokens.To-1].End])
	return digest.Sum64(), true
}

// skipUnchanged adds a placeholder to the outline and returns true if both versions contain the statement.
func (w *walker) skipUnchanged(tokens lex.TokenRange, kind statementKind, enclosing extract.Context) bool {
	if len(w.unchanged) == 0 {
		return false
	}
	hash, ok := w.hashStatement(tokens, kind, enclosing)
	if !ok || w.unchanged[hash] == 0 {
		return false
	}
	const maxRadix = 36
	start := w.tokens.Start(tokens.From)
	w.query.Outline.Definitions = append(w.query.Outline.Definitions, summary.Definition{
		Name:      strconv.FormatUint(hash, maxRadix),
		Kind:      outline.Placeholder,
		Start:     start,
		NameStart: start,
		End:       start + 1,
	})
	return true
}

func countPlaceholders(o *outline.Outline) map[string]int {
	counts := make(map[string]int, len(o.Definitions))
	for n := range o.Definitions {
		if d := &o.Definitions[n]; d.Kind == outline.Placeholder {
			counts[d.Name]++
		}
	}
	return counts
}

// dropUnusedPlaceholders keeps only the placeholders that are adjacent to a definition in either version.
func dropUnusedPlaceholders(outlines [2]*outline.Outline) {
	needed := map[string]bool{}
	for _, o := range outlines {
		for n := 1; n < len(o.Definitions); n++ {
			before, after := &o.Definitions[n-1], &o.Definitions[n]
			if before.Kind != outline.Placeholder || after.Kind != outline.Placeholder {
				needed[before.Name] = true
				needed[after.Name] = true
			}
		}
	}
	isUnused := func(d summary.Definition) bool { return d.Kind == outline.Placeholder && !needed[d.Name] }
	for _, o := range outlines {
		// A comparison retains many outlines, so clone the slice to release its unused capacity.
		o.Definitions = slices.Clone(slices.DeleteFunc(o.Definitions, isUnused))
	}
}
