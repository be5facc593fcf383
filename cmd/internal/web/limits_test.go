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
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/symhist/symhist/history"
	"github.com/symhist/symhist/testdata/gittest"
)

// saturateQueues acquires every slot of the queues in full, as slow requests would.
func saturateQueues(s *Server, full ...queue) {
	for _, q := range full {
		for range cap(s.queues[q]) {
			s.queues[q] <- struct{}{}
		}
	}
}

// getWithTimeout requests route with a short timeout, and returns the status. It is for requests that must block.
func getWithTimeout(t *testing.T, s *Server, route string) int {
	t.Helper()
	ctx, stop := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer stop()
	response := httptest.NewRecorder()
	s.ServeHTTP(response, httptest.NewRequestWithContext(ctx, http.MethodGet, "http://localhost"+route, nil))
	return response.Code
}

var historyRoutes = []string{
	"/symbol/demo/hit", "/history/demo/src", "/xref/demo/src/hit.c?a=true",
	"/api/v1/symhist/log?project=demo&symbol=hit", "/api/v1/symhist/blame?project=demo&symbol=hit",
	"/api/v1/symhist/releases?project=demo&symbol=hit", "/api/v1/symhist/trace?project=demo&symbol=hit",
}

func TestCheapRoutesDoNotWaitForExpensiveRoutes(t *testing.T) {
	s := newTestServer(t, createDemoRepo(t))
	saturateQueues(s, historyQueue, streamQueue)
	for _, route := range append(historyRoutes, "/compare/demo", "/search?hist=day") {
		if status := getWithTimeout(t, s, route); status != http.StatusServiceUnavailable {
			t.Errorf("%s acquired no slot: status %d", route, status)
		}
	}
	checkResponse(t, s, "/api/v1/symhist/refs?symbol=hit", 200)
	saturateQueues(s, listQueue)
	checkResponse(t, s, "/search?refs=hit", 200)
	saturateQueues(s, searchQueue)
	for _, route := range []string{"/", "/raw/demo/src/hit.c", "/xref/demo/src/hit.c", "/api/v1/symhist/status"} {
		checkResponse(t, s, route, 200)
	}
	saturateQueues(s, sourceQueue, largeFileQueue)
	checkResponse(t, s, "/raw/demo/src/hit.c", 200)
	saturateQueues(s, fileQueue)
	checkResponse(t, s, "/api/v1/projects", 200)
}

func TestConcurrentIndexBuildsAreLimited(t *testing.T) {
	const projectCount = 3 * maxPermits
	repo := createDemoRepo(t)
	started, resume := make(chan struct{}, projectCount), make(chan struct{})
	s := newTestServer(t)
	for n := range projectCount {
		pause := sync.OnceFunc(func() {
			started <- struct{}{}
			<-resume
		})
		options := history.Options{IgnoreGitEnv: true, IndexDir: t.TempDir()}
		options.Progress = func(history.Progress) { pause() }
		opened, err := history.Open(repo.Dir, options)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = opened.Close() })
		s.projects = append(s.projects, &Project{Name: fmt.Sprint("p", n), repo: opened})
	}
	ctx, stop := context.WithCancel(t.Context())
	var watchers, requests sync.WaitGroup
	watchers.Go(func() { s.WatchIndexes(ctx, time.Second, func(project string, err error) { t.Error(project, err) }) })
	for range backgroundPermits {
		<-started
	}
	for _, p := range s.projects {
		requests.Go(func() { checkResponse(t, s, "/api/v1/symhist/log?symbol=hit&project="+p.Name, 200, `"added"`) })
	}
	<-started // with the permit that is reserved for requests
	checkResponse(t, s, "/search?refs=hit", 200, "hit.c")
	if extraCount := len(started); extraCount > 0 {
		t.Errorf("%d projects are indexed concurrently", maxPermits+extraCount)
	}
	close(resume)
	requests.Wait()
	stop()
	watchers.Wait()
	if len(s.permits.refCounts) > 0 {
		t.Errorf("permits were not released: %v", s.permits.refCounts)
	}
}

func TestIndexBuildRequiresPermit(t *testing.T) {
	repo := createDemoRepo(t)
	s := newTestServer(t, repo)
	for range maxPermits {
		s.permits.tryAcquire(&Project{}, maxPermits)
	}
	for _, route := range historyRoutes {
		if status := getWithTimeout(t, s, route); status != http.StatusServiceUnavailable {
			t.Errorf("%s: status %d", route, status)
		}
	}
	for _, route := range []string{
		"/search?refs=hit", "/search?hist=day", "/search?refs=absent", "/compare/demo?from=v1&symbol=hit",
		"/api/v1/symhist/defs?symbol=absent", "/api/v1/symhist/compare?from=v1&unreferenced",
	} {
		checkResponse(t, s, route, 200)
	}
	checkResponse(t, s, "/api/v1/symhist/status", 200, `"state":"none"`)
}

