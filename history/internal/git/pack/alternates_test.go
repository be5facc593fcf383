package pack

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/symhist/symhist/testdata/gittest"
)

func TestSplitAlternates(t *testing.T) {
	for list, expected := range map[string][]string{
		``:                      nil,
		`/a::/b c :`:            {"/a", "/b c "},
		`"/team:app":/b`:        {"/team:app", "/b"},
		`#comment:"#name":/a#b`: {"#name", "/a#b"},
		`"\t\"\\\303\251":""`:   {"\t\"\\é"},
		"\"caf\xe9\"":           {"caf\xe9"},
		`"open:/b`:              {`"open`, "/b"},
		`"\x41":"\400":"\1":"\`: {`"\x41"`, `"\400"`, `"\1"`, `"\`},
		`/a"b:c"`:               {`/a"b`, `c"`},
	} {
		if got := SplitAlternates(list, ':'); !slices.Equal(got, expected) {
			t.Errorf("%s: got %q, expected %q", list, got, expected)
		}
	}
}

func TestAlternatesFileMatchesGit(t *testing.T) {
	alternate, repository := newDeltaRepo(t, 2), gittest.New(t)
	expected, head := readGoGitObjects(t, alternate), alternate.RunGit("rev-parse", "HEAD")
	unusualName := filepath.Join(repository.Dir, "new\nline ")
	requireNoError(t, os.Symlink(filepath.Join(alternate.Dir, ".git/objects"), unusualName))
	list := "# a comment\n\n.\n\"../../new\\nline \"\n"
	requireNoError(t, os.WriteFile(filepath.Join(repository.Dir, ".git/objects/info/alternates"), []byte(list), 0o666))
	repository.RunGit("cat-file", "-e", head)
	expectObjects(t, openStore(t, repository), expected)
}
