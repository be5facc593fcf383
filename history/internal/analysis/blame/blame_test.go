package blame

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/symhist/symhist/diff"
	"github.com/symhist/symhist/history/internal/analysis/refhistory"
	"github.com/symhist/symhist/history/internal/filecache"
	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/index"
	"github.com/symhist/symhist/history/internal/match/occurrences"
	"github.com/symhist/symhist/history/internal/querylang"
	"github.com/symhist/symhist/history/internal/testrepo"
	"github.com/symhist/symhist/testdata/gittest"
)

// loadTimeline indexes commits, and returns the timeline of "hit" and the commit IDs.
func loadTimeline(t *testing.T, commits []gittest.CommitSpec) (*refhistory.Timeline, []index.CommitID) {
	t.Helper()
	repository := gittest.New(t)
	hashes := repository.ImportCommits(commits)
	reader := testrepo.NewReader(t, repository)
	view, ids := testrepo.BuildView(t, reader, hashes...)
	finder := occurrences.NewFinder(filecache.New(reader),
		occurrences.Selection{Symbols: querylang.NewLiteralSymbols("hit")})
	timeline, err := refhistory.Load(view, finder, ids...)
	testrepo.CheckError(t, err)
	return timeline, ids
}

type recordedStep struct {
	Commit, RemovedBy index.CommitID
	Kind              diff.Kind
}

// record is what a Listener receives for one occurrence.
type record struct {
	Steps  []recordedStep
	Origin Origin
}

type recordingListener []record

func (l recordingListener) OnStep(n int, step Step) error {
	l[n].Steps = append(l[n].Steps, recordedStep{step.Commit, step.RemovedBy, step.Change.Kind})
	return nil
}

func (l recordingListener) OnOrigin(n int, origin Origin) error {
	l[n].Origin = origin
	return nil
}

// followInGroups follows all occurrences at the tip of b, at most groupSize at a time.
func followInGroups(ctx context.Context, b *Blame, groupSize int) (all []record, err error) {
	files, err := b.timeline.ListFiles(ctx, b.tip)
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		found, err := b.FindOccurrences(file)
		if err != nil {
			return nil, err
		}
		for group := range slices.Chunk(found, groupSize) {
			recorded := make(recordingListener, len(group))
			if err := b.Follow(ctx, group, recorded); err != nil {
				return nil, err
			}
			all = append(all, recorded...)
		}
	}
	return all, nil
}

func buildCommit(path, text string, parents ...int) gittest.CommitSpec {
	return gittest.CommitSpec{Files: gittest.Files{path: text}, Parents: parents}
}

