package history

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/symhist/symhist/history/internal/syntax/treesitter"
	"github.com/symhist/symhist/testdata/gittest"
)

const (
	safeCode = "int read_size(struct packet *p) {\n  int size = p->header_size;\n" +
		"  log_size(size);\n  return size;\n}\n"
	buggyLine = "  size += p->count * ENTRY;\n"
	otherCode = "void unrelated(void) {\n  first_step();\n  second_step();\n  third_step();\n}\n"
	buggyCode = "int read_size(struct packet *p) {\n  int size = p->header_size;\n" + buggyLine +
		"  log_size(size);\n  return size;\n}\n"
)

var fixedCode = strings.Replace(buggyCode, "p->count * ENTRY", "checked_mul(p->count, ENTRY)", 1)

// formatSuspects formats each suspect as its index in commits, with its first evidence.
func (s *testRepository) formatSuspects(q CulpritQuery, commits ...string) string {
	return formatRecords(s.Culprit(s.t.Context(), q), func(suspect Suspect) string {
		e := suspect.Evidence[0]
		boundary := map[bool]string{true: "^"}[suspect.Boundary]
		return fmt.Sprintf("%s%d(%s:%d %s)", boundary, slices.Index(commits, suspect.Hash), e.Path, e.Line, e.Why)
	})
}

func TestCulpritAcceptsEveryFormOfFix(t *testing.T) {
	repository := gittest.New(t)
	commits := []string{
		repository.Commit(files{"a.c": safeCode, "README": "Sizes are in bits.\n"}),
		repository.Commit(files{"a.c": buggyCode}),
	}
	repository.RunGit("checkout", "-qb", "topic")
	repository.Commit(files{"a.c": strings.Replace(fixedCode, "ENTRY", "0", 1)})
	repository.Commit(files{"a.c": fixedCode})
	repository.RunGit("checkout", "-q", "main")
	repository.Commit(files{"b.c": otherCode})
	s := openRepository(t, repository.Dir, "")
	const expected = "1(a.c:3 introduced) 0(a.c:2 function)"
	expectEqual(t, "a range", s.formatSuspects(CulpritQuery{Fix: "main..topic"}, commits...), expected)
	expectEqual(t, "a limit", s.formatSuspects(CulpritQuery{Fix: "main..topic", Limit: 1}, commits...),
		"1(a.c:3 introduced)")

	repository.WriteFiles(files{"a.c": strings.ReplaceAll(fixedCode, "\n", "\r\n"), "README": "Sizes are in bytes.\n"})
	repository.RunGit("add", "-A")
	expectEqual(t, "staged, with new line ends", s.formatSuspects(CulpritQuery{Staged: true}, commits...), expected)
	onlyDocuments := CulpritQuery{Staged: true, Paths: []string{"README"}}
	expectEqual(t, "documents", s.formatSuspects(onlyDocuments, commits...), "0(README:1 introduced)")
	expectEqual(t, "notice", s.hasNotice("the fix changes no code"), true)

	repository.RunGit("reset", "-q", "--hard")
	repository.Merge(nil, "topic")
	expectEqual(t, "a merge", s.formatSuspects(CulpritQuery{}, commits...), expected)
	expectEqual(t, "notice", s.hasNotice("all the merged changes"), true)
}

func TestFixWithoutSuspectReportsReason(t *testing.T) {
	repository := gittest.New(t)
	root := repository.Commit(files{"a.c": safeCode, "logo": "\x00one"})
	repository.RunGit("tag", "v1.0")
	s := openRepository(t, repository.Dir, "")
	for fix, reason := range map[string]string{
		root: "no commit comes before the fix",
		repository.Commit(files{"logo": "\x00two"}): "the fix changes no text",
		repository.Commit(files{"b.c": otherCode}):  "the fix changes no earlier line",
	} {
		expectEqual(t, reason, s.formatSuspects(CulpritQuery{Fix: fix}), "")
		expectEqual(t, reason, s.hasNotice(reason), true)
		expectEqual(t, reason, strings.Contains(s.formatStatuses(AffectedQuery{Fix: fix}), reason), true)
	}
}

func TestCulpritReportsShallowBoundary(t *testing.T) {
	repository := gittest.New(t)
	repository.Commit(files{"a.c": buggyCode})
	boundary := repository.Commit(files{"b.c": otherCode})
	repository.RunGit("tag", "v1.0")
	repository.Commit(files{"a.c": fixedCode})
	s := openRepository(t, repository.Clone("--depth=2").Dir, "")
	expectEqual(t, "culprit", s.formatSuspects(CulpritQuery{}, boundary), "^0(a.c:3 introduced)")
	expectEqual(t, "notice", s.hasNotice("the culprit may be older"), true)
	expectEqual(t, "affected", s.formatStatuses(AffectedQuery{}), "v1.0:affected:a.c incomplete")
	expectEqual(t, "no parent",
		strings.Contains(s.formatSuspects(CulpritQuery{Fix: "HEAD^"}), "this shallow clone ends"), true)
}

