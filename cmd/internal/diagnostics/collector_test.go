package diagnostics

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/symhist/symhist/history"
	"github.com/symhist/symhist/testdata/gittest"
)

func TestMessagesAreDeduplicatedAndOrdered(t *testing.T) {
	type messages struct{ Reasons, Warnings, Notices []string }
	for name, test := range map[string]struct{ added, expected messages }{
		"empty": {},
		"notices are in insertion order": {
			added:    messages{Notices: []string{"b", "a", "b"}},
			expected: messages{Notices: []string{"b", "a"}},
		},
		"reasons are sorted into the last warning": {
			added: messages{Reasons: []string{"b", "a", "b"}, Warnings: []string{"y", "x", "y"}},
			expected: messages{
				Reasons: []string{"a", "b"}, Warnings: []string{"y", "x", "the result is incomplete: a; b"},
			},
		},
		"a notice does not suppress an equal warning": {
			added:    messages{Warnings: []string{"a"}, Notices: []string{"a"}},
			expected: messages{Warnings: []string{"a"}, Notices: []string{"a"}},
		},
	} {
		t.Run(name, func(t *testing.T) {
			var c Collector
			for _, text := range test.added.Notices {
				c.AddNotice(text)
			}
			for _, text := range test.added.Reasons {
				c.AddIncompleteReason(text)
			}
			for _, text := range test.added.Warnings {
				c.AddWarning(text)
			}
			actual := messages{c.ListIncompleteReasons(), c.ListWarnings(), c.ListNotices()}
			if diff := cmp.Diff(test.expected, actual); diff != "" {
				t.Errorf("(-expected +actual):\n%s", diff)
			}
			if err := c.BuildIncompleteError(); (err != nil) != (len(test.added.Reasons) > 0) {
				t.Errorf("BuildIncompleteError() = %v with the reasons %q", err, test.added.Reasons)
			}
		})
	}
}

func TestFilterIncompleteReturnsOtherErrors(t *testing.T) {
	incomplete := &history.IncompleteError{Reasons: []string{"a.c", "b.c"}}
	for _, test := range []struct {
		err, expectedErr error
		expectedReasons  []string
	}{
		{},
		{err: io.EOF, expectedErr: io.EOF},
		{err: incomplete, expectedReasons: incomplete.Reasons},
		{err: fmt.Errorf("project: %w", incomplete), expectedReasons: incomplete.Reasons},
	} {
		var c Collector
		if err := c.FilterIncomplete(test.err); !errors.Is(err, test.expectedErr) {
			t.Errorf("FilterIncomplete(%v) = %v, expected %v", test.err, err, test.expectedErr)
		}
		if diff := cmp.Diff(test.expectedReasons, c.ListIncompleteReasons()); diff != "" {
			t.Errorf("reasons of %v (-expected +actual):\n%s", test.err, diff)
		}
	}
}

func TestConcurrentAdditionsAreAllRecorded(t *testing.T) {
	const noticeCount = 1000
	var c Collector
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			for n := range noticeCount {
				c.AddNotice(fmt.Sprint(n))
			}
		})
	}
	group.Wait()
	if actual := len(c.ListNotices()); actual != noticeCount {
		t.Errorf("%d notices, expected %d", actual, noticeCount)
	}
}

func TestCallbacksReportWhenIterationStopsEarly(t *testing.T) {
	git := gittest.New(t)
	git.Commit(gittest.Files{"a.c": "int missing = hit;\n", "b.c": "int b = hit;\n"})
	blob := git.RunGit("rev-parse", "HEAD:a.c")
	if err := os.Remove(filepath.Join(git.Dir, ".git/objects", blob[:2], blob[2:])); err != nil {
		t.Fatal(err)
	}
	repo, err := history.Open(git.Dir, history.Options{IgnoreGitEnv: true})
	if err != nil {
		t.Fatal(err)
	}
	defer repo.Close()
	var c Collector
	selection := history.Selection{Symbols: []string{"hit"}, Paths: []string{"*.c", "typo"}, SkipLabels: true}
	for _, err := range repo.Refs(c.WithCallbacks(t.Context()), history.RefsQuery{Selection: selection}) {
		if err != nil {
			t.Fatal(err)
		}
		break
	}
	if reasons := c.ListIncompleteReasons(); len(reasons) != 1 || !strings.HasPrefix(reasons[0], "a.c") {
		t.Errorf("reasons are %q, expected one about a.c", reasons)
	}
	if notices := c.ListNotices(); len(notices) != 1 || !strings.Contains(notices[0], "typo") {
		t.Errorf("notices are %q, expected one about the path typo", notices)
	}
}
