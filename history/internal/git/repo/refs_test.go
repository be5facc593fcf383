package repo

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
)

// staleMain leaves main packed at an old commit, and loose at a new one.
const staleMain = "git tag -am x v1; git branch team/side; git pack-refs --all; git commit -q --allow-empty -m new\n"

func TestRefListMatchesGit(t *testing.T) {
	const heads = ".git/refs/heads/"
	for _, c := range []struct{ script, broken string }{
		{script: "git pack-refs --all"},
		{script: "cp " + heads + "main " + heads + "main.lock"},
		{script: "echo x >" + heads + ".DS_Store; mkdir " + heads + "empty"},
		{script: "git symbolic-ref refs/heads/alias refs/heads/team/side"},
		{script: "git symbolic-ref refs/heads/team/side refs/heads/gone"},
		{script: "mv .git/refs/heads $OUT/heads; ln -s $OUT/heads .git/refs/heads"},
		{script: "rm -r .git/refs/tags"},
		{script: ": >" + heads + "main", broken: "refs/heads/main"},
		{script: "echo nonsense >" + heads + "main", broken: "refs/heads/main"},
		{script: "echo $(git rev-parse HEAD)f >" + heads + "main", broken: "refs/heads/main"},
		{script: "printf '%040d' 0 >" + heads + "main", broken: "refs/heads/main"},
		{script: "echo 'ref: refs/heads/main' >" + heads + "main", broken: "refs/heads/main"},
		{script: "cp " + heads + "main '" + heads + "main (copy)'", broken: "refs/heads/main (copy)"},
	} {
		p := setup{script: staleMain + c.script}.build(t, twoFiles)
		r := p.open(t)
		refs, err := r.ListRefs(t.Context(), "refs/heads/", "refs/tags/")
		requireNoError(t, err)
		var valid, broken []string
		for _, ref := range refs {
			if ref.Err != nil {
				broken = append(broken, ref.Name)
				continue
			}
			commit, err := r.PeelToCommit(ref.Hash)
			requireNoError(t, err)
			valid = append(valid, fmt.Sprint(commit, " ", ref.Name))
		}
		const format = "--format=%(if)%(*objectname)%(then)%(*objectname)%(else)%(objectname)%(end) %(refname)"
		expected, err := p.runGit("for-each-ref", format)
		requireNoError(t, err)
		if got := strings.Join(valid, "\n"); got != expected || strings.Join(broken, " ") != c.broken {
			t.Errorf("%s: got\n%s\nand broken %q; git gives\n%s", c.script, got, broken, expected)
		}
	}
}

func TestUnreadableRefIsNotReportedAsMissing(t *testing.T) {
	for _, c := range []struct{ script, revision, expectedText string }{
		{script: makeUnreadableScript(".git/refs/heads/main"), revision: "main", expectedText: "refs/heads/main"},
		{script: makeUnreadableScript(".git/refs/heads/main"), revision: "HEAD", expectedText: "refs/heads/main"},
		{script: "ln -sf gone .git/refs/heads/main", revision: "main", expectedText: "refs/heads/main"},
		{script: ": >.git/refs/heads/main", revision: "HEAD", expectedText: "refs/heads/main"},
		{script: makeUnreadableScript(".git/refs/heads"), revision: "main", expectedText: "refs/heads"},
		{script: makeUnreadableScript(".git/packed-refs"), revision: "v1", expectedText: "packed-refs"},
		{script: "echo nonsense >>.git/packed-refs", revision: "v1", expectedText: "line 6 is malformed"},
		{script: "printf %s \"$(cat .git/packed-refs)\" >x; mv x .git/packed-refs", revision: "v1",
			expectedText: "is truncated"},
	} {
		r := setup{script: staleMain + c.script}.build(t, twoFiles).open(t)
		_, err := r.ResolveCommit(t.Context(), c.revision)
		expectError(t, err, c.expectedText)
		if errors.Is(err, ErrUnknownRevision) || errors.Is(err, ErrNoCommits) {
			t.Errorf("%s is reported as nonexistent: %v", c.script, err)
		}
		refs, err := r.ListRefs(t.Context(), "refs/heads/")
		if err == nil && !slices.ContainsFunc(refs, func(ref Ref) bool { return ref.Err != nil }) {
			t.Errorf("%s: no ref is reported as broken: %v", c.script, refs)
		}
	}
	for _, script := range []string{makeUnreadableScript(".git/HEAD"), ": >.git/HEAD", "echo 'ref: ../x' >.git/HEAD"} {
		_, err := setup{script: script}.build(t, twoFiles).open(t).ResolveCommit(t.Context(), "HEAD")
		expectError(t, err, "the ref HEAD")
	}
}

func TestRefNameValidationMatchesGit(t *testing.T) {
	p := testEnv{dir: t.TempDir()}
	names := strings.Fields(`a a/b a/-b a/@ @ a@b a@{b a..b a/.b a. a./b a.lock a.lock/b a//b /a a/
		é a\b a~ a^ a:b a? a* a[`)
	for _, name := range append(names, "a b", "a\x7f", "a\xff") {
		if _, err := p.runGit("check-ref-format", "--allow-onelevel", name); isValidRefName(name) != (err == nil) {
			t.Errorf("%q: git gives %v", name, err)
		}
	}
}

func TestShallowFileOverride(t *testing.T) {
	s := setup{script: staleMain + "git rev-parse HEAD >$OUT/s", variables: []string{"GIT_SHALLOW_FILE=$OUT/s"}}
	if boundary, err := s.build(t, twoFiles).open(t).ReadShallowBoundary(); len(boundary) != 1 {
		t.Errorf("got %v, %v", boundary, err)
	}
	_, err := setup{script: makeUnreadableScript(".git/shallow")}.build(t, twoFiles).open(t).ReadShallowBoundary()
	expectError(t, err, "shallow")
}
