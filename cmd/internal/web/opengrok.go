package web

import (
	"bytes"
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/symhist/symhist/cmd/internal/render"
)

// These routes use OpenGrok's JSON schemas, for compatibility with its clients.

// defaultMaxResults is OpenGrok's default for maxresults.
const defaultMaxResults = 1000

type apiResult struct {
	Time          int64    `json:"time"` // in milliseconds
	ResultCount   int      `json:"resultCount"`
	StartDocument int      `json:"startDocument"`
	EndDocument   int      `json:"endDocument"` // inclusive
	Results       apiFiles `json:"results"`
	Warnings      []string `json:"warnings,omitempty"`
	Notices       []string `json:"notices,omitempty"`
}

// apiFiles is a JSON object that preserves the order of its members.
type apiFiles []apiFile

type apiFile struct {
	path  string
	lines []apiLine
}

func (files apiFiles) MarshalJSON() ([]byte, error) {
	members := make([][]byte, len(files))
	for n, file := range files {
		object, err := json.Marshal(map[string][]apiLine{file.path: file.lines})
		if err != nil {
			return nil, err
		}
		members[n] = object[len("{") : len(object)-len("}")]
	}
	return slices.Concat([]byte("{"), bytes.Join(members, []byte(",")), []byte("}")), nil
}

type apiLine struct {
	Line       string `json:"line"`
	LineNumber string `json:"lineNumber"`
	Tag        string `json:"tag"`
}

func (r *request) handleSearchAPI() error {
	startTime := time.Now()
	if err := r.openAllViews(); err != nil {
		return err
	}
	maxLines, err := r.parseIntParam("maxhitsperfile", 0)
	if err != nil {
		return err
	}
	bounds, err := r.parsePageRange("maxresults", defaultMaxResults, cmp.Or(maxLines, unlimited))
	if err != nil {
		return err
	}
	files, total, err := r.searchViews(r.getSearchFields(), bounds)
	if err != nil {
		return err
	}
	var results apiFiles
	for _, f := range files {
		results = append(results, apiFile{path: "/" + r.formatProjectSpec(f.View) + "/" + f.Path, lines: buildHits(f)})
	}
	return r.sendJSON(http.StatusOK, apiResult{
		Time:          time.Since(startTime).Milliseconds(),
		ResultCount:   total,
		StartDocument: bounds.start,
		EndDocument:   bounds.start + max(0, len(files)-1),
		Results:       results,
		Warnings:      r.diagnostics.ListWarnings(),
		Notices:       r.diagnostics.ListNotices(),
	})
}

// buildHits returns one hit without a line number for a file that matched without a word, as OpenGrok does.
func buildHits(f *matchedFile) []apiLine {
	if len(f.Lines) == 0 {
		return []apiLine{{Line: "..."}}
	}
	formatBold := func(text string) string { return "<b>" + escapeOpenGrok(text) + "</b>" }
	lines := make([]apiLine, len(f.Lines))
	for n, l := range f.Lines {
		text := l.Highlight(escapeOpenGrok, formatBold)
		lines[n] = apiLine{Line: text, LineNumber: strconv.Itoa(l[0].Line), Tag: l.FindKind()}
	}
	return lines
}

// openGrokEscaper produces only the entities that OpenGrok sends, since its clients decode no others.
var openGrokEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

func escapeOpenGrok(text string) string { return openGrokEscaper.Replace(render.Sanitize(text)) }

// formatProjectSpec returns the project name of v, with its revision only if the search covers it at several.
func (r *request) formatProjectSpec(v *view) string {
	for _, other := range r.views {
		if other != v && other.Project == v.Project && v.Rev != "" {
			return v.Name() + "@" + v.Rev
		}
	}
	return v.Name()
}

// handleProjectsAPI lists every project, since each is searchable even if its index is incomplete.
func (r *request) handleProjectsAPI() error {
	var names []string
	for _, p := range r.server.projects {
		names = append(names, p.Name)
	}
	return r.sendJSON(http.StatusOK, names)
}

func (r *request) handlePingAPI() error {
	r.sendResponse(http.StatusOK, plainText, nil)
	return nil
}
