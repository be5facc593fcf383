// Package tokenblame follows the tokens of a few lines back through history, to the commit that introduced each.
//
// Its results are evidence for ranking commits, not exact attributions. So it follows operators and numbers as well as
// symbols, is language-independent, and reports every commit that changed a token's line.
//
// All tokens are followed together, from the newest revision of their files to the oldest. At each revision a token
// continues in the first of these that contains it:
//
//  1. a parent's version of the file that has its line unchanged (align.go);
//  2. one in which the line was edited, or from which it moved (match.go);
//  3. another file from which the same commit removed the line (cross_file.go).
//
// If none does, the revision's commit introduced it. The walk ends when no token is left.
package tokenblame

import (
	"context"
	"slices"

	"github.com/symhist/symhist/history/internal/analysis/filehistory"
	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/index"
	"github.com/symhist/symhist/history/internal/revwalk"
)

// StepKind is the way in which a commit affected a token.
type StepKind uint8

// The kinds of step.
const (
	Introduced StepKind = iota
	Edited              // the commit changed other tokens of the line
	Renamed
	Moved
	AdjacentDeletion // the commit deleted lines directly above or below
)

// Location is the offset of a token in a file revision.
type Location struct {
	filehistory.Revision
	Offset int
}

// Step is a change that affected a token, with the token's location after it.
type Step struct {
	Location
	Kind StepKind
	// DeletedText is the deleted lines, if Kind is AdjacentDeletion.
	DeletedText string
}

// History is the history of one token. Its slices are ordered newest first.
type History struct {
	// Start is where the token is followed from.
	Start Location
	// RecordsLocations makes Follow fill in Locations, the token's location in each revision.
	RecordsLocations bool

	// Steps ends with the step that introduced the token.
	Steps     []Step
	Locations []Location
}

// Origin returns the commit that introduced the token.
func (t *History) Origin() index.CommitID { return t.Steps[len(t.Steps)-1].Commit }

// trackedToken is a token that is being followed back.
type trackedToken struct {
	history *History
	offset  int
}

// pendingRevision is a revision with the tokens that have reached it.
type pendingRevision struct {
	revision filehistory.Revision
	buffer   *snapshot.Buffer
	text     []byte
	tracked  []trackedToken
}

func (s *pendingRevision) recordStep(m trackedToken, kind StepKind, removed []byte) {
	step := Step{Revision: s.revision, Offset: m.offset, Kind: kind, DeletedText: string(removed)}
	m.history.Steps = append(m.history.Steps, step)
}

type walker struct {
	files    filehistory.Follower
	queue    revwalk.Queue[pendingRevision]
	removals map[string]map[index.CommitID][]index.PathID
}

// Follow fills in histories, starting at the Start of each.
func Follow(ctx context.Context, files filehistory.Follower, histories []*History) error {
	w := &walker{files: files, removals: map[string]map[index.CommitID][]index.PathID{}}
	for _, history := range histories {
		start, err := w.loadRevision(history.Start.Revision)
		if err != nil {
			return err
		}
		start.tracked = append(start.tracked, trackedToken{history: history, offset: history.Start.Offset})
	}
	return w.queue.Drain(ctx, func(_ revwalk.Node, current *pendingRevision) error {
		defer current.buffer.Release()
		return w.passToPredecessors(ctx, current)
	})
}

// loadRevision reads revision unless it is already pending. An unreadable one has no text; the reader reports it.
func (w *walker) loadRevision(revision filehistory.Revision) (*pendingRevision, error) {
	s, isNew := w.queue.Add(revision.Node())
	if !isNew {
		return s, nil
	}
	*s = pendingRevision{revision: revision, buffer: snapshot.AcquireBuffer()}
	file, err := w.files.Cache.ReadFileBuffered(revision.Version, s.buffer)
	if file != nil {
		s.text = file.Text
	}
	return s, err
}

// alignedRevision is an earlier revision in which tokens may continue.
type alignedRevision struct {
	*pendingRevision
	alignment *Alignment
}

