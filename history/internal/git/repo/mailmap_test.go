package repo

import (
	"errors"
	"testing"

	"github.com/symhist/symhist/testdata/gittest"
)

func mapIdentity(t *testing.T, p testEnv, name, email string) string {
	t.Helper()
	mailmap, err := p.open(t).ReadMailmap(t.Context())
	requireNoError(t, err)
	person := mailmap.Map(Person{Name: name, Email: email})
	return person.Name + " <" + person.Email + ">"
}

func TestMailmapParsingMatchesGit(t *testing.T) {
	const lines = "# note <5@x>\nOne <1@x>\n<new@x> <2@x>\r\nTwo <2@x>\nThree <new3@x> <3@X>\n" +
		"Four <new4@x> old <4@x>\n<newer4@x> OLD <4@x>\nNobody <> <5@x>\nAccent <6@x> \xe9 <6@x>\nUpper <7@x> É <7@x>"
	p := setup{}.build(t, gittest.Files{".mailmap": lines})
	for _, email := range []string{"1@x", "2@x", "3@x", "4@x", "5@x", "6@x", "7@x"} {
		for _, name := range []string{"Old", "\xe8", "é"} {
			expected, err := p.runGit("check-mailmap", name+" <"+email+">")
			requireNoError(t, err)
			if got := mapIdentity(t, p, name, email); got != expected {
				t.Errorf("got %q, expected %q", got, expected)
			}
		}
	}
}

func TestMailmapLookupMatchesGit(t *testing.T) {
	const (
		writeMaps = "echo 'Set <old@x>' >$OUT/map; cp $OUT/map $HOME/map\n" +
			"git config -f $OUT/extra mailmap.file $OUT/map\n"
		storeBlob = "blob=$(git hash-object -w $OUT/map)\n"
	)
	t.Setenv("HOME", t.TempDir())
	cases := map[string][]setup{
		"Committed": {
			{name: "no setting", dir: "src"},
			{name: "bare", script: cloneBare, dir: "$OUT/bare"},
			{name: "no such file", script: "git config mailmap.file gone"},
			{name: "no such blob", script: "git config mailmap.blob HEAD:gone"},
			{name: "another branch", script: "git config includeIf.onbranch:other.path $OUT/extra"},
			{name: "config.worktree, not enabled", script: "cp $OUT/extra .git/config.worktree"},
			{name: "the repository overrides the user", script: "git config mailmap.file ''",
				variables: []string{"GIT_CONFIG_GLOBAL=$OUT/extra"}},
			{name: "GIT_CONFIG is for git config alone", variables: []string{"GIT_CONFIG=$OUT/extra"}},
		},
		"Set": {
			{name: "home", script: "git config mailmap.file '~/map'"},
			{name: "a relative link", script: "ln -s $OUT/map .git/map; git config mailmap.file .git/map", dir: "src"},
			{name: "include", script: "git config include.path $OUT/extra"},
			{name: "includeIf", script: "git config includeIf.gitdir:$PWD/.path $OUT/extra"},
			{name: "this branch", script: "git config includeIf.onbranch:main.path $OUT/extra"},
			{name: "global config", variables: []string{"GIT_CONFIG_GLOBAL=$OUT/extra"}},
			{name: "system config", variables: []string{"GIT_CONFIG_NOSYSTEM=0", "GIT_CONFIG_SYSTEM=$OUT/extra"}},
			{name: "git -c", variables: []string{"GIT_CONFIG_PARAMETERS='mailmap.file'='$OUT/map'"}},
			{name: "counted variables", variables: []string{
				"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=mailmap.file", "GIT_CONFIG_VALUE_0=$OUT/map",
			}},
			{name: "a hash", script: storeBlob + "git config mailmap.blob $blob"},
			{name: "a ref", script: storeBlob + "git tag map $blob; git config mailmap.blob map"},
			{name: "a staged file", script: "cp $OUT/map m; git add m; git config mailmap.blob :m"},
			{name: "a tree's file", script: "cp $OUT/map m; git add m; git config mailmap.blob $(git write-tree):m"},
		},
		"Old": {
			{name: "a link as .mailmap", script: "ln -sf $OUT/map .mailmap"},
			{name: "bare, turned off", script: cloneBare + "git -C $OUT/bare config mailmap.blob ''", dir: "$OUT/bare"},
			{name: "bare, without commits", script: "git init -q --bare $OUT/bare", dir: "$OUT/bare"},
		},
	}
	for name, setups := range cases {
		for _, s := range setups {
			t.Run(s.name, func(t *testing.T) {
				s.script = writeMaps + s.script
				p := s.build(t, gittest.Files{".mailmap": "Committed <old@x>\n", "src/a": ""})
				gitResult, _ := p.runGit("check-mailmap", "Old <old@x>")
				if got := mapIdentity(t, p, "Old", "old@x"); got != gitResult || got != name+" <old@x>" {
					t.Errorf("got %s; git gives %s; expected %s", got, gitResult, name)
				}
			})
		}
	}
}

func TestUnreadableMailmapIsAnError(t *testing.T) {
	for _, s := range []setup{
		{name: "mailmap.file", script: makeUnreadableScript("map") + "git config mailmap.file map"},
		{name: "mailmap.file: git config", script: "git config mailmap.file '~no-such-user/map'"},
		{name: "not a file", script: "git config mailmap.blob HEAD:src"},
		{name: "bad config", script: "echo '[' >.git/extra; git config include.path extra"},
	} {
		_, err := s.build(t, twoFiles).open(t).ReadMailmap(t.Context())
		expectError(t, err, s.name)
	}
}

func TestMissingMailmapBlobPreservesOtherSources(t *testing.T) {
	const script = "git config mailmap.blob HEAD:a.c; echo 'Proper <old@x>' >.mailmap\n" +
		"rm -f .git/objects/$(git rev-parse HEAD:a.c | sed 's,..,&/,')"
	mailmap, err := setup{script: script}.build(t, twoFiles).open(t).ReadMailmap(t.Context())
	if name := mailmap.Map(Person{Email: "old@x"}).Name; !errors.Is(err, ErrMissing) || name != "Proper" {
		t.Errorf("got %q, %v", name, err)
	}
}

func TestLocalSettingsApplyWithoutGit(t *testing.T) {
	const script = `printf '[user]\nname = Jos\351\n[branch.old] remote = o\n' >>.git/config` + "\n" +
		"echo 'Proper <old@x>' >map; git config mailmap.file map"
	plain := setup{script: script}.build(t, twoFiles)
	withInclude := setup{script: "git config include.path extra"}.build(t, twoFiles)
	hideGit(t)
	if got := mapIdentity(t, plain, "Old", "old@x"); got != "Proper <old@x>" {
		t.Errorf("got %s", got)
	}
	_, err := withInclude.open(t).ReadMailmap(t.Context())
	expectError(t, err, "git is not on PATH")
}
