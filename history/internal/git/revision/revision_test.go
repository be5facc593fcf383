package revision

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/symhist/symhist/history/internal/testrepo"
	"github.com/symhist/symhist/testdata/gittest"
)

func TestNameStaysPinnedWhenRefMoves(t *testing.T) {
	repo := gittest.New(t)
	first := repo.Commit(gittest.Files{"a": "1"})
	repo.RunGit("tag", "v1")
	resolver := NewResolver(testrepo.NewReader(t, repo))
	resolveAll := func() string {
		head, err := resolver.ResolveCommit(t.Context(), "")
		testrepo.CheckError(t, err)
		tags, err := resolver.ListRefs(t.Context(), TagPrefix)
		testrepo.CheckError(t, err)
		staged, err := resolver.ResolveRange(t.Context(), Range{From: "HEAD", Staged: true})
		testrepo.CheckError(t, err)
		return fmt.Sprint(head, len(tags), len(staged.Uncommitted), staged.From.Commit)
	}
	before := resolveAll()
	repo.Commit(gittest.Files{"b": "2"})
	repo.RunGit("tag", "v2")
	testrepo.ExpectEqual(t, "before", before, first+" 1 1 "+first)
	testrepo.ExpectEqual(t, "after", resolveAll(), before)
}

func TestUnknownNameSuggestsNearestRef(t *testing.T) {
	repo := gittest.New(t)
	repo.Commit(gittest.Files{"a": "1"})
	repo.RunGit("tag", "v10.20")
	repo.RunGit("update-ref", "refs/remotes/origin/topic", "HEAD")
	resolver := NewResolver(testrepo.NewReader(t, repo))
	for name, hint := range map[string]string{
		"v10.":  ": the nearest tag is v10.20",
		"v10":   "", // edit distance 3
		"topic": ": the nearest branch is origin/topic",
		"mian":  ": the nearest branch is main",
	} {
		_, err := resolver.ResolveTreeish(t.Context(), name)
		testrepo.ExpectEqual(t, name, fmt.Sprint(err), fmt.Sprintf("unknown revision %q%s", name, hint))
	}
}

func TestBrokenRefCausesWarning(t *testing.T) {
	repo := gittest.New(t)
	repo.Commit(gittest.Files{"a": "1"})
	repo.RunGit("tag", "v1")
	repo.RunGit("tag", "blob", "HEAD:a")
	repo.WriteFiles(gittest.Files{".git/refs/tags/v2": "nonsense\n"})
	reader := testrepo.NewReader(t, repo)
	tags, err := NewResolver(reader).ListRefs(t.Context(), TagPrefix)
	testrepo.CheckError(t, err)
	warnings := reader.Report.ListWarnings()
	if len(tags) != 1 || ShortenRefName(tags[0]) != "v1" || len(warnings) != 1 ||
		!strings.HasPrefix(warnings[0], "refs/tags/v2") {
		t.Errorf("tags %v, warnings %q", tags, warnings)
	}
}

func TestParseRange(t *testing.T) {
	for text, expected := range map[string]Range{
		"a":     {From: "a"},
		"a..b":  {From: "a", To: "b"},
		"a...":  {From: "a", To: "HEAD", MergeBase: true},
		"..b":   {From: "HEAD", To: "b"},
		"a~2^!": {From: "a~2^!", To: "a~2"},
		"a^-":   {From: "a^", To: "a"},
		"a^-2":  {From: "a^2", To: "a"},
	} {
		testrepo.ExpectEqual(t, text, ParseRange(text), expected)
	}
}

func TestParseDate(t *testing.T) {
	now := time.Date(2024, 5, 17, 12, 0, 0, 0, time.UTC)
	for text, expected := range map[string]string{
		"2024-02":                   "2024-02-01 00:00:00 2024-02-29 23:59:59",
		"  2024/5/7  ":              "2024-05-07 00:00:00 2024-05-07 23:59:59",
		"2024-05-17T09:30:00+02:00": "2024-05-17 07:30:00 2024-05-17 07:30:00",
		"2.weeks.ago":               "2024-05-03 12:00:00 2024-05-03 12:00:00",
		"Yesterday":                 "2024-05-16 12:00:00 2024-05-16 12:00:00",
		"@60":                       "1970-01-01 00:01:00 1970-01-01 00:01:00",
		"100000000":                 "1973-03-03 09:46:40 1973-03-03 09:46:40",
	} {
		first, last, err := ParseDate(text, now)
		testrepo.CheckError(t, err)
		testrepo.ExpectEqual(t, text, first.UTC().Format(time.DateTime)+" "+last.UTC().Format(time.DateTime), expected)
	}
	for _, text := range []string{"", "20240517", "3 fortnights ago"} {
		if _, _, err := ParseDate(text, now); err == nil {
			t.Errorf("%q was accepted as a date", text)
		}
	}
}
