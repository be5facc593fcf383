package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/symhist/symhist/testdata/gittest"
)

func TestAllRowsRunAndSingleRowReusesIndex(t *testing.T) {
	cacheDir := t.TempDir()
	if output, err := exec.Command("go", "build", "-o", cacheDir, "../../symhist").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	runBench := func(args ...string) string {
		t.Helper()
		common := []string{"-runs", "1", "-keep", cacheDir, "-program", filepath.Join(cacheDir, "symhist")}
		var out strings.Builder
		if err := run(append(common, args...), &out); err != nil {
			t.Fatal(err)
		}
		return out.String()
	}
	fullTable := runBench("-generate", "30", "-branches", "3", "-common", "call1,call2",
		"-everywhere", "value", "-under", "d0", "-file", "d0/f1.c", "-query", "log return",
		"-callers", "call1", "-of", "value@d0/f1.c:1")
	for _, row := range []string{
		"MiB on disk), beside one `git log -S`", "`log call1`, beside", "`log call2`, beside", "`log * -n 5`, beside",
		"`blame value`, beside `git blame -- d0`", "`blame * -- d0/f1.c`, beside `git blame -w -M -C`",
		"`log return` |",
		"`callers call1 HEAD --depth 2` |", "`defs value HEAD --of d0/f1.c:1` |",
	} {
		if !strings.Contains(fullTable, row) {
			t.Errorf("%q is not in:\n%s", row, fullTable)
		}
	}
	repository := gittest.Open(t, filepath.Join(cacheDir, "generated-30-3-0"))
	if unmerged := repository.RunGit("rev-list", "--count", "--all", "^main"); unmerged != "36" {
		t.Errorf("%s commits are not merged", unmerged)
	}

	current := filepath.Join(repository.Dir+"-index", "CURRENT")
	before, err := os.Stat(current)
	if err != nil {
		t.Fatal(err)
	}
	singleRowTable := runBench("-generate", "30", "-branches", "3", "-rows", "^blame", "-git=false")
	if strings.Count(singleRowTable, "| `") != 1 || !strings.Contains(singleRowTable, "| `blame rare_symbol` |") {
		t.Errorf("expected only the blame row, got:\n%s", singleRowTable)
	}
	if after, err := os.Stat(current); err != nil || !os.SameFile(before, after) {
		t.Errorf("the index was not reused: %v", err)
	}

	runBench("-generate", "2", "-data", "1", "-rows", "^index", "-git=false")
	withData := gittest.Open(t, filepath.Join(cacheDir, "generated-2-0-1"))
	if size := withData.RunGit("cat-file", "-s", "main~2:data/0.csv"); size != "1000000" {
		t.Errorf("the data has %s bytes", size)
	}
}
