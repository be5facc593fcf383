package filehistory

import (
	"cmp"
	"context"
	"path"
	"slices"

	"github.com/symhist/symhist/history/internal/filecache"
	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/index"
	"github.com/symhist/symhist/history/internal/parallel"
)

// MapPath returns the path at the commit to of the file at the commit from, or "" if it does not exist there. It
// follows the file back to its last revision that both commits descend from, and then forward.
func (f Follower) MapPath(ctx context.Context, from index.CommitID, file string, to index.CommitID) (string, error) {
	commits, err := f.ListCommits(ctx, from, file)
	if err != nil {
		return "", err
	}
	isTargetAncestor := f.View.NewAncestorTest(to)
	shared := slices.IndexFunc(commits, func(c Commit) bool { return isTargetAncestor(c.ID) })
	if shared < 0 {
		return "", nil
	}
	file = commits[shared].Path
	isVisited := map[string]bool{}
	for file != "" && !isVisited[file] {
		isVisited[file] = true
		last, err := f.FindRevision(file, to)
		if err != nil || last.Commit == index.NoCommit {
			return "", err
		}
		if !last.Version.Blob.IsZero() {
			return file, nil
		}
		file, err = f.findRenameTarget(ctx, file, last.Commit)
		if err != nil {
			return "", err
		}
	}
	return "", nil
}

// findRenameTarget returns the path to which commit renamed file, or "".
func (f Follower) findRenameTarget(ctx context.Context, file string, commit index.CommitID) (string, error) {
	changes, err := f.View.DiffCommits(ctx, f.View.GetFirstParent(commit), commit, snapshot.MatchAnyPath)
	if err != nil {
		return "", err
	}
	isOtherDeletion := func(c repo.Change) bool { return c.New.IsZero() && c.Path != file }
	newPaths, err := DetectRenames(ctx, f.Cache, slices.DeleteFunc(changes, isOtherDeletion))
	return newPaths[file], err
}

// maxComparisons limits the pairs of a deleted and an added file that are compared, to a few seconds of work.
const maxComparisons = 250_000

// DetectRenames maps the path of each file that changes deletes to that of a similar file that it adds.
func DetectRenames(ctx context.Context, cache *filecache.Cache, changes []repo.Change) (map[string]string, error) {
	var deleted, added []snapshot.Version
	for _, change := range changes {
		switch before, after := snapshot.GetVersions(change); {
		case snapshot.IsDirectory(change.Path):
		case after.Blob.IsZero():
			deleted = append(deleted, before)
		case before.Blob.IsZero():
			added = append(added, after)
		}
	}
	r := renameSet{newPaths: map[string]string{}, isTarget: map[string]bool{}}
	r.addCandidates(findExactRenames(deleted, added))
	deleted = slices.DeleteFunc(deleted, func(v snapshot.Version) bool { return r.newPaths[v.Path] != "" })
	added = slices.DeleteFunc(added, func(v snapshot.Version) bool { return r.isTarget[v.Path] })
	if len(deleted)*len(added) > maxComparisons {
		const text = "too many files for rename detection (%d deleted, %d added): only exact renames are detected"
		cache.Report.AddNotice(text, len(deleted), len(added))
		return r.newPaths, nil
	}
	similar, err := findSimilarFiles(ctx, cache, deleted, added)
	r.addCandidates(similar)
	return r.newPaths, err
}

// renameCandidate is a deleted and an added file, with the fraction of content that they share.
type renameCandidate struct {
	oldPath, newPath string
	similarity       float64
}

func (c renameCandidate) hasSameBaseName() bool { return path.Base(c.oldPath) == path.Base(c.newPath) }

type renameSet struct {
	newPaths map[string]string
	isTarget map[string]bool
}

// addCandidates pairs the most similar files first, preferring equal base names on a tie.
func (r renameSet) addCandidates(candidates []renameCandidate) {
	slices.SortStableFunc(candidates, func(a, b renameCandidate) int {
		return cmp.Or(cmp.Compare(b.similarity, a.similarity),
			compareTrueFirst(a.hasSameBaseName(), b.hasSameBaseName()))
	})
	for _, c := range candidates {
		if r.newPaths[c.oldPath] == "" && !r.isTarget[c.newPath] {
			r.newPaths[c.oldPath] = c.newPath
			r.isTarget[c.newPath] = true
		}
	}
}

// findExactRenames proposes one added copy per deleted file, preferably of the same name, to avoid quadratic cost.
func findExactRenames(deleted, added []snapshot.Version) (found []renameCandidate) {
	copies := map[repo.Hash][]string{}
	for _, file := range added {
		copies[file.Blob] = append(copies[file.Blob], file.Path)
	}
	for _, original := range deleted {
		paths := copies[original.Blob]
		if len(paths) == 0 {
			continue
		}
		n := max(0, slices.IndexFunc(paths, func(p string) bool { return path.Base(p) == path.Base(original.Path) }))
		found = append(found, renameCandidate{oldPath: original.Path, newPath: paths[n], similarity: 1})
		copies[original.Blob] = slices.Delete(paths, n, n+1)
	}
	return found
}

// findSimilarFiles keeps the contents of the shorter list in memory, and reads the others one at a time.
func findSimilarFiles(ctx context.Context, cache *filecache.Cache, deleted,
	added []snapshot.Version) ([]renameCandidate, error) {
	if len(deleted) > len(added) {
		found, err := findSimilarFiles(ctx, cache, added, deleted)
		for n, l := range found {
			found[n].oldPath, found[n].newPath = l.newPath, l.oldPath
		}
		return found, err
	}
	if len(deleted) == 0 {
		return nil, nil
	}
	loaded := make([]fingerprint, len(deleted))
	err := parallel.ForEach(ctx, len(deleted), func(n int) (err error) {
		loaded[n], err = computeFingerprint(cache, deleted[n], trimLine)
		return err
	})
	if err != nil {
		return nil, err
	}
	found := make([][]renameCandidate, len(added))
	err = parallel.ForEach(ctx, len(added), func(n int) error {
		after, err := computeFingerprint(cache, added[n], trimLine)
		for k, before := range loaded {
			if similarity := after.computeSimilarity(before); similarity >= minRenameSimilarity {
				found[n] = append(found[n],
					renameCandidate{oldPath: deleted[k].Path, newPath: added[n].Path, similarity: similarity})
			}
		}
		return err
	})
	return slices.Concat(found...), err
}
