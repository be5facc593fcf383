package refhistory

import (
	"fmt"
	"strings"
	"testing"

	"github.com/symhist/symhist/diff"
	"github.com/symhist/symhist/history/internal/filecache"
	"github.com/symhist/symhist/history/internal/index"
	"github.com/symhist/symhist/history/internal/match/occurrences"
	"github.com/symhist/symhist/history/internal/querylang"
	"github.com/symhist/symhist/history/internal/testrepo"
	"github.com/symhist/symhist/testdata/gittest"
)

// buildTimeline indexes commits, and returns the timeline of "hit" and the commit IDs.
func buildTimeline(t *testing.T, commits []gittest.CommitSpec) (*Timeline, []index.CommitID) {
	t.Helper()
	repo := gittest.New(t)
	hashes := repo.ImportCommits(commits)
	reader := testrepo.NewReader(t, repo)
	view, ids := testrepo.BuildView(t, reader, hashes...)
	timeline, err := Load(view,
		occurrences.NewFinder(filecache.New(reader),
			occurrences.Selection{Symbols: querylang.NewLiteralSymbols("hit")}), ids...)
	testrepo.CheckError(t, err)
	return timeline, ids
}

func TestMergeFastPathsMissNoChanges(t *testing.T) {
	changedCount, cleanCount := 0, 0
	for seed := range uint64(6) {
		timeline, ids := buildTimeline(t, testrepo.GenerateMergeHistory(seed))
		log := timeline.NewLog(LogOptions{Strict: true, Listed: []diff.Kind{diff.Added, diff.Removed}})
		allTracks := timeline.tracks.(*sparseTracks).all
		for n, id := range ids {
			parents := timeline.View.Graph.Parents(id)
			if len(parents) < 2 {
				continue
			}
			exhaustive := &merge{
				log:     log,
				id:      id,
				parents: parents,
				bases:   findMergeBases(timeline.View.Graph, parents),
				tracks:  allTracks,
			}
			expected, err := exhaustive.attributeChanges(t.Context())
			testrepo.CheckError(t, err)
			candidates, err := log.ListCandidates(Span{Form: TipOnly, Tip: id})
			testrepo.CheckError(t, err)
			var got []occurrences.Pair
			if len(candidates) > 0 {
				got, err = log.FindChanges(t.Context(), id)
				testrepo.CheckError(t, err)
			}
			testrepo.ExpectEqual(t, fmt.Sprint("seed ", seed, ", commit ", n), len(got), len(expected))
			if len(expected) > 0 {
				changedCount++
			} else {
				cleanCount++
			}
		}
	}
	if changedCount < 10 || cleanCount < 10 {
		t.Errorf("got %d merges with own changes and %d clean merges, expected at least 10 of each", changedCount,
			cleanCount)
	}
}

func TestCountsFromPostingsEqualThoseFromFiles(t *testing.T) {
	commits := testrepo.GenerateMergeHistory(7)
	timeline, ids := buildTimeline(t, commits)
	fromPostings, err := CountInPostings(timeline.View, timeline.Finder.Selection, ids)
	testrepo.CheckError(t, err)
	fromFiles, err := timeline.CountInFiles(t.Context(), ids, false)
	testrepo.CheckError(t, err)
	byPostings, err := fromPostings.Count("hit")
	testrepo.CheckError(t, err)
	byFiles, err := fromFiles.Count("hit")
	testrepo.CheckError(t, err)
	for n, commit := range commits {
		var expected Count
		for _, text := range commit.Files {
			expected.Occurrences += strings.Count(text, "hit")
			expected.Files += min(1, len(text))
		}
		testrepo.ExpectEqual(t, fmt.Sprint("postings, commit ", n), byPostings[n], expected)
		testrepo.ExpectEqual(t, fmt.Sprint("files, commit ", n), byFiles[n], expected)
	}
}

func TestSpanForms(t *testing.T) {
	timeline, ids := buildTimeline(t, []gittest.CommitSpec{
		{}, {Parents: []int{0}}, {Parents: []int{0}}, {Parents: []int{2}}, {Parents: []int{1, 2}},
	})
	for _, c := range []struct {
		form        SpanForm
		firstParent bool
		expected    []int
	}{
		{form: Ancestors, expected: []int{0, 1, 2, 4}},
		{form: Ancestors, firstParent: true, expected: []int{0, 1, 4}},
		{form: TipOnly, expected: []int{4}},
		{form: SinceBase, expected: []int{1, 4}},
		{form: SymmetricDifference, expected: []int{1, 3, 4}},
	} {
		isInRange, _ := Span{Form: c.form, Tip: ids[4], Base: ids[3]}.newFilter(timeline.View, c.firstParent)
		var got []int
		for n, id := range ids {
			if isInRange(id) {
				got = append(got, n)
			}
		}
		testrepo.ExpectEqual(t, fmt.Sprint(c), got, c.expected)
	}
}

func logAll(t *testing.T, timeline *Timeline, tip index.CommitID, listed ...diff.Kind) (all []string) {
	t.Helper()
	log := timeline.NewLog(LogOptions{Listed: listed})
	commits, err := log.ListCandidates(Span{Tip: tip, Base: tip})
	testrepo.CheckError(t, err)
	for _, commit := range commits {
		changes, err := log.FindChanges(t.Context(), commit)
		testrepo.CheckError(t, err)
		for _, change := range changes {
			all = append(all, fmt.Sprint(commit, change.Kind, change.GetPrimary().Key()))
		}
	}
	return all
}

func TestSparseAndDenseTracksAgree(t *testing.T) {
	for seed := range uint64(4) {
		allBranches, ids := buildTimeline(t, testrepo.GenerateMergeHistory(seed))
		view, finder, tip := allBranches.View, allBranches.Finder, ids[50]
		oneBranch, err := Load(view, finder, tip)
		testrepo.CheckError(t, err)
		dense := NewDenseTimeline(view, finder, tip)
		testrepo.ExpectEqual(t, "sources", fmt.Sprintf("%T %T", oneBranch.tracks, dense.tracks),
			"*refhistory.sparseTracks *refhistory.denseTracks")
		for name, timeline := range map[string]*Timeline{"one branch": oneBranch, "dense": dense} {
			label := fmt.Sprint("seed ", seed, ", ", name)
			for _, listed := range [][]diff.Kind{{diff.Added, diff.Removed}, {diff.Moved, diff.Edited, diff.Added}} {
				expected := logAll(t, allBranches, tip, listed...)
				testrepo.ExpectEqual(t, label+", log", logAll(t, timeline, tip, listed...), expected)
			}
		}
	}
}

func TestOtherBranchesAreNotLoaded(t *testing.T) {
	commits := []gittest.CommitSpec{{Files: gittest.Files{"a.c": "hit;\n"}}}
	for n := range 20 {
		files := gittest.Files{"a.c": fmt.Sprintf("hit;\nhit(%d);\n", n), "b.c": "hit;\n"}
		commits = append(commits, gittest.CommitSpec{Files: files, Parents: []int{0}})
	}
	all, ids := buildTimeline(t, commits)
	timeline, err := Load(all.View, all.Finder, ids[1])
	testrepo.CheckError(t, err)
	for _, tr := range timeline.tracks.(*sparseTracks).all {
		if len(tr.states) > 2 || len(tr.Versions.Changes) > 2 {
			t.Errorf("%s has %d states and %d versions", tr.path, len(tr.states), len(tr.Versions.Changes))
		}
	}
}
