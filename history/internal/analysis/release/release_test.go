package release

import (
	"crypto/sha1"
	"errors"
	"iter"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/symhist/symhist/history/internal/git/repo"
)

// testHistory is parsed from a list of commits, oldest first. Each is written as its tag, or "a=b" if it has two. Its
// parent is the last main-line commit. "a<b" is a branch commit whose parent is the commit tagged b, and "a+b" is a
// main-line commit that merges b. "=" alone has no tag.
type testHistory struct {
	tags    []Tag
	commits []Commit
	parents [][]int
	head    int
}

func makeHash(commit int) repo.Hash {
	sum := sha1.Sum([]byte(strconv.Itoa(commit)))
	return repo.HashFromBytes(sum[:])
}

func parseHistory(text string) *testHistory {
	s := &testHistory{head: -1}
	commitByTag := map[string]int{}
	for n, word := range strings.Fields(text) {
		word, base, isOnBranch := strings.Cut(word, "<")
		word, merged, isMerge := strings.Cut(word, "+")
		var parents []int
		if isOnBranch {
			parents = append(parents, commitByTag[base])
		} else {
			parents = append(parents, s.head)
			s.head = n
		}
		if isMerge {
			parents = append(parents, commitByTag[merged])
		}
		s.parents = append(s.parents, parents)
		s.commits = append(s.commits, Commit{Hash: makeHash(n), Date: int64(n)})
		for name := range strings.FieldsFuncSeq(word, func(r rune) bool { return r == '=' }) {
			commitByTag[name] = n
			s.tags = append(s.tags, Tag{Name: name, Commit: s.commits[n]})
		}
	}
	return s
}

func (s *testHistory) walkAncestors(tip repo.Hash) iter.Seq2[Commit, error] {
	return func(yield func(Commit, error) bool) {
		reached := map[int]bool{}
		for n, commit := range slices.Backward(s.commits) {
			if commit.Hash != tip && !reached[n] {
				continue
			}
			if !yield(commit, nil) {
				return
			}
			for _, parent := range s.parents[n] {
				reached[parent] = true
			}
		}
	}
}

func joinNames(tags []Tag) string {
	var all []string
	for _, tag := range tags {
		all = append(all, tag.Name)
	}
	return strings.Join(all, " ")
}

// timelineCase is a history and the names expected from BuildTimeline. If releases is empty, it equals history.
type timelineCase struct {
	history, releases, otherSeries, nonVersions string
}

func checkTimelines(t *testing.T, cases []timelineCase) {
	t.Helper()
	for _, expected := range cases {
		if expected.releases == "" {
			expected.releases = expected.history
		}
		s := parseHistory(expected.history)
		slices.Reverse(s.tags) // the result must not depend on the input order
		timeline, err := BuildTimeline(s.tags, s.walkAncestors)
		got := timelineCase{
			history:     expected.history,
			releases:    joinNames(timeline.Releases),
			otherSeries: joinNames(timeline.OtherSeries),
			nonVersions: joinNames(timeline.NonVersions),
		}
		if err != nil || got != expected {
			t.Errorf("%v\ngot      %+v\nexpected %+v", err, got, expected)
		}
	}
}

func TestNonVersionTags(t *testing.T) {
	checkTimelines(t, []timelineCase{
		{history: "vm-playpen 1.0 nightly", releases: "1.0", nonVersions: "nightly vm-playpen"},
		{history: "1.0 acme-20100804 deploy-42", releases: "1.0", nonVersions: "acme-20100804 deploy-42"},
		{history: "1.0 nightly-2024.01.02", releases: "1.0", nonVersions: "nightly-2024.01.02"},
		{history: "2.3.1 2.3.x 2.3.2x", releases: "2.3.1 2.3.2x", nonVersions: "2.3.x"},
		{history: "v1.3.0 v1=v1.4=v1.4.2", releases: "v1.3.0 v1.4.2", nonVersions: "v1 v1.4"},
		{history: "v1.0.1=v1.0 v1 v2", releases: "v1.0.1 v2", nonVersions: "v1 v1.0"},
		{history: "v1 v1.1 v1.1.1 v2"},
		{history: "go1 go1.1"},
		{history: "r99 r100"},
		{history: "build-9 build-10 tip", releases: "build-9 build-10", nonVersions: "tip"},
		{history: "zebra aardvark"},
		{history: ""},
	})
}

func TestPrefixChange(t *testing.T) {
	checkTimelines(t, []timelineCase{
		{history: "IO_1_0 commons-io-1.4 commons-io-2.1 2.2 commons-io-2.5-RC1 2.5 rel/commons-io-2.11.0"},
		{history: "1.6 1.7 gson-1.7.1 gson-2.3 gson-parent-2.4 gson-parent-2.10"},
		{history: "1.3.6 v1.3.7 Release_2.0"},
		{history: "curl_7_6 curl-7_7 curl-8_21_0 rc-8_22_0-1"},
		{history: "1.9 app-2.0"},
		{history: "app-0.14 app-0.15 15.0"},
		{history: "old-1.0 old-3.0 v0.1 v0.2"},
		{history: "1.0 1.1 2024.1 2024.2"},
		{history: "2019.1 2019.2 1.0"},
		{history: "1.0 1.1 app-2.0 1.2<1.1", releases: "1.0 1.1 1.2 app-2.0"},
	})
}

