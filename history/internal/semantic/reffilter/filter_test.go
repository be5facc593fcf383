package reffilter

import (
	"errors"
	"testing"

	"github.com/symhist/symhist/history/internal/filecache"
	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/match/occurrences"
	"github.com/symhist/symhist/history/internal/parallel"
	"github.com/symhist/symhist/history/internal/querylang"
	"github.com/symhist/symhist/history/internal/semantic/resolve"
	"github.com/symhist/symhist/history/internal/syntax/treesitter"
	"github.com/symhist/symhist/history/internal/testrepo"
	"github.com/symhist/symhist/testdata/gittest"
)

func TestPanicInTargetLookupFailsInsteadOfExcluding(t *testing.T) {
	if !treesitter.CanParse {
		t.Skip("the parser requires cgo")
	}
	const source = "package a\n\ntype File struct{}\n\nfunc (File) Close() {}\n\nfunc use(f File) { f.Close() }\n"
	reader := testrepo.NewReader(t, testrepo.NewLinearHistory(t, gittest.Files{"a.go": source}))
	head := snapshot.Snapshot{Treeish: testrepo.ResolveSnapshot(t, reader, "HEAD")}
	catalog, err := testrepo.NewAccess(t, reader).NewCatalog(t.Context(), head)
	testrepo.CheckError(t, err)
	snap := OpenSnapshot(t.Context(), filecache.New(reader), catalog)
	version, err := snap.Files.FindVersion("a.go")
	testrepo.CheckError(t, err)
	symbols, err := querylang.ParseSymbols([]string{"File.Close"}, false)
	testrepo.CheckError(t, err)
	query, err := NewQuery(occurrences.NewFinder(snap.Files.Cache, occurrences.Selection{Symbols: symbols}), snap, nil)
	testrepo.CheckError(t, err)
	file, err := query.Finder.Open(version)
	testrepo.CheckError(t, err)

	filtered, err := query.NewFilter(snap, nil)(file)
	testrepo.CheckError(t, err)
	if len(filtered.Occurrences) != 2 {
		t.Fatalf("without a panic: got %d occurrences, expected 2", len(filtered.Occurrences))
	}

	filter := &referenceFilter{query: query, snap: snap}
	name := qualifiedName{qualifier: "File.", name: "Close"}
	if _, err := filter.targetsByName.GetUnsized(name, func() ([]resolve.Target, error) { panic("bug") }); err == nil {
		t.Fatal("the memo did not cache the panic")
	}
	if _, err := filter.filterFile(file); !errors.Is(err, parallel.ErrPanic) {
		t.Errorf("after a panic: got error %v, expected ErrPanic", err)
	}
}
