package culprit

import (
	"context"
	"maps"
	"math"
	"slices"

	"github.com/symhist/symhist/history/internal/analysis/filehistory"
	"github.com/symhist/symhist/history/internal/analysis/szz/tokenblame"
	"github.com/symhist/symhist/history/internal/filecache"
	"github.com/symhist/symhist/history/internal/index"
	"github.com/symhist/symhist/history/internal/syntax/outline"
	"github.com/symhist/symhist/history/internal/syntax/summary"
)

const (
	// The number of code lines that vote on each side of a hunk: by default, and within its enclosing definition.
	contextLines           = 5
	definitionContextLines = 25
	// unchangedLineWeight is the weight of a line that keeps all its tokens in a hunk that removes some.
	unchangedLineWeight = 0.4
)

// hunkContext is a hunk with the old lines that vote for it. Only lines with tokens vote.
type hunkContext struct {
	Hunk
	changed []int
	// sides has the context lines above and below, nearest first.
	sides        [2][]int
	isInFunction bool
}

// fileVoter has the voting lines of one file, each with the histories of its tokens.
type fileVoter struct {
	file      *FileChange
	hunks     []hunkContext
	histories map[int][]*tokenblame.History
}

// collectLineVotes blames the lines in and around the hunks of fix, and adds their votes.
func (b *voteSet) collectLineVotes(ctx context.Context, files filehistory.Follower, fix Fix) error {
	var all []*fileVoter
	var histories []*tokenblame.History
	for _, file := range fix.Files {
		revision, err := files.FindRevision(file.Old.Version.Path, fix.Base)
		if err != nil {
			return err
		}
		v := &fileVoter{file: file, hunks: buildHunkContexts(file), histories: map[int][]*tokenblame.History{}}
		for _, s := range v.hunks {
			for _, line := range slices.Concat(s.changed, s.sides[0], s.sides[1]) {
				histories = append(histories, v.trackLine(revision, line)...)
			}
		}
		all = append(all, v)
	}
	if err := tokenblame.Follow(ctx, files, histories); err != nil {
		return err
	}
	for _, v := range all {
		for _, s := range v.hunks {
			v.voteChangedLines(b, s)
			v.voteContext(b, s)
		}
		v.voteNearbyLines(b)
		v.recordHistory(b)
	}
	return nil
}

// recordHistory stores in b the facts about the lines' history that the symbol votes need.
func (v *fileVoter) recordHistory(b *voteSet) {
	b.paths[v.file.Old.Version.Path] = true
	for line, histories := range v.histories {
		for n, history := range histories {
			for _, step := range history.Steps {
				if step.Kind == tokenblame.Renamed {
					newName := v.file.Old.getTokenText(v.file.Old.GetLineTokens(line)[n])
					b.renamed[rename{commit: step.Commit, newName: newName}] = true
				}
			}
		}
	}
	for _, s := range v.hunks {
		for _, line := range s.changed {
			for n, token := range v.file.Old.GetLineTokens(line) {
				word, origin := v.file.Old.getTokenText(token), v.histories[line][n].Origin()
				if first, isKnown := b.originByWord[word]; !isKnown || origin < first {
					b.originByWord[word] = origin
				}
			}
		}
		for _, line := range s.listNearestLines(1) {
			for _, step := range v.histories[line][0].Steps {
				b.paths[step.Version.Path] = true
			}
		}
	}
}

func buildHunkContexts(file *FileChange) []hunkContext {
	changed := findChangedDefinitions(file)
	contexts := make([]hunkContext, len(file.Hunks))
	for n, hunk := range file.Hunks {
		bounds, radius := Span{End: file.Old.countLines()}, contextLines
		contexts[n] = hunkContext{Hunk: hunk, changed: file.Old.listCodeLines(hunk.Old.Start, 1, hunk.Old, math.MaxInt)}
		for _, d := range changed { // inner ones come later
			lines := Span{Start: file.Old.FindLine(d.Start), End: file.Old.FindLine(d.End-1) + 1}
			if lines.Start < hunk.Old.End && hunk.Old.Start < lines.End && lines.End-lines.Start > 1 {
				bounds, radius = lines, definitionContextLines
				contexts[n].isInFunction = d.Kind.IsFunction()
			}
		}
		contexts[n].sides[0] = file.Old.listCodeLines(hunk.Old.Start-1, -1, bounds, radius)
		contexts[n].sides[1] = file.Old.listCodeLines(hunk.Old.End, 1, bounds, radius)
	}
	return contexts
}

// findChangedDefinitions returns the old sides of at least the definitions that differ. If the file does not parse it
// returns none, and the default context is used.
func findChangedDefinitions(file *FileChange) []summary.Definition {
	outlines, _ := filecache.ParseChange(file.Old.File, file.New.File)
	isPlaceholder := func(d summary.Definition) bool { return d.Kind == outline.Placeholder }
	return slices.DeleteFunc(slices.Clone(outlines[0].Definitions), isPlaceholder)
}

// listCodeLines returns up to limit lines that have tokens, starting at from and advancing by step within bounds.
func (t *Text) listCodeLines(from, step int, bounds Span, limit int) (lines []int) {
	for line := from; bounds.Start <= line && line < bounds.End && len(lines) < limit; line += step {
		if len(t.GetLineTokens(line)) > 0 {
			lines = append(lines, line)
		}
	}
	return lines
}

