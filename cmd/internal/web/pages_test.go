//go:build cgo

package web

import (
	"html"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/symhist/symhist/testdata/gittest"
)

func createSingleFileRepo(t *testing.T, text string) *gittest.Repo {
	t.Helper()
	repo := gittest.New(t)
	repo.Commit(gittest.Files{"a.c": text})
	return repo
}

// followLink returns the target of the first link matching pattern, after any redirect and without its fragment.
func followLink(t *testing.T, s *Server, route, pattern string) string {
	t.Helper()
	page := getResponse(s, route).Body.String()
	for _, link := range regexp.MustCompile(`(?s)<a [^>]*?href="([^"]*)".*?</a>`).FindAllStringSubmatch(page, -1) {
		if !regexp.MustCompile(pattern).MatchString(html.UnescapeString(link[0])) {
			continue
		}
		linkURL, _, _ := strings.Cut(html.UnescapeString(link[1]), "#")
		if response := getResponse(s, linkURL); response.Code == http.StatusFound {
			linkURL, _, _ = strings.Cut(response.Header().Get("Location"), "#")
		}
		return linkURL
	}
	t.Fatalf("%s has no link matching %s:\n%s", route, pattern, page)
	return ""
}

// buildPickerURL returns the URL that the revision picker on the page at route submits for rev.
func buildPickerURL(t *testing.T, s *Server, route, rev string) string {
	t.Helper()
	page := getResponse(s, route).Body.String()
	form := regexp.MustCompile(`<form id="query-form" action="([^"]*)">(.*?)</form>`).FindStringSubmatch(page)
	params := url.Values{"rev": {rev}}
	for _, field := range regexp.MustCompile(`name="([^"]*)" value="([^"]*)"`).FindAllStringSubmatch(form[2], -1) {
		params.Add(field[1], html.UnescapeString(field[2]))
	}
	return html.UnescapeString(form[1]) + "?" + params.Encode()
}

func checkNotContains(t *testing.T, s *Server, route string, texts ...string) {
	t.Helper()
	page := checkResponse(t, s, route, 200).Body.String()
	for _, text := range texts {
		if strings.Contains(page, text) {
			t.Errorf("%s: %q is in:\n%s", route, text, page)
		}
	}
}

// checkAnchor checks that the diff at route has exactly one anchor row, and that it contains text.
func checkAnchor(t *testing.T, s *Server, route, text string) {
	t.Helper()
	rows := regexp.MustCompile(`.*id="at".*`).FindAllString(checkResponse(t, s, route, 200).Body.String(), -1)
	if len(rows) != 1 || !strings.Contains(rows[0], text) {
		t.Errorf("%s is anchored at %q, expected %q", route, rows, text)
	}
}

func TestHashLinksAnchorAtChangedLine(t *testing.T) {
	filler := strings.Repeat("int filler;\n", 10)
	repo := createSingleFileRepo(t, "void f(void) {\n  before();\n}\n")
	repo.WriteFiles(gittest.Files{"0.c": "int first;\n", "a.c": "void f(void) {\n  afterwards();\n}\n"})
	repo.RunGit("add", "-A")
	repo.RunGit("commit", "-qm", "the subject\n\nthe reason")
	hash := repo.RunGit("rev-parse", "HEAD")
	repo.Commit(gittest.Files{"a.c": filler + "void f(void) {\n  afterwards();\n}\n"})
	s := newTestServer(t, repo)
	checkResponse(t, s, "/commit/demo/"+hash, 200, "the reason", "gained</span> <ins><code>afterwards", "2 files")
	hashPattern := ">" + hash[:10] + "<"
	for route, expected := range map[string]string{
		"/history/demo/a.c":                          `class="box patch"`,
		"/xref/demo/a.c?a=true":                      "afterwards();",
		"/symbol/demo/afterwards?section=log":        "afterwards();",
		"/symbol/demo/before?section=log":            "before();",
		"/symbol/demo/afterwards?section=references": "afterwards();",
		"/symbol/demo/f?section=definition":          "void f(void)",
	} {
		checkAnchor(t, s, followLink(t, s, route, hashPattern), expected)
	}
	checkAnchor(t, s, "/commit/demo/HEAD?path=a.c&line=13", "}") // an unchanged line
	checkResponse(t, s, "/commit/demo/nowhere", 400, "Revision: ", "aria-invalid")
}

