package repo

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/symhist/symhist/testdata/gittest"
)

var twoFiles = gittest.Files{"a.c": "int a;\n", "src/b.c": "int b;\n"}

const (
	perWorktree = "git config extensions.worktreeConfig on\n"
	cloneBare   = "git clone -q --bare . $OUT/bare\n"
	addWorktree = "git worktree add -q -b linked $OUT/linked\n"
	versionOne  = "git config core.repositoryFormatVersion 1\n"
)

func TestDiscoveryMatchesGit(t *testing.T) {
	inBare := []string{"GIT_DIR=$OUT/bare"}
	for _, s := range []setup{
		{name: "a subdirectory", dir: "src"},
		{name: "the git directory", dir: ".git/refs"},
		{name: "an empty .git", script: "mkdir src/.git", dir: "src"},
		{name: "a malformed gitfile", script: "echo nonsense >src/.git", dir: "src"},
		{name: "a dangling gitfile", script: "echo 'gitdir: gone' >src/.git", dir: "src"},
		{name: "a .git file with CRLF", script: `mv .git $OUT/g; printf "gitdir: $OUT/g\r\n" >.git`},
		{name: "a link as .git", script: "mv .git $OUT/g; ln -s $OUT/g .git"},
		{name: "a linked worktree", script: addWorktree, dir: "$OUT/linked/src"},
		{name: "a worktree of a bare repository", script: cloneBare + "cd $OUT/bare\n" + addWorktree,
			dir: "$OUT/linked"},
		{name: "a ceiling", dir: "src", variables: []string{"GIT_CEILING_DIRECTORIES=$TOP"}},
		{name: "a ceiling with a slash", dir: "src", variables: []string{"GIT_CEILING_DIRECTORIES=/none:$TOP/"}},
		{name: "a ceiling at the start", dir: "src", variables: []string{"GIT_CEILING_DIRECTORIES=$TOP/src"}},
		{name: "a relative ceiling", dir: "src", variables: []string{"GIT_CEILING_DIRECTORIES=.."}},
		{name: "a linked ceiling", script: "ln -s $PWD $OUT/l", dir: "src",
			variables: []string{"GIT_CEILING_DIRECTORIES=$OUT/l"}},
		{name: "a linked ceiling, not followed", script: "ln -s $PWD $OUT/l", dir: "src",
			variables: []string{"GIT_CEILING_DIRECTORIES=:$OUT/l"}},
		{name: "a bad boolean variable", variables: []string{"GIT_DISCOVERY_ACROSS_FILESYSTEM=perhaps"}},
		{name: "GIT_DIR", dir: "src", variables: []string{"GIT_DIR=../.git"}},
		{name: "GIT_DIR and GIT_WORK_TREE", dir: "src", variables: []string{"GIT_DIR=../.git", "GIT_WORK_TREE=.."}},
		{name: "no implicit working tree", variables: []string{"GIT_DIR=.git", "GIT_IMPLICIT_WORK_TREE=0"}},
		{name: "objects elsewhere", script: "mv .git/objects $OUT/o",
			variables: []string{"GIT_OBJECT_DIRECTORY=$OUT/o"}},
		{name: "a namespace", variables: []string{"GIT_NAMESPACE=other"}},
		{name: "bare = yes", script: cloneBare + "git -C $OUT/bare config core.bare yes", variables: inBare},
		{name: "bare = 2", script: cloneBare + "git -C $OUT/bare config core.bare 2", variables: inBare},
		{name: "bare = Off", script: cloneBare + "git -C $OUT/bare config core.bare Off", variables: inBare},
		{name: "bare alone", script: "echo '[CORE] Bare' >>.git/config"},
		{name: "bare = perhaps", script: "git config core.bare perhaps"},
		{name: "core.worktree", script: "git config core.worktree ../src", dir: "src"},
		{name: "config.worktree, not enabled", script: "git config -f .git/config.worktree core.bare true"},
		{name: "config.worktree", script: perWorktree + "git config --worktree core.bare on"},
		{name: "config.worktree of a linked worktree", dir: "$OUT/linked/src", script: addWorktree +
			perWorktree + "git -C $OUT/linked config --worktree core.worktree $OUT/linked/src"},
		{name: "a malformed config", script: "echo '[core' >>.git/config"},
		{name: "version 2", script: "git config core.repositoryFormatVersion 2"},
		{name: "an unknown extension in version 0", script: "git config extensions.odd true"},
		{name: "an unknown extension", script: versionOne + "git config extensions.odd true"},
		{name: "a later extension in version 0", script: "git config extensions.noop-v1 true"},
		{name: "a known extension", script: versionOne + "git config extensions.preciousObjects true"},
		{name: "sha256 in another section", script: "git config other.objectFormat sha256"},
		{name: "HEAD as a link", script: "git pack-refs --all; ln -sf refs/heads/main .git/HEAD"},
	} {
		t.Run(s.name, func(t *testing.T) {
			p := s.build(t, twoFiles)
			expectedDirs, gitErr := p.runGit("rev-parse", "--path-format=absolute", "--git-dir", "--git-common-dir",
				"HEAD")
			r, err := p.tryOpen(t)
			if err != nil || gitErr != nil {
				if err == nil || gitErr == nil {
					t.Fatalf("got %v; git gives %v", err, gitErr)
				}
				return
			}
			head, err := r.ResolveCommit(t.Context(), "HEAD")
			requireNoError(t, err)
			gitDir, _ := filepath.EvalSymlinks(r.GitDir)
			commonDir, _ := filepath.EvalSymlinks(r.CommonDir)
			if got := strings.Join([]string{gitDir, commonDir, head.String()}, "\n"); got != expectedDirs {
				t.Errorf("got\n%s\nexpected\n%s", got, expectedDirs)
			}
			workTree, _ := p.runGit("rev-parse", "--show-toplevel")
			prefix, _ := p.runGit("rev-parse", "--show-prefix")
			if r.WorkTree != workTree || r.Prefix != prefix {
				t.Errorf("got %q and %q; expected %q and %q", r.WorkTree, r.Prefix, workTree, prefix)
			}
		})
	}
}

