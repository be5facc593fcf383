package history

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/symhist/symhist/testdata/gittest"
)

// createTaggedHistory makes one commit for each of tags, a day apart. The nth commit contains the word x n times.
func createTaggedHistory(t *testing.T, tags ...string) *gittest.Repo {
	t.Helper()
	repository := gittest.New(t)
	for n, tag := range tags {
		repository.Commit(files{"a.c": strings.Repeat("x;\n", n+1)})
		repository.RunGit("tag", tag)
	}
	return repository
}

func (s *testRepository) formatReleases(q ReleasesQuery, describe func(Release) string) string {
	q.Selection = selectSymbol("x")
	return formatRecords(s.Releases(s.t.Context(), q), describe)
}

func formatRefAndPosition(r Release) string { return fmt.Sprint(r.Ref, ":", r.Position, r.LeftOut) }
func formatRefAndCount(r Release) string    { return fmt.Sprint(r.Ref, ":", r.Count) }

func (s *testRepository) findLatestTag(revision string, globs ...string) string {
	baseline, err := s.FindBaseline(s.t.Context(), BaselineQuery{Revision: revision, Tags: globs})
	if err != nil {
		return err.Error()
	}
	return baseline.Tag
}

func TestReleasesListsEveryTagWithPosition(t *testing.T) {
	s := openIndexed(t, createTaggedHistory(t, "IO_1_0", "acme-20100825", "2.2", "util-0.1", "rel/io-2.11", "nightly"))
	expectEqual(t, "every tag", s.formatReleases(ReleasesQuery{}, formatRefAndPosition),
		"2.2:2 IO_1_0:1 acme-20100825:0no_version nightly:0no_version rel/io-2.11:3 util-0.1:0other_series")
	expectEqual(t, "tags by name", s.formatReleases(ReleasesQuery{Tags: []string{"*"}}, formatRefAndPosition),
		"2.2:3 IO_1_0:1 acme-20100825:2 nightly:6 rel/io-2.11:5 util-0.1:4")
	mixed := ReleasesQuery{Revisions: []string{"nightly", "2.2"}, Tags: []string{"2.2", "IO*"}, Branches: []string{"*"}}
	expectEqual(t, "mixed refs", s.formatReleases(mixed, formatRefAndPosition), "nightly:1 2.2:2 2.2:4 IO_1_0:3 main:5")
}

func TestLatestRelease(t *testing.T) {
	repository := createTaggedHistory(t, "nightly", "v1.0.0", "util-0.1.0", "v1.1.0-rc1", "latest", "v1.1.0")
	s := openRepository(t, repository.Dir, "")
	expectEqual(t, "a final release", s.findLatestTag(""), "v1.0.0")
	expectEqual(t, "notice of the other series", s.hasNotice("util-0.1.0"), true)
	expectEqual(t, "another series", s.findLatestTag("HEAD", "util-*"), "util-0.1.0")
	expectEqual(t, "pre-releases", s.findLatestTag("HEAD", "*-rc*"), "v1.1.0-rc1")
	expectEqual(t, "no version, but named", s.findLatestTag("HEAD", "latest", "v1.1.0"), "latest")
	expectEqual(t, "no release yet", s.findLatestTag("v1.0.0"),
		"there is no release before v1.0.0 to compare with: specify a revision range or a tag pattern")
	expectEqual(t, "no match", s.findLatestTag("", "v9*"),
		`no tag before HEAD matches "v9*": specify a revision range or another tag pattern`)
}

func TestLatestReleaseReportsAmbiguity(t *testing.T) {
	s := openRepository(t, createTaggedHistory(t, "base", "head").Dir, "")
	expectEqual(t, "without versions", s.findLatestTag(""), "base")
	expectEqual(t, "notice of that", s.hasNotice("no tag is a version"), true)

	repository := createTaggedHistory(t, "v1.0", "v2.0")
	repository.RunGit("reset", "--hard", "v1.0")
	repository.Commit(files{"b.c": "x;\n"})
	s = openRepository(t, repository.Dir, "")
	expectEqual(t, "among the ancestors", s.findLatestTag(""), "v1.0")
	expectEqual(t, "notice of the other", s.hasNotice("v2.0 is on another branch"), true)

	s = openRepository(t, createTaggedHistory(t, "v1.0", "nightly", "v2.0").Dir, "")
	expectEqual(t, "unambiguous", s.findLatestTag(""), "v1.0")
	expectEqual(t, "notices", len(s.notices), 0)
}

