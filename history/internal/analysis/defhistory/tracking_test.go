//go:build cgo

package defhistory

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/symhist/symhist/history/internal/filecache"
	"github.com/symhist/symhist/history/internal/index"
	"github.com/symhist/symhist/history/internal/match/occurrences"
	"github.com/symhist/symhist/history/internal/querylang"
	"github.com/symhist/symhist/history/internal/semantic/reffilter"
	"github.com/symhist/symhist/history/internal/testrepo"
	"github.com/symhist/symhist/testdata/gittest"
)

func TestTrackerFollowsMovedDefinition(t *testing.T) {
	const function = "def total(items, scale):\n    return sum(item.price * scale for item in items)\n"
	const caller = "import disk, file\ndisk.total([], 1)\nfile.total([], 2)\n"
	reader := testrepo.NewReader(t, testrepo.NewLinearHistory(t,
		gittest.Files{"main.py": caller, "disk.py": "", "file.py": ""},
		gittest.Files{"main.py": caller, "disk.py": function, "file.py": ""},
		gittest.Files{"main.py": caller, "disk.py": "", "file.py": function},
		gittest.Files{"main.py": caller, "disk.py": "def total(*others): pass\n", "file.py": function},
		gittest.Files{"main.py": caller, "disk.py": "", "file.py": function},
	))
	view, ids := testrepo.BuildView(t, reader, "HEAD~4", "HEAD~3", "HEAD~2", "HEAD~", "HEAD")
	cache := filecache.New(reader)
	open := func(commit index.CommitID) *reffilter.Snapshot {
		catalog, err := view.NewCatalog(commit)
		testrepo.CheckError(t, err)
		return reffilter.OpenSnapshot(t.Context(), cache, catalog)
	}
	finder := occurrences.NewFinder(cache, occurrences.Selection{Symbols: querylang.NewLiteralSymbols("total")})
	q, err := reffilter.NewQuery(finder, open(ids[4]), &reffilter.Location{Path: "file.py", Line: 1})
	testrepo.CheckError(t, err)
	version, err := q.Origin.Files.FindVersion("main.py")
	testrepo.CheckError(t, err)
	file, err := q.Finder.Open(version)
	testrepo.CheckError(t, err)

	tracker := NewTracker(q)
	for name, filters := range map[string]occurrences.ReferenceFilters[index.CommitID]{
		"trace": tracker.NewCommitFilters(t.Context(), view, ids[4]),
		"comparison": func(commit index.CommitID) occurrences.ReferenceFilter {
			return q.NewFilter(open(commit), tracker.NewLocator(t.Context()))
		},
	} {
		resolvedLines := make([][]int, len(ids))
		for n, commit := range ids {
			filtered, err := filters(commit).Apply(file)
			testrepo.CheckError(t, err)
			for _, o := range filtered.Occurrences {
				if !o.IsUnresolved {
					resolvedLines[n] = append(resolvedLines[n], o.Line)
				}
			}
		}
		if diff := cmp.Diff([][]int{nil, {2}, {3}, {3}, {3}}, resolvedLines); diff != "" {
			t.Errorf("%s: resolved lines by commit (-expected +got):\n%s", name, diff)
		}
	}
}
