package history

import (
	"context"
	"errors"

	"github.com/symhist/symhist/history/internal/executor"
	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/index"
)

// Status describes the index.
type Status struct {
	IndexDir string `json:"index_dir"`
	// State is "current", "behind" (some refs are not indexed), "none", or "unusable", with the reason in Problem.
	State   string `json:"state"`
	Problem string `json:"problem,omitempty"`

	Format   int   `json:"format,omitempty"`
	Commits  int   `json:"commits"`
	Paths    int   `json:"paths"`
	Segments int   `json:"segments"`
	Bytes    int64 `json:"bytes"`

	// Tips counts HEAD and the branches, tags and remote branches. TipsIndexed counts those that are indexed.
	Tips        int  `json:"tips"`
	TipsIndexed int  `json:"tips_indexed"`
	HeadIndexed bool `json:"head_indexed,omitempty"`

	MissingObjects int  `json:"missing_objects,omitempty"`
	Shallow        bool `json:"shallow,omitempty"`
	// Submodules lists the submodules at HEAD. Their content is not indexed.
	Submodules []string `json:"submodules,omitempty"`
}

// Status returns the status of the index, without modifying it.
func (r *Repository) Status(ctx context.Context) (Status, error) {
	return r.executor.Run(ctx, func(e *executor.Execution) (Status, error) {
		tips, err := e.Revisions.ListTips(ctx)
		if err != nil {
			return Status{}, err
		}
		shallow, err := r.executor.Git.ReadShallowBoundary()
		if err != nil {
			return Status{}, err
		}
		head, err := e.Revisions.ResolveTreeish(ctx, "HEAD")
		if err != nil && !errors.Is(err, ErrNoCommits) {
			return Status{}, err
		}
		submodules, err := e.Reader.ListSubmodules(head)
		if err != nil {
			return Status{}, err
		}
		found, err := e.Access.Inspect(tips)
		if err != nil {
			return Status{}, err
		}
		status := newStatus(found, tips)
		status.IndexDir = r.executor.Index.Dir
		status.HeadIndexed = found.IsIndexed[head.Commit]
		status.Shallow = len(shallow) > 0
		status.Submodules = submodules
		return status, nil
	})
}

func newStatus(found index.Inspection, tips []repo.Hash) Status {
	status := Status{
		Format:         found.Format,
		Commits:        found.Size.Commits,
		Paths:          found.Size.Paths,
		Segments:       found.Size.Segments,
		Bytes:          found.Size.Bytes,
		Tips:           len(tips),
		MissingObjects: found.MissingObjects,
	}
	for _, tip := range tips {
		if found.IsIndexed[tip] {
			status.TipsIndexed++
		}
	}
	switch {
	case !found.Exists:
		status.State = "none"
	case found.Problem != nil:
		status.State = "unusable"
		status.Problem = found.Problem.Error()
	case status.TipsIndexed < status.Tips:
		status.State = "behind"
	default:
		status.State = "current"
	}
	return status
}