func TestFollowReportsStepsAndOrigins(t *testing.T) {
	const (
		header = "int a;\n"
		call   = "total = hit(first,\n  second, third, fourth);\n"
		other  = "hit(0);\n"
		block  = "void update(void) {\n  prepare(alpha, beta);\n  " + call + "  finish(gamma, delta);\n}\n"
	)
	edited := strings.Replace(call, "fourth", "fifth", 1) // on a line without the symbol, so without a posting
	restored := []gittest.CommitSpec{
		buildCommit("a.c", header+block), buildCommit("a.c", header, 0), buildCommit("a.c", header+block, 1),
	}
	replaced := []gittest.CommitSpec{buildCommit("a.c", "miss(0);\n"), buildCommit("a.c", other, 0)}
	newOrigin := func(commit index.CommitID, line int) Origin {
		return Origin{Commit: commit, Path: "a.c", Line: line, Word: "hit"}
	}
	for _, c := range []struct {
		name       string
		commits    []gittest.CommitSpec
		isStrict   bool
		ignoresTip bool
		// expected has indexes into commits for commit IDs.
		expected []record
	}{
		{
			name: "move and unposted edit",
			commits: []gittest.CommitSpec{
				buildCommit("a.c", header), buildCommit("a.c", header+call, 0),
				buildCommit("b.c", header+call, 1), buildCommit("b.c", header+edited, 2),
			},
			expected: []record{
				{[]recordedStep{{3, index.NoCommit, diff.Edited}, {2, index.NoCommit, diff.Moved}}, newOrigin(1, 2)},
			},
		},
		{
			name: "merge of two branches",
			commits: []gittest.CommitSpec{
				buildCommit("a.c", header), buildCommit("a.c", other+header, 0),
				buildCommit("a.c", header+call, 0), buildCommit("a.c", other+header+call, 1, 2),
			},
			expected: []record{{Origin: newOrigin(1, 1)}, {Origin: newOrigin(2, 2)}},
		},
		{
			name:     "two-commit move",
			commits:  restored,
			expected: []record{{[]recordedStep{{2, 1, diff.Moved}}, newOrigin(0, 4)}},
		},
		{name: "strict two-commit move", commits: restored, isStrict: true,
			expected: []record{{Origin: newOrigin(2, 4)}}},
		{name: "replaced word", commits: replaced, expected: []record{{Origin: newOrigin(1, 1)}}},
		{
			name:       "replaced word in an ignored commit",
			commits:    replaced,
			ignoresTip: true,
			expected: []record{
				{[]recordedStep{{1, index.NoCommit, diff.Edited}}, Origin{Path: "a.c", Line: 1, Word: "miss"}},
			},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			timeline, ids := loadTimeline(t, c.commits)
			tip := ids[len(ids)-1]
			tipHash, err := timeline.View.GetHash(tip)
			testrepo.CheckError(t, err)
			options := Options{WithSteps: true, Strict: c.isStrict, Ignored: map[repo.Hash]bool{tipHash: c.ignoresTip}}
			got, err := followInGroups(t.Context(), New(timeline, tip, options), math.MaxInt)
			testrepo.CheckError(t, err)
			// keeps NoCommit
			convertToIndex := func(id *index.CommitID) { *id = index.CommitID(slices.Index(ids, *id)) }
			for n := range got {
				convertToIndex(&got[n].Origin.Commit)
				for k := range got[n].Steps {
					convertToIndex(&got[n].Steps[k].Commit)
					convertToIndex(&got[n].Steps[k].RemovedBy)
				}
			}
			if difference := cmp.Diff(c.expected, got); difference != "" {
				t.Errorf("records (-expected +got):\n%s", difference)
			}
		})
	}
}

func TestResultsAreIndependentOfGroupsAndTimeline(t *testing.T) {
	for seed := range uint64(4) {
		allBranches, ids := loadTimeline(t, testrepo.GenerateMergeHistory(seed))
		view, finder, tip := allBranches.View, allBranches.Finder, ids[50]
		options := Options{WithSteps: true}
		expected, err := followInGroups(t.Context(), New(allBranches, tip, options), 1)
		testrepo.CheckError(t, err)
		if len(expected) == 0 {
			t.Fatalf("seed %d: the tip has no occurrences", seed)
		}
		oneBranch, err := refhistory.Load(view, finder, tip)
		testrepo.CheckError(t, err)
		for name, timeline := range map[string]*refhistory.Timeline{
			"one branch": oneBranch, "dense": refhistory.NewDenseTimeline(view, finder, tip),
		} {
			t.Run(fmt.Sprint("seed ", seed, ", ", name), func(t *testing.T) {
				got, err := followInGroups(t.Context(), New(timeline, tip, options), math.MaxInt)
				testrepo.CheckError(t, err)
				if difference := cmp.Diff(expected, got); difference != "" {
					t.Errorf("records (-expected +got):\n%s", difference)
				}
			})
		}
	}
}

func TestFollowReturnsCancellation(t *testing.T) {
	timeline, ids := loadTimeline(t, []gittest.CommitSpec{buildCommit("a.c", "hit(0);\n")})
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := followInGroups(ctx, New(timeline, ids[0], Options{}), 1); !errors.Is(err, context.Canceled) {
		t.Errorf("got error %v, expected %v", err, context.Canceled)
	}
}
