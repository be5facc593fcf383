package render

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/symhist/symhist/history"
)

type (
	sarifText   struct{ Text string }
	sarifRegion struct{ StartLine, StartColumn, EndLine, EndColumn int }
	sarifRun    struct {
		Tool struct {
			Driver struct {
				Rules []struct {
					ID                                      string
					ShortDescription, FullDescription, Help sarifText
				}
			}
		}
		Results []struct {
			RuleID              string
			Locations           []struct{ PhysicalLocation struct{ Region sarifRegion } }
			PartialFingerprints struct{ PrimaryLocationLineHash string }
		}
		Invocations []struct {
			ExecutionSuccessful        bool
			ToolExecutionNotifications []struct{ Message sarifText }
		}
	}
)

func renderFindings(format Format, queryErr error, findings ...history.Finding) []byte {
	var buffer bytes.Buffer
	printer := NewFindingPrinter(&Output{Writer: &buffer, Format: format, QueryErr: queryErr})
	for _, finding := range findings {
		printer.Print(finding)
	}
	printer.End()
	return buffer.Bytes()
}

func renderSARIF(t *testing.T, queryErr error, findings ...history.Finding) sarifRun {
	t.Helper()
	var log struct {
		Schema string `json:"$schema"`
		Runs   []sarifRun
	}
	text := renderFindings(SARIF, queryErr, findings...)
	if err := json.Unmarshal(text, &log); err != nil || log.Schema == "" {
		t.Fatalf("invalid log (%v): %s", err, text)
	}
	return log.Runs[0]
}

func buildBanFinding(line int, text string) history.Finding {
	offset := strings.Index(text, "strcpy")
	use := &history.Occurrence{Symbol: "strcpy", Line: line, Column: offset + 1, Text: text, TextOffset: offset}
	return history.Finding{Rule: history.RuleBan, Symbol: use.Symbol, Path: "a.c", Line: line, Use: use}
}

func TestSARIFHasPropertiesThatGitHubRequires(t *testing.T) {
	run := renderSARIF(t, nil,
		buildBanFinding(4, "é😀; strcpy(a, b);"),
		history.Finding{Rule: history.RuleAPI, Path: "a.go", Line: 7},
		history.Finding{Rule: history.RuleAPI, Path: "a.go", Line: 9, Removed: true},
	)
	var regions []sarifRegion
	for _, result := range run.Results {
		regions = append(regions, result.Locations[0].PhysicalLocation.Region)
	}
	if difference := cmp.Diff([]sarifRegion{{4, 6, 4, 12}, {7, 1, 7, 1}, {1, 1, 1, 1}}, regions); difference != "" {
		t.Errorf("regions (-expected +actual):\n%s", difference)
	}
	var described []string
	for _, rule := range run.Tool.Driver.Rules {
		if rule.ShortDescription.Text != "" && rule.FullDescription.Text != "" && rule.Help.Text != "" {
			described = append(described, rule.ID)
		}
	}
	if difference := cmp.Diff([]string{"api", "ban"}, described); difference != "" {
		t.Errorf("rules (-expected +actual):\n%s", difference)
	}
}

func TestSARIFFingerprintsAreStableAndDistinct(t *testing.T) {
	before := renderSARIF(t, nil, buildBanFinding(4, "strcpy(a, b);"), buildBanFinding(5, "strcpy(a, b);")).Results
	after := renderSARIF(t, nil, buildBanFinding(1, "strcpy(c, d);"), buildBanFinding(9, "  strcpy(a,b);")).Results
	original := before[0].PartialFingerprints
	if original != after[1].PartialFingerprints {
		t.Errorf("moving the line changed %v to %v", original, after[1].PartialFingerprints)
	}
	if original == before[1].PartialFingerprints || original == after[0].PartialFingerprints {
		t.Errorf("another result has the fingerprint %v", original)
	}
}

func TestCIFormatsReportIncompleteRun(t *testing.T) {
	if clean := renderSARIF(t, nil).Invocations[0]; !clean.ExecutionSuccessful {
		t.Errorf("a clean run has the invocation %+v", clean)
	}
	queryErr := &history.IncompleteError{Reasons: []string{"b.c: blob 1 is missing"}}
	invocation := renderSARIF(t, queryErr).Invocations[0]
	if invocation.ExecutionSuccessful || invocation.ToolExecutionNotifications[0].Message.Text != queryErr.Reasons[0] {
		t.Errorf("an incomplete run has the invocation %+v", invocation)
	}
	expected := "::error title=incomplete result::b.c: blob 1 is missing\n"
	if actual := string(renderFindings(GitHub, queryErr)); actual != expected {
		t.Errorf("got %q, expected %q", actual, expected)
	}
}
