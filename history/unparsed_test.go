//go:build cgo

package history

import (
	"fmt"
	"strings"
	"testing"

	"github.com/symhist/symhist/testdata/gittest"
)

func TestUnparsedCodeIsReportedWithLine(t *testing.T) {
	createFiles := func(unparsed, function string) files {
		return files{"a.go": "package a\n\nbrandnew hit { " + unparsed + " }\n\nfunc After(" + function + ") {}\n"}
	}
	repository := gittest.New(t)
	hashes := repository.ImportCommits([]gittest.CommitSpec{
		{Files: createFiles("a", "")},
		{Files: createFiles("a", "b int"), Parents: []int{0}},
		{Files: createFiles("b", "b int"), Parents: []int{1}},
	})
	s := openRepository(t, repository.Dir, "")
	compare := func(from, to int) (string, error) {
		changes := s.Compare(t.Context(), CompareQuery{Range: Range{From: hashes[from], To: hashes[to]}})
		_, err := collectRecords(changes)
		return formatRecords(changes, describeChange), err
	}
	got, _ := compare(0, 1)
	expectEqual(t, "a change beside it", got, "After[signature]")
	_, err := compare(1, 2)
	expectEqual(t, "a change in it", strings.Contains(fmt.Sprint(err), "a.go:3: "), true)

	expectEqual(t, "a word beside it", s.formatRefs(selectSymbol("After"), hashes[2]), "a.go:5")
	_, err = collectRecords(s.Refs(t.Context(),
		RefsQuery{Selection: selectSymbol("hit"), Revision: Revision{Name: hashes[2]}}))
	expectEqual(t, "a word in it", strings.Contains(fmt.Sprint(err), "a.go:3: "), true)
}
