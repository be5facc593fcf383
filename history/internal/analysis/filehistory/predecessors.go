package filehistory

import (
	"context"

	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/index"
)

// Predecessor is a revision that another was derived from.
type Predecessor struct {
	Revision
	// IsRestored is set if the commit DeletedBy deleted the file and the later revision restored it.
	IsRestored bool
	DeletedBy  index.CommitID
}

// FindPredecessors returns the revisions that file was derived from, in parent order. If a merge took it unchanged from
// one parent, only that revision is returned, and isFromParent is set.
//
// Unlike git, it follows a rename that also changed the indentation, and a short-lived deletion.
func (f Follower) FindPredecessors(ctx context.Context,
	file Revision) (earlier []Predecessor, isFromParent bool, err error) {
	revisions, isFromParent, err := f.findParentRevisions(ctx, file, keepLine, trimLine)
	for _, old := range revisions {
		earlier = append(earlier, Predecessor{Revision: old})
	}
	if err != nil || len(earlier) > 0 {
		return earlier, isFromParent, err
	}
	earlier, err = f.findDeletedPredecessor(file)
	return earlier, false, err
}

// findParentRevisions returns file as it is in each parent. It tries rename detection with each of normalizers.
func (f Follower) findParentRevisions(
	ctx context.Context, file Revision, normalizers ...normalizer,
) (earlier []Revision, isFromParent bool, err error) {
	parents := f.View.Graph.Parents(file.Commit)
	atSamePath := make([]Revision, len(parents))
	for n, parent := range parents {
		atSamePath[n], err = f.FindRevision(file.Version.Path, parent)
		if err != nil {
			return nil, false, err
		}
		if atSamePath[n].Version == file.Version {
			return atSamePath[n : n+1], true, nil
		}
	}
	for n, old := range atSamePath {
		if old.Version.Blob.IsZero() {
			old, err = f.findRenameSource(ctx, file, parents[n], normalizers)
		}
		switch {
		case err != nil:
			return nil, false, err
		case old.Version.Blob == file.Version.Blob:
			return []Revision{old}, false, nil
		case !old.Version.Blob.IsZero():
			earlier = append(earlier, old)
		}
	}
	return earlier, false, nil
}

// maxDeletedSeconds is the maximum time between a file's deletion and its restoration as the same file.
const maxDeletedSeconds = 90 * 24 * 60 * 60

// findDeletedPredecessor returns the last revision of the path, if it was deleted recently and is similar to file.
func (f Follower) findDeletedPredecessor(file Revision) ([]Predecessor, error) {
	parent := f.View.GetFirstParent(file.Commit)
	if parent == index.NoCommit {
		return nil, nil
	}
	versions, err := f.View.FindPathHistory(file.Version.Path)
	if err != nil {
		return nil, err
	}
	deletion, _ := versions.FindLastChange(parent)
	if deletion == index.NoCommit {
		return nil, nil
	}
	beforeDeletion := f.View.GetFirstParent(deletion)
	if beforeDeletion == index.NoCommit {
		return nil, nil
	}
	old, err := f.FindRevision(file.Version.Path, beforeDeletion)
	if err != nil || old.Version.Blob.IsZero() {
		return nil, err
	}
	deletedAt, err := f.View.GetDate(deletion)
	if err != nil {
		return nil, err
	}
	restoredAt, err := f.View.GetDate(file.Commit)
	if err != nil || restoredAt-deletedAt > maxDeletedSeconds {
		return nil, err
	}
	isSimilar, err := f.isSimilar(old.Version, file.Version)
	if !isSimilar {
		return nil, err
	}
	return []Predecessor{{Revision: old, IsRestored: true, DeletedBy: deletion}}, nil
}

func (f Follower) isSimilar(before, after snapshot.Version) (bool, error) {
	if before.Blob == after.Blob {
		return true, nil
	}
	oldContent, err := computeFingerprint(f.Cache, before, trimLine)
	if err != nil {
		return false, err
	}
	newContent, err := computeFingerprint(f.Cache, after, trimLine)
	return newContent.computeSimilarity(oldContent) >= minRenameSimilarity, err
}
