package index

import (
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"slices"
	"sync/atomic"

	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/index/commitgraph"
	"github.com/symhist/symhist/history/internal/index/indexer"
	"github.com/symhist/symhist/history/internal/parallel"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/store"
)

// VerifyResult counts what Verify checked. The Verified type of package history documents the fields.
type VerifyResult struct {
	Bytes       int64
	Revisions   int
	Occurrences int64
}

// Verify checks every page of the index, and then compares sampleCount commits with a scan of their trees. If the index
// is missing or stale, it calls build first. It does not repair corruption.
func (a *Access) Verify(ctx context.Context, sampleCount int, build func() error) (VerifyResult, error) {
	view, err := a.openVerifiedView()
	if errors.Is(err, store.ErrNoIndex) || errors.Is(err, store.ErrOutdated) || errors.Is(err, indexer.ErrStale) {
		a.Release()
		if err := build(); err != nil {
			return VerifyResult{}, err
		}
		view, err = a.openVerifiedView()
	}
	if err != nil {
		return VerifyResult{}, err
	}
	size := view.Size()
	verified := VerifyResult{Bytes: size.Bytes}
	sampleCount = min(sampleCount, size.Commits)
	for n := range sampleCount {
		count, err := view.verifyCommit(ctx, CommitID(size.Commits-1-n*size.Commits/sampleCount))
		if errors.Is(err, repo.ErrMissing) {
			continue // the commit was rewritten and pruned, or one of its trees was never fetched
		}
		if err != nil {
			return verified, err
		}
		verified.Revisions++
		verified.Occurrences += count
	}
	return verified, nil
}

func (a *Access) openVerifiedView() (*View, error) {
	e, err := a.index.acquireGeneration(a.fingerprint)
	if err != nil {
		return nil, err
	}
	view := a.newView(e)
	if err := e.stored.Verify(); err != nil {
		return nil, err
	}
	return view, a.checkStaleness(e.stored)
}

// wordSum is an order-independent checksum of the words of a file: the sum of their hashes.
type wordSum struct {
	code, allRoles uint64
}

// verifyCommit returns the number of occurrences verified.
func (v *View) verifyCommit(ctx context.Context, id CommitID) (int64, error) {
	catalog, err := v.NewCatalog(id)
	if err != nil {
		return 0, err
	}
	commit := catalog.Snapshot.Treeish.Commit
	files, err := v.reader.ListFiles(ctx, catalog.Snapshot, snapshot.MatchAnyPath)
	if err != nil {
		return 0, err
	}
	if slices.ContainsFunc(files, func(file snapshot.Version) bool { return snapshot.IsDirectory(file.Path) }) {
		return 0, repo.ErrMissing
	}
	seed := maphash.MakeSeed()
	indexed, err := v.sumIndexedWords(ctx, catalog.chain, seed)
	if err != nil {
		return 0, err
	}
	var total atomic.Int64
	err = parallel.ForEach(ctx, len(files), func(n int) error {
		file, err := v.reader.ReadSource(files[n], new(snapshot.Buffer))
		if file == nil {
			return err
		}
		sum, count := sumScannedWords(file, seed)
		if sum != indexed[files[n].Path] {
			return fmt.Errorf("%w: the postings do not match %s at commit %s", store.ErrCorrupt, files[n].Path, commit)
		}
		total.Add(count)
		return nil
	})
	if err != nil {
		return 0, err
	}
	for _, file := range files {
		delete(indexed, file.Path)
	}
	for path := range indexed {
		const format = "%w: found postings for %s, which does not exist at commit %s"
		return 0, fmt.Errorf(format, store.ErrCorrupt, path, commit)
	}
	return total.Load(), nil
}

func sumScannedWords(file *lex.File, seed maphash.Seed) (sum wordSum, count int64) {
	for start, end := range file.Lang.Words(file.Text, 0, len(file.Text)) {
		word := lex.ToUTF8(file.Text[start:end])
		if !lex.IsSymbol(word) {
			continue
		}
		hash := maphash.Bytes(seed, word)
		sum.allRoles += hash
		if file.FindRole(start) == lex.Code {
			sum.code += hash
		}
		count++
	}
	return sum, count
}

// sumIndexedWords computes from the postings the checksum of each file that has words at the tip of chain.
func (v *View) sumIndexedWords(ctx context.Context, chain commitgraph.Chain,
	seed maphash.Seed) (map[string]wordSum, error) {
	names, err := v.ListPathNames()
	if err != nil {
		return nil, err
	}
	sumByPath := func(allRoles bool) ([]uint64, error) {
		sums := make([]uint64, len(names))
		add := func(word string, postings []store.Posting) error {
			hash := maphash.String(seed, word)
			for _, p := range postings {
				if chain.Contains(p.Commit) {
					sums[p.Path] += hash * uint64(ComputeDelta(p))
				}
			}
			return ctx.Err()
		}
		return sums, v.generation.stored.ForEachPostingList(store.WordFilter{Match: lex.IsSymbol}, allRoles, add)
	}
	code, err := sumByPath(false)
	if err != nil {
		return nil, err
	}
	allRoles, err := sumByPath(true)
	if err != nil {
		return nil, err
	}
	sums := map[string]wordSum{}
	for path, name := range names {
		if sum := (wordSum{code: code[path], allRoles: allRoles[path]}); sum != (wordSum{}) {
			sums[name] = sum
		}
	}
	return sums, nil
}