// commitWithDate commits to branch a file that contains the word x count times, with the given committer date.
func commitWithDate(t *testing.T, repository *gittest.Repo, branch, date string, count int) {
	t.Helper()
	from := ""
	if _, err := repository.TryGit("", "rev-parse", "-q", "--verify", branch); err == nil {
		from = "from refs/heads/" + branch + "^0\n"
	}
	content := strings.Repeat("x;\n", count)
	const format = "commit refs/heads/%s\ncommitter T <t@example.com> %s\ndata 0\n%sM 644 inline a.c\ndata %d\n%s\n"
	stream := fmt.Sprintf(format, branch, date, from, len(content), content)
	repository.RunGitWithInput(stream, "fast-import", "--quiet", "--date-format=rfc2822")
}

func TestReleasesEveryPeriod(t *testing.T) {
	repository := gittest.New(t)
	commitWithDate(t, repository, "main", "Sat, 28 Dec 2019 12:00:00 +0000", 1)
	commitWithDate(t, repository, "main", "Mon, 30 Dec 2019 12:00:00 +0000", 2)
	commitWithDate(t, repository, "main", "Wed, 01 Jan 2020 01:00:00 +0200", 3) // still 2019 in UTC
	commitWithDate(t, repository, "main", "Wed, 01 Jan 2020 12:00:00 +0000", 4)
	commitWithDate(t, repository, "side", "Sat, 01 Feb 2020 12:00:00 +0000", 9)
	commitWithDate(t, repository, "main", "Sun, 01 Mar 2020 12:00:00 +0000", 5)
	repository.RunGit("reset", "--hard")
	s := openIndexed(t, repository)
	for period, expected := range map[Period]string{
		Day:   "2019-12-28:1 2019-12-30:2 2019-12-31:3 2020-01-01:4 2020-03-01:5",
		Week:  "2019-W52:1 2020-W01:4 2020-W09:5",
		Month: "2019-12:3 2020-01:4 2020-03:5",
		Year:  "2019:3 2020:5",
	} {
		expectEqual(t, string(period), s.formatReleases(ReleasesQuery{Every: period}, formatRefAndCount), expected)
	}
	earlier := ReleasesQuery{Every: Year, Revisions: []string{"main~1"}}
	expectEqual(t, "of a revision", s.formatReleases(earlier, formatRefAndCount), "2019:3 2020:4")

	shallow := openIndexed(t, repository.Clone("--depth", "2"))
	expectEqual(t, "shallow", shallow.formatReleases(ReleasesQuery{Every: Month}, formatRefAndCount),
		"2020-01:4 2020-03:5")
	expectEqual(t, "notice of that", shallow.hasNotice("no history before 2020-01"), true)

	repository.Merge(nil, "-s", "ours", "--allow-unrelated-histories", "side") // dated 2020-01-01
	expectEqual(t, "first parents only, whatever their dates",
		s.formatReleases(ReleasesQuery{Every: Month}, formatRefAndCount),
		"2019-12:3 2020-01:5 2020-03:5")
}

func TestReleasesEveryRejectsIncompatibleOptions(t *testing.T) {
	s := openIndexed(t, createTaggedHistory(t, "v1", "v2"))
	for _, c := range []struct {
		query    ReleasesQuery
		expected string
	}{
		{query: ReleasesQuery{Every: "hour"}, expected: `unknown period "hour"`},
		{query: ReleasesQuery{Every: Day, Tags: []string{"*"}}, expected: "cannot be combined with tags"},
		{query: ReleasesQuery{Every: Day, Branches: []string{"*"}}, expected: "cannot be combined with tags"},
		{query: ReleasesQuery{Every: Day, Revisions: []string{"v1", "v2"}}, expected: "accepts only one revision"},
	} {
		if got := s.formatReleases(c.query, formatRefAndCount); !strings.Contains(got, c.expected) {
			t.Errorf("%+v: got %q, expected %q", c.query, got, c.expected)
		}
	}
}

func TestMissingCommitMakesReleasesIncomplete(t *testing.T) {
	repository := createTaggedHistory(t, "v11.0", "lost", "v1.1")
	s := openIndexed(t, repository)
	missing := repository.RunGit("rev-parse", "lost")
	repository.RunGit("tag", "-d", "lost")
	if err := os.Remove(filepath.Join(repository.Dir, ".git", "objects", missing[:2], missing[2:])); err != nil {
		t.Fatal(err)
	}
	expectEqual(t, "in tags", s.formatReleases(ReleasesQuery{}, formatRefAndCount), "v1.1:3 v11.0:1 incomplete")
	expectEqual(t, "in periods", s.formatReleases(ReleasesQuery{Every: Day}, formatRefAndCount),
		"2020-01-03:3 incomplete")
}
