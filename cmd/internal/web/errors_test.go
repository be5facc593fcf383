//go:build cgo

package web

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/symhist/symhist/testdata/gittest"
)

// checkResponse requests route, and checks its status and that its body or headers contain each of texts.
func checkResponse(t *testing.T, s *Server, route string, status int, texts ...string) *httptest.ResponseRecorder {
	t.Helper()
	response := getResponse(s, route)
	dump := fmt.Sprint(response.Header(), "\n", response.Body)
	if response.Code != status {
		t.Errorf("%s: status %d, expected %d:\n%.3000s", route, response.Code, status, dump)
	}
	for _, text := range texts {
		if !strings.Contains(dump, text) {
			t.Errorf("%s: %q is not in:\n%.3000s", route, text, dump)
		}
	}
	return response
}

func deleteObject(t *testing.T, repo *gittest.Repo, object string) {
	t.Helper()
	hash := repo.RunGit("rev-parse", object)
	if err := os.Remove(filepath.Join(repo.Dir, ".git/objects", hash[:2], hash[2:])); err != nil {
		t.Fatal(err)
	}
}

func TestTruncatedPagePreservesWarning(t *testing.T) {
	repo := gittest.New(t)
	repo.Commit(gittest.Files{"a.c": "int a;\n"})
	files := gittest.Files{"a.c": "int a, b = hit, c = hit, d = hit;\n"}
	for n := range 5 {
		files[fmt.Sprintf("lost%d.c", n)] = fmt.Sprintf("int lost%d = hit;\n", n)
	}
	repo.Commit(files)
	for n := range 5 {
		deleteObject(t, repo, fmt.Sprintf("HEAD:lost%d.c", n))
	}
	s := newTestServer(t, repo)
	for _, route := range []string{"/compare/demo?from=HEAD~&n=1", "/compare/demo?from=HEAD~&n=1&symbol=hit"} {
		checkResponse(t, s, route, 200, "1–1 of ", `role="alert">the result is incomplete`, "<li>lost4.c")
	}
	checkResponse(t, s, "/api/v1/symhist/refs?symbol=hit", 200, `X-Symhist-Warning:["the result is incomplete: lost0.c`)
	checkResponse(t, s, "/api/v1/search?symbol=hit&maxresults=1", 200, `"warnings":["the result is incomplete`)
}

func TestNoticesAreScopedToRequest(t *testing.T) {
	s := newTestServer(t, createDemoRepo(t))
	checkResponse(t, s, "/api/v1/symhist/releases?symbol=hit&tags=absent", 200,
		`X-Symhist-Notice:["no tag or branch matches`)
	if notice := getResponse(s, "/api/v1/symhist/releases?symbol=hit").Header().Get("X-Symhist-Notice"); notice != "" {
		t.Errorf("the next request got %s", notice)
	}
}

func TestEveryTruncationIsReported(t *testing.T) {
	repo := gittest.New(t)
	files := gittest.Files{"long.unknown": strings.Repeat("x\n", maxLinkedLines+1)}
	for n := range 20 {
		files[fmt.Sprintf("f%d.c", n)] = fmt.Sprintf("static int everywhere, name%d;\n", n)
	}
	head := repo.Commit(files)
	var refs strings.Builder
	for n := range maxPickerRefs + 2 {
		fmt.Fprintf(&refs, "%s refs/heads/b%d\n", head, n)
	}
	repo.WriteFiles(gittest.Files{".git/packed-refs": refs.String()})
	s := newTestServer(t, repo)
	checkResponse(t, s, "/xref/demo/long.unknown", 200, "linked only in its first 50,000 lines")
	checkResponse(t, s, "/", 200, "500 of 503 refs are listed")
	checkResponse(t, s, "/search?refs=everywhere", 200, "It has 20 definitions")
	checkResponse(t, s, "/compare/demo?from="+head+"^", 200, "shown as added")
	page := checkResponse(t, s, "/symbol/demo/name1?start=5", 200, "Past the last of 1").Body.String()
	if strings.Contains(page, "No commit added it") {
		t.Error("a page past the end of the log is reported as an empty log")
	}
	checkResponse(t, s, "/api/v1/symhist/suggest?q=name", 200, "only the first 12 symbols")
	checkResponse(t, s, "/api/v1/symhist/trace?symbol=everywhere", 400, `"candidates":[{"name":"everywhere"`)
	checkResponse(t, s, "/search?refs=name1&path=%zz", 400, "invalid URL escape")
}

