package repo

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/symhist/symhist/history/internal/git/oid"
	"github.com/symhist/symhist/testdata/gittest"
)

// listChangedPaths lists the paths whose content differs between HEAD and uncommitted.
func listChangedPaths(t *testing.T, r *Repo, uncommitted map[string]Hash) string {
	t.Helper()
	head, err := r.ResolveTreeish(t.Context(), "HEAD")
	requireNoError(t, err)
	committed := map[string]Hash{}
	requireNoError(t, (&Differ{Objects: r.Objects}).Diff(Hash{}, head.Tree, func(c Change) {
		if c.Kind == File {
			committed[c.Path] = c.New
		}
	}))
	readText := func(files map[string]Hash, path string) string {
		if files[path].IsZero() {
			return "no file"
		}
		content, err := r.ReadBlob(files[path], nil)
		if files[path] == OnDisk {
			content, err = r.ReadWorkTreeFile(path)
		}
		requireNoError(t, err)
		return string(content)
	}
	all := maps.Clone(committed)
	maps.Copy(all, uncommitted)
	paths := slices.DeleteFunc(slices.Sorted(maps.Keys(all)), func(path string) bool {
		return readText(committed, path) == readText(uncommitted, path)
	})
	return strings.Join(paths, "\n")
}

// listModTimes lists the modification time of every file under dir, to detect writes.
func listModTimes(t *testing.T, dir string) string {
	var listing strings.Builder
	requireNoError(t, filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil {
			fmt.Fprintln(&listing, path, info.ModTime())
		}
		return err
	}))
	return listing.String()
}

const (
	editBoth    = "echo more >>a.c; mkdir -p out/deep; echo more >>out/deep/c.c\n"
	sparse      = "git sparse-checkout set --no-sparse-index src\n"
	sparseIndex = "git sparse-checkout set --sparse-index src; echo staged >>src/b.c; git add src\n"
	commitLink  = "ln -s a.c link; git add link; git commit -qm link; rm link; printf a.c >link\n"
	// manyFiles creates enough files for a split index's bitmaps to have runs of 0 and of 1.
	manyFiles = "mkdir many; for n in $(seq 100 499); do echo $n >many/$n; done; git add .; git commit -qm many\n"
	split     = "git config splitIndex.maxPercentChange 100; git update-index --split-index\n"
)

var threeFiles = gittest.Files{"a.c": "int a;\n", "src/b.c": "int b;\n", "out/deep/c.c": "int c;\n"}

func TestUncommittedFilesMatchGitDiff(t *testing.T) {
	for _, s := range []setup{
		{name: "clean"},
		{name: "edited, deleted and untracked", script: editBoth + "rm src/b.c; echo x >new"},
		{name: "edited with the same mtime", script: "cp -p a.c $OUT; echo 'int z;' >a.c; touch -r $OUT/a.c a.c"},
		{name: "no staging area", script: "rm .git/index"},
		{name: "a file replaced by a directory", script: "rm a.c; mkdir a.c"},
		{name: "a directory replaced by a file", script: "rm -r out; echo x >out"},
		{name: "a directory replaced by a link", script: "mv out $OUT; ln -s $OUT/out out"},
		{name: "a directory replaced by a symlink loop", script: makeUnreadableScript("out")},
		{name: "a file replaced by a link", script: "mv a.c $OUT; ln -s $OUT/a.c a.c"},
		{name: "a link replaced by a file", script: commitLink},
		{name: "no links", script: commitLink + "git config core.symlinks no"},
		{name: "no links, in the global config", script: commitLink + "git config -f $OUT/c core.symlinks 0",
			variables: []string{"GIT_CONFIG_GLOBAL=$OUT/c"}},
		{name: "assume-unchanged", script: "git update-index --assume-unchanged a.c src/b.c; rm src/b.c\n" + editBoth},
		{name: "skip-worktree", script: "git update-index --skip-worktree a.c src/b.c; rm src/b.c\n" + editBoth},
		{name: "intent to add", script: "echo x >new; git add -N new"},
		{name: "sparse", script: sparse},
		{name: "sparse, and present", script: sparse + editBoth},
		{name: "sparse, and expected",
			script: sparse + editBoth + "git config sparse.expectFilesOutsideOfPatterns true"},
		{name: "a sparse staging area", script: sparseIndex},
		{name: "a sparse staging area, and present", script: sparseIndex + editBoth},
		{name: "version 4",
			script: "git mv out src; git update-index --index-version 4 --assume-unchanged a.c\n" + editBoth},
		{name: "no checksum", script: editBoth + "git -c index.skipHash=true add a.c"},
		{name: "split", script: split + editBoth},
		{name: "split, and changed", script: manyFiles + split + "git rm -q many/2* many/31* many/407\n" +
			"for f in many/1* many/45*; do echo x >>$f; done; echo x >new; git add .\n" +
			"git update-index --assume-unchanged a.c\n" + editBoth},
		{name: "another staging area", script: "cp .git/index .git/other; git rm -q --cached a.c", dir: "src",
			variables: []string{"GIT_INDEX_FILE=.git/other"}},
	} {
		t.Run(s.name, func(t *testing.T) {
			p := s.build(t, threeFiles)
			r := p.open(t)
			tracked, err := r.ListTrackedFiles(t.Context())
			requireNoError(t, err)
			staged, err := r.ListStagedFiles(t.Context())
			requireNoError(t, err)
			for option, files := range map[string]map[string]Hash{"--no-renames": tracked, "--cached": staged} {
				expected, err := p.runGit("diff", "--name-only", "--no-renames", option, "HEAD")
				requireNoError(t, err)
				if got := listChangedPaths(t, r, files); got != expected {
					t.Errorf("%s: got %q, expected %q", option, got, expected)
				}
			}
		})
	}
}

