//go:build cgo

package reffilter

import (
	"errors"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/symhist/symhist/history/internal/filecache"
	"github.com/symhist/symhist/history/internal/index"
	"github.com/symhist/symhist/history/internal/match/occurrences"
	"github.com/symhist/symhist/history/internal/querylang"
	"github.com/symhist/symhist/history/internal/testrepo"
	"github.com/symhist/symhist/testdata/gittest"
)

var sourceFiles = gittest.Files{
	"lib.py": `class Cart:
    def total(self): pass
class Bill:
    def total(self): pass
def send(): pass
`,
	"main.py": `from lib import Cart, Bill, send as post
Cart().total()
Bill().total()
def run(thing): thing.total()
Cart().total(); Bill().total()
post()
def count(post): return post
`,
}

// openSnapshots returns two snapshots of sourceFiles, and a finder for symbol.
func openSnapshots(t *testing.T, symbol string) (origin, other *Snapshot, finder *occurrences.Finder) {
	t.Helper()
	reader := testrepo.NewReader(t, testrepo.NewLinearHistory(t, sourceFiles, sourceFiles))
	view, ids := testrepo.BuildView(t, reader, "HEAD", "HEAD~")
	cache := filecache.New(reader)
	open := func(commit index.CommitID) *Snapshot {
		catalog, err := view.NewCatalog(commit)
		testrepo.CheckError(t, err)
		return OpenSnapshot(t.Context(), cache, catalog)
	}
	symbols, err := querylang.ParseSymbols([]string{symbol}, false)
	testrepo.CheckError(t, err)
	return open(ids[0]), open(ids[1]), occurrences.NewFinder(cache, occurrences.Selection{Symbols: symbols})
}

// filteredLines is the lines of the occurrences that pass a filter.
type filteredLines struct{ Resolved, Unresolved []int }

func filterMainFile(snap *Snapshot, finder *occurrences.Finder,
	filter occurrences.ReferenceFilter) (lines filteredLines, err error) {
	version, err := snap.Files.FindVersion("main.py")
	if err != nil {
		return lines, err
	}
	file, err := finder.Open(version)
	if err == nil {
		file, err = filter.Apply(file)
	}
	if err != nil {
		return lines, err
	}
	for _, o := range file.Occurrences {
		if o.IsUnresolved {
			lines.Unresolved = append(lines.Unresolved, o.Line)
		} else {
			lines.Resolved = append(lines.Resolved, o.Line)
		}
	}
	return lines, nil
}

func TestFilterClassifiesOccurrences(t *testing.T) {
	for _, c := range []struct {
		name, symbol string
		location     *Location
		expected     filteredLines
	}{
		{"qualified name", "Cart.total", nil, filteredLines{[]int{2, 5}, []int{4}}},
		{"qualifier pattern", "B*.total", nil, filteredLines{[]int{3, 5}, []int{4}}},
		{"external qualifier", "Shop.total", nil, filteredLines{Unresolved: []int{4}}},
		{"definition", "total", &Location{"lib.py", 4, 0}, filteredLines{[]int{3, 5}, []int{4}}},
		{"column of a reference", "total", &Location{"main.py", 5, 8}, filteredLines{[]int{2, 5}, []int{4}}},
		{"aliased definition", "send", &Location{"lib.py", 5, 0}, filteredLines{Resolved: []int{1, 1, 6}}},
		{"aliased qualified name", "lib.send", nil, filteredLines{Resolved: []int{1, 1, 6}}},
		{"parameter", "post", &Location{"main.py", 7, 0}, filteredLines{Resolved: []int{7, 7}}},
	} {
		t.Run(c.name, func(t *testing.T) {
			origin, _, finder := openSnapshots(t, c.symbol)
			q, err := NewQuery(finder, origin, c.location)
			testrepo.CheckError(t, err)
			testrepo.CheckError(t, q.ExpandAliases(origin, nil))
			got, err := filterMainFile(origin, q.Finder, q.NewFilter(origin, nil))
			testrepo.CheckError(t, err)
			if diff := cmp.Diff(c.expected, got); diff != "" {
				t.Errorf("lines (-expected +got):\n%s", diff)
			}
		})
	}
}

