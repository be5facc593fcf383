package index

import (
	"cmp"
	"errors"
	"slices"

	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/index/indexer"
	"github.com/symhist/symhist/store"
)

// UnreadableWord is posted instead of the words of an unreadable file or directory.
const UnreadableWord = indexer.UnreadableWord

// ReportUnreadable reports an incomplete result for each unreadable file that includesPath accepts and a commit in
// range changes, and for each commit in range whose parent is missing.
func (v *View) ReportUnreadable(isInRange func(CommitID) bool, includesPath func(string) bool) error {
	firstByPath := map[PathID]store.Posting{}
	err := v.ForEachPosting(Lookup{WithUnreadable: true}, func(_ string, p store.Posting) {
		if _, isKnown := firstByPath[p.Path]; !isKnown && isInRange(p.Commit) {
			firstByPath[p.Path] = p
		}
	})
	if err != nil {
		return err
	}
	for path, posting := range firstByPath {
		name, err := v.GetPathName(path, len(firstByPath))
		if err != nil {
			return err
		}
		if !includesPath(name) {
			continue
		}
		unreadableAt := posting.Commit
		if posting.Added == 0 { // the commit replaced the unreadable object
			unreadableAt = v.GetFirstParent(posting.Commit)
		}
		if err := v.reportUnreadableFile(name, posting.Commit, unreadableAt); err != nil {
			return err
		}
	}
	return v.reportOrphans(isInRange)
}

// ReportUnreadableFile reports an incomplete result for the file name, which is unreadable at the commit at.
func (v *View) ReportUnreadableFile(name string, at CommitID) error {
	return v.reportUnreadableFile(name, at, at)
}

func (v *View) reportUnreadableFile(name string, affected, unreadableAt CommitID) error {
	history, err := v.FindPathHistory(name)
	if err != nil {
		return err
	}
	commit, err := v.GetHash(affected)
	if err != nil {
		return err
	}
	blob := history.FindBlob(unreadableAt)
	exists, err := v.reader.Git.Exists(blob)
	if err != nil {
		return err
	}
	if exists {
		v.reader.Report.AddWarning("%s: at commit %.12s, the file exceeds the size limit of 32 MiB", name, commit)
	} else {
		v.reader.Report.AddWarning("%s: at commit %.12s, object %.12s is missing", cmp.Or(name, "./"), commit, blob)
	}
	return nil
}

func (v *View) reportOrphans(isInRange func(CommitID) bool) error {
	unreadable, err := indexer.ReadUnreadableObjects(v.generation.stored)
	if err != nil {
		return err
	}
	for _, orphan := range unreadable.Orphans {
		id, _, err := v.generation.stored.FindCommit(orphan.Bytes())
		if err != nil {
			return err
		}
		if isInRange(id) {
			v.reportOrphan(orphan)
		}
	}
	return nil
}

func (v *View) reportOrphan(commit repo.Hash) {
	v.reader.Report.AddWarning("commit %s: a parent is missing", commit)
}

// IsBoundary reports whether the commit id has parents that are not indexed. That is expected at the boundary of a
// shallow clone. Anywhere else it also reports an incomplete result.
func (v *View) IsBoundary(id CommitID) (bool, error) {
	commit, err := v.GetHash(id)
	if err != nil {
		return false, err
	}
	links, err := v.reader.Git.ReadCommitHeader(commit)
	if err != nil && !errors.Is(err, repo.ErrMissing) {
		return false, err
	}
	if err == nil && len(slices.Compact(links.Parents)) <= len(v.Graph.Parents(id)) {
		return false, nil
	}
	shallow, err := v.reader.Git.ReadShallowBoundary()
	if err == nil && !shallow[commit] {
		v.reportOrphan(commit)
	}
	return true, err
}