func TestOnlyProjectWithBacklogHasShortTimeout(t *testing.T) {
	s := newTestServer(t, createDemoRepo(t), createDemoRepo(t))
	s.projects[0].progress.Store(&history.Progress{Done: 1, Total: 2 * maxBacklog})
	s.addRoute("/api/timer/{project}", route{handler: func(r *request) error {
		r.timer.Stop() // so that it is active again only if it is reset
		err := r.acquireHistorySlot(s.getProject(r.http.PathValue("project")))
		return errors.Join(err, r.sendJSON(http.StatusOK, map[string]bool{"shortened": r.timer.Stop()}))
	}})
	checkResponse(t, s, "/api/timer/demo", 200, `"shortened":true`)
	checkResponse(t, s, "/api/timer/other", 200, `"shortened":false`)

	s.addRoute("/api/late", route{handler: func(r *request) error {
		r.resetTimeout(0)
		<-r.ctx.Done()
		return r.ctx.Err()
	}})
	checkResponse(t, s, "/api/late", 503, "timed out", "Retry-After")
}

// fetchOverHTTP requests route over a real connection. err is the error from reading the body.
func fetchOverHTTP(t *testing.T, s *Server, route string) (response *http.Response, body string, err error) {
	t.Helper()
	httpServer := httptest.NewServer(s)
	defer httpServer.Close()
	response, err = httpServer.Client().Get(httpServer.URL + route)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	return response, string(content), err
}

// streamedLineCount is a number of records whose JSON exceeds maxBufferedResponse.
const streamedLineCount = maxBufferedResponse / 50

func getLastLine(text string) string {
	return text[strings.LastIndexByte(strings.TrimSuffix(text, "\n"), '\n')+1:]
}

func TestLateWarningAbortsStreamedResponse(t *testing.T) {
	repo := gittest.New(t)
	repo.Commit(gittest.Files{"a.unknown": strings.Repeat("hit <\n", streamedLineCount), "z.c": "int a = hit;\n"})
	s := newTestServer(t, repo)
	const refs = "/api/v1/symhist/refs?symbol=hit"
	response, body, err := fetchOverHTTP(t, s, refs)
	lineCount := strings.Count(body, "\n")
	if err != nil || response.ContentLength != -1 || lineCount != streamedLineCount+1 || strings.Contains(body, "<") {
		t.Errorf("%d lines, a length of %d, %v", lineCount, response.ContentLength, err)
	}
	if response, _, _ := fetchOverHTTP(t, s, refs+"&path=z.c"); response.ContentLength <= 0 {
		t.Error("a buffered response has no Content-Length")
	}

	deleteObject(t, repo, "HEAD:z.c")
	response, body, err = fetchOverHTTP(t, newTestServer(t, repo), refs)
	// The query reads ahead, so the warning may arrive before the headers are sent.
	hasWarningHeader := strings.Contains(response.Header.Get(warningHeader), "z.c")
	wasAborted := err != nil && strings.HasPrefix(getLastLine(body), `{"error":"the result is incomplete: z.c`)
	if hasWarningHeader == wasAborted || strings.Count(body, `"symbol"`) != streamedLineCount {
		t.Errorf("headers %v, %v, last line %s", response.Header, err, getLastLine(body))
	}
}

func TestDiagnosticsAfterHeadersReachClient(t *testing.T) {
	s := newTestServer(t, createDemoRepo(t))
	s.addRoute("/api/long", route{queue: listQueue, handler: func(r *request) error {
		for _, reason := range r.getParamList("early") {
			r.diagnostics.AddIncompleteReason(reason)
		}
		content := r.newBody(http.StatusOK, plainText)
		fmt.Fprint(content, strings.Repeat("x", maxBufferedResponse+1))
		for _, reason := range r.getParamList("late") {
			r.diagnostics.AddIncompleteReason(reason)
		}
		r.diagnostics.AddNotice("by the way")
		if r.getBoolParam("fail") {
			return errors.New("damage")
		}
		return content.finish()
	}})
	for params, expected := range map[string]string{
		"fail":   `{"error":"damage"}` + "\n",
		"late=b": `{"error":"the result is incomplete: b"}` + "\n",
	} {
		if _, body, err := fetchOverHTTP(t, s, "/api/long?"+params); err == nil || getLastLine(body) != expected {
			t.Errorf("%s: %v, last line %.80s", params, err, getLastLine(body))
		}
	}
	response, body, err := fetchOverHTTP(t, s, "/api/long?early=a&late=b")
	if err != nil || len(body) != maxBufferedResponse+1 ||
		response.Header.Get(warningHeader) != `"the result is incomplete: a"` {
		t.Errorf("%d bytes, %v, headers %v", len(body), err, response.Header)
	}
	if !strings.HasSuffix(response.Trailer.Get(warningHeader), `b"`) ||
		response.Trailer.Get(noticeHeader) != `"by the way"` {
		t.Errorf("the trailers are %v", response.Trailer)
	}
}