func TestFilterUsesLocatorOutsideOrigin(t *testing.T) {
	origin, other, finder := openSnapshots(t, "total")
	q, err := NewQuery(finder, origin, &Location{Path: "lib.py", Line: 2})
	testrepo.CheckError(t, err)
	inCart, inBill := other.Resolver.LookupName("Cart", "total"), other.Resolver.LookupName("Bill", "total")
	for _, c := range []struct {
		name     string
		located  ReferentTargets
		err      error
		expected filteredLines
	}{
		{name: "moved", located: ReferentTargets{Targets: inBill}, expected: filteredLines{[]int{3, 5}, []int{4}}},
		{
			name:     "ambiguous",
			located:  ReferentTargets{Targets: slices.Concat(inCart, inBill), IsAmbiguous: true},
			expected: filteredLines{Unresolved: []int{2, 3, 4, 5, 5}},
		},
		{name: "absent"},
		{name: "error", err: errors.New("locator failed")},
	} {
		t.Run(c.name, func(t *testing.T) {
			locate := func(*Snapshot) (ReferentTargets, error) { return c.located, c.err }
			got, err := filterMainFile(other, q.Finder, q.NewFilter(other, locate))
			if !errors.Is(err, c.err) {
				t.Fatalf("got error %v, expected %v", err, c.err)
			}
			if diff := cmp.Diff(c.expected, got); diff != "" {
				t.Errorf("lines (-expected +got):\n%s", diff)
			}
		})
	}
}

func TestExpandAliasesKeepsOnlyResolvedAliases(t *testing.T) {
	origin, _, finder := openSnapshots(t, "send")
	expanded, filter, err := ExpandAliases(origin, finder)
	testrepo.CheckError(t, err)
	got, err := filterMainFile(origin, expanded, filter)
	testrepo.CheckError(t, err)
	if diff := cmp.Diff(filteredLines{Resolved: []int{1, 1, 6}}, got); diff != "" {
		t.Errorf("lines (-expected +got):\n%s", diff)
	}
}

func TestNewQueryRejectsLocationWithoutOneTarget(t *testing.T) {
	origin, _, finder := openSnapshots(t, "total")
	for name, location := range map[string]Location{
		"missing file":            {Path: "missing.py", Line: 1},
		"line without the symbol": {Path: "main.py", Line: 1},
		"column of another word":  {Path: "main.py", Line: 2, Column: 1},
		"unresolved occurrence":   {Path: "main.py", Line: 4},
		"two targets on the line": {Path: "main.py", Line: 5},
	} {
		_, err := NewQuery(finder, origin, &location)
		if _, isLocationError := errors.AsType[*LocationError](err); !isLocationError {
			t.Errorf("%s: got error %v, expected a *LocationError", name, err)
		}
	}
}

func TestParseLocation(t *testing.T) {
	for text, expected := range map[string]Location{
		"a.go:3":     {Path: "a.go", Line: 3},
		"a.go:3:14":  {Path: "a.go", Line: 3, Column: 14},
		"a.go:3:14:": {Path: "a.go", Line: 3, Column: 14},
		"c:/a.go:3":  {Path: "c:/a.go", Line: 3},
		"a.go":       {},
		"a.go:0":     {},
		":3":         {},
	} {
		got, err := ParseLocation(text)
		if isInvalid := expected.Line == 0; errors.Is(err, querylang.ErrPattern) != isInvalid {
			t.Errorf("%q: got error %v, expected an error: %t", text, err, isInvalid)
		}
		if diff := cmp.Diff(expected, got); diff != "" {
			t.Errorf("%q (-expected +got):\n%s", text, diff)
		}
	}
}
