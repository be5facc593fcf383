package history

import (
	"context"
	"fmt"
	"iter"
	"strings"
	"testing"

	"github.com/symhist/symhist/history/internal/diagnostics"
	"github.com/symhist/symhist/history/internal/syntax/treesitter"
	"github.com/symhist/symhist/testdata/gittest"
)

func drainRecords[T any](records iter.Seq2[T, error]) error {
	_, err := collectRecords(records)
	return err
}

func TestUnmatchedPathProducesWarning(t *testing.T) {
	repository := gittest.New(t)
	repository.Commit(files{"old/a.c": generateCalls("a"), "src/b.c": generateCalls("b")})
	repository.Commit(files{"old": gittest.Deleted})
	repository.RunGit("tag", "v1")
	repository.Commit(files{"src/c.c": generateCalls("c")})
	repository.WriteFiles(files{"staged/d.c": generateCalls("d")})
	repository.RunGit("add", "staged")
	s := openRepository(t, repository.Dir, "")
	type query func(context.Context, []string) error
	queries := map[string]query{
		"refs": func(ctx context.Context, paths []string) error {
			return drainRecords(s.Refs(ctx, RefsQuery{Selection: selectSymbol("hit", paths...)}))
		},
		"blame": func(ctx context.Context, paths []string) error {
			return drainRecords(s.Blame(ctx, BlameQuery{Selection: selectSymbol("hit", paths...)}))
		},
		"search": func(ctx context.Context, paths []string) error {
			return drainRecords(s.Search(ctx, SearchQuery{Query: "hit", Paths: paths}))
		},
		"releases": func(ctx context.Context, paths []string) error {
			return drainRecords(s.Releases(ctx, ReleasesQuery{Selection: selectSymbol("hit", paths...)}))
		},
		"log": func(ctx context.Context, paths []string) error {
			return drainRecords(s.Log(ctx, LogQuery{Selection: selectSymbol("hit", paths...)}))
		},
		"diff": func(ctx context.Context, paths []string) error {
			return drainRecords(s.Diff(ctx,
				DiffQuery{Selection: selectSymbol("hit", paths...), Range: Range{From: "HEAD~2"}}))
		},
	}
	if treesitter.CanParse {
		queries["compare"] = func(ctx context.Context, paths []string) error {
			return drainRecords(s.Compare(ctx, CompareQuery{Paths: paths, Range: Range{From: "HEAD~2", Staged: true}}))
		}
		queries["trace"] = func(ctx context.Context, paths []string) error {
			return drainRecords(s.Trace(ctx, TraceQuery{Symbol: "b_run", Paths: paths}))
		}
	}
	const allCommands = "refs blame search releases log diff compare trace"
	for _, c := range []struct{ paths, warning, commands string }{
		{paths: "src *.c"},
		{paths: "src scr/", warning: `"scr/" matches no file`, commands: allCommands},
		{paths: "*.go", warning: `"*.go" matches no file`, commands: allCommands},
		{paths: "src :!*.c", warning: "exclude every file", commands: allCommands},
		{paths: "old", warning: `"old" matches no file`, commands: "refs blame search releases"},
		{paths: "staged", warning: `"staged" matches no file`, commands: "refs blame search releases log trace"},
	} {
		for name, runQuery := range queries {
			notices := ""
			listen := func(text string) {
				// a build without cgo always sends this notice
				if !strings.HasPrefix(text, diagnostics.ErrNoParser.Error()) {
					notices += text
				}
			}
			checkErrors(t, runQuery(WithNotices(t.Context(), listen), strings.Fields(c.paths)))
			isExpected := strings.Contains(c.commands, name)
			if (notices != "") != isExpected || isExpected && !strings.Contains(notices, c.warning) {
				t.Errorf("%s -- %s: got notices %q", name, c.paths, notices)
			}
		}
	}
}

func TestOneCommitAndTreesAsRevisions(t *testing.T) {
	repository, first, second := createTwoCommits(t)
	repository.RunGit("checkout", "-qb", "side", first)
	repository.Commit(files{"c.c": generateCalls("c", "d")})
	repository.RunGit("checkout", "-q", "main")
	merge := repository.Merge(files{"e.c": "int e = hit;\n"}, "side")
	for _, s := range []*testRepository{openRepository(t, repository.Dir, t.TempDir()), openIndexed(t, repository)} {
		for text, expected := range map[string]string{
			first + "^!": "added", second + "^!": "added", "HEAD^!": "added added added", "HEAD^-2": "added added",
			"HEAD~2^{tree}..HEAD~1": "added", "HEAD~1.." + EmptyTree: "removed removed", "HEAD:src..HEAD~2:src": "",
		} {
			expectEqual(t, text, s.formatDiff("hit", ParseRange(text)), expected)
		}
		expectEqual(t, "a subtree", s.formatRefs(selectSymbol("hit"), "HEAD:lib"), "b.c:3")
		expectEqual(t, "a blob", strings.Contains(s.formatRefs(selectSymbol("hit"), "HEAD:e.c"), "unknown revision"),
			true)
		expectEqual(t, "log of one commit",
			s.formatLog(LogQuery{Selection: selectSymbol("hit"), Revision: Revision{Name: "HEAD^!"}}),
			fmt.Sprintf("%.7s+1-0", merge))
	}
	shallow := openRepository(t, repository.Clone("--depth", "1").Dir, "")
	expectEqual(t, "at a shallow boundary",
		strings.Contains(shallow.formatDiff("hit", ParseRange("HEAD^!")), "shallow"), true)
}
