package history

import (
	"bytes"
	"cmp"
	"context"

	"github.com/symhist/symhist/history/internal/executor"
	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/git/revision"
	"github.com/symhist/symhist/history/internal/git/xdiff"
	"github.com/symhist/symhist/history/internal/syntax/lex"
)

// CommitDetails is a commit with its full message and its parents.
type CommitDetails struct {
	Commit
	Message string
	// Parents is empty for a root commit, and for a shallow boundary, in which case Boundary is set.
	Parents  []string
	Boundary bool
}

// Describe is like Resolve, but also returns the commit's full message and its parents.
func (r *Repository) Describe(ctx context.Context, revision Revision) (CommitDetails, error) {
	return r.executor.Run(ctx, func(e *executor.Execution) (details CommitDetails, err error) {
		hash, err := e.ResolveCommit(ctx, executor.Revision(revision))
		if err != nil {
			return details, err
		}
		commit, err := e.Reader.Git.ReadCommit(hash)
		if err != nil {
			return details, err
		}
		shallow, err := e.Reader.Git.ReadShallowBoundary()
		if err != nil {
			return details, err
		}
		details = CommitDetails{Message: toUTF8(commit.Message), Boundary: shallow[hash]}
		if !details.Boundary {
			details.Parents = convertSlice(commit.Parents, repo.Hash.String)
		}
		record, err := e.LoadCommit(hash)
		details.Commit = Commit(record)
		return details, err
	})
}

// FilesQuery is the query for ChangedFiles: which files differ between two snapshots.
type FilesQuery struct {
	Range Range
	// Paths are git pathspecs. A file is included if either of its paths matches.
	Paths []string
	// SkipRenames lists a renamed file as a deletion and an addition, so that no file has to be read.
	SkipRenames bool
}

// FileChange is a file's path at each end of a range. A path is empty if the file does not exist at that end.
type FileChange struct {
	OldPath, NewPath string
}

// Path returns the path under which the change is listed.
func (c FileChange) Path() string { return cmp.Or(c.NewPath, c.OldPath) }

// ChangedFiles returns the changed files, sorted by path. It omits symbolic links, submodules and mode changes.
func (r *Repository) ChangedFiles(ctx context.Context, q FilesQuery) ([]FileChange, error) {
	return r.executor.Run(ctx, func(e *executor.Execution) ([]FileChange, error) {
		changes, err := e.ListFileChanges(ctx, revision.Range(q.Range), q.Paths, !q.SkipRenames)
		return convertSlice(changes, func(c executor.FileChange) FileChange { return FileChange(c) }), err
	})
}

// PatchQuery is the query for Patch: the changed lines of one file.
type PatchQuery struct {
	Range Range
	File  FileChange
	// Line, unless it is 0, is a line of the new side that is included even if it did not change.
	Line int
}

// Patch is a file's changed lines with three lines of context, aligned as git diff aligns them.
type Patch struct {
	// Binary means that at least one side is not text. Hunks is then empty.
	Binary bool
	Hunks  [][]PatchLine
}

// PatchLine is a line with its number on each side. The number is 0 on a side that lacks the line.
type PatchLine struct {
	Old, New int
	Text     string // in UTF-8, without the line ending
}

// Patch compares the two versions of q.File in q.Range.
func (r *Repository) Patch(ctx context.Context, q PatchQuery) (Patch, error) {
	return r.executor.Run(ctx, func(e *executor.Execution) (Patch, error) {
		before, after, isBinary, err := e.ReadRangeFiles(ctx, revision.Range(q.Range), executor.FileChange(q.File))
		if before == nil || isBinary {
			return Patch{Binary: isBinary}, err
		}
		return newPatch(xdiff.SplitLines(before.Text), xdiff.SplitLines(after.Text), q.Line), nil
	})
}

func newPatch(before, after xdiff.Lines, forcedLine int) (patch Patch) {
	for _, rows := range xdiff.ComputeHunks(before, after, forcedLine-1) {
		hunk := make([]PatchLine, len(rows))
		for n, row := range rows {
			hunk[n] = PatchLine{Old: row.Old + 1, New: row.New + 1}
			var text []byte
			if hunk[n].New > 0 {
				text = after.Line(row.New)
			} else {
				text = before.Line(row.Old)
			}
			hunk[n].Text = string(lex.ToUTF8(bytes.TrimRight(text, "\r\n")))
		}
		patch.Hunks = append(patch.Hunks, hunk)
	}
	return patch
}