func TestFixCommitPageListsSuspectsAndReleases(t *testing.T) {
	repo := createSingleFileRepo(t, "void f(char *s) {\n  log_it(s);\n}\n")
	repo.RunGit("tag", "v1.0")
	culprit := repo.Commit(gittest.Files{"a.c": "void f(char *s) {\n  log_it(s);\n  strcpy(buffer, s);\n}\n"})
	repo.RunGit("tag", "v1.1")
	repo.Commit(gittest.Files{"a.c": "void f(char *s) {\n  log_it(s);\n  strlcpy(buffer, s, 9);\n}\n"})
	repo.RunGit("tag", "v1.2")
	s := newTestServer(t, repo)
	checkResponse(t, s, followLink(t, s, "/commit/demo/v1.2", "As a fix"), 200,
		">"+culprit[:10]+"<", "strcpy(buffer, s);", "This is an estimate",
		"<dt>introduced</dt><dd>The suspect wrote part of this line",
		`"tag unaffected"`, `"tag affected"`, `"tag fixed"`)
}

func TestMergeLogEntryMatchesCommitPage(t *testing.T) {
	repo := createSingleFileRepo(t, "void f(void) {\n}\n")
	repo.RunGit("checkout", "-qb", "side")
	repo.Commit(gittest.Files{"side.c": "void g(void) {\n  hit(1);\n  hit(2);\n}\n"})
	repo.RunGit("checkout", "-q", "-")
	repo.Commit(gittest.Files{"main.c": "int other;\n"})
	merge := repo.Merge(gittest.Files{"a.c": "void f(void) {\n  hit(own);\n}\n"}, "side")
	s := newTestServer(t, repo)
	page := followLink(t, s, "/symbol/demo/hit?section=log", ">"+merge[:10]+"</a>$")
	checkResponse(t, s, page, 200, "<small>1 change</small>", "1 more file")
	checkAnchor(t, s, page, "hit(own)")
	checkNotContains(t, s, page, "hit(1)")
	checkResponse(t, s, followLink(t, s, page, "all merged changes"), 200, "hit(1)")
}

func TestLongDiffIsTruncatedAroundAnchor(t *testing.T) {
	repo := createSingleFileRepo(t, strings.Repeat("x\n", 2*maxRows)+"last\n"+strings.Repeat("y", maxRowBytes+1))
	s := newTestServer(t, repo)
	checkResponse(t, s, "/commit/demo/HEAD", 200, "Omitted: 39,002 lines", "Show this file")
	checkAnchor(t, s, "/commit/demo/HEAD?path=a.c&line=40001", "last")
	checkResponse(t, s, "/commit/demo/HEAD?path=a.c&line=40001", 200, "yy …", "Omitted")
}

func TestIdentifierLinksToDefinition(t *testing.T) {
	repo := gittest.New(t)
	first := repo.Commit(gittest.Files{
		"a.c":  "#include \"b.h\"\nint f(int ele) {\n  return g(ele) + abs(1);\n}\nint h(int ele) { return ele; }\n",
		"b.h":  "int g(int);\n",
		"b.c":  "#include \"b.h\"\n\nint g(int ele) { return ele; }\n",
		"c.sh": "go() { :; }\ngo\n",
	})
	repo.Commit(gittest.Files{"other.c": "int other;\n"})
	s := newTestServer(t, repo)
	local := followLink(t, s, "/xref/demo/a.c", "line=3.*symbol=ele")
	checkResponse(t, s, followLink(t, s, local, "References"), 200, "2 occurrences", "a.c:2</a> in f()")
	checkResponse(t, s, followLink(t, s, followLink(t, s, local, `of=[^&]*">History`), ">"+first[:10]+"</a>$"), 200,
		"2 changes")
	checkAnchor(t, s, followLink(t, s, local, ">Origin"), "return g(ele)")
	function := followLink(t, s, "/xref/demo/a.c", "symbol=g")
	if !strings.HasPrefix(function, "/xref/demo/b.c?") {
		t.Errorf("g links to %s", function)
	}
	checkResponse(t, s, followLink(t, s, function, "Callers"), 200, "1 caller", "<code>f</code>")
	checkResponse(t, s, followLink(t, s, "/xref/demo/a.c", "symbol=abs"), 200, "Files <b>1–1</b>")
	checkResponse(t, s, followLink(t, s, "/xref/demo/c.sh", "line=2.*symbol=go"), 200, "cannot resolve go",
		"Files <b>1–1</b>")
}

func TestPaginationIsPinnedButFormIsNot(t *testing.T) {
	repo := gittest.New(t)
	repo.Commit(gittest.Files{"a.c": "int hit;\n", "b.c": "int hit;\n"})
	s := newTestServer(t, repo)
	next := followLink(t, s, "/search?refs=hit&n=1", "Next")
	repo.Commit(gittest.Files{"c.c": "int hit;\n"})
	checkResponse(t, s, next, 200, "2–2</b> of <b>2", `name="rev" value=""`)
	checkNotContains(t, s, next, `name="pin"`)
}

