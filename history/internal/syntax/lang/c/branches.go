package c

// The branches of an #if cannot always be parsed in sequence:
//
//	#ifdef WIDE
//	int f(long a) {
//	#else
//	int f(int a) {
//	#endif
//		return a;
//	}
//
// Such an #if is conflicting. The lexer keeps one branch live and marks the others as shadowed, and the walk skips
// shadowed tokens. Each shadowed branch that the query needs is then walked separately, with that branch live.
//
// Walking the whole file again for each branch would take quadratic time, so the first walk finds a window for each:
// the shortest run of statements in one block that contains the entire #if and splits no other conflicting #if. Above,
// that is the function. Only the window is lexed and walked again, in its original context.

import (
	"slices"

	"github.com/symhist/symhist/history/internal/syntax/extract"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/outline"
	"github.com/symhist/symhist/history/internal/syntax/summary"
	"github.com/symhist/symhist/history/internal/syntax/treesitter"
)

// branchTracker tracks the conflicting #if branches of a file during a walk.
type branchTracker struct {
	// branchIDs maps each token index to the ID of its enclosing conflicting branch, or 0.
	branchIDs []int32
	// A required shadowed branch moves from pending to awaitingWindow when the walk passes it, and to windows when the
	// walk passes the end of its window.
	pending        []lex.TokenRange
	awaitingWindow []lex.TokenRange
	windows        []window
}

// window is a run of complete statements, with the shadowed branches in it that must be parsed.
type window struct {
	tokens   lex.TokenRange
	context  extract.Context
	shadowed []lex.TokenRange
}

// boundary is a position between two statements, where a window may start.
type boundary struct {
	token   int
	context extract.Context
}

// boundaries maps a branch ID to the latest boundary of one block in that branch.
type boundaries map[int32]boundary

// findConflictingBranches returns the branches of each conflicting #if that is not itself shadowed, inner first.
func findConflictingBranches(t *lex.Tokens) []lex.TokenRange {
	var conflicting []lex.TokenRange
	var open [][]int // for each #if that is open, the directives that start its branches
	for i, token := range t.List {
		if !startsDirective(token) {
			continue
		}
		innermost := len(open) - 1
		switch {
		case t.Is(i+1, "if", "ifdef", "ifndef"):
			open = append(open, []int{i})
		case innermost < 0:
		case t.Is(i+1, "else", "elif", "elifdef", "elifndef"):
			open[innermost] = append(open[innermost], i)
		case t.Is(i+1, "endif"):
			open[innermost] = append(open[innermost], i)
			directives := open[innermost]
			open = open[:innermost]
			hasShadowed := slices.ContainsFunc(directives, func(d int) bool { return t.List[d].IsShadowed() })
			if !hasShadowed || token.IsShadowed() {
				continue
			}
			for n := range len(directives) - 1 {
				conflicting = append(conflicting, lex.TokenRange{From: directives[n], To: directives[n+1]})
			}
		}
	}
	return conflicting
}

// findBranches queues the shadowed branches in bounds that the query needs, so that the walk finds their windows.
func (w *walker) findBranches(bounds lex.TokenRange) {
	q, t := w.query, w.tokens
	if q.Outline == nil && !slices.ContainsFunc(q.Targets, w.isShadowedOffset) {
		return
	}
	if selected := findRangeTokens(q); !slices.ContainsFunc(t.List[selected.From:selected.To], lex.Token.IsShadowed) {
		return
	}
	conflicting := findConflictingBranches(t)
	for _, branch := range conflicting {
		start, end := t.Start(branch.From), t.Start(branch.To)
		isNeeded := q.Outline != nil && q.MayAffectName(start, end) || q.HasTarget(start, end)
		isInBounds := bounds.From <= branch.From && branch.To <= bounds.To
		if isNeeded && isInBounds && overlapsRange(q, start, end) && t.List[branch.From].IsShadowed() {
			w.branches.pending = append(w.branches.pending, branch)
		}
	}
	if len(w.branches.pending) == 0 {
		return
	}
	slices.SortFunc(w.branches.pending, func(a, b lex.TokenRange) int { return a.From - b.From })
	// Outer branches go first, so that inner ones overwrite them.
	w.branches.branchIDs = make([]int32, len(t.List))
	for n, branch := range slices.Backward(conflicting) {
		for i := branch.From; i < branch.To && q.Budget.TryCharge(1); i++ {
			w.branches.branchIDs[i] = int32(n + 1)
		}
	}
}

func (w *walker) isShadowedOffset(offset int) bool {
	i := w.tokens.FindIndex(offset)
	return i < len(w.tokens.List) && w.tokens.List[i].IsShadowed()
}

// hasPending reports whether a pending branch starts before the token index before.
func (b *branchTracker) hasPending(before int) bool {
	return len(b.pending) > 0 && b.pending[0].From < before
}

// hasAwaitingWindow reports whether a branch that starts at or after token from has no window yet.
func (b *branchTracker) hasAwaitingWindow(from int) bool {
	return len(b.awaitingWindow) > 0 && b.awaitingWindow[len(b.awaitingWindow)-1].From >= from
}

// visitBoundary records that the walk reached current. Two boundaries in the same branch split no conflicting #if, so
// they delimit the window of the branches between them.
func (b *branchTracker) visitBoundary(current boundary, earlier *boundaries) {
	if len(b.pending) == 0 && len(b.awaitingWindow) == 0 {
		return
	}
	for b.hasPending(current.token) {
		b.awaitingWindow = append(b.awaitingWindow, b.pending[0])
		b.pending = b.pending[1:]
	}
	branchID := int32(0)
	if current.token > 0 {
		branchID = b.branchIDs[current.token-1]
	}
	if start, found := (*earlier)[branchID]; found && b.hasAwaitingWindow(start.token) {
		first, _ := slices.BinarySearchFunc(b.awaitingWindow, start.token, func(r lex.TokenRange, token int) int {
			return r.From - token
		})
		b.windows = append(b.windows, window{
			tokens:   lex.TokenRange{From: start.token, To: current.token},
			context:  start.context,
			shadowed: slices.Clone(b.awaitingWindow[first:]),
		})
		b.awaitingWindow = b.awaitingWindow[:first]
	}
	if *earlier == nil {
		*earlier = boundaries{}
	}
	(*earlier)[branchID] = current
}

// readWindow walks win once per shadowed branch, treating it as a separate file.
func (w *walker) readWindow(win window) error {
	q := w.query
	shift := w.tokens.Start(win.tokens.From)
	file := &lex.File{Lang: q.File.Lang, Text: q.File.Text[shift:w.tokens.End(win.tokens.To-1)]}
	if !q.Budget.TryCharge(len(file.Text)) {
		return treesitter.ErrBudgetExceeded
	}
	for _, branch := range win.shadowed {
		if !q.Budget.TryCharge(len(file.Tokens().List)) {
			return treesitter.ErrBudgetExceeded
		}
		owned := summary.Range{Start: w.tokens.Start(branch.From) - shift, End: w.tokens.Start(branch.To) - shift}
		tokens := file.Tokens().WithActiveBranch(owned.Start)
		walk := func(subquery *outline.Query) error {
			inner := newWalker(subquery)
			inner.depth = w.depth + 1
			bounds := lex.TokenRange{From: tokens.FindIndex(owned.Start), To: tokens.FindIndex(owned.End)}
			return inner.walkFile(win.context, bounds)
		}
		if err := q.RunInWindow(tokens, shift, owned, walk); err != nil {
			return err
		}
	}
	return nil
}
