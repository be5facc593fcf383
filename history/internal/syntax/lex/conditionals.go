package lex

import (
	"cmp"
	"slices"
)

// The branches of an #if usually contain complete statements, and can be read in sequence. These cannot:
//
//	#ifdef WIDE
//	int f(long x) {
//	#else
//	int f(int x) {
//	#endif
//
// Here one branch is active and the others are marked Shadowed, so that the active code's brackets are balanced.

// directive is a preprocessor line.
type directive struct {
	token int // the index of its #
	depth int // the net number of brackets opened by the code before it
}

// branch is the tokens from one directive of an #if up to the next.
type branch struct {
	from, to    int
	depthDelta  int  // the net number of brackets that it opens
	endsInParen bool // its last code token is a ), as in a function header
	isDisabled  bool // by #if 0
}

// conditional is an #if whose #endif has not been reached.
type conditional struct {
	depth    int // the bracket depth at the #if
	branches []branch
}

// noOffset is an offset outside every branch.
const noOffset = -1

// WithActiveBranch returns a copy of t in which the #if branches that contain offset are active.
func (t *Tokens) WithActiveBranch(offset int) *Tokens {
	clone := &Tokens{File: t.File, List: slices.Clone(t.List), directives: t.directives}
	for i := range clone.List {
		clone.List[i].Flags &^= Shadowed
	}
	clone.matchBrackets(offset)
	return clone
}

// shadowBranches marks the inactive branches as Shadowed. The branches that contain activeOffset are active.
func (t *Tokens) shadowBranches(activeOffset int) {
	r := branchReader{tokens: t, activeOffset: activeOffset}
	for _, d := range t.directives {
		r.advanceToDirective(d)
		switch name := d.token + 1; {
		case t.Is(name, "if", "ifdef", "ifndef"):
			r.open = append(r.open, conditional{depth: r.depth})
			r.startBranch(branch{from: d.token, isDisabled: t.Is(name+1, "0")})
		case len(r.open) == 0: // a stray #else or #endif ends nothing
		case t.Is(name, "else", "elif", "elifdef", "elifndef"):
			r.endBranch(d.token)
			r.startBranch(branch{from: d.token})
		case t.Is(name, "endif"):
			r.endBranch(d.token)
			r.endConditional()
		}
	}
	t.markShadowed(r.shadowed)
}

// branchReader iterates over a file's directives, and collects the branches to shadow.
type branchReader struct {
	tokens       *Tokens
	activeOffset int

	open     []conditional
	shadowed []branch

	// These describe the current directive.
	depth      int // the bracket depth, counting only one branch of each #if
	totalDepth int // the same, counting every branch
	codeBefore int // the last token before it that is in no directive
	codeAfter  int // the first such token after it
}

func (r *branchReader) advanceToDirective(d directive) {
	r.depth += d.depth - r.totalDepth
	r.totalDepth = d.depth
	// Consecutive directives have the same surrounding code.
	if startsRun := d.token >= r.codeAfter; startsRun {
		r.codeBefore = d.token - 1
		r.codeAfter = r.tokens.skipDirectives(d.token)
	}
}

func (r *branchReader) getInnermost() *conditional { return &r.open[len(r.open)-1] }

func (r *branchReader) startBranch(b branch) {
	c := r.getInnermost()
	c.branches = append(c.branches, b)
}

func (r *branchReader) endBranch(endToken int) {
	c := r.getInnermost()
	b := &c.branches[len(c.branches)-1]
	b.to = endToken
	b.depthDelta = r.depth - c.depth
	b.endsInParen = r.codeBefore > b.from && r.tokens.Kind(r.codeBefore) == ')'
	r.depth = c.depth
}

func (r *branchReader) endConditional() {
	c := r.getInnermost()
	if blockFollows := r.tokens.Kind(r.codeAfter) == '{'; c.hasExclusiveBranches(blockFollows) {
		active, others := c.selectBranch(r.tokens, r.activeOffset)
		r.depth += active.depthDelta
		r.shadowed = append(r.shadowed, others...)
	}
	r.open = r.open[:len(r.open)-1]
}

// skipDirectives returns the first token from i on that is in no directive.
func (t *Tokens) skipDirectives(i int) int {
	for i < len(t.List) && t.List[i].Flags&InDirective != 0 {
		i++
	}
	return i
}

// hasExclusiveBranches reports whether the branches are alternatives within one construct, such as two headers.
func (c *conditional) hasExclusiveBranches(blockFollows bool) bool {
	return slices.ContainsFunc(c.branches, func(b branch) bool {
		return b.depthDelta != 0 || b.endsInParen && blockFollows
	})
}

// selectBranch selects the branch that contains activeOffset, or else the first that is not disabled, or else none.
func (c *conditional) selectBranch(t *Tokens, activeOffset int) (active branch, others []branch) {
	chosen := slices.IndexFunc(c.branches, func(b branch) bool {
		return int(t.List[b.from].Start) <= activeOffset && activeOffset < int(t.List[b.to].Start)
	})
	if chosen < 0 {
		chosen = slices.IndexFunc(c.branches, func(b branch) bool { return !b.isDisabled })
	}
	if chosen < 0 {
		return branch{}, c.branches
	}
	return c.branches[chosen], slices.Concat(c.branches[:chosen], c.branches[chosen+1:])
}

// markShadowed sets Shadowed on the tokens of branches. It visits each token once, regardless of nesting.
func (t *Tokens) markShadowed(branches []branch) {
	slices.SortFunc(branches, func(a, b branch) int { return cmp.Compare(a.from, b.from) })
	next := 0
	for _, b := range branches {
		next = max(next, b.from)
		for ; next < b.to; next++ {
			t.List[next].Flags |= Shadowed
		}
	}
}
