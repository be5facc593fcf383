package history

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"time"

	"github.com/symhist/symhist/history/internal/analysis/filehistory"
	"github.com/symhist/symhist/history/internal/executor"
	"github.com/symhist/symhist/history/internal/index"
	"github.com/symhist/symhist/history/internal/parallel"
)

// FileCommit is a commit that changed a file, and the file's path at that commit.
type FileCommit struct {
	Commit
	Path string `json:"path"`
}

// FileLog yields the commits that changed the file at path, newest first, across renames and brief deletions. For a
// directory, it yields the non-merge commits that changed any file under it.
func (r *Repository) FileLog(ctx context.Context, revision Revision, path string) iter.Seq2[FileCommit, error] {
	return r.executor.Stream(ctx, func(e *executor.Execution, emit executor.Emitter[FileCommit]) error {
		files, tips, err := e.OpenFileHistory(ctx, executor.Revision(revision))
		if err != nil {
			return err
		}
		commits, err := files.ListCommits(ctx, tips[0], path)
		if err != nil {
			return err
		}
		if len(commits) == 0 {
			return fmt.Errorf("%s: %w", path, ErrNotFound)
		}
		return emit.Each(commits, func(c filehistory.Commit) (FileCommit, error) {
			return newFileCommit(e, files.View, c)
		})
	})
}

// Annotate returns, for each line of the file at path, the commit that last changed it, as git blame does. Lines from
// the same commit share one record.
func (r *Repository) Annotate(ctx context.Context, revision Revision, path string) ([]*FileCommit, error) {
	lines, err := r.AnnotateLines(ctx, revision, path)
	return convertSlice(lines, func(line AnnotatedLine) *FileCommit { return line.Commit }), err
}

// AnnotatedLine is the commit that last changed a line, and the line number at that commit.
type AnnotatedLine struct {
	Commit *FileCommit
	Line   int
}

// AnnotateLines is like Annotate, but also returns the original number of each line.
func (r *Repository) AnnotateLines(ctx context.Context, revision Revision, path string) ([]AnnotatedLine, error) {
	return r.executor.Run(ctx, func(e *executor.Execution) ([]AnnotatedLine, error) {
		files, tips, err := e.OpenFileHistory(ctx, executor.Revision(revision))
		if err != nil {
			return nil, err
		}
		attributions, exists, err := files.Annotate(ctx, tips[0], path)
		if err != nil {
			return nil, err
		}
		if !exists {
			return nil, fmt.Errorf("%s: %w", path, ErrNotFound)
		}
		records := map[filehistory.Commit]*FileCommit{}
		lines := make([]AnnotatedLine, len(attributions))
		for n, attribution := range attributions {
			if records[attribution.Commit] == nil {
				record, err := newFileCommit(e, files.View, attribution.Commit)
				if err != nil {
					return nil, err
				}
				records[attribution.Commit] = &record
			}
			lines[n] = AnnotatedLine{Commit: records[attribution.Commit], Line: attribution.Line}
		}
		return lines, nil
	})
}

// FollowFile returns the path at revision to of the file that has path at revision from. to may be earlier, later or on
// another branch. It fails with ErrNotFound if the file does not exist there under any name.
func (r *Repository) FollowFile(ctx context.Context, from Revision, path string, to Revision) (string, error) {
	return r.executor.Run(ctx, func(e *executor.Execution) (string, error) {
		files, ids, err := e.OpenFileHistory(ctx, executor.Revision(from), executor.Revision(to))
		if err != nil {
			return "", err
		}
		newPath, err := files.MapPath(ctx, ids[0], path, ids[1])
		if err != nil || newPath != "" {
			return newPath, err
		}
		end, err := files.View.GetHash(ids[1])
		return "", cmp.Or(err, fmt.Errorf("%s: %w at commit %.12s, under any name", path, ErrNotFound, end))
	})
}

// LastModified returns, for each of paths, the committer date of its last change on the first-parent chain of revision.
// The date is zero for a path that never had a file.
func (r *Repository) LastModified(ctx context.Context, revision Revision, paths []string) ([]time.Time, error) {
	return r.executor.Run(ctx, func(e *executor.Execution) ([]time.Time, error) {
		files, tips, err := e.OpenFileHistory(ctx, executor.Revision(revision))
		if err != nil {
			return nil, err
		}
		dates := make([]time.Time, len(paths))
		return dates, parallel.ForEach(ctx, len(paths), func(n int) error {
			lastChange, err := files.FindRevision(paths[n], tips[0])
			if err != nil || lastChange.Commit == index.NoCommit {
				return err
			}
			seconds, err := files.View.GetDate(lastChange.Commit)
			dates[n] = time.Unix(seconds, 0)
			return err
		})
	})
}

func newFileCommit(e *executor.Execution, view *index.View, c filehistory.Commit) (FileCommit, error) {
	commit, err := loadCommit(e, view, c.ID)
	return FileCommit{Commit: commit, Path: c.Path}, err
}