// stalledClient simulates a client that reads nothing, so that every write exceeds its deadline.
type stalledClient struct {
	*httptest.ResponseRecorder
	deadline time.Time
	onWrite  func(size int)
}

func (c *stalledClient) SetWriteDeadline(deadline time.Time) error {
	c.deadline = deadline
	return nil
}

func (c *stalledClient) Write(data []byte) (int, error) {
	c.onWrite(len(data))
	return 0, os.ErrDeadlineExceeded
}

func TestStalledClientReleasesSlotAndIsDisconnected(t *testing.T) {
	repo := gittest.New(t)
	repo.Commit(gittest.Files{"a.unknown": strings.Repeat("hit\n", streamedLineCount)})
	s := newTestServer(t, repo)
	client := &stalledClient{ResponseRecorder: httptest.NewRecorder()}
	writeCount := 0
	client.onWrite = func(size int) {
		writeCount++
		if size > chunkSize || client.deadline.IsZero() || len(s.queues[listQueue]) > 0 {
			t.Errorf("write of %d bytes, deadline %v, %d slots in use", size, client.deadline, len(s.queues[listQueue]))
		}
	}
	defer func() {
		cause, _ := recover().(error)
		if !errors.Is(cause, http.ErrAbortHandler) || writeCount != 1 || len(s.queues[streamQueue]) > 0 {
			t.Errorf("recovered %v after %d writes, %d slots in use", cause, writeCount, len(s.queues[streamQueue]))
		}
	}()
	s.ServeHTTP(client, httptest.NewRequest(http.MethodGet, "http://localhost/api/v1/symhist/refs?symbol=hit", nil))
}

func TestClientDisconnectCancelsRequest(t *testing.T) {
	s := newTestServer(t, createDemoRepo(t))
	started, ended := make(chan struct{}), make(chan error)
	s.addRoute("/api/endless", route{queue: historyQueue, handler: func(r *request) error {
		r.timer.Stop()
		close(started)
		<-r.ctx.Done()
		ended <- context.Cause(r.ctx)
		return r.ctx.Err()
	}})
	httpServer := httptest.NewServer(s)
	defer httpServer.Close()
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		<-started
		cancel()
	}()
	httpRequest, _ := http.NewRequestWithContext(ctx, http.MethodGet, httpServer.URL+"/api/endless", nil)
	if response, err := httpServer.Client().Do(httpRequest); err == nil {
		_ = response.Body.Close()
		t.Error("the canceled request got a response")
	}
	if cause := <-ended; !errors.Is(cause, context.Canceled) {
		t.Errorf("the cancellation cause is %v", cause)
	}
}

func TestPageSizeIsBounded(t *testing.T) {
	repo := gittest.New(t)
	repo.Commit(gittest.Files{"a.unknown": "a b c d e f g h i j\n"})
	repo.RunGit("tag", "v1")
	s := newTestServer(t, repo)
	checkResponse(t, s, "/symbol/demo/*", 200, "too many to chart")
	checkResponse(t, s, "/symbol/demo/a,b,c,d,e,f,g,h", 200, "<svg")

	repo.Commit(gittest.Files{"b.unknown": strings.Repeat("hit\n", maxStoredOccurrences+1)})
	checkResponse(t, s, "/search?refs=hit", 200, "149,991 more lines")
	checkResponse(t, s, "/api/v1/search?symbol=hit", 400, "more than 150,000 occurrences")

	checkResponse(t, s, "/compare/demo?from=v1&symbol=hit&n=99999", 200, "150,001 changes", "1–20,000 of 150,001")
}

func TestFileHistoryPagination(t *testing.T) {
	page := checkResponse(t, newTestServer(t, createDemoRepo(t)), "/history/demo/src/hit.c?start=1", 200,
		"day 0").Body.String()
	if strings.Contains(page, "day 1") {
		t.Error("the first commit is not skipped")
	}
}