func TestMultiplePackages(t *testing.T) {
	checkTimelines(t, []timelineCase{
		{history: "app-1.0 util-0.3", releases: "app-1.0", otherSeries: "util-0.3"},
		{history: "1.0 util-3.0", releases: "1.0", otherSeries: "util-3.0"},
		{history: "1.0 util-2.0 1.1", releases: "1.0 1.1", otherSeries: "util-2.0"},
		{history: "app-1.9 app-macros-2.0", releases: "app-1.9", otherSeries: "app-macros-2.0"},
		{history: "v1.0.0 tools/v1.1.0", releases: "v1.0.0", otherSeries: "tools/v1.1.0"},
		{history: "app-7.0 tiny-app-7.0<app-7.0 app-7.1", releases: "app-7.0 app-7.1", otherSeries: "tiny-app-7.0"},
		{history: "2.0 20100804 2.1", releases: "2.0 2.1", otherSeries: "20100804"},
		{history: "1.0 pcre2-0.1.0", releases: "1.0", otherSeries: "pcre2-0.1.0"},
		// Exactly half is not a majority.
		{history: "1.0 u-0.9 u-1.1 1.2", releases: "1.0 1.2", otherSeries: "u-0.9 u-1.1"},
		{history: "1.0 u-0.9 u-1.1 u-1.2 1.3", releases: "u-0.9 1.0 u-1.1 u-1.2 1.3"},
	})
}

func TestUnprefixedSeriesWeight(t *testing.T) {
	for count, expected := range map[int]string{10: "5.0", 11: "util-0.11"} {
		text := "5.0"
		for n := range count {
			text += " util-0." + strconv.Itoa(n+1)
		}
		s := parseHistory(text)
		timeline, err := BuildTimeline(s.tags, s.walkAncestors)
		if got := joinNames(timeline.Releases); err != nil || !strings.HasSuffix(got, expected) {
			t.Errorf("%d releases: got %q, %v; expected the last to be %s", count, got, err, expected)
		}
	}
}

func TestReleaseOrder(t *testing.T) {
	checkTimelines(t, []timelineCase{
		{history: "6.2.13 7.0.0 6.2.14<6.2.13", releases: "6.2.13 6.2.14 7.0.0"},
		{history: "1.8 2.0 1.9<1.8 +1.9", releases: "1.8 1.9 2.0"},
		{history: "1.0=1.0-rc2", releases: "1.0-rc2 1.0"},
		{history: "v1.0 v11.0 v1.2 v2.0"},
		{history: "v2.0 v3.0 v1.0 v1.1"},
	})
}

func TestListTagsInsertsOtherTagsByDate(t *testing.T) {
	s := parseHistory("zero 1.0 acme-2010 2.0 1.1<1.0 util-0.1 3.0 nightly")
	timeline, err := BuildTimeline(s.tags, s.walkAncestors)
	expected := "zero 1.0 acme-2010 1.1 2.0 util-0.1 3.0 nightly"
	if got := joinNames(timeline.ListTags()); err != nil || got != expected {
		t.Errorf("got %q, %v; expected %q", got, err, expected)
	}
}

func TestFindLatest(t *testing.T) {
	for text, expected := range map[string]string{
		"1.0 1.1 =":                "1.1",
		"1.0 1.1":                  "1.0",
		"1.0 1.1-rc1 rc-1.1-2 =":   "1.0",
		"1.0-rc1 1.0-rc2 =":        "1.0-rc2",
		"1.0=1.0-rc2 =":            "1.0",
		"1.0 2.0<1.0 =":            "1.0",
		"1.0 2.0 1.1<1.0 +1.1":     "2.0",
		"1.0 11.0 1.2 =":           "1.2",
		"1.0 nightly util-0.1 = =": "1.0",
		"1.0":                      "",
		"=":                        "",
	} {
		s := parseHistory(text)
		timeline, err := BuildTimeline(s.tags, s.walkAncestors)
		if err != nil {
			t.Fatal(err)
		}
		latest, found, err := FindLatest(timeline.Releases, s.commits[s.head].Hash, s.walkAncestors)
		if err != nil || latest.Name != expected || found != (expected != "") {
			t.Errorf("%s: got %q, %v, %v; expected %q", text, latest.Name, found, err, expected)
		}
	}
}

func TestWalkErrorIsReturned(t *testing.T) {
	errWalk := errors.New("broken")
	failWalk := func(repo.Hash) iter.Seq2[Commit, error] {
		return func(yield func(Commit, error) bool) { yield(Commit{}, errWalk) }
	}
	for _, text := range []string{"11.0 1.1", "1.0 util-2.0 1.1"} {
		if _, err := BuildTimeline(parseHistory(text).tags, failWalk); !errors.Is(err, errWalk) {
			t.Errorf("BuildTimeline(%s): got %v", text, err)
		}
	}
	if _, _, err := FindLatest(parseHistory("1.0").tags, makeHash(1), failWalk); !errors.Is(err, errWalk) {
		t.Errorf("FindLatest: got %v", err)
	}
}
