package history

import (
	"fmt"
	"strings"
	"testing"

	"github.com/symhist/symhist/testdata/gittest"
)

func (s *testRepository) formatEdits(commits string, paths ...string) string {
	return formatRecords(s.Show(s.t.Context(), ShowQuery{Commits: commits, Paths: paths}),
		func(e DefinitionEdit) string {
			definition := e.New
			if definition == nil {
				definition = e.Old
			}
			return fmt.Sprintf("%s%v+%v-%v", definition.Name, e.Aspects, e.Gained, e.Lost)
		})
}

func TestShowCountsUsesOfOtherNames(t *testing.T) {
	requireParser(t)
	for _, c := range []struct{ path, before, after, expected string }{
		{
			"a.c", "void f(struct u *u, char *name) { strcpy(u->id, name); }",
			"void f(struct u *u, char *name) { int n = MAX; if (n) strlcpy(u->name, name, n);" +
				" /* note */ g(\"text\"); }",
			"f[body]+[MAX g name strlcpy]-[id strcpy]",
		},
		{"a.c", "void f(void) { g(); h(); }", "void f(void) { h(); g(); g(); }", "f[body]+[g]-[]"},
		{"a.c", "void f(void) { total = 1; }", "void f(void) { int total = 1; }", "f[body]+[]-[total]"},
		{"a.c", "#define M(a) g(a)\n", "#define M(a) h(a, a)\n", "M[body]+[h]-[g]"},
		{"a.c", "void f(void) { g(); }", "void f(void)\r\n{\r\n\tg();\r\n}\r\n", ""},
		{"a.c", "int x;\nvoid f(void) { g(); }", "int x;\n", "f[removed]+[]-[g]"},
		{
			"a.go", "package a\nfunc F(w W) { w.Old() }",
			"package a\nfunc F(w W) { for _, x := range w.All() { x.New() } }",
			"F[body]+[All New]-[Old]",
		},
		{
			"a.py", "class K:\n  def f(self):\n    return load(1)\n",
			"class K:\n  def f(self):\n    v = safe(1)\n    return self.check(v)\n",
			"K[body]+[]-[] f[body]+[check safe]-[load]",
		},
		{
			"A.java", "class B {}", "class B {}\nclass A extends Base { void f() { g(); } }",
			"A[added]+[Base]-[] f[added]+[g]-[]",
		},
	} {
		repository := gittest.New(t)
		repository.ImportCommits([]gittest.CommitSpec{
			{Files: files{c.path: c.before}}, {Files: files{c.path: c.after}, Parents: []int{0}},
		})
		expectEqual(t, c.after, openRepository(t, repository.Dir, "").formatEdits(""), c.expected)
	}
}

func TestShowListsOnlyOwnChangesOfMerge(t *testing.T) {
	requireParser(t)
	createFiles := func(calls, more string) files {
		return files{"a.c": "void f(void) { " + strings.ReplaceAll(calls, " ", "(); ") + "(); }\n" + more}
	}
	const kept, mine = "int kept = 1;\n", "void mine(void) { own(); }\n"
	for name, c := range map[string]struct {
		ours, theirs, merged files
		expected             string
	}{
		"clean": {createFiles("a b c", kept), createFiles("a d", kept+mine), createFiles("a c d", kept+mine),
			""},
		"both alike": {createFiles("a b c", kept), createFiles("d a b c", ""), createFiles("d a b c", ""), ""},
		"added and lost": {createFiles("a b c", kept), createFiles("a d", kept), createFiles("a d e", kept),
			"f[body]+[e]-[c]"},
		"ours": {
			createFiles("a b", kept), createFiles("a b d", kept+mine), createFiles("a b", kept),
			"f[body]+[]-[d] mine[removed]+[]-[own]",
		},
		"reordered": {createFiles("a b", kept), createFiles("a b", kept+mine), createFiles("b a", kept+mine),
			"f[body]+[]-[]"},
		"new and gone": {
			createFiles("a b c", kept), createFiles("a b", kept), createFiles("a b c", mine),
			"mine[added]+[own]-[] kept[removed]+[]-[]",
		},
		"renamed file": {
			files{"b.c": createFiles("a b", kept)["a.c"]}, createFiles("a b d", kept),
			files{"b.c": createFiles("a b d", kept)["a.c"]},
			"",
		},
	} {
		repository := gittest.New(t)
		repository.ImportCommits([]gittest.CommitSpec{
			{Files: createFiles("a b", kept)},
			{Files: c.ours, Parents: []int{0}},
			{Files: c.theirs, Parents: []int{0}},
			{Files: c.merged, Parents: []int{1, 2}},
		})
		expectEqual(t, name, openRepository(t, repository.Dir, "").formatEdits("HEAD"), c.expected)
	}
}

func TestShowAcceptsRangesRootsAndPaths(t *testing.T) {
	requireParser(t)
	repository := gittest.New(t)
	root := repository.Commit(files{"a.c": "int a = one;\n"})
	repository.RunGit("checkout", "-qb", "topic")
	repository.Commit(files{"a.c": "int a = two;\n"})
	repository.Commit(files{"a.c": "int a = three;\n", "b.c": "char b;\n", "Makefile": "all:\n"})
	repository.RunGit("checkout", "-q", "main")
	repository.Commit(files{"c.c": "void c(void) {}\n"})
	s := openRepository(t, repository.Dir, "")
	expectEqual(t, "root", s.formatEdits(root), "a[added]+[one]-[]")
	expectEqual(t, "a branch that is behind", s.formatEdits("main..topic"), "a[body]+[three]-[one] b[added]+[]-[]")
	expectEqual(t, "the file without definitions is named", s.hasNotice("in no definition: Makefile"), true)
	expectEqual(t, "a path", s.formatEdits("topic", "b.c"), "b[added]+[]-[]")

	repository.Merge(nil, "topic")
	expectEqual(t, "a merge", s.formatEdits("HEAD"), "")
	expectEqual(t, "all of a merge", s.formatEdits("HEAD^!", "a.c"), "a[body]+[three]-[one]")
	shallow := openRepository(t, repository.Clone("--depth=1").Dir, "")
	expectEqual(t, "a shallow clone", strings.Contains(shallow.formatEdits(""), "this shallow clone ends at"), true)
}