func TestUnchangedFilesNeedNeitherReadNorGit(t *testing.T) {
	r := setup{script: "touch -t 202001010000 a.c; git add a.c\n" + split}.build(t, twoFiles).open(t)
	hideGit(t)
	if tracked, err := r.ListTrackedFiles(t.Context()); err != nil || len(tracked) != 2 || tracked["a.c"] == OnDisk {
		t.Errorf("got %v, %v", tracked, err)
	}
}

func TestReadsNeitherWriteFilesNorRunHooks(t *testing.T) {
	const installHooks = `printf '#!/bin/sh\ntouch .git/ran\n' >.git/trap; chmod +x .git/trap
		echo '* filter=x' >.gitattributes
		git config core.fsmonitor .git/trap; git config filter.x.clean .git/trap`
	for _, script := range []string{sparseIndex + editBoth, split + "touch -t 202001010000 .git/sharedindex.*\n"} {
		r := setup{script: script + installHooks}.build(t, threeFiles).open(t)
		before := listModTimes(t, r.GitDir)
		_, err := r.ListTrackedFiles(t.Context())
		requireNoError(t, err)
		_, err = r.ResolveCommit(t.Context(), ":/day")
		requireNoError(t, err)
		ps, err := r.ParsePathspec(t.Context(), []string{":(attr:filter=x)"})
		if err != nil || !ps.Match("out/deep/c.c") {
			t.Errorf("the attribute does not match: %v", err)
		}
		if after := listModTimes(t, r.GitDir); after != before {
			t.Errorf("before:\n%s\nafter:\n%s", before, after)
		}
	}
}

func TestUnreadableStagingAreaIsAnError(t *testing.T) {
	const conflict = "git checkout -qb side; echo 1 >a.c; git commit -qam 1; git checkout -q main\n" +
		"echo 2 >a.c; git commit -qam 2; git merge -q side || true"
	for _, s := range []setup{
		{name: ".git/index", script: makeUnreadableScript(".git/index")},
		{name: "is truncated", script: ": >.git/index"},
		{name: "checksum", script: "echo x >>.git/index"},
		{name: "sharedindex", script: split + "rm .git/sharedindex.*"},
		{name: "out/deep/", script: sparseIndex + "rm -f .git/objects/$(git rev-parse HEAD:out/deep | sed 's,..,&/,')"},
		{name: "a.c has an unresolved merge conflict", script: conflict},
	} {
		_, err := s.build(t, threeFiles).open(t).ListStagedFiles(t.Context())
		expectError(t, err, s.name)
	}
}

func FuzzStagingFile(f *testing.F) {
	for _, version := range []string{"2", "4"} {
		repo := gittest.New(f)
		repo.Commit(threeFiles)
		repo.RunGit("update-index", "--index-version", version)
		content, err := os.ReadFile(filepath.Join(repo.Dir, ".git", "index"))
		requireNoError(f, err)
		f.Add(content[:len(content)-oid.SHA1.Size()])
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		var file stagingFile
		_ = file.decode(slices.Concat(body, Hash{}.Bytes()))
		if len(file.entries)*oid.SHA1.Size() > len(body) {
			t.Errorf("%d bytes gave %d entries", len(body), len(file.entries))
		}
		const length = 100
		if bits := decodeBitmap(&fieldReader{rest: body}, length); len(bits) != length {
			t.Errorf("got %d bits", len(bits))
		}
	})
}
