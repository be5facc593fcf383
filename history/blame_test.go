package history

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/symhist/symhist/testdata/gittest"
)

// formatTrails formats the trail and origin of each occurrence. Commit subjects are "day 0", "day 1" and so on.
func (s *testRepository) formatTrails(q BlameQuery) string {
	q.WithTrail = true
	return formatRecords(s.Blame(s.t.Context(), q), func(b Blamed) string {
		text := b.Symbol
		for _, step := range b.Trail {
			text += "<" + string(step.Kind) + map[bool]string{true: "?"}[step.Guessed]
		}
		return fmt.Sprint(text, "<", b.Origin.Symbol, "@", strings.TrimPrefix(b.Origin.Subject, "day "))
	})
}

func createHistory(t *testing.T, changes ...gittest.Files) (*gittest.Repo, *testRepository) {
	t.Helper()
	repository := gittest.New(t)
	for _, files := range changes {
		repository.Commit(files)
	}
	return repository, openRepository(t, repository.Dir, "")
}

const (
	copyNameSource = "void copy_name(struct user *u, const char *name) {\n  strcpy(u->name, name);\n" +
		"  u->length = size(name);\n}\n"
	addUserSource = "void add(struct user *u) {\n  copy_name(u, getenv(LOGIN));\n  old_way(u, other, third);\n}\n"
)

func TestBlameOfLines(t *testing.T) {
	edited := strings.Replace(copyNameSource, "u->name", "u->login", 1) + "/* last */ return;"
	_, s := createHistory(t, gittest.Files{"d/a.c": copyNameSource}, gittest.Files{"d/a.c": edited})
	newLinesQuery := func(from, to int) BlameQuery {
		return BlameQuery{Lines: []LineRange{{Path: "d/a.c", From: from, To: to}}}
	}
	expectEqual(t, "one line", s.formatTrails(newLinesQuery(2, 2)),
		"strcpy<edited<strcpy@0 u<edited<u@0 login<login@1 name<edited?<name@0")
	expectEqual(t, "no keywords", s.formatTrails(newLinesQuery(1, 1)),
		"copy_name<copy_name@0 user<user@0 u<u@0 name<name@0")
	expectEqual(t, "no words", s.formatTrails(newLinesQuery(4, 5)), "")
	expectEqual(t, "notice", s.hasNotice("only keywords"), true)
	for _, q := range []BlameQuery{newLinesQuery(5, 6), {Lines: []LineRange{{Path: "a.c", From: 1, To: 1}}}} {
		_, err := collectRecords(s.Blame(t.Context(), q))
		expectEqual(t, fmt.Sprint(q.Lines, err), errors.Is(err, ErrNotFound), true)
	}
	for _, q := range []BlameQuery{newLinesQuery(0, 1), newLinesQuery(3, 2),
		{Lines: newLinesQuery(1, 1).Lines, Selection: selectSymbol("u")}} {
		_, err := collectRecords(s.Blame(t.Context(), q))
		expectEqual(t, fmt.Sprint(q.Lines, err), errors.Is(err, ErrPattern), true)
	}
	formatTotal := func(t Total) string { return fmt.Sprint(t.Name, t.Commits, t.Added) }
	totals := formatRecords(s.BlameTotals(t.Context(), newLinesQuery(2, 3)), formatTotal)
	expectEqual(t, "totals", totals, "Tester2 8 d2 8")
}

func TestParseLineRange(t *testing.T) {
	for text, expected := range map[string]LineRange{
		"a.c:3": {"a.c", 3, 3}, "a.c:3-9": {"a.c", 3, 9}, "a.c:3,9": {"a.c", 3, 9}, "c:/a:1.c:2": {"c:/a:1.c", 2, 2},
		"a.c": {}, ":3": {}, "a.c:x": {}, "a.c:3-": {}, "a.c:99999999999999999999": {},
	} {
		got, err := ParseLineRange(text)
		expectEqual(t, text, got, expected)
		expectEqual(t, text+" fails", err != nil, expected == LineRange{})
	}
}

func TestBlameFollowsRenames(t *testing.T) {
	requireParser(t)
	rename := func(text, name string) string { return strings.ReplaceAll(text, "copy_name", name) }
	alsoReplaces := strings.Replace(rename(addUserSource, "set_name"), "old_way", "set_name", 1)
	_, s := createHistory(t,
		gittest.Files{"a.c": copyNameSource},
		gittest.Files{"b.c": addUserSource},
		gittest.Files{"a.c": rename(copyNameSource, "set_name"), "b.c": alsoReplaces},
		gittest.Files{
			"a.c": rename(copyNameSource, "put_name"),
			"b.c": gittest.Deleted, "c.c": strings.ReplaceAll(alsoReplaces, "set_name", "put_name"),
		},
	)
	const expected = "put_name<renamed<renamed<copy_name@0 put_name<renamed<renamed<copy_name@1 " +
		"put_name<renamed<set_name@2"
	expectEqual(t, "one name", s.formatTrails(BlameQuery{Selection: selectSymbol("put_name")}), expected)
	expectEqual(t, "all its names", s.formatTrails(BlameQuery{Selection: selectSymbol("*_name")}), expected)
	strictQuery := BlameQuery{Selection: selectSymbol("put_name", "a.c"), Strict: true}
	expectEqual(t, "strict", s.formatTrails(strictQuery), "put_name<put_name@3")
}

