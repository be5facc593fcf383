package repo

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/symhist/symhist/history/internal/git/oid"
	"github.com/symhist/symhist/testdata/gittest"
)

// revParse returns the object of type kind to which git resolves revision, or the zero hash.
func revParse(p testEnv, revision, kind string) Hash {
	object, _ := p.runGit("rev-parse", "--verify", "-q", "--end-of-options", revision)
	if _, ok := ParseHash(object); !ok {
		return Hash{}
	}
	peeled, _ := p.runGit("rev-parse", "--verify", "-q", object+"^{"+kind+"}")
	hash, _ := ParseHash(peeled)
	return hash
}

func TestRevisionResolutionMatchesGit(t *testing.T) {
	repo := gittest.New(t)
	repo.Commit(gittest.Files{"a": "1", "dir/sub/c": "1"})
	repo.RunGit("checkout", "-qb", "side")
	side := repo.Commit(gittest.Files{"b": "1"})
	repo.RunGit("checkout", "-q", "main")
	repo.Commit(gittest.Files{"a": "2"})
	head := repo.Merge(nil, "side")
	tree := repo.RunGit("rev-parse", "HEAD^{tree}")
	runScript(t, repo, addWorktree+"git tag "+head[:6]+` HEAD~2
		git tag both HEAD~2; git branch both; git branch config HEAD~2; git update-ref ORIG_HEAD side
		git tag -am x inner side; git tag -am x outer inner; git tag blob HEAD:a; git tag -am x tree HEAD:dir
		git update-ref refs/remotes/origin/main side; git symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/main
		git fetch -q . side`)
	native := strings.Fields(`HEAD @ main HEAD~ HEAD~2 HEAD~9 HEAD^2 HEAD^3 HEAD^^ HEAD^0 @^2~1 both heads/both outer
		outer^{} outer^{commit}~1 blob config origin ORIG_HEAD FETCH_HEAD worktrees/linked/HEAD main-worktree/HEAD
		HEAD:a HEAD: HEAD:dir HEAD~:dir/sub/ HEAD:none HEAD^{tree} @~^{tree} HEAD^{tree}:dir tree tree^{} tree:sub
		tree^{commit} tree~0 blob^{tree} :a :0:a :dir nowhere main..side --all ../HEAD index`)
	native = append(native, head[:6], head[:7], head[:3], strings.ToUpper(side[:9]), side, "x-1-g"+side[:8],
		strings.Repeat("1", 2*oid.SHA1.Size()), strings.Repeat("x", 300), tree, tree[:8], emptyTrees[oid.SHA1].String())
	delegated := strings.Fields(`main@{1} @{-1} main@{1}:dir HEAD^{/day.0} :/day.1 ^main a~b HEAD:./sub HEAD:../dir
		outer^{tag} HEAD^{object} HEAD^{tree}^{} HEAD^@`)

	p := testEnv{dir: filepath.Join(repo.Dir, "dir")}
	expected := map[string]Treeish{}
	for _, revision := range slices.Concat(native, delegated) {
		expected[revision] = Treeish{Tree: revParse(p, revision, "tree"), Commit: revParse(p, revision, "commit")}
	}
	check := func(revisions []string) {
		r := p.open(t)
		for _, revision := range revisions {
			treeish, treeishErr := r.ResolveTreeish(t.Context(), revision)
			commit, commitErr := r.ResolveCommit(t.Context(), revision)
			if treeish != expected[revision] || commit != expected[revision].Commit {
				t.Errorf("%s: got %v, %v and %v; git gives %v", revision, treeish, treeishErr, commit,
					expected[revision])
			}
			if commit.IsZero() && !errors.Is(commitErr, ErrUnknownRevision) {
				t.Errorf("%s: got the error %v", revision, commitErr)
			}
			if treeish.Tree.IsZero() && !errors.Is(treeishErr, ErrUnknownRevision) {
				t.Errorf("%s: got the error %v for a tree-ish", revision, treeishErr)
			}
		}
	}
	check(slices.Concat(native, delegated))
	repo.RunGit("gc", "-q")
	hideGit(t) // the common syntax needs no subprocess, even for unknown revisions
	check(native)
	_, err := p.open(t).ResolveCommit(t.Context(), "main@{1}")
	expectError(t, err, "git is not on PATH")
}

func TestAmbiguousShortHashIsRejected(t *testing.T) {
	repo := gittest.New(t)
	commits := make([]gittest.CommitSpec, 900)
	for n := 1; n < len(commits); n++ {
		commits[n].Parents = []int{n - 1}
	}
	hashes := repo.ImportCommits(commits)
	slices.Sort(hashes)
	for n := 1; n < len(hashes); n++ {
		if prefix := hashes[n][:minAbbrevLength]; strings.HasPrefix(hashes[n-1], prefix) {
			_, err := openRepo(t, repo.Dir).ResolveCommit(t.Context(), prefix)
			expectError(t, err, "ambiguous")
			return
		}
	}
	t.Fatal("no two hashes share a prefix")
}

func TestGitInheritsOnlyVariablesPassedToOpen(t *testing.T) {
	p := setup{script: "echo 'Other <old@x>' >map"}.build(t, twoFiles)
	t.Setenv("GIT_OBJECT_DIRECTORY", t.TempDir())
	t.Setenv("GIT_COMMON_DIR", t.TempDir())
	t.Setenv("GIT_CONFIG_PARAMETERS", "'mailmap.file'='map'")
	if _, err := p.open(t).ResolveCommit(t.Context(), ":/day"); err != nil {
		t.Error(err)
	}
	if got := mapIdentity(t, p, "Old", "old@x"); got != "Old <old@x>" {
		t.Errorf("got %s", got)
	}
}
