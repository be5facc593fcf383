package mcp

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/symhist/symhist/cmd/internal/diagnostics"
	"github.com/symhist/symhist/cmd/internal/render"
	"github.com/symhist/symhist/history"
)

const maxNotices = 10

// result collects one page of a query's output, in the requested format and as records, and its diagnostics.
type result struct {
	text, records page
	// hasRecords is false if the offset counts the lines of a format other than JSON.
	hasRecords bool
	// isCountPartial indicates that counting timed out, so the line counts are lower bounds.
	isCountPartial bool

	diagnostics diagnostics.Collector
}

// structuredResult is a result's structuredContent. outputSchema describes its fields.
type structuredResult struct {
	Records           []json.RawMessage `json:"records,omitzero"`
	Total             int               `json:"total"`
	TotalIsLowerBound bool              `json:"total_is_lower_bound,omitempty"`
	Next              map[string]any    `json:"next,omitempty"`
	Incomplete        bool              `json:"incomplete,omitempty"`
	Messages          []string          `json:"messages,omitempty"`
}

var outputSchema = schema{
	"type": "object", "required": []string{"total"},
	"properties": schema{
		"records": schema{
			"type": "array", "items": schema{"type": "object"},
			"description": "one page of JSON records; absent if offset is set and format is not json",
		},
		"total":                schema{"type": "integer", "description": "the number of records on all pages"},
		"total_is_lower_bound": schema{"type": "boolean", "description": "counting timed out"},
		"next":                 schema{"type": "object", "description": "the arguments to add for the next page"},
		"incomplete":           schema{"type": "boolean", "description": "some data could not be read; see messages"},
		"messages":             schema{"type": "array", "items": schema{"type": "string"}},
	},
}

// buildToolResult returns the page and any messages as separate text blocks, so that JSON output stays valid.
func (r *result) buildToolResult(queryErr error) *mcp.CallToolResult {
	text, messages := r.describePage()
	diagnosticLines := r.listDiagnostics()
	hasFailed := queryErr != nil && !errors.Is(queryErr, history.ErrIncomplete)
	switch {
	case hasFailed:
		messages = slices.Insert(messages, 0, "error: "+render.Sanitize(queryErr.Error()))
	case text == "" && r.text.lineCount > 0:
		messages = append(messages, "The result has only "+render.FormatCount(r.text.lineCount, "line")+".")
	case text == "" && len(r.diagnostics.ListWarnings()) == 0:
		messages = append(messages, "No results.")
	}
	toolResult := &mcp.CallToolResult{IsError: hasFailed}
	for _, part := range []string{text, strings.Join(slices.Concat(messages, diagnosticLines), "\n")} {
		if part != "" {
			toolResult.Content = append(toolResult.Content, &mcp.TextContent{Text: part})
		}
	}
	if !hasFailed {
		toolResult.StructuredContent = r.buildStructured(diagnosticLines)
	}
	return toolResult
}

// listDiagnostics returns the warning, if the result is incomplete, and the first notices.
func (r *result) listDiagnostics() (messages []string) {
	for _, warning := range r.diagnostics.ListWarnings() {
		messages = append(messages, "warning: "+warning)
	}
	notices := r.diagnostics.ListNotices()
	messages = append(messages, notices[:min(len(notices), maxNotices)]...)
	if omittedCount := len(notices) - maxNotices; omittedCount > 0 {
		messages = append(messages, "and "+render.FormatCount(omittedCount, "more notice"))
	}
	for n, message := range messages {
		messages[n] = render.Sanitize(message)
	}
	return messages
}

// describePage returns the page of text and, if that is truncated, the totals and how to get the rest.
func (r *result) describePage() (text string, messages []string) {
	lines, nextOffset := r.text.getLines()
	if !r.text.isTruncated() {
		return string(lines), nil
	}
	if len(lines) > maxPageBytes {
		lines = lines[:maxPageBytes]
		messages = append(messages, "This line exceeds the page size, and is truncated.")
	}
	qualifier := ""
	if r.isCountPartial {
		qualifier = "at least "
	}
	const format = "The result is truncated at %d KiB. In total it has %s%d records, in %s%d lines. " +
		"For the next page, call again with %s %d; or narrow the query, for example with path."
	return string(lines), append(messages, fmt.Sprintf(format,
		maxPageBytes>>10, qualifier, r.records.lineCount, qualifier, r.text.lineCount, offsetName, nextOffset))
}

func (r *result) buildStructured(messages []string) structuredResult {
	structured := structuredResult{
		Total: r.records.lineCount, TotalIsLowerBound: r.isCountPartial,
		Incomplete: len(r.diagnostics.ListWarnings()) > 0, Messages: messages,
	}
	if !r.hasRecords {
		return structured
	}
	lines, _ := r.records.getLines()
	structured.Records = []json.RawMessage{}
	for line := range bytes.Lines(lines) {
		structured.Records = append(structured.Records, line)
	}
	if next := r.records.offset + len(structured.Records); next < structured.Total || r.isCountPartial {
		structured.Next = map[string]any{"format": render.JSON, offsetName: next}
	}
	return structured
}
