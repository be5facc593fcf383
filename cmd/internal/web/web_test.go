//go:build cgo

package web

import (
	"context"
	"html"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/symhist/symhist/history"
	"github.com/symhist/symhist/testdata/gittest"
)

const hostileName = "<img src=x>#?%.c"

func createDemoRepo(t *testing.T) *gittest.Repo {
	t.Helper()
	repo := gittest.New(t)
	uses := "void f(void) {\n" + strings.Repeat("  hit(limit);\n", 12) + "}\n"
	repo.Commit(gittest.Files{"src/old.c": uses, "src/hit.c": "int limit;\nvoid hit(int n) {}\n"})
	repo.RunGit("tag", "v1")
	repo.Commit(gittest.Files{
		"src/old.c": gittest.Deleted,
		"src/new.c": "// moved\n" + uses,
		"src/hit.c": "int limit;\nvoid hit(long n) {}\n",
	})
	repo.RunGit("tag", "v2")
	repo.WriteFiles(gittest.Files{"src/new.c": gittest.Deleted,
		hostileName: "int x = a<hit; // <script>alert(1)</script>\n"})
	repo.RunGit("add", "-A")
	repo.RunGit("commit", "-qm", "<script>subject</script>", "--author", `"onclick=&x" <x@example.com>`)
	repo.RunGit("tag", "<script>3")
	repo.WriteFiles(gittest.Files{"secret.c": "int uncommitted = hit;\n"})
	return repo
}

func newTestServer(t *testing.T, repos ...*gittest.Repo) *Server {
	t.Helper()
	var projects []*Project
	for n, repo := range repos {
		p, err := OpenProject([]string{"demo", "other", "third"}[n], repo.Dir, history.Options{IgnoreGitEnv: true})
		if err != nil {
			t.Fatal(err)
		}
		projects = append(projects, p)
		t.Cleanup(func() { _ = p.Close() })
	}
	s, err := New(projects)
	if err != nil {
		t.Fatal(err)
	}
	s.LocalOnly = true
	s.sectionTimeout = time.Hour // so that no test depends on the machine's speed
	return s
}

func getResponse(s *Server, route string) *httptest.ResponseRecorder {
	response := httptest.NewRecorder()
	s.ServeHTTP(response, httptest.NewRequest(http.MethodGet, "http://localhost:8080"+route, nil))
	return response
}

var htmlTagPattern = regexp.MustCompile(`<[^>]*>`)

func TestRoutes(t *testing.T) {
	s := newTestServer(t, createDemoRepo(t))
	for _, c := range []struct {
		route  string
		status int
		text   string
	}{
		{route: "/", status: 200, text: "Projects"},
		{
			route: "/search?refs=hit&rev=v1", status: 200,
			text: `(?s)Files 1–2 of 2.*/demo/src/.*H A D hit.c.*void hit\(int n\) {} function` +
				`.*11 hit\(limit\); in f\(\)\s+\[all …\]`,
		},
		{
			route: "/search?refs=hit&at=2020-01-02&n=1&start=1&rev=v2", status: 200,
			text: `(?s)Files 2–2 of 2.*new.c.*Previous`,
		},
		{route: "/search?refs=limt", status: 200, text: "Did you mean limit"},
		{route: "/search?refs=uncommitted", status: 200, text: "No file matches"},
		{route: "/search?full=(hit", status: 400, text: "unclosed "},
		{route: "/search?full=" + strings.Repeat("a+", 3000), status: 400, text: "4 KiB"},
		{route: "/search?full=hit&rev=--output=x", status: 400, text: "unknown revision"},
		{route: "/search?full=hit&project=absent", status: 404, text: "not found"},
		{
			route: "/more/demo@v1/src/old.c?refs=hit", status: 200,
			text: `(?s)Lines Matching refs:hit 12 lines.*13 hit\(limit\); in f\(\)`,
		},
		{route: "/xref/demo/src", status: 200, text: `(?s)demo/src.*hit.c`},
		{
			route: "/xref/demo/src/new.c?rev=v2&a=true", status: 200,
			text: `2020-01-02 Tester1// moved\n\w+ 2020-01-01 Tester2void f`,
		},
		{route: "/xref/demo/secret.c", status: 404, text: "not found"},
		{route: "/history/demo/src/new.c?rev=v2", status: 200, text: `(?s)day 1.*day 0 as src/old.c`},
		{route: "/raw/demo/src/hit.c?rev=v1", status: 200, text: "^int limit;\nvoid hit"},
		{route: "/raw/demo/.git/config", status: 404, text: "not found"},
		{route: "/symbol/demo/hit", status: 200, text: `(?s)first in .*signature.*void hit\(long n\).*−12.*References`},
		{route: "/compare/demo?from=v1&to=v2", status: 200, text: `2 definitions changed`},
		{route: "/compare/demo?from=v1&to=v2&symbol=hit", status: 200, text: `(?s)13 changes to hit.*moved`},
		{
			route: "/api/v1/search?def=hit&projects=demo@v1", status: 200,
			text: `"resultCount":1,"startDocument":0,"endDocument":0,` +
				`"results":{"/demo/src/hit.c":\[{"line":"void .*","lineNumber":"2","tag":"function"}`,
		},
		{route: "/api/v1/search", status: 400, text: `{"error":`},
		{route: "/api/v1/projects/indexed", status: 200, text: `^\["demo"\]`},
		{route: "/api/v1/file/content?path=/demo/src/hit.c", status: 200, text: "long n"},
		{
			route: "/api/v1/symhist/blame?symbol=hit&path=src", status: 200,
			text: `^{"symbol":"hit".*"origin":{.*"subject":"day 0"`,
		},
		{route: "/api/v1/symhist/log?symbol=hit&from=v2", status: 200, text: `"added":1,"removed":12`},
		{route: "/api/v1/symhist/diff?symbol=uncommitted&from=HEAD", status: 200, text: `^$`},
		{route: "/api/v1/symhist/diff?symbol=hit&from=v1&only=odd", status: 400, text: `unknown kind`},
		{route: "/api/v1/symhist/suggest?q=LI", status: 200, text: `^\["limit"\]`},
	} {
		response := getResponse(s, c.route)
		text := html.UnescapeString(htmlTagPattern.ReplaceAllString(response.Body.String(), ""))
		if response.Code != c.status || !regexp.MustCompile(c.text).MatchString(text) {
			shown := strings.Join(strings.Fields(text), " ")
			t.Errorf("%.80s: status %d, and %q is not in:\n%s", c.route, response.Code, c.text, shown)
		}
	}
}