func TestProjectWithoutRevisionIsSkipped(t *testing.T) {
	newer := gittest.New(t)
	newer.AdvanceClock(100)
	newer.Commit(gittest.Files{"a.c": "int hit, rarity;\n"})
	newer.RunGit("tag", "only-here")
	s := newTestServer(t, createDemoRepo(t), newer)
	const both = "/search?project=demo&project=other&refs="
	for _, revision := range []string{"&rev=v1", "&at=2020-01-02"} {
		checkResponse(t, s, both+"hit"+revision, 200, "Skipped other", "void <b>hit</b>(", `value="other" checked`)
	}
	checkResponse(t, s, both+"hit", 200, `<option value="only-here">`, `<option value="v1">`, ">/other/a.c<",
		">/demo/src/hit.c<")
	checkResponse(t, s, followLink(t, s, both+"rarty", ">rarity<"), 200, "/other/")
}

func TestMorePagePreservesPhraseQuery(t *testing.T) {
	s := newTestServer(t, createSingleFileRepo(t, strings.Repeat("// out of memory\n// out of time\n", 11)))
	checkResponse(t, s, followLink(t, s, `/search?full="out+of+memory"`, "all …"), 200, "11 lines")
}

func TestErrorPreservesFormAndNamesField(t *testing.T) {
	s := newTestServer(t, createDemoRepo(t))
	for route, expected := range map[string][2]string{
		"/compare/demo?from=v9&to=v2":        {"From: ", `name="from" aria-invalid="true" autofocus value="v9"`},
		"/compare/demo?from=v1&to=v9":        {"To: ", `name="from" value="v1"`},
		"/compare/demo?from=v1&symbol=a-b":   {"Symbol: ", `name="symbol" aria-invalid`},
		"/compare/demo?from=v1&path=:(odd)x": {"Path: ", `name="path" aria-invalid`},
		"/compare/demo?from=v1&at=1999":      {"Date: ", `name="at" aria-invalid`},
		"/search?full=hit&defs=(":            {"Definition: ", `name="full" value="hit"`},
		"/search?full=hit&rev=v9":            {"Revision: ", `name="full" value="hit"`},
		"/xref/demo/src/hit.c?rev=v9&a=true": {"Revision: ", `name="a" value="true"`},
	} {
		checkResponse(t, s, route, 400, expected[0], expected[1])
	}
}

func TestPickerFollowsFileRename(t *testing.T) {
	s := newTestServer(t, createDemoRepo(t))
	checkResponse(t, s, buildPickerURL(t, s, "/xref/demo/src/new.c?rev=v2", "v1"), 200, "is named src/old.c",
		`action="/xref/demo/src/old.c"`)
	checkResponse(t, s, buildPickerURL(t, s, "/history/demo/src/old.c?rev=v1", "v2"), 200, "is named src/new.c")
	checkResponse(t, s, buildPickerURL(t, s, "/xref/demo/src/old.c?rev=v1", "HEAD"), 404, "under any name")
}

func TestPickerFollowsSelectedOverload(t *testing.T) {
	const (
		stringOverload = "  void put(String text) { out.write(text); out.flush(); count++; }\n"
		intOverload    = "  void put(int n) { total += n; log(total, n, limit); check(total); }\n"
	)
	repo := gittest.New(t)
	repo.Commit(gittest.Files{"A.java": "class A {\n" + stringOverload + "}\n"})
	repo.RunGit("tag", "v0")
	repo.Commit(gittest.Files{"A.java": "class A {\n" + stringOverload + intOverload + "}\n"})
	repo.RunGit("tag", "v1")
	longOverload := strings.Replace(intOverload, "int n", "long n", 1)
	repo.Commit(gittest.Files{"A.java": "class A {\n" + longOverload + stringOverload + "}\n"})
	repo.RunGit("tag", "v2")
	repo.Commit(gittest.Files{"A.java": "class A {\n" + strings.Replace(longOverload, "put", "add", 1) + "}\n"})
	s := newTestServer(t, repo)
	selected := followLink(t, s, "/symbol/demo/put?rev=v2", `put\(long n\)`)
	earlier := buildPickerURL(t, s, selected, "v1")
	checkResponse(t, s, earlier, 200, `name="line" value="3"`, "void put(int n)")
	checkResponse(t, s, buildPickerURL(t, s, earlier, "v2"), 200, `name="line" value="2"`)
	checkResponse(t, s, buildPickerURL(t, s, selected, "HEAD"), 200, "put is named add")
	checkResponse(t, s, buildPickerURL(t, s, selected, "v0"), 200, "does not exist at this revision")
}

