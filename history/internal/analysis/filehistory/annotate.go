package filehistory

import (
	"context"

	"github.com/symhist/symhist/diff"
	"github.com/symhist/symhist/history/internal/git/xdiff"
	"github.com/symhist/symhist/history/internal/index"
	"github.com/symhist/symhist/history/internal/revwalk"
)

// Annotation starts with all lines of a file unattributed. Each revision passes the lines that it did not change to its
// predecessors, and the rest are attributed to it. Lines are matched and renames followed exactly as in git blame, so a
// deleted and restored file is not followed.

// pendingLines is the lines of a revision, and the unattributed lines of the newest revision that map to them.
type pendingLines struct {
	revision Revision
	lines    xdiff.Lines
	mappings []lineMapping
}

// lineMapping maps a line of some revision to the line of the newest revision that it became.
type lineMapping struct{ line, newest int }

// Attribution is the commit that last changed a line, and the line's 1-based number in that commit.
type Attribution struct {
	Commit
	Line int
}

// Annotate returns the attribution of each line of path at tip, or false if there is no such file.
func (f Follower) Annotate(ctx context.Context, tip index.CommitID, path string) ([]Attribution, bool, error) {
	newest, err := f.FindRevision(path, tip)
	if err != nil || newest.Version.Blob.IsZero() {
		return nil, false, err
	}
	var queue revwalk.Queue[pendingLines]
	all, err := f.enqueueRevision(&queue, newest)
	if err != nil {
		return nil, false, err
	}
	for line := range all.lines.Count() {
		all.mappings = append(all.mappings, lineMapping{line: line, newest: line})
	}
	attributions := make([]Attribution, all.lines.Count())
	err = queue.Drain(ctx, func(node revwalk.Node, own *pendingLines) error {
		changed, err := f.passToPredecessors(ctx, own, &queue)
		for _, mapping := range changed {
			attributions[mapping.newest] = Attribution{ID: node.Commit, Path: node.Path,
				Line: mapping.line + 1}
		}
		return err
	})
	return attributions, true, err
}

// enqueueRevision reads the lines of file unless it is already in queue. An unreadable file has none.
func (f Follower) enqueueRevision(queue *revwalk.Queue[pendingLines], file Revision) (*pendingLines, error) {
	pending, isNew := queue.Add(file.Node())
	if !isNew {
		return pending, nil
	}
	pending.revision = file
	text, err := f.Cache.ReadFile(file.Version)
	if text != nil {
		pending.lines = xdiff.SplitLines(text.Text)
	}
	return pending, err
}

// passToPredecessors passes the lines that own.revision did not change to its predecessors, and returns the rest.
func (f Follower) passToPredecessors(
	ctx context.Context, own *pendingLines, queue *revwalk.Queue[pendingLines],
) ([]lineMapping, error) {
	if len(own.mappings) == 0 {
		return nil, nil
	}
	predecessors, _, err := f.findParentRevisions(ctx, own.revision, keepLine)
	if err != nil {
		return nil, err
	}
	remaining := own.mappings
	for _, predecessor := range predecessors {
		older, err := f.enqueueRevision(queue, predecessor)
		if err != nil {
			return nil, err
		}
		matches := xdiff.MatchLines(older.lines, own.lines)
		var changed []lineMapping
		for _, mapping := range remaining {
			if match := matches[mapping.line]; match == diff.None {
				changed = append(changed, mapping)
			} else {
				older.mappings = append(older.mappings, lineMapping{line: match, newest: mapping.newest})
			}
		}
		remaining = changed
	}
	return remaining, nil
}