func TestBlameFollowsRenameAppliedByMerge(t *testing.T) {
	requireParser(t)
	repository, s := createHistory(t, gittest.Files{"a.c": copyNameSource})
	repository.RunGit("checkout", "-qb", "side")
	repository.Commit(gittest.Files{"b.c": addUserSource})
	repository.RunGit("checkout", "-q", "main")
	repository.Commit(gittest.Files{"a.c": strings.ReplaceAll(copyNameSource, "copy_name", "set_name")})
	repository.Merge(gittest.Files{"b.c": strings.ReplaceAll(addUserSource, "copy_name", "set_name")}, "side")
	expectEqual(t, "its call", s.formatTrails(BlameQuery{Selection: selectSymbol("set_name", "b.c")}),
		"set_name<renamed<copy_name@1")
}

func TestBlameFollowsMoveAcrossTwoCommits(t *testing.T) {
	requireParser(t)
	both, rest, others := generateCalls("one", "two"), generateCalls("two"), generateCalls("x", "y")
	for name, c := range map[string]struct {
		changes  []gittest.Files
		expected string
	}{
		"restored": {[]gittest.Files{{"a.c": rest}, {"a.c": both}}, "hit<moved?<hit@0 hit<hit@0"},
		"restored in another file": {
			[]gittest.Files{{"a.c": gittest.Deleted}, {"b.c": both}}, "hit<moved?<hit@0 hit<moved?<hit@0",
		},
		"copied, then deleted": {
			[]gittest.Files{{"b.c": both}, {"a.c": gittest.Deleted}}, "hit<moved?<hit@0 hit<moved?<hit@0",
		},
		"copied, and kept": {[]gittest.Files{{"b.c": both}}, "hit<hit@0 hit<hit@0 hit<hit@1 hit<hit@1"},
		"the original of a copy that was deleted": {
			[]gittest.Files{{"a.c": gittest.Deleted, "b.c": others}, {"c.c": others}, {"c.c": gittest.Deleted}},
			"hit<hit@1 hit<hit@1",
		},
		"another call": {[]gittest.Files{{"a.c": rest}, {"a.c": generateCalls("new", "two")}}, "hit<hit@2 hit<hit@0"},
	} {
		_, s := createHistory(t, append([]gittest.Files{{"a.c": both}}, c.changes...)...)
		expectEqual(t, name, s.formatTrails(BlameQuery{Selection: selectSymbol("hit")}), c.expected)
		strictTrails := s.formatTrails(BlameQuery{Selection: selectSymbol("hit"), Strict: true})
		expectEqual(t, name+", strict", strings.Contains(strictTrails, "?"), false)
	}
}

func TestRestoredCodeTimeLimit(t *testing.T) {
	for days, expected := range map[int]string{60: "hit<moved?<hit@0", 61: "hit<hit@62"} {
		repository, s := createHistory(t, gittest.Files{"a.c": generateCalls("one")}, gittest.Files{"a.c": ""})
		deletion := repository.RunGit("rev-parse", "HEAD")
		repository.AdvanceClock(days - 1)
		repository.Commit(gittest.Files{"a.c": generateCalls("one")})
		expectEqual(t, fmt.Sprint(days, " days"), s.formatTrails(BlameQuery{Selection: selectSymbol("hit")}), expected)
		found, _ := collectRecords(s.Blame(t.Context(), BlameQuery{Selection: selectSymbol("hit"), WithTrail: true}))
		for _, step := range found[0].Trail {
			expectEqual(t, "RemovedBy", step.RemovedBy, deletion)
		}
	}
}

