package snapshot

import (
	"errors"
	"fmt"

	"github.com/symhist/symhist/history/internal/git/repo"
)

// FileMatcher reports whether some repository state has a file that matches a pathspec.
type FileMatcher func(repo.Pathspec) (bool, error)

// WarnUnmatched adds a notice for each spec in paths for which none of matchers finds a file.
// A mistyped path would otherwise look like an empty result.
func (r *Reader) WarnUnmatched(paths repo.Pathspec, matchers ...FileMatcher) error {
	problems, err := DescribeUnmatched(paths, matchers...)
	for _, problem := range problems {
		r.Report.AddNotice("warning: %s", problem)
	}
	return err
}

// DescribeUnmatched returns a message for each spec in paths for which none of matchers finds a file,
// or one message if paths excludes every file.
func DescribeUnmatched(paths repo.Pathspec, matchers ...FileMatcher) (problems []string, err error) {
	if paths.IsEmpty() {
		return nil, nil
	}
	hasFile := combineMatchers(matchers)
	for _, include := range paths.ListIncludes() {
		found, err := hasFile(include.Pathspec)
		if err != nil {
			return nil, err
		}
		if !found {
			problems = append(problems, fmt.Sprintf("the path %q matches no file", include.Spec))
		}
	}
	if len(problems) > 0 {
		return problems, nil
	}
	if found, err := hasFile(paths); found || err != nil {
		return nil, err
	}
	return []string{"the paths exclude every file"}, nil
}

func combineMatchers(matchers []FileMatcher) FileMatcher {
	return func(paths repo.Pathspec) (bool, error) {
		for _, hasFile := range matchers {
			if found, err := hasFile(paths); found || err != nil {
				return found, err
			}
		}
		return false, nil
	}
}

// MatchInCommit returns a FileMatcher for the files of commit.
func (r *Reader) MatchInCommit(commit repo.Hash) FileMatcher {
	return func(paths repo.Pathspec) (bool, error) {
		treeish, err := r.ReadTreeish(commit)
		if err != nil {
			return false, err
		}
		return r.MatchInTree(treeish)(paths)
	}
}

// MatchInRange returns a FileMatcher for the files at both ends of diffRange.
func (r *Reader) MatchInRange(diffRange Range) FileMatcher {
	matchUncommitted := func(paths repo.Pathspec) (bool, error) {
		for path := range diffRange.Uncommitted {
			if paths.Match(path) {
				return true, nil
			}
		}
		return false, nil
	}
	return combineMatchers([]FileMatcher{matchUncommitted, r.MatchInTree(diffRange.To), r.MatchInTree(diffRange.From)})
}

// maxDirectories bounds the search in an endlessly repeating tree. The query then rejects that tree.
const maxDirectories = 1 << 20

// MatchInTree returns a FileMatcher for the files of treeish. It enters only directories that could contain a match.
func (r *Reader) MatchInTree(treeish repo.Treeish) FileMatcher {
	return func(paths repo.Pathspec) (bool, error) {
		pending := []Version{{Blob: treeish.Tree}}
		for visited := 0; len(pending) > 0; visited++ {
			directory := pending[len(pending)-1]
			pending = pending[:len(pending)-1]
			entries, err := r.Git.ReadTree(directory.Blob)
			if errors.Is(err, repo.ErrMissing) || visited > maxDirectories {
				return true, nil // a match is possible; the query itself reports what is unreadable
			}
			if err != nil {
				return false, err
			}
			for _, entry := range entries {
				path := directory.Path + entry.Name
				if entry.Kind == repo.File && paths.Match(path) {
					return true, nil
				}
				if entry.Kind == repo.Directory && paths.Match(path+"/") {
					pending = append(pending, Version{Path: path + "/", Blob: entry.Hash})
				}
			}
		}
		return false, nil
	}
}
