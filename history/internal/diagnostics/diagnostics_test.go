package diagnostics

import (
	"errors"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestReportDeduplicatesDiagnostics(t *testing.T) {
	var received []string
	record := func(text string) { received = append(received, text) }
	report := Report{OnWarning: record, OnNotice: record, OnPersistentNotice: record}
	for range 2 {
		report.AddWarning("b %d", 1)
		report.AddParseError("a.c", errors.New("too deep"))
		report.AddParseError("fine.c", nil)
		report.AddNotice("notice")
	}
	if diff := cmp.Diff([]string{"b 1", "a.c: too deep", "notice"}, received); diff != "" {
		t.Errorf("callback arguments (-expected +got):\n%s", diff)
	}
	if diff := cmp.Diff([]string{"a.c: too deep", "b 1"}, report.ListWarnings()); diff != "" {
		t.Errorf("warnings (-expected +got):\n%s", diff)
	}
}

func TestMissingParserIsPersistentNotice(t *testing.T) {
	noticeCount := 0
	report := Report{OnPersistentNotice: func(string) { noticeCount++ }}
	report.AddParseError("a.c", ErrNoParser)
	report.AddParseError("b.c", ErrNoParser)
	if warnings := report.ListWarnings(); noticeCount != 1 || len(warnings) != 0 {
		t.Errorf("got %d notices and warnings %q, expected one notice and no warning", noticeCount, warnings)
	}
}
