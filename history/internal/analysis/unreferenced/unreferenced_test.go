//go:build cgo

package unreferenced

import (
	"fmt"
	"testing"

	"github.com/symhist/symhist/history/internal/filecache"
	"github.com/symhist/symhist/history/internal/testrepo"
	"github.com/symhist/symhist/testdata/gittest"
)

func TestOnlyRemovalOfLastReferenceIsReported(t *testing.T) {
	const librarySource = "int dropped(void);\nint dropped(void) { return 0; }\nint shared, moved, commented;\n"
	reader := testrepo.NewReader(t, testrepo.NewLinearHistory(t,
		gittest.Files{
			"lib.c": librarySource + "int never;\n",
			"a.c":   "void a(void) { use(dropped(), shared, moved, commented); }\n",
			"b.c":   "void b(void) { use(shared); }\n",
		},
		gittest.Files{
			"lib.c": librarySource + "long never;\n",
			"a.c":   "void a(void) { /* commented */ }\n",
			"b.c":   "void b(void) { use(shared); }\n",
			"c.c":   "void c(void) { use(moved); }\n",
		}))
	revRange, _ := testrepo.DiffHead(t, reader)
	found, err := FindDefinitions(t.Context(), testrepo.NewAccess(t, reader), filecache.New(reader), revRange)
	testrepo.CheckError(t, err)
	var got []string
	for _, d := range found {
		got = append(got, fmt.Sprint(d.Name, ":", d.Line()))
	}
	testrepo.ExpectEqual(t, "unreferenced", got, []string{"dropped:2", "commented:3"})
}

func TestRubySuffixIsPartOfName(t *testing.T) {
	const librarySource = "def save; end\ndef save!; end\ndef valid; end\ndef valid?; end\n"
	reader := testrepo.NewReader(t, testrepo.NewLinearHistory(t,
		gittest.Files{"lib.rb": librarySource, "a.rb": "k.save\nk.save!\nk.valid\nk.valid?\n"},
		gittest.Files{"lib.rb": librarySource, "a.rb": "k.save!\nk.valid\n"}))
	revRange, _ := testrepo.DiffHead(t, reader)
	found, err := FindDefinitions(t.Context(), testrepo.NewAccess(t, reader), filecache.New(reader), revRange)
	testrepo.CheckError(t, err)
	var got []string
	for _, d := range found {
		got = append(got, d.Name)
	}
	testrepo.ExpectEqual(t, "unreferenced", got, []string{"save", "valid?"})
}