func TestComparePage(t *testing.T) {
	repo := gittest.New(t)
	repo.Commit(gittest.Files{"go.mod": "module example.com/m\n",
		"a/a.go": "package a\nfunc Gone() {}\nfunc Kept() { x() }\n"})
	repo.RunGit("tag", "v1")
	repo.Commit(gittest.Files{"a/a.go": "package a\nfunc Kept() { y() }\n", "b/b.go": "package b\nvar Fresh int\n"})
	repo.RunGit("tag", "v2")
	repo.Commit(gittest.Files{"b/b.go": "package b\nvar Fresh int\nvar _ = Fresh\n"})
	s := newTestServer(t, repo)
	const page = "/compare/demo?from=v1&to=v2"
	checkResponse(t, s, page+"&n=1", 200, "2 definitions changed", "1–1 of 2")
	checkResponse(t, s, page+"&path=b", 200, "1 definition changed: 1 added")
	checkResponse(t, s, followLink(t, s, page+"&path=b", "Swap"), 200, "1 definition changed: 1 removed")
	checkResponse(t, s, page+"&show=api", 200, ">major<", "1 breaking change, 1 other", "example.com/m/a.Gone")
	bodies := followLink(t, s, page, "1 definition with body-only changes")
	checkResponse(t, s, bodies, 200, "<code>Kept</code>")
	checkAnchor(t, s, followLink(t, s, bodies, "[^-]line=2.*path=[^&]*a.go.*>diff<"), "y()")
	checkResponse(t, s, page+"&symbol=Frehs", 200, "0 changes", "Did you mean", ">Fresh<")
	checkResponse(t, s, followLink(t, s, page+"&symbol=Fresh", "Full history"), 200, "2 commits added")
}

func TestPermalinkPreservesPackageOfAPIComparison(t *testing.T) {
	repo := gittest.New(t)
	repo.Commit(gittest.Files{"core/a.go": "package core\nfunc Removed() {}\n", "util/a.go": "package util\n"})
	repo.RunGit("tag", "core-1.0.0")
	repo.RunGit("tag", "util-0.1.0")
	repo.Commit(gittest.Files{"core/a.go": "package core\n", "util/a.go": "package util\nvar Added int\n"})
	repo.RunGit("tag", "core-2.0.0")
	repo.RunGit("tag", "util-0.2.0")
	s := newTestServer(t, repo)
	const page = "/compare/demo?to=util-0.2.0"
	checkResponse(t, s, page+"&show=api", 200, ">minor<")
	checkResponse(t, s, followLink(t, s, page+"&show=api", "Permanent link"), 200, ">minor<")
	checkResponse(t, s, followLink(t, s, page, "Permanent link"), 200, "Removed")
}

func TestSectionsHaveTotalsPagesAndFilters(t *testing.T) {
	s := newTestServer(t, createDemoRepo(t))
	const page = "/symbol/demo/hit?rev=v2&n=5"
	checkResponse(t, s, page, 200, "13 occurrences", "1–5 of 13")
	checkResponse(t, s, followLink(t, s, page, "section=references.*Next"), 200, "6–10 of 13", `class="hash"`)
	checkResponse(t, s, page+"&section=references&under=src/hit.c", 200, "1 occurrence,")
	checkResponse(t, s, page+"&section=log&under=:(odd)x", 400, `name="under"`)
	checkResponse(t, s, page+"&line=x", 200, "line must be a non-negative integer", "13 occurrences")
	checkResponse(t, s, "/symbol/demo/limt", 200, "Did you mean")

	s.sectionTimeout = 0
	checkResponse(t, s, followLink(t, s, page, "section=log.*Load it separately"), 200, "1 commit added")
	checkNotContains(t, s, page, "No commit added it", "No references at", "nothing to chart", "0 commits")
}

func TestUnsureAndBoundaryRecordsAreMarked(t *testing.T) {
	repo := gittest.New(t)
	repo.Commit(gittest.Files{"a.py": "class A:\n    def go(self): pass\ndef f(x):\n    x.go()\n"})
	repo.Commit(gittest.Files{"b.py": "\n"})
	s := newTestServer(t, repo.Clone("--depth=1"))
	checkResponse(t, s, "/symbol/demo/go?of=a.py:2&section=references", 200, ">unsure</a>", ">truncated</a>",
		`id="legend"`)
	checkResponse(t, s, "/commit/demo/HEAD", 200, "The clone is shallow", "2 files")
}
