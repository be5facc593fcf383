package resolve

import (
	"errors"
	"testing"

	"github.com/symhist/symhist/history/internal/parallel"
	"github.com/symhist/symhist/history/internal/syntax/summary"
	"github.com/symhist/symhist/history/internal/syntax/treesitter"
)

// panickingFiles panics in every summary.
type panickingFiles struct{ *memoryFiles }

func (panickingFiles) GetSummary(string) (*summary.Summary, error) { panic("bug") }

func (panickingFiles) GetRangeSummary(string, summary.Range) (*summary.Summary, error) { panic("bug") }

func TestPanicWhileLoadingFileIsRecorded(t *testing.T) {
	if !treesitter.CanParse {
		t.Skip("the parser requires cgo")
	}
	files := parseArchive("-- a.go --\npackage a\n-- a.c --\nint a;\n")
	for _, path := range []string{"a.go", "a.c"} {
		r := newResolver(t, panickingFiles{files})
		if r.Resolve(Location{Path: path, Offset: 4}).IsResolved || !errors.Is(r.Err(), parallel.ErrPanic) {
			t.Errorf("%s: got error %v, expected ErrPanic", path, r.Err())
		}
	}
}
