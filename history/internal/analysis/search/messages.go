package search

import (
	"context"
	"sync"

	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/parallel"
	"github.com/symhist/symhist/history/internal/querylang"
	"github.com/symhist/symhist/history/internal/syntax/lex"
)

// commitsPerChunk is the number of commits that a worker claims at a time.
const commitsPerChunk = 64

// findFilesByMessage returns the paths changed by the non-merge ancestors of tip whose messages contain term.
func findFilesByMessage(
	ctx context.Context, reader *snapshot.Reader, tip repo.Hash, term *querylang.Term,
) (map[string]querylang.Truth, error) {
	var commits []repo.Hash
	for commit, err := range reader.Git.WalkAncestors(ctx, tip) {
		if err != nil {
			return nil, err
		}
		commits = append(commits, commit)
	}
	shallow, err := reader.Git.ReadShallowBoundary()
	if err != nil {
		return nil, err
	}
	var mu sync.Mutex
	files := map[string]querylang.Truth{}
	err = parallel.ForEachChunked(ctx, len(commits), commitsPerChunk, func(n int) error {
		commit, err := reader.Git.ReadCommit(commits[n])
		if err != nil || len(commit.Parents) > 1 || !hasTerm(commit.Message, term) {
			return err
		}
		var parent repo.Hash
		if len(commit.Parents) > 0 && !shallow[commits[n]] {
			parent = commit.Parents[0]
		}
		revRange, err := reader.ReadRange(parent, commits[n])
		if err != nil {
			return err
		}
		changes, err := reader.ListChanges(ctx, revRange, snapshot.MatchAnyPath)
		mu.Lock()
		defer mu.Unlock()
		for _, change := range changes {
			files[change.Path] = querylang.Yes
		}
		return err
	})
	return files, err
}

func hasTerm(message string, term *querylang.Term) bool {
	return len(term.Find(lex.NewFile("message.txt", []byte(message)))) > 0
}
