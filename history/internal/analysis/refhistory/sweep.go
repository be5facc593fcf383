package refhistory

import (
	"cmp"
	"slices"
	"sort"

	"github.com/symhist/symhist/history/internal/index"
	"github.com/symhist/symhist/history/internal/index/commitgraph"
	"github.com/symhist/symhist/history/internal/match/occurrences"
	"github.com/symhist/symhist/history/internal/querylang"
	"github.com/symhist/symhist/store"
)

// Counting at many commits opens no file, and visits each posting once.
//
// A posting applies to the commits that have its commit on their first-parent chain. In a preorder traversal of the
// first-parent tree those commits are contiguous. So a posting adds its delta at the start of that range and subtracts
// it after the end, and each count is a prefix sum:
//
//	commits    v1   v2   v2.1   v3
//	posting    +2 ....................  -2     on the main line, before v1
//	posting              +1     -1             on the branch of v2.1
//	count      2    2    3      2

// postingCounter is a Counter that reads the postings of a symbol on demand.
type postingCounter struct {
	view      *index.View
	selection occurrences.Selection
	preorder  commitPreorder
	symbols   []string
	pathNames []string
}

// CountInPostings returns a Counter for a selection without qualifiers. It reports unreadable objects immediately.
func CountInPostings(view *index.View, selection occurrences.Selection, commits []index.CommitID) (Counter, error) {
	symbols, err := view.ListMatchingWords(selection.Symbols)
	if err != nil {
		return nil, err
	}
	names, err := view.ListPathNames()
	if err != nil {
		return nil, err
	}
	preorder := newCommitPreorder(view.Graph, commits)
	c := &postingCounter{view: view, selection: selection, preorder: preorder, symbols: symbols, pathNames: names}
	return c, c.reportUnreadable()
}

func (c *postingCounter) Symbols() []string { return c.symbols }

func (c *postingCounter) Count(symbol string) ([]Count, error) {
	words := querylang.NewLiteralSymbols(symbol).ListLookupKeys()
	ranges, err := c.computeRanges(index.Lookup{Words: words, AllRoles: c.selection.AllRoles})
	return c.preorder.sumCounts(ranges), err
}

func (c *postingCounter) computeRanges(lookup index.Lookup) ([]countRange, error) {
	var steps []countStep
	err := c.view.ForEachPosting(lookup, func(_ string, p store.Posting) {
		delta := index.ComputeDelta(p)
		if delta == 0 {
			return
		}
		first, end := c.preorder.findDescendantRange(p.Commit)
		if first < end && c.selection.Paths.Match(c.pathNames[p.Path]) {
			steps = append(steps, countStep{path: p.Path, position: first, delta: delta},
				countStep{path: p.Path, position: end, delta: -delta})
		}
	})
	return buildCountRanges(steps), err
}

func (c *postingCounter) reportUnreadable() error {
	ranges, err := c.computeRanges(index.Lookup{WithUnreadable: true})
	if err != nil {
		return err
	}
	for _, r := range ranges {
		name := c.pathNames[r.path]
		if !c.selection.MayContain(name) {
			continue
		}
		if err := c.view.ReportUnreadableFile(name, c.preorder.commits[c.preorder.order[r.first]]); err != nil {
			return err
		}
	}
	return nil
}

// commitPreorder is a list of commits in a preorder traversal of the first-parent tree.
type commitPreorder struct {
	graph   *commitgraph.Graph
	commits []index.CommitID
	// order maps each preorder position to an index into commits.
	order []int
}

func newCommitPreorder(g *commitgraph.Graph, commits []index.CommitID) commitPreorder {
	l := commitPreorder{graph: g, commits: commits, order: make([]int, len(commits))}
	for n := range l.order {
		l.order[n] = n
	}
	slices.SortFunc(l.order, func(a, b int) int { return cmp.Compare(l.getEntryTime(a), l.getEntryTime(b)) })
	return l
}

// getEntryTime returns the time at which the traversal enters commits[n].
func (l commitPreorder) getEntryTime(n int) uint32 {
	entry, _ := l.graph.GetSubtreeRange(l.commits[n])
	return entry
}

// findDescendantRange returns the positions of the commits that have commit on their first-parent chain.
func (l commitPreorder) findDescendantRange(commit index.CommitID) (first, end int) {
	findPosition := func(visitTime uint32) int {
		return sort.Search(len(l.order), func(position int) bool {
			return l.getEntryTime(l.order[position]) >= visitTime
		})
	}
	entry, exit := l.graph.GetSubtreeRange(commit)
	return findPosition(entry), findPosition(exit)
}

// countStep adds delta to one file's count from position on.
type countStep struct {
	path            index.PathID
	position, delta int
}

// countRange is a range of positions at which one file has the same positive count.
type countRange struct {
	path       index.PathID
	first, end int
	count      int
}

func buildCountRanges(steps []countStep) []countRange {
	slices.SortFunc(steps, func(a, b countStep) int {
		return cmp.Or(cmp.Compare(a.path, b.path), a.position-b.position)
	})
	var ranges []countRange
	count := 0
	for n, step := range steps {
		count += step.delta
		// Each file's steps sum to zero, so a positive count implies another step.
		if count > 0 && steps[n+1].position > step.position {
			end := steps[n+1].position
			ranges = append(ranges, countRange{path: step.path, first: step.position, end: end, count: count})
		}
	}
	return ranges
}

// sumCounts returns the totals over all files, in the order of l.commits.
func (l commitPreorder) sumCounts(ranges []countRange) []Count {
	deltas := make([]Count, len(l.order)+1)
	for _, s := range ranges {
		deltas[s.first].Occurrences += s.count
		deltas[s.first].Files++
		deltas[s.end].Occurrences -= s.count
		deltas[s.end].Files--
	}
	counts := make([]Count, len(l.order))
	var running Count
	for position, n := range l.order {
		running.Occurrences += deltas[position].Occurrences
		running.Files += deltas[position].Files
		counts[n] = running
	}
	return counts
}
