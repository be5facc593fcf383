package revision

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/symhist/symhist/diff"
	"github.com/symhist/symhist/history/internal/git/repo"
)

// The ref name prefixes.
const (
	TagPrefix    = "refs/tags/"
	BranchPrefix = "refs/heads/"
	RemotePrefix = "refs/remotes/"
)

// ShortenRefName returns the short name of ref: "v1.0" for "refs/tags/v1.0".
func ShortenRefName(ref repo.Ref) string {
	_, short, _ := strings.Cut(strings.TrimPrefix(ref.Name, "refs/"), "/")
	return short
}

// ListRefs lists the refs under prefixes that peel to commits, each with its commit.
// A broken ref, or one whose object is missing, causes an incomplete-result warning.
func (r *Resolver) ListRefs(ctx context.Context, prefixes ...string) ([]repo.Ref, error) {
	listed, err := r.refs.GetUnsized(strings.Join(prefixes, " "), func() ([]repo.Ref, error) {
		return r.reader.Git.ListRefs(ctx, prefixes...)
	})
	if err != nil {
		return nil, err
	}
	var refs []repo.Ref
	for _, ref := range listed {
		if ref.Err != nil {
			r.reader.Report.AddWarning("%s: %v", ref.Name, ref.Err)
			continue
		}
		switch commit, err := r.reader.Git.PeelToCommit(ref.Hash); {
		case err == nil:
			refs = append(refs, repo.Ref{Name: ref.Name, Hash: commit})
		case errors.Is(err, repo.ErrMissing):
			r.reader.Report.AddWarning("%s: %v", ref.Name, err)
		case !errors.Is(err, repo.ErrNotCommit):
			return nil, fmt.Errorf("%s: %w", ref.Name, err)
		}
	}
	return refs, nil
}

// ResolveCommits resolves each of names.
func (r *Resolver) ResolveCommits(ctx context.Context, names []string) ([]repo.Hash, error) {
	commits := make([]repo.Hash, len(names))
	for n, name := range names {
		commit, err := r.ResolveCommit(ctx, name)
		if err != nil {
			return nil, err
		}
		commits[n] = commit
	}
	return commits, nil
}

// ListTips returns the commits of HEAD and of all branches, tags and remote-tracking branches.
func (r *Resolver) ListTips(ctx context.Context) ([]repo.Hash, error) {
	var tips []repo.Hash
	head, headErr := r.ResolveCommit(ctx, "HEAD")
	if headErr == nil {
		tips = append(tips, head)
	} else if !errors.Is(headErr, repo.ErrNoCommits) {
		return nil, headErr
	}
	refs, err := r.ListRefs(ctx, BranchPrefix, TagPrefix, RemotePrefix)
	if err != nil {
		return nil, err
	}
	for _, ref := range refs {
		tips = append(tips, ref.Hash)
	}
	if len(tips) == 0 {
		return nil, headErr
	}
	return tips, nil
}

// maxEditDistance is the maximum distance between an unknown name and a ref that is suggested for it.
const maxEditDistance = 2

// suggestRef returns the hint to append to the error for the unknown name, or "".
func (r *Resolver) suggestRef(ctx context.Context, name string) string {
	refs, _ := r.reader.Git.ListRefs(ctx, TagPrefix, BranchPrefix, RemotePrefix) // the hint is optional
	hint := ""
	minDistance := min(maxEditDistance, len(name)) + 1
	for _, ref := range refs {
		short := ShortenRefName(ref)
		distance := diff.CountEditsFold(name, short)
		if strings.HasSuffix(short, "/"+name) { // origin/main for main
			distance = 1
		}
		if distance >= minDistance {
			continue
		}
		minDistance = distance
		hint = ": the nearest branch is " + short
		if strings.HasPrefix(ref.Name, TagPrefix) {
			hint = ": the nearest tag is " + short
		}
	}
	return hint
}