// The demo repository's path, text, subject, author and tag all contain HTML injection attempts.
func TestAllLinksResolveAndContentIsEscaped(t *testing.T) {
	s := newTestServer(t, createDemoRepo(t))
	linkPattern := regexp.MustCompile(`href="(/[^"]*)`)
	pending, seen := []string{"/", "/search?full=hit", "/symbol/demo/hit"}, map[string]bool{}
	for ; len(pending) > 0 && len(seen) < 600; pending = pending[1:] {
		if seen[pending[0]] {
			continue
		}
		seen[pending[0]] = true
		response := getResponse(s, pending[0])
		body, header := response.Body.String(), response.Header()
		hasPolicy := strings.HasPrefix(header.Get("Content-Security-Policy"), "default-src 'none'")
		if response.Code == http.StatusFound {
			location, _, _ := strings.Cut(header.Get("Location"), "#")
			pending = append(pending, location)
			continue
		}
		if response.Code != http.StatusOK || header.Get("X-Content-Type-Options") != "nosniff" || !hasPolicy {
			t.Errorf("%s: status %d, headers %v", pending[0], response.Code, header)
		}
		if !strings.HasPrefix(header.Get("Content-Type"), "text/html") {
			continue
		}
		if strings.Contains(body, "<script>") || strings.Contains(body, "<img") || strings.Contains(body, "&x") {
			t.Errorf("%s contains unescaped markup from the repository", pending[0])
		}
		for _, link := range linkPattern.FindAllStringSubmatch(body, -1) {
			location, _, _ := strings.Cut(html.UnescapeString(link[1]), "#")
			pending = append(pending, location)
		}
	}
	if len(seen) < 50 {
		t.Errorf("only %d pages were reached", len(seen))
	}
}

func TestKeywordsAreHighlightedAndSymbolsLinked(t *testing.T) {
	checkResponse(t, newTestServer(t, createDemoRepo(t)), "/xref/demo/src/hit.c", 200,
		`<span class="k">void</span> <a class="d" href=`)
}

func TestExternalHostIsRejected(t *testing.T) {
	s := newTestServer(t, createDemoRepo(t))
	for host, expected := range map[string]int{
		"localhost.example.com": 403, "example.com:8080": 403, "127.0.0.1:1": 200, "[::1]:1": 200, "LOCALHOST": 200,
	} {
		response := httptest.NewRecorder()
		s.ServeHTTP(response, httptest.NewRequest(http.MethodGet, "http://"+host+"/api/v1/projects", nil))
		if response.Code != expected {
			t.Errorf("%s: status %d", host, response.Code)
		}
	}
}

func TestMultiProjectSearchAndIncrementalIndexing(t *testing.T) {
	other := gittest.New(t)
	other.Commit(gittest.Files{"a.c": "int hit;\n"})
	s := newTestServer(t, createDemoRepo(t), other)
	for route, expected := range map[string]string{
		"symbol=hit":                `"resultCount":3`,
		"symbol=hit&projects=other": `"resultCount":1`,
		"symbol=hit&rev=v1":         `"warnings":["Skipped other`,
	} {
		if body := getResponse(s, "/api/v1/search?"+route).Body.String(); !strings.Contains(body, expected) {
			t.Errorf("%s: %s", route, body)
		}
	}
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	defer stop()
	// Suggestions are read only from the index.
	isIndexed := func() bool {
		return strings.Contains(getResponse(s, "/api/v1/symhist/suggest?q=fre").Body.String(), "fresh")
	}
	go func() {
		other.Commit(gittest.Files{"b.c": "int fresh;\n"})
		for ctx.Err() == nil && !isIndexed() {
			time.Sleep(10 * time.Millisecond)
		}
		stop()
	}()
	s.WatchIndexes(ctx, 10*time.Millisecond, func(project string, err error) { t.Error(project, err) })
	if !isIndexed() {
		t.Error("the commit was not indexed")
	}
}
