//go:build unix

package history

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTruncatedPackFailsQueriesUntilRestored(t *testing.T) {
	repository, _ := createLinearHistory(t, 100)
	repository.RunGit("repack", "-adq")
	fullLog := LogQuery{Selection: selectSymbol("hit"), Strict: true}
	expected := openRepository(t, repository.Dir, t.TempDir()).formatLog(fullLog)
	for _, extension := range []string{".pack", ".idx"} {
		found, globErr := filepath.Glob(filepath.Join(repository.Dir, ".git/objects/pack/*"+extension))
		path := found[0]
		original, readErr := os.ReadFile(path)
		checkErrors(t, globErr, readErr, os.Chmod(path, 0o644))
		fresh, warm := openRepository(t, repository.Dir, t.TempDir()), openIndexed(t, repository)

		checkErrors(t, os.Truncate(path, 2000))
		for _, s := range []*testRepository{fresh, warm} {
			if got := s.formatLog(fullLog); !strings.Contains(got, filepath.Base(path)) {
				t.Errorf("the error does not name %s: %s", path, got)
			}
		}

		checkErrors(t, os.WriteFile(path, original, 0o644))
		expectEqual(t, extension+" repaired, without an index", fresh.formatLog(fullLog), expected)
		expectEqual(t, extension+" repaired, with an index", warm.formatLog(fullLog), expected)
	}
}

func TestIndexTruncatedWhileOpenIsRebuilt(t *testing.T) {
	repository, _ := createLinearHistory(t, 100)
	fullLog := LogQuery{Selection: selectSymbol("hit"), Strict: true}
	expected := openRepository(t, repository.Dir, t.TempDir()).formatLog(fullLog)
	dir := t.TempDir()
	s := openRepository(t, repository.Dir, dir)
	s.mustUpdate()
	tables, err := filepath.Glob(dir + "/seg-*/*.sst")
	checkErrors(t, err, os.Truncate(tables[0], 0))
	expectEqual(t, "log", s.formatLog(fullLog), expected)
	expectEqual(t, "notice", s.hasNotice("damaged"), true)
}
