package history

import (
	"fmt"
	"iter"
	"testing"

	"github.com/symhist/symhist/testdata/gittest"
)

func formatCalls(found iter.Seq2[Call, error]) string {
	return formatRecords(found, func(c Call) string {
		return fmt.Sprint(c.Change, c.Depth, ":", c.Caller.Name, ">", c.Callee.Name, unresolvedMarks[c.Unsure])
	})
}

func TestCallersRespectStaticAndTerminateOnCycle(t *testing.T) {
	requireParser(t)
	const step = "static void step(void) { %s(); }\nvoid %s(void) { step(); %[2]s(); }\n"
	repository := gittest.New(t)
	repository.Commit(files{
		"a.c": fmt.Sprintf(step, "target", "start"), "b.c": fmt.Sprintf(step, "puts", "stranger"),
		"t.h": "void target(void);\n", "t.c": "#include \"t.h\"\nvoid target(void) { start(); }\n",
	})
	s := openRepository(t, repository.Dir, "")
	got := formatCalls(s.Callers(t.Context(), CallsQuery{Symbol: "target", Depth: 9}))
	expectEqual(t, "callers", got, "1:step>target 2:start>step 3:start>start 3:target>start")
	got = formatCalls(s.Callees(t.Context(), CallsQuery{Symbol: "stranger", Depth: 9}))
	expectEqual(t, "callees", got, "1:stranger>step 1:stranger>stranger 2:step>puts")
	first, _ := collectRecords(s.Callers(t.Context(), CallsQuery{Symbol: "target"}))
	expectEqual(t, "the callee is the body, and not the prototype", first[0].Callee.Path, "t.c")
}

func TestNewlyReachableEdgeIsNotReportedAsAdded(t *testing.T) {
	requireParser(t)
	const rest = "void outer(void) { inner(); }\nvoid target(void) {}\n"
	repository := gittest.New(t)
	repository.Commit(files{"a.c": "void inner(void) {}\n" + rest})
	repository.Commit(files{"a.c": "void inner(void) { target(); }\n" + rest + "void late(void) { inner(); }\n"})
	q := CallsQuery{Symbol: "target", Revision: Revision{Name: "HEAD^!"}, Depth: 2}
	s := openRepository(t, repository.Dir, "")
	expectEqual(t, "forwards", formatCalls(s.Callers(t.Context(), q)), "added1:inner>target added2:late>inner")
	q.Revision.Name = "HEAD..HEAD~1"
	expectEqual(t, "backwards", formatCalls(s.Callers(t.Context(), q)), "removed1:inner>target removed2:late>inner")
}

func TestUnresolvedCallsAreMarkedUnsure(t *testing.T) {
	requireParser(t)
	repository := gittest.New(t)
	repository.Commit(files{
		"lib.py": "def work():\n    pass\n\ndef run(work):\n    work()\n",
		"use.py": "from lib import work as go\n\ngo()\n",
		"a.rb":   "def boss\n  work(1)\nend\n",
	})
	s := openRepository(t, repository.Dir, "")
	expectEqual(t, "resolved", formatCalls(s.Callers(t.Context(), CallsQuery{Symbol: "work"})), "1:use.py>work")
	expectEqual(t, "a notice", s.hasNotice("2 unresolved edges"), true)
	got := formatCalls(s.Callers(t.Context(), CallsQuery{Symbol: "work", Unsure: true}))
	expectEqual(t, "all", got, "1:boss>work? 1:run>work? 1:use.py>work")
	got = formatCalls(s.Callees(t.Context(), CallsQuery{Symbol: "boss", Unsure: true}))
	expectEqual(t, "in a language without rules", got, "1:boss>work?")
}