// trackLine returns a new history for each token of line, or nil if line is already tracked.
func (v *fileVoter) trackLine(revision filehistory.Revision, line int) []*tokenblame.History {
	if v.histories[line] != nil {
		return nil
	}
	for _, token := range v.file.Old.GetLineTokens(line) {
		start := tokenblame.Location{Revision: revision, Offset: token.Start}
		v.histories[line] = append(v.histories[line], &tokenblame.History{Start: start})
	}
	return v.histories[line]
}

// voteForOrigins splits weight among the origins of the names and numbers on line, or else of all its tokens.
func (v *fileVoter) voteForOrigins(b *voteSet, line int, reason Reason, weight float64) {
	var significant []*tokenblame.History
	for n, token := range v.file.Old.GetLineTokens(line) {
		if v.file.Old.isSignificant(token) {
			significant = append(significant, v.histories[line][n])
		}
	}
	if len(significant) == 0 {
		significant = v.histories[line]
	}
	for _, history := range significant {
		b.addVote(history.Origin(), Evidence{File: v.file, Line: line, Reason: reason},
			weight/float64(len(significant)))
	}
}

// findLastStep returns the newest commit with a step of one of kinds on line, and whether there is one.
func (v *fileVoter) findLastStep(line int, kinds ...tokenblame.StepKind) (last index.CommitID, isFound bool) {
	for _, history := range v.histories[line] {
		for _, step := range history.Steps {
			if slices.Contains(kinds, step.Kind) {
				last, isFound = max(last, step.Commit), true
			}
		}
	}
	return last, isFound
}

// voteChangedLines adds the votes of the lines that the fix changes. The total weight of a hunk grows with the square
// root of its length.
func (v *fileVoter) voteChangedLines(b *voteSet, s hunkContext) {
	removed := map[int][]tokenblame.Token{}
	for _, token := range s.removed {
		line := v.file.Old.FindLine(token.Start)
		removed[line] = append(removed[line], token)
	}
	for _, line := range s.changed {
		weight := 1 / math.Sqrt(float64(len(s.changed)))
		if len(s.removed) > 0 && len(removed[line]) == 0 {
			weight *= unchangedLineWeight
		}
		v.voteForOrigins(b, line, Introduced, weight)
		editor, _ := v.findLastStep(line, tokenblame.Introduced, tokenblame.Edited)
		b.addVote(editor, Evidence{File: v.file, Line: line, Reason: Edited}, weight)
		if mover, isMoved := v.findLastStep(line, tokenblame.Moved); isMoved {
			b.addVote(mover, Evidence{File: v.file, Line: line, Reason: Moved}, weight)
		}
		v.voteUndoneEdits(b, line, removed[line], weight)
	}
}

// voteUndoneEdits votes for the commits whose edits of an older line the fix reverts.
func (v *fileVoter) voteUndoneEdits(b *voteSet, line int, removed []tokenblame.Token, weight float64) {
	lineOrigin := index.NoCommit
	for _, history := range v.histories[line] {
		lineOrigin = min(lineOrigin, history.Origin())
	}
	for n, token := range v.file.Old.GetLineTokens(line) {
		origin := v.histories[line][n].Origin()
		_, isRemoved := slices.BinarySearchFunc(removed, token, compareByStart)
		if isRemoved && origin != lineOrigin {
			b.addVote(origin, Evidence{File: v.file, Line: line, Reason: Undone}, weight/float64(len(removed)))
		}
	}
}

func compareByStart(a, b tokenblame.Token) int { return a.Start - b.Start }

// voteContext splits one vote among the origins of a hunk's context, and votes for each deletion the fix reverts.
func (v *fileVoter) voteContext(b *voteSet, s hunkContext) {
	surrounding := slices.Concat(s.sides[0], s.sides[1])
	for _, line := range surrounding {
		v.voteForOrigins(b, line, Function, 1/float64(len(surrounding)))
	}
	added := collectWordHashes(s.added)
	for _, side := range s.sides {
		for _, line := range side[:min(len(side), contextLines)] {
			for _, step := range v.histories[line][0].Steps {
				if overlap := computeOverlap(added, step.DeletedText); overlap > 0 {
					b.addVote(step.Commit, Evidence{File: v.file, Line: line, Reason: AdjacentDeletion},
						overlap*overlap)
				}
			}
		}
	}
}

func collectWordHashes(tokens []tokenblame.Token) map[uint64]bool {
	words := map[uint64]bool{}
	for _, token := range tokens {
		if token.IsWord {
			words[token.Hash] = true
		}
	}
	return words
}

// computeOverlap returns the fraction of words that text contains.
func computeOverlap(words map[uint64]bool, text string) float64 {
	found := collectWordHashes(tokenblame.AppendTokens(nil, []byte(text), 0, len(text)))
	maps.DeleteFunc(found, func(word uint64, _ bool) bool { return !words[word] })
	return float64(len(found)) / float64(max(len(words), 1))
}

// voteNearbyLines adds votes for the lines next to a pure insertion, which has no changed lines. Each line votes once,
// weighted by its distance from the nearest hunk.
func (v *fileVoter) voteNearbyLines(b *voteSet) {
	type nearest struct {
		distance    int
		isInsertion bool
	}
	lines := map[int]nearest{}
	for _, s := range v.hunks {
		for _, line := range s.changed {
			lines[line] = nearest{}
		}
		for _, side := range s.sides {
			for n, line := range side {
				if known, isKnown := lines[line]; !isKnown || n+1 < known.distance {
					lines[line] = nearest{distance: n + 1, isInsertion: len(s.changed) == 0}
				}
			}
		}
	}
	for _, line := range slices.Sorted(maps.Keys(lines)) {
		if near := lines[line]; near.isInsertion {
			v.voteForOrigins(b, line, Nearby, 1/float64(near.distance))
		}
	}
}