func (w *walker) passToPredecessors(ctx context.Context, current *pendingRevision) error {
	if len(current.tracked) == 0 {
		return nil
	}
	for _, m := range current.tracked {
		if m.history.RecordsLocations {
			m.history.Locations = append(m.history.Locations, Location{Revision: current.revision, Offset: m.offset})
		}
	}
	predecessors, _, err := w.files.FindPredecessors(ctx, current.revision)
	if err != nil {
		return err
	}
	var parents []alignedRevision
	remaining := current.tracked
	for _, predecessor := range predecessors {
		if len(remaining) == 0 {
			return nil
		}
		old, err := w.loadRevision(predecessor.Revision)
		if err != nil {
			return err
		}
		parent := alignedRevision{pendingRevision: old, alignment: Align(old.text, current.text)}
		parents = append(parents, parent)
		remaining = passUnchangedTokens(current, remaining, parent, len(predecessors) == 1)
	}
	if len(parents) == 0 {
		parents = []alignedRevision{{alignment: Align(nil, current.text)}}
		parents[0].alignment.pairLines()
	}
	return w.passChangedTokens(current, remaining, parents)
}

// passUnchangedTokens passes the tokens on unchanged lines to parent, and returns the rest.
func passUnchangedTokens(current *pendingRevision, tracked []trackedToken, parent alignedRevision,
	isOnlyParent bool) (remaining []trackedToken) {
	parent.tracked = slices.Grow(parent.tracked, len(tracked))
	for _, m := range tracked {
		offset, isUnchanged := parent.alignment.MapUnchanged(m.offset)
		if !isUnchanged {
			remaining = append(remaining, m)
			continue
		}
		if removed := parent.alignment.findAdjacentDeletion(m.offset); isOnlyParent && len(removed) > 0 {
			current.recordStep(m, AdjacentDeletion, removed)
		}
		parent.tracked = append(parent.tracked, trackedToken{history: m.history, offset: offset})
	}
	return remaining
}

// passChangedTokens resolves the tokens on lines that no parent has, one line at a time.
func (w *walker) passChangedTokens(current *pendingRevision, tracked []trackedToken, parents []alignedRevision) error {
	slices.SortStableFunc(tracked, func(a, b trackedToken) int { return a.offset - b.offset })
	region := &parents[0].alignment.after
	crossFile := crossFileMatcher{walker: w, current: current, region: region}
	for len(tracked) > 0 {
		line := region.findLine(tracked[0].offset)
		count := 1
		for count < len(tracked) && tracked[count].offset < region.starts[line+1] {
			count++
		}
		best, to := findBestParent(parents, tracked[0].offset)
		if best.matchedBytes == 0 || best.isEdited {
			moved, from, err := crossFile.matchLine(line)
			if err != nil {
				return err
			}
			if moved.matchedBytes > best.matchedBytes {
				best, to = moved, from
			}
		}
		for _, m := range tracked[:count] {
			passToken(current, m, best, to)
		}
		tracked = tracked[count:]
	}
	return nil
}

func findBestParent(parents []alignedRevision, offset int) (best lineMatch, to *pendingRevision) {
	for _, parent := range parents {
		m := parent.alignment.matchLine(parent.alignment.after.findLine(offset))
		if m.matchedBytes > best.matchedBytes {
			best, to = m, parent.pendingRevision
		}
	}
	return best, to
}

func passToken(current *pendingRevision, m trackedToken, line lineMatch, to *pendingRevision) {
	matched, isRenamed, isFound := line.findOldToken(current.text, m.offset)
	switch {
	case !isFound:
		current.recordStep(m, Introduced, nil)
		return
	case isRenamed:
		current.recordStep(m, Renamed, nil)
	case line.isEdited:
		current.recordStep(m, Edited, nil)
	case line.isMoved:
		current.recordStep(m, Moved, nil)
	}
	to.tracked = append(to.tracked, trackedToken{history: m.history, offset: matched.Start})
}
