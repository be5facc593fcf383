package main

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/symhist/symhist/testdata/gittest"
)

// closedPipe simulates a pager that the user has quit.
type closedPipe struct{}

func (closedPipe) Write([]byte) (int, error) { return 0, syscall.EPIPE }

func TestClosedPagerPreservesWarning(t *testing.T) {
	repo := gittest.New(t)
	repo.Commit(gittest.Files{"a.c": "int lost = hit;\n", "b.unknown": strings.Repeat("hit\n", bufferSize)})
	runRefs := func() (status int, messages string) {
		var stderr strings.Builder
		status = runInProcess(t.Context(), []string{"symhist", "-C", repo.Dir, "refs", "hit"}, nil, closedPipe{},
			&stderr)
		return status, stderr.String()
	}
	if status, messages := runRefs(); status != 0 || messages != "" {
		t.Errorf("complete result: status %d, %q", status, messages)
	}
	blob := repo.RunGit("rev-parse", "HEAD:a.c")
	if err := os.Remove(filepath.Join(repo.Dir, ".git/objects", blob[:2], blob[2:])); err != nil {
		t.Fatal(err)
	}
	if status, messages := runRefs(); status != exitIncomplete || !strings.Contains(messages, "incomplete: a.c") {
		t.Errorf("incomplete result: status %d, %q", status, messages)
	}
}

func TestServerStopsDuringStalledDownload(t *testing.T) {
	// fileSize exceeds the socket buffers.
	const fileSize = 16 << 20
	repo := gittest.New(t)
	repo.Commit(gittest.Files{"large.bin": strings.Repeat("\x00", fileSize)})
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	stdoutReader, stdout := io.Pipe()
	var stderr strings.Builder
	exitStatus := make(chan int)
	go func() {
		args := []string{"symhist", "serve", "--listen", "127.0.0.1:0", "p=" + repo.Dir}
		status := runInProcess(ctx, args, nil, stdout, &stderr)
		_ = stdout.Close()
		exitStatus <- status
	}()
	address, err := bufio.NewReader(stdoutReader).ReadString('\n')
	if err != nil {
		t.Fatalf("status %d: %s", <-exitStatus, &stderr)
	}
	response, err := http.Get(strings.TrimSpace(address) + "/raw/p/large.bin")
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()

	stop()
	if status := <-exitStatus; status != 0 || stderr.Len() > 0 {
		t.Errorf("status %d: %s", status, &stderr)
	}
	if size, err := io.Copy(io.Discard, response.Body); err == nil && size != fileSize {
		t.Errorf("the download was truncated to %d bytes without an error", size)
	}
}
