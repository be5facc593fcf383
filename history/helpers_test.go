package history

import (
	"errors"
	"fmt"
	"iter"
	"strings"
	"sync"
	"testing"

	"github.com/symhist/symhist/history/internal/syntax/treesitter"
	"github.com/symhist/symhist/testdata/gittest"
)

type files = gittest.Files

// testRepository is an open repository that records its notices.
type testRepository struct {
	*Repository
	t       *testing.T
	mu      sync.Mutex
	notices []string
}

func openRepository(t *testing.T, dir, indexDir string) *testRepository {
	t.Helper()
	s := &testRepository{t: t}
	var err error
	s.Repository, err = Open(dir, Options{IndexDir: indexDir, IgnoreGitEnv: true, Notice: func(text string) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.notices = append(s.notices, text)
	}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func openIndexed(t *testing.T, repository *gittest.Repo) *testRepository {
	t.Helper()
	s := openRepository(t, repository.Dir, "")
	s.mustUpdate()
	return s
}

func requireParser(t *testing.T) {
	t.Helper()
	if !treesitter.CanParse {
		t.Skip("this build has no parser")
	}
}

func (s *testRepository) mustUpdate(revisions ...string) Updated {
	s.t.Helper()
	updated, err := s.Update(s.t.Context(), UpdateOptions{Revisions: revisions})
	if err != nil && !errors.Is(err, ErrIncomplete) {
		s.t.Fatal(err)
	}
	return updated
}

func (s *testRepository) hasNotice(text string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return strings.Contains(strings.Join(s.notices, "\n"), text)
}

func collectRecords[T any](records iter.Seq2[T, error]) (all []T, err error) {
	for record, err := range records {
		if err != nil {
			return all, err
		}
		all = append(all, record)
	}
	return all, nil
}

// formatRecords joins the results of describe for each record, followed by "incomplete" or any other error.
func formatRecords[T any](records iter.Seq2[T, error], describe func(T) string) string {
	all, err := collectRecords(records)
	var parts []string
	for _, record := range all {
		parts = append(parts, describe(record))
	}
	if errors.Is(err, ErrIncomplete) {
		parts = append(parts, "incomplete")
	} else if err != nil {
		parts = append(parts, err.Error())
	}
	return strings.Join(parts, " ")
}

func expectEqual[T comparable](t *testing.T, label string, got, expected T) {
	t.Helper()
	if got != expected {
		t.Errorf("%s:\n     got %v\nexpected %v", label, got, expected)
	}
}

func selectSymbol(symbol string, paths ...string) Selection {
	return Selection{Symbols: []string{symbol}, Paths: paths}
}

func (s *testRepository) formatRefs(selection Selection, revision string) string {
	return formatRecords(s.Refs(s.t.Context(), RefsQuery{Selection: selection, Revision: Revision{Name: revision}}),
		func(o Occurrence) string { return fmt.Sprint(o.Path, ":", o.Line) })
}

func (s *testRepository) formatLog(q LogQuery) string {
	return formatRecords(s.Log(s.t.Context(), q),
		func(e LogEntry) string { return fmt.Sprintf("%.7s+%d-%d", e.Hash, e.Added, e.Removed) })
}

func (s *testRepository) formatOrigins(symbol string) string {
	return formatRecords(s.Blame(s.t.Context(), BlameQuery{Selection: selectSymbol(symbol)}), func(b Blamed) string {
		return map[bool]string{true: "^"}[b.Origin.Boundary] + b.Origin.Hash[:7]
	})
}

func (s *testRepository) formatDiff(symbol string, r Range) string {
	return formatRecords(s.Diff(s.t.Context(), DiffQuery{Selection: selectSymbol(symbol), Range: r}),
		func(c Change) string { return string(c.Kind) })
}

// generateCalls returns a C function for each of names, which calls hit with arguments derived from that name.
func generateCalls(names ...string) (text string) {
	for _, name := range names {
		text += strings.ReplaceAll(
			"void N_run(N_type N_a) {\n  N_before(N_a);\n  hit(N_a, N_b, N_c);\n  N_after();\n}\n",
			"N",
			name,
		)
	}
	return text
}

var allAspects = []Aspect{
	AspectAdded, AspectRemoved, AspectRenamed, AspectMoved, AspectSignature, AspectModifiers, AspectDeprecated,
	AspectBody,
}