// formatStatuses formats the result of q. An asterisk marks a status that was determined by content.
func (s *testRepository) formatStatuses(q AffectedQuery) string {
	return formatRecords(s.Affected(s.t.Context(), q), func(r ReleaseStatus) string {
		return fmt.Sprint(r.Ref, ":", r.Status, map[bool]string{true: "*"}[r.ByContent], ":", r.Path)
	})
}

func TestAffectedComparesContent(t *testing.T) {
	adapt := strings.NewReplacer("log_size", "trace_size", "  ", "\t", ";\n", "; /* ported */\r\n").Replace
	history := []struct {
		tag      string
		parent   int
		files    files
		expected string
	}{
		{"v1.0", -1, files{"a.c": safeCode + otherCode}, "unaffected:a.c"},
		{"v2.0", 0, files{"a.c": buggyCode + otherCode}, "affected:a.c"},
		{"v3.0", 1, files{"a.c": otherCode, "size.c": buggyCode}, "affected:size.c"},
		{"v4.0", 2, files{"a.c": otherCode, "size.c": fixedCode}, "fixed:size.c"},
		{"v5.0", 3, files{"a.c": otherCode, "later.c": fixedCode}, "fixed:later.c"},
		{"v6.0", 4, files{"a.c": otherCode, "later.c": buggyCode}, "affected*:later.c"},
		{"v7.0", 5, files{"a.c": otherCode}, "fixed:"},
		{"v1.1", 0, files{"a.c": adapt(safeCode + otherCode)}, "unaffected:a.c"},
		{"v1.2", 7, files{"a.c": adapt(buggyCode + otherCode)}, "affected*:a.c"},
		{"v1.3", 8, files{"a.c": adapt(fixedCode + otherCode)}, "fixed*:a.c"},
		{"v2.1", 1, files{"a.c": adapt(buggyCode)}, "affected:a.c"},
		{"v2.2", 10, files{"a.c": adapt(fixedCode)}, "fixed*:a.c"},
		{"v2.3", 1, files{"a.c": safeCode + otherCode}, "fixed*:a.c"},
		{"v2.4", 1, files{"a.c": otherCode}, "fixed*:"},
		{"v2.5", 1, files{"a.c": otherCode, "own.c": buggyCode}, "affected:own.c"},
	}
	var snapshots []gittest.CommitSpec
	for _, h := range history {
		snapshots = append(snapshots, gittest.CommitSpec{Files: h.files, Parents: []int{h.parent}[:min(1, h.parent+1)]})
	}
	repository := gittest.New(t)
	commits := repository.ImportCommits(snapshots)
	var expected []string
	for n, h := range history {
		repository.RunGit("tag", h.tag, commits[n])
		expected = append(expected, h.tag+":"+h.expected)
	}
	slices.Sort(expected)
	repository.RunGit("tag", "nightly")
	repository.RunGit("branch", "stable", "v2.1")
	s := openRepository(t, repository.Dir, "")
	expectEqual(t, "all", s.formatStatuses(AffectedQuery{Fix: "v4.0"}), strings.Join(expected, " "))
	expectEqual(t, "nightly", s.hasNotice("not releases of this project: 1"), true)

	explicitQuery := AffectedQuery{Fix: "v4.0", Introduced: "v1.0", Tags: []string{"v1.0"},
		Branches: []string{"stable"}}
	expectEqual(t, "explicit refs", s.formatStatuses(explicitQuery), "v1.0:affected:a.c stable:affected:a.c")
	records, err := collectRecords(s.Affected(t.Context(), explicitQuery))
	if err != nil || treesitter.CanParse && records[1].Scope != "read_size" || records[1].Line != 3 {
		t.Errorf("the location to patch: %+v, %v", records, err)
	}
	explicitQuery.Introduced = "v5.0"
	expectEqual(t, "introduced after the fix", s.formatStatuses(explicitQuery),
		"v5.0 cannot have introduced the bug: it already contains the fix")
}

func TestAffectedHandlesRevertsAndInsertions(t *testing.T) {
	const boundsCheck = "  if (p->count > MOST_ENTRIES)\n    return -1;\n"
	checked := strings.Replace(buggyCode, buggyLine, boundsCheck+buggyLine, 1)
	for name, c := range map[string]struct {
		versions []string
		expected string
	}{
		"the fix is a revert": {[]string{safeCode, buggyCode, safeCode}, "unaffected affected fixed"},
		"a check was removed": {[]string{checked, buggyCode, checked}, "unaffected affected fixed"},
		"the bug was introduced twice": {
			[]string{safeCode, buggyCode, safeCode, buggyCode, fixedCode},
			"unaffected affected unaffected affected fixed",
		},
		"the fix only adds code": {[]string{safeCode, buggyCode, checked}, "unaffected affected fixed"},
	} {
		repository := gittest.New(t)
		for n, version := range c.versions {
			repository.Commit(files{"a.c": version})
			repository.RunGit("tag", fmt.Sprintf("v%d.0", n+1))
		}
		statuses := openRepository(t, repository.Dir, "").Affected(t.Context(), AffectedQuery{})
		expectEqual(t, name, formatRecords(statuses, func(r ReleaseStatus) string {
			return string(r.Status)
		}), c.expected)
	}
}