func TestUniqueStatementIsMatchedAsMove(t *testing.T) {
	requireParser(t)
	formatFunction := func(name, extra string) string {
		filler := strings.ReplaceAll("  N_1(N_2, N_3, N_4, N_5, N_6, N_7, N_8, N_9);\n", "N", name)
		return "void " + name + "(void) {\n" + filler + filler + extra + filler + filler + "}\n"
	}
	const short, five, six = "  hit();\n", "  hit(a, b, c, d, e);\n", "  hit(a, b, c, d, e, f);\n"
	moveToOtherFile := func(statement string) []gittest.Files {
		return []gittest.Files{
			{"a.c": formatFunction("f", statement)},
			{"a.c": formatFunction("f", ""), "b.c": formatFunction("g", statement)},
		}
	}
	moveWithinFile := func(middleStatement string) []gittest.Files {
		return []gittest.Files{
			{"a.c": formatFunction("f", short) + formatFunction("k", middleStatement) + formatFunction("g", "")},
			{"a.c": formatFunction("f", "") + formatFunction("k", middleStatement) + formatFunction("g", short)},
		}
	}
	removedElsewhere := moveWithinFile("")
	removedElsewhere[0]["b.c"] = formatFunction("h", short)
	removedElsewhere[1]["b.c"] = formatFunction("h", "")
	for name, c := range map[string]struct {
		changes  []gittest.Files
		expected string
	}{
		"with a removal in another file": {removedElsewhere, "moved removed"},
		"within its file":                {moveWithinFile(""), "moved"},
		"not unique":                     {moveWithinFile(short), "removed added"},
		"long, to another file":          {moveToOtherFile(six), "moved"},
		"short, to another file":         {moveToOtherFile(five), "removed added"},
	} {
		_, s := createHistory(t, c.changes...)
		expectEqual(t, name, s.formatDiff("hit", Range{From: "HEAD^", To: "HEAD"}), c.expected)
	}
}

func TestBlameSkipsIgnoredCommits(t *testing.T) {
	refactored := strings.Replace(copyNameSource, "strcpy(u->name, name)", "strlcpy(u->name, name, LIMIT)", 1)
	repository, s := createHistory(t, gittest.Files{"a.c": copyNameSource}, gittest.Files{"a.c": refactored})
	list := "\xef\xbb\xbf# sweeps\r\n\r\n" + strings.Repeat("1", 40) + "\r\n" + repository.RunGit("rev-parse", "HEAD") +
		" # why"
	repository.WriteFiles(gittest.Files{"list": list, "bad": "# first\nHEAD\n"})
	blameIgnoring := func(revs []string, files ...string) string {
		return s.formatTrails(BlameQuery{Selection: selectSymbol("strlcpy,LIMIT"), IgnoreRevs: revs,
			IgnoreRevsFiles: files})
	}
	const notIgnored, ignored = "strlcpy<strlcpy@1 LIMIT<LIMIT@1", "strlcpy<edited?<strcpy@0 LIMIT<LIMIT@1"
	expectEqual(t, "none", blameIgnoring(nil), notIgnored)
	expectEqual(t, "by name", blameIgnoring([]string{"HEAD", "HEAD^"}), ignored)
	expectEqual(t, "by file", blameIgnoring(nil, "list"), ignored)
	expectEqual(t, "a bad line", strings.HasSuffix(blameIgnoring(nil, "bad"), "bad:2 is not a full commit hash"),
		true)
	expectEqual(t, "no such file", strings.Contains(blameIgnoring(nil, "none"), "the ignore-revs file"), true)

	repository.RunGit("config", "blame.ignoreRevsFile", "list")
	repository.RunGit("config", "--add", "blame.ignoreRevsFile", "none")
	expectEqual(t, "by setting", blameIgnoring(nil), ignored)
	expectEqual(t, "its missing file", s.hasNotice("blame.ignoreRevsFile"), true)
	expectEqual(t, "dropped", blameIgnoring(nil, ""), notIgnored)
}

func TestRestoredLineFrequencyLimit(t *testing.T) {
	requireParser(t)
	const line = "  hit(a, b);\n"
	formatFunction := func(name, body string) string {
		return "void " + name + "(void) {\n  " + name + "_has_a_long_word(p, q, r, s, t, u);\n" + body + "}\n"
	}
	for otherRemovals, expected := range map[int]string{1: "hit<moved?<hit@0", 2: "hit<hit@4"} {
		createOtherFile := func(count int) gittest.Files {
			return gittest.Files{"b.c": formatFunction("g", strings.Repeat("  hit(other);\n", count))}
		}
		first := createOtherFile(otherRemovals)
		first["a.c"] = formatFunction("f", line)
		changes := []gittest.Files{first, {"a.c": formatFunction("f", "")}}
		for remaining := otherRemovals - 1; remaining >= 0; remaining-- {
			changes = append(changes, createOtherFile(remaining))
		}
		_, s := createHistory(t, append(changes, gittest.Files{"a.c": formatFunction("f", line)})...)
		expectEqual(t, fmt.Sprint(otherRemovals, " other removals"),
			s.formatTrails(BlameQuery{Selection: selectSymbol("hit")}), expected)
	}
}