func TestOpenErrorNamesUnreadableFile(t *testing.T) {
	const inner = "git init -q src\n"
	for _, s := range []setup{
		{name: "src/.git", script: makeUnreadableScript("src/.git"), dir: "src"},
		{name: "src/.git: no such", script: "ln -s gone src/.git", dir: "src"},
		{name: "src/.git is neither", script: "mkfifo src/.git", dir: "src"},
		{name: "commondir", script: inner + makeUnreadableScript("src/.git/commondir"), dir: "src"},
		{name: "commondir is empty", script: inner + ": >src/.git/commondir", dir: "src"},
		{name: ".git/config", script: makeUnreadableScript(".git/config")},
		{name: "config.worktree", script: perWorktree + makeUnreadableScript(".git/config.worktree")},
		{name: "line 2 of", script: `printf '[core]\n9 = x\n' >.git/config`},
		{name: "extensions.odd", script: versionOne + "git config extensions.odd true"},
		{name: "objectFormat", script: versionOne + "git config extensions.objectFormat md5"},
		{name: "extensions.refStorage", script: versionOne + "git config extensions.refStorage files://$OUT"},
		{name: "GIT_REFERENCE_BACKEND", variables: []string{"GIT_REFERENCE_BACKEND=files://$OUT"}},
	} {
		t.Run("", func(t *testing.T) {
			_, err := s.build(t, twoFiles).tryOpen(t)
			expectError(t, err, s.name)
		})
	}
}

func TestQuotedAlternatesApplyToReaderAndGit(t *testing.T) {
	p := setup{
		script:    `mv .git/objects "$OUT/a:b"; mkdir .git/objects`,
		variables: []string{`GIT_ALTERNATE_OBJECT_DIRECTORIES=/none:"$OUT/a:\142"`},
	}.build(t, twoFiles)
	expected, err := p.runGit("rev-parse", "HEAD^{commit}")
	requireNoError(t, err)
	for _, revision := range []string{"HEAD", ":/day"} {
		if got, err := p.open(t).ResolveCommit(t.Context(), revision); err != nil || got.String() != expected {
			t.Errorf("%s: got %s, %v; expected %s", revision, got, err, expected)
		}
	}
}

func TestReadAfterCloseFails(t *testing.T) {
	r := setup{script: "git gc -q"}.build(t, twoFiles).open(t)
	head, err := r.ResolveCommit(t.Context(), "HEAD")
	requireNoError(t, err)
	requireNoError(t, r.Close())
	_, err = r.ReadCommit(head)
	expectError(t, err, "closed")
}
