package repo

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/storage/memory"

	"github.com/symhist/symhist/history/internal/git/oid"
	"github.com/symhist/symhist/testdata/gittest"
)

func readCommit(afterTree string) (Commit, error) {
	storage := memory.NewStorage()
	raw := treeKey + emptyTrees[oid.SHA1].String() + "\n" + afterTree
	return WrapObjectStorer(storage).ReadCommit(storeObject(storage, plumbing.CommitObject, []byte(raw)))
}

func TestUnusualCommitsAreParsed(t *testing.T) {
	for _, c := range []struct{ raw, expected string }{
		{
			raw:      "author A <a@x> 86400 -0130\ncommitter B <b@x> 5 +0000\n\none\ntwo\n\nbody",
			expected: "A|a@x|1970-01-01T22:30:00-01:30|one two",
		},
		{
			raw:      "author <> x\ncommitter nobody\n\ncommitter C <c@x> 9 +0000",
			expected: "||1970-01-01T00:00:00Z|committer C <c@x> 9 +0000",
		},
		{
			raw:      "author A <a@x> <b@x>  7  +99999\ncommitter A <a@x> 99999999999999999999 +0000\n",
			expected: "A|a@x|1970-01-01T00:00:07Z|",
		},
		{
			raw:      "author \xc1 <a@x> 1 +0000\ncommitter A <a@x> 1 +0000\nencoding KOI8-R\n\n\xc2\xc3\n",
			expected: "а|a@x|1970-01-01T00:00:01Z|бц",
		},
		{raw: "author A <a@x> 1 +0060\nencoding UTF-16\n\ntext", expected: "A|a@x|1970-01-01T00:00:01Z|text"},
	} {
		commit, err := readCommit(c.raw)
		author := commit.Author
		date := author.When.Format(time.RFC3339)
		got := strings.Join([]string{author.Name, author.Email, date, commit.Subject()}, "|")
		if got != c.expected {
			t.Errorf("got %q, %v; expected %q", got, err, c.expected)
		}
	}
}

func TestMalformedParentIsAnError(t *testing.T) {
	_, err := readCommit("parent 1234\nauthor A <a@x> 1 +0000\n")
	expectError(t, err, "malformed parent")
}

func TestAncestryMatchesGit(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	commits := make([]gittest.CommitSpec, 40)
	for n := 1; n < len(commits); n++ {
		parents := random.Perm(n)
		commits[n].Parents = parents[:min(n, 1+random.IntN(2))]
	}
	repo := gittest.New(t)
	hashes := repo.ImportCommits(commits)
	r := openRepo(t, repo.Dir)
	for range 20 {
		a := hashes[random.IntN(len(hashes))]
		b := hashes[random.IntN(len(hashes))]
		base, err := r.FindMergeBase(t.Context(), parseHashOrZero(a), parseHashOrZero(b))
		if expected := repo.RunGit("merge-base", a, b); base.String() != expected {
			t.Errorf("the merge base of %s and %s: got %s, %v; expected %s", a, b, base, err, expected)
		}
		var ancestors []string
		for hash, err := range r.WalkAncestors(t.Context(), parseHashOrZero(a)) {
			requireNoError(t, err)
			ancestors = append(ancestors, hash.String())
		}
		if expected := strings.Fields(repo.RunGit("rev-list", a)); !slices.Equal(ancestors, expected) {
			t.Errorf("the ancestors of %s: got %s, expected %s", a, ancestors, expected)
		}
	}
}

func parseHashOrZero(text string) Hash {
	hash, _ := ParseHash(text)
	return hash
}
