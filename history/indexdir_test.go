package history

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/symhist/symhist/store"
)

func TestIndexDirectoryOfAnotherProgramIsRejected(t *testing.T) {
	repository, _, _ := createTwoCommits(t)
	dir := t.TempDir()
	const externalContent = "MANIFEST-000004\n"
	checkErrors(t, os.WriteFile(dir+"/CURRENT", []byte(externalContent), 0o666))
	s := openRepository(t, repository.Dir, dir)
	s.formatRefs(selectSymbol("hit"), "")
	_, logErr := collectRecords(s.Log(t.Context(), LogQuery{Selection: selectSymbol("hit")}))
	_, rebuildErr := s.Update(t.Context(), UpdateOptions{Rebuild: true})
	for _, err := range []error{logErr, rebuildErr} {
		if !errors.Is(err, store.ErrExternalFile) || !strings.Contains(err.Error(), dir) {
			t.Errorf("got %v", err)
		}
	}
	entries, listErr := os.ReadDir(dir)
	current, readErr := os.ReadFile(dir + "/CURRENT")
	checkErrors(t, listErr, readErr)
	expectEqual(t, "files", len(entries), 1)
	expectEqual(t, "CURRENT", string(current), externalContent)
}

func TestIndexRebuildPreservesUnrelatedFiles(t *testing.T) {
	repository, first, second := createTwoCommits(t)
	unrelatedFiles := []string{"notes.txt", "CURRENT.next", "seg-0123456789abcdef/000001.sst"}
	for _, pattern := range []string{"CURRENT", "seg-*/000001.sst", "seg-*/MANIFEST"} {
		for _, damaged := range []string{"", "garbled"} {
			dir := t.TempDir()
			checkErrors(t, os.CopyFS(dir, os.DirFS("../testdata/indexes/format1")))
			indexFiles, err := filepath.Glob(filepath.Join(dir, pattern))
			checkErrors(t, err, os.WriteFile(indexFiles[0], []byte(damaged), 0o666),
				os.Mkdir(dir+"/seg-0123456789abcdef", 0o777))
			for _, name := range unrelatedFiles {
				checkErrors(t, os.WriteFile(filepath.Join(dir, name), []byte("theirs"), 0o666))
			}
			s := openRepository(t, repository.Dir, dir)
			expectEqual(t, pattern, s.formatOrigins("hit"), fmt.Sprintf("%.7s %.7s", second, first))
			expectEqual(t, pattern+" is rebuilt with a notice", s.hasNotice("rebuilding"), true)
			for _, name := range unrelatedFiles {
				content, err := os.ReadFile(filepath.Join(dir, name))
				expectEqual(t, name, fmt.Sprint(string(content), " ", err), "theirs <nil>")
			}
		}
	}
}
