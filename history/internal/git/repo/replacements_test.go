package repo

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const (
	twoMoreCommits = "git commit -q --allow-empty -m second; git commit -q --allow-empty -m third\n"
	skipSecond     = "git replace --graft HEAD HEAD~2\n"
	graftsFile     = "mkdir -p .git/info; exec >.git/info/grafts\n"
)

func listFirstParents(t *testing.T, r *Repo) (hashes []string, err error) {
	t.Helper()
	head, err := r.ResolveCommit(t.Context(), "HEAD")
	if err != nil {
		return nil, err
	}
	for commit, err := range r.WalkFirstParents(t.Context(), head) {
		if err != nil {
			return hashes, err
		}
		hashes = append(hashes, commit.Hash.String())
	}
	return hashes, nil
}

func TestReplacementsMatchGit(t *testing.T) {
	for _, test := range []struct {
		setup
		warning string
	}{
		{name: "none"},
		{name: "loose ref", script: skipSecond},
		{name: "packed ref", script: skipSecond + "git pack-refs --all"},
		{name: "chain",
			script: skipSecond + "git replace --graft $(git replace -l --format=medium | cut -d' ' -f3)"},
		{name: "disabled by setting", script: skipSecond + "git config core.useReplaceRefs no"},
		{name: "disabled by variable",
			script: skipSecond, variables: []string{"GIT_NO_REPLACE_OBJECTS=1"}},
		{name: "other ref base", script: "GIT_REPLACE_REF_BASE=refs/other/ " + skipSecond,
			variables: []string{"GIT_REPLACE_REF_BASE=refs/other/"}},
		{name: "blob", script: "git replace HEAD:a.c $(echo other | git hash-object -w --stdin)"},
		{name: "tree", script: "git replace HEAD:src HEAD:out"},
		{name: "graft",
			script: graftsFile + `printf '# comment\n\n%s %s\r\n' $(git rev-parse HEAD HEAD~2)`},
		{name: "graft over a replace ref", script: skipSecond + graftsFile + "git rev-parse HEAD"},
		{name: "graft with replace refs disabled", script: graftsFile + "git rev-parse HEAD",
			variables: []string{"GIT_NO_REPLACE_OBJECTS=1"}},
		{name: "graft in a shallow clone",
			script: "git rev-parse HEAD >.git/shallow\n" + graftsFile + "echo $(git rev-parse HEAD HEAD@{2})"},
		{name: "other grafts file", script: "git rev-parse HEAD >$OUT/g",
			variables: []string{"GIT_GRAFT_FILE=$OUT/g"}},
		{name: "malformed graft", script: graftsFile + "git rev-parse HEAD~; echo abc",
			warning: "grafts:2"},
		{name: "duplicate graft",
			script:  graftsFile + "echo $(git rev-parse HEAD HEAD~2); git rev-parse HEAD",
			warning: "grafts:2"},
		{name: "malformed ref name", script: "git update-ref refs/replace/x HEAD",
			warning: "refs/replace/x"},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			test.script = twoMoreCommits + test.script
			p := test.build(t, map[string]string{"a.c": "a\n", "src/b.c": "b\n", "out/b.c": "c\n"})
			warnings := ""
			r, err := p.open(t).WithReplacements(t.Context(), func(format string, args ...any) {
				warnings += fmt.Sprintf(format, args...)
			})
			requireNoError(t, err)
			if !strings.Contains(warnings, test.warning) || test.warning == "" && warnings != "" {
				t.Errorf("got the warnings %q, expected %q", warnings, test.warning)
			}
			expected, err := p.runGit("rev-list", "--first-parent", "HEAD")
			requireNoError(t, err)
			actual, err := listFirstParents(t, r)
			requireNoError(t, err)
			if difference := cmp.Diff(strings.Fields(expected), actual); difference != "" {
				t.Errorf("first parents (-git +actual):\n%s", difference)
			}
			for _, name := range []string{"HEAD:a.c", "HEAD:src/b.c"} {
				expected, err := p.runGit("cat-file", "blob", name)
				requireNoError(t, err)
				blob, err := r.resolveObject(t.Context(), name)
				requireNoError(t, err)
				if content, err := r.ReadBlob(blob, nil); string(content) != expected+"\n" {
					t.Errorf("%s: got %q, %v; git prints %q", name, content, err, expected)
				}
			}
		})
	}
}

func TestInvalidReplacementsAreErrors(t *testing.T) {
	const replaceHead = " >.git/refs/replace/$(git rev-parse HEAD)"
	for script, expected := range map[string]string{
		"git rev-parse HEAD" + replaceHead:               "form a chain",
		"echo " + strings.Repeat("1", 40) + replaceHead:  "the replacement 1111",
		"echo garbage" + replaceHead:                     "is corrupt",
		graftsFile + "echo $(git rev-parse HEAD~2 HEAD)": "its own ancestor",
	} {
		p := setup{script: twoMoreCommits + "mkdir .git/refs/replace\n" + script}.build(t, twoFiles)
		r, err := p.open(t).WithReplacements(t.Context(), t.Errorf)
		requireNoError(t, err)
		_, err = listFirstParents(t, r)
		expectError(t, err, expected)
	}
}