func TestHeadersCountOmittedValues(t *testing.T) {
	header := http.Header{}
	addQuotedHeaders(header, "X", strings.Split(strings.Repeat("a\r\n,", maxHeaders+2), ","))
	if got := header["X"]; len(got) != maxHeaders+1 || got[0] != `"a\r\n"` || got[maxHeaders] != `"and 3 more"` {
		t.Errorf("got %q", got)
	}
}

func TestPanicFailsOnlyOneRequest(t *testing.T) {
	s := newTestServer(t, createDemoRepo(t))
	panicRoute := route{queue: fileQueue, handler: func(*request) error { panic("a bug") }}
	s.addRoute("/api/panic", panicRoute)
	s.addRoute("/panic", panicRoute)
	s.addRoute("/half", route{handler: func(r *request) error {
		r.startResponse(http.StatusOK)
		panic("a bug")
	}})
	for range cap(s.queues[fileQueue]) + 1 { // each request must release its slot
		checkResponse(t, s, "/api/panic", 500, `{"error":"internal error: a bug"}`)
	}
	checkResponse(t, s, "/panic", 500, `role="alert">internal error: a bug`)

	httpServer := httptest.NewServer(s)
	defer httpServer.Close()
	response, err := httpServer.Client().Get(httpServer.URL + "/half")
	if err == nil {
		defer response.Body.Close()
		_, err = io.ReadAll(response.Body)
	}
	if err == nil {
		t.Error("a truncated response was read without an error")
	}
	checkResponse(t, s, "/search?refs=hit", 200, "hit.c")
}

func TestPanicWhileIndexingIsReported(t *testing.T) {
	s := newTestServer(t, createDemoRepo(t))
	broken := &Project{Name: "broken"} // it has no repository, so any use of it panics
	s.projects = append(s.projects, broken)
	ctx, stop := context.WithCancel(t.Context())
	var failure string
	s.WatchIndexes(ctx, time.Millisecond, func(project string, err error) {
		failure = project + ": " + err.Error()
		stop()
	})
	if !strings.HasPrefix(failure, "broken: ") || broken.UpdateError() == "" {
		t.Errorf("the watcher reported %q, and the project reports %q", failure, broken.UpdateError())
	}
	checkResponse(t, s, "/search?refs=hit", 200, "hit.c", "Skipped")
}

func TestCorruptPackFailsOnlyItsProject(t *testing.T) {
	corrupt, intact := createDemoRepo(t), gittest.New(t)
	intact.Commit(gittest.Files{"sound.c": "int hit;\n"})
	corrupt.RunGit("gc", "-q")
	s := newTestServer(t, corrupt, intact)
	checkResponse(t, s, "/search?refs=hit", 200, "hit.c", "sound.c")
	packs, _ := filepath.Glob(corrupt.Dir + "/.git/objects/pack/*.pack")
	if err := errors.Join(os.Chmod(packs[0], 0o644), os.Truncate(packs[0], 0)); err != nil {
		t.Fatal(err)
	}
	checkResponse(t, s, "/search?refs=hit", 200, "sound.c", "Skipped demo: ")
	checkResponse(t, s, "/search?refs=hit&project=demo&project=other", 200, "sound.c", "Skipped demo: ")
	checkResponse(t, s, "/api/v1/search?symbol=hit", 200, `"resultCount":1`, `"warnings":["Skipped demo: `)
	for _, route := range []string{"/", "/xref/other/sound.c", "/symbol/other/hit", "/api/v1/symhist/suggest?q=hi"} {
		checkResponse(t, s, route, 200)
	}
	for _, route := range []string{"/search?refs=hit&project=demo", "/raw/demo/src/hit.c", "/symbol/demo/hit"} {
		checkResponse(t, s, route, 500, "pack")
	}
}

func TestCanceledRequestReturnsError(t *testing.T) {
	s := newTestServer(t, createDemoRepo(t))
	ctx, stop := context.WithCancel(t.Context())
	stop()
	response := httptest.NewRecorder()
	const address = "http://localhost/api/v1/symhist/log?symbol=hit"
	s.ServeHTTP(response, httptest.NewRequestWithContext(ctx, http.MethodGet, address, nil))
	if response.Code != http.StatusServiceUnavailable {
		t.Errorf("status %d: %s", response.Code, response.Body)
	}
}
