//go:build cgo

package web

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/symhist/symhist/testdata/gittest"
)

// slowClient records the response, and calls onWrite before each write so that a test can inspect the server.
type slowClient struct {
	*httptest.ResponseRecorder
	onWrite func()
}

func (c slowClient) Write(data []byte) (int, error) {
	c.onWrite()
	return c.ResponseRecorder.Write(data)
}

var largeText = strings.Repeat(strings.Repeat("-", 999)+"\n", maxBufferedResponse/1000+1)

func serveLargeFile(t *testing.T) *Server {
	repo := gittest.New(t)
	repo.Commit(gittest.Files{"large.txt": largeText, "small.txt": "small\n"})
	return newTestServer(t, repo)
}

func TestOnlyLargeFileKeepsSlotWhileSending(t *testing.T) {
	s := serveLargeFile(t)
	for file, expectedSlots := range map[string]int{"large.txt": 1, "small.txt": 0} {
		client := slowClient{ResponseRecorder: httptest.NewRecorder(), onWrite: func() {
			if len(s.queues[largeFileQueue]) != expectedSlots || len(s.queues[fileQueue]) != 0 {
				t.Errorf("%s has %d large-file slots and %d file slots", file, len(s.queues[largeFileQueue]),
					len(s.queues[fileQueue]))
			}
		}}
		s.ServeHTTP(client, httptest.NewRequest(http.MethodGet, "http://localhost/raw/demo/"+file, nil))
		if client.Code != http.StatusOK || client.Body.Len() == 0 {
			t.Errorf("%s: status %d", file, client.Code)
		}
	}
}

func TestLargeFilesWaitOnlyForEachOther(t *testing.T) {
	s := serveLargeFile(t)
	saturateQueues(s, largeFileQueue)
	for _, route := range []string{"/raw/demo/", "/download/demo/", "/xref/demo/"} {
		checkResponse(t, s, route+"small.txt", 200)
		if status := getWithTimeout(t, s, route+"large.txt"); status != http.StatusServiceUnavailable {
			t.Errorf("%s acquired no slot: status %d", route, status)
		}
	}
	got := make(chan string)
	go func() { got <- getResponse(s, "/raw/demo/large.txt").Body.String() }()
	checkResponse(t, s, "/xref/demo/", 200, "large.txt")
	<-s.queues[largeFileQueue]
	if text := <-got; text != largeText {
		t.Errorf("after waiting, got %d bytes", len(text))
	}
}

func TestStreamedPageAbortsOnTimeout(t *testing.T) {
	s := serveLargeFile(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	client := slowClient{ResponseRecorder: httptest.NewRecorder(), onWrite: cancel}
	defer func() {
		cause, _ := recover().(error)
		if !errors.Is(cause, http.ErrAbortHandler) || client.Body.Len() > len(largeText)/2 {
			t.Errorf("recovered %v after %d bytes", cause, client.Body.Len())
		}
	}()
	const page = "http://localhost/xref/demo/large.txt"
	s.ServeHTTP(client, httptest.NewRequestWithContext(ctx, http.MethodGet, page, nil))
}
