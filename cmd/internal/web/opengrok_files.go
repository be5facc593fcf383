package web

import (
	"errors"
	"fmt"
	"net/http"
	"path"
	"strings"
	"time"

	"github.com/symhist/symhist/history"
)

// These routes take one file or directory, as path=/PROJECT/PATH. A field that OpenGrok may leave null is a pointer.

func (r *request) splitPathParam() (project, file string, err error) {
	if r.getParam("path") == "" {
		return "", "", newUsageError("the parameter path is missing: expected /PROJECT/PATH")
	}
	project, file, _ = strings.Cut(strings.Trim(r.getParam("path"), "/"), "/")
	return project, file, nil
}

func (r *request) openPathParam() (*view, string, error) {
	project, file, err := r.splitPathParam()
	if err != nil {
		return nil, "", err
	}
	v, err := r.openView(project)
	return v, file, err
}

func (r *request) handleContentAPI() error {
	project, file, err := r.splitPathParam()
	if err != nil {
		return err
	}
	return r.sendFile(project, file, false)
}

type apiEntry struct {
	Path            string  `json:"path"`
	Lines           *int    `json:"numLines"`
	LinesOfCode     *int    `json:"loc"`
	Date            *int64  `json:"date"`
	Description     *string `json:"description"`
	PathDescription string  `json:"pathDescription"`
	IsDirectory     bool    `json:"isDirectory"`
	Size            *int64  `json:"size"`
}

// handleListAPI lists a directory, a single file or, for the path /, the projects.
func (r *request) handleListAPI() error {
	entries := []apiEntry{} // nil would be encoded as null
	if r.getParam("path") == "/" {
		for _, p := range r.server.projects {
			entries = append(entries, apiEntry{Path: "/" + p.Name, IsDirectory: true})
		}
		return r.sendJSON(http.StatusOK, entries)
	}
	v, dir, err := r.openPathParam()
	if err != nil {
		return err
	}
	treeEntries, err := v.repo().Tree(r.ctx, v.getRevision(), dir)
	if errors.Is(err, history.ErrNotFound) && r.checkFileExists(v, dir) == nil {
		treeEntries, err = []history.TreeEntry{{Type: "file"}}, nil
	}
	if err != nil {
		return err
	}
	for _, entry := range treeEntries {
		file := path.Join(dir, entry.Name)
		item := apiEntry{Path: "/" + v.Name() + "/" + file, IsDirectory: entry.Type == "directory"}
		if entry.Type == "file" {
			item.Size = r.getListedSize(v, file)
		}
		entries = append(entries, item)
	}
	return r.sendJSON(http.StatusOK, entries)
}

// getListedSize returns nil, with a warning, if file is unreadable.
func (r *request) getListedSize(v *view, file string) *int64 {
	size, err := r.getFileSize(v, file)
	if err != nil {
		r.diagnostics.AddIncompleteReason(file + ": " + err.Error())
		return nil
	}
	return &size
}

type apiDefinition struct {
	Type      string  `json:"type"`
	Signature string  `json:"signature"`
	Text      string  `json:"text"`
	Symbol    string  `json:"symbol"`
	LineStart int     `json:"lineStart"` // the name's offsets in Text
	LineEnd   int     `json:"lineEnd"`
	Line      int     `json:"line"`
	Namespace *string `json:"namespace"`
}

func (r *request) openSource() (history.Source, error) {
	v, file, err := r.openPathParam()
	if err == nil {
		err = r.acquireXrefSlot(v, file)
	}
	if err != nil {
		return history.Source{}, err
	}
	source, err := v.repo().Source(r.ctx, v.getRevision(), file)
	return source, r.diagnostics.FilterIncomplete(err)
}

func (r *request) handleDefinitionsAPI() error {
	source, err := r.openSource()
	if err != nil {
		return err
	}
	definitions := []apiDefinition{}
	for _, d := range source.Definitions {
		item := apiDefinition{Type: d.Kind, Signature: d.Signature, Symbol: d.Name, Line: d.Line}
		if d.Container != "" {
			item.Namespace = &d.Container
		}
		item.setLineText(source.Lines[d.Line-1])
		definitions = append(definitions, item)
	}
	return r.sendJSON(http.StatusOK, definitions)
}

// setLineText sets Text and the name's offsets from line. For a very long line, Text is only the name.
func (d *apiDefinition) setLineText(line []history.Fragment) {
	d.Text = d.Symbol
	if len(line) > 0 && line[len(line)-1].Column <= maxRowBytes {
		var text strings.Builder
		for _, f := range line {
			if f.Role == history.RoleDefinition && f.Text == d.Symbol && d.LineStart == 0 {
				d.LineStart = len([]rune(text.String()))
			}
			text.WriteString(f.Text)
		}
		d.Text = text.String()
	}
	d.LineEnd = d.LineStart + len([]rune(d.Symbol))
}

func (r *request) handleGenreAPI() error {
	source, err := r.openSource()
	if err != nil {
		return err
	}
	genre := "PLAIN"
	if source.Binary {
		genre = "DATA"
	}
	r.sendResponse(http.StatusOK, plainText, []byte(genre))
	return nil
}

type apiHistory struct {
	Entries []apiCommit `json:"entries"`
	Start   int         `json:"start"`
	Count   int         `json:"count"`
	Total   int         `json:"total"`
}

type apiCommit struct {
	Revision string   `json:"revision"`
	Date     int64    `json:"date"` // in milliseconds
	Author   string   `json:"author"`
	Tags     *string  `json:"tags"`
	Message  string   `json:"message"`
	Files    []string `json:"files"`
}

func (r *request) handleHistoryAPI() error {
	v, file, err := r.openPathParam()
	if err != nil {
		return err
	}
	bounds, err := r.parsePageRange("max", defaultMaxResults, 0)
	if err == nil {
		err = r.acquireHistorySlot(v.Project)
	}
	if err != nil {
		return err
	}
	response := apiHistory{Entries: []apiCommit{}, Start: bounds.start}
	err = r.visitRecords(v.repo().FileLog(r.ctx, v.getRevision(), file), func(c history.FileCommit) error {
		response.Total++
		if !bounds.contains(response.Total - 1) {
			return nil
		}
		entry, err := r.buildAPICommit(v, c.Commit)
		response.Entries = append(response.Entries, entry)
		return err
	})
	if err != nil {
		return err
	}
	response.Count = len(response.Entries)
	return r.sendJSON(http.StatusOK, response)
}

func (r *request) buildAPICommit(v *view, c history.Commit) (apiCommit, error) {
	details, err := v.repo().Describe(r.ctx, history.Revision{Name: c.Hash})
	entry := apiCommit{
		Revision: c.Hash, Date: c.Date.UnixMilli(), Author: formatAuthor(c),
		Message: strings.TrimSpace(details.Message),
	}
	if err := r.diagnostics.FilterIncomplete(err); err != nil || !r.getBoolParam("withFiles") {
		return entry, err
	}
	q := history.FilesQuery{Range: history.Range{From: getDiffBase(details)}, SkipRenames: true}
	files, err := r.listChangedFiles(&view{Project: v.Project, Commit: c}, q)
	entry.Files = []string{}
	for _, file := range files {
		entry.Files = append(entry.Files, "/"+v.Name()+"/"+file.Path())
	}
	return entry, err
}

func formatAuthor(c history.Commit) string { return c.Author + " <" + c.Email + ">" }

type apiAnnotation struct {
	Revision    string `json:"revision"`
	Author      string `json:"author"`
	Description string `json:"description"`
	// Version is "3/15" for the third of the file's fifteen commits.
	Version string `json:"version"`
}

func (r *request) handleAnnotationAPI() error {
	v, file, err := r.openPathParam()
	if err == nil {
		err = r.acquireHistorySlot(v.Project)
	}
	if err != nil {
		return err
	}
	lastChanges, err := v.repo().Annotate(r.ctx, v.getRevision(), file)
	if err := r.diagnostics.FilterIncomplete(err); err != nil {
		return err
	}
	commits, err := r.collectRecords(v.repo().FileLog(r.ctx, v.getRevision(), file))
	if err != nil {
		return err
	}
	versions := map[string]string{}
	for n, c := range commits {
		versions[c.Hash] = fmt.Sprintf("%d/%d", len(commits)-n, len(commits))
	}
	lines := make([]apiAnnotation, len(lastChanges))
	for n, c := range lastChanges {
		text := fmt.Sprintf("changeset: %s\nsummary: %s\nuser: %s\ndate: %s",
			c.Hash, c.Subject, formatAuthor(c.Commit), c.Date.Format(time.UnixDate))
		lines[n] = apiAnnotation{Revision: c.Hash, Author: c.Author, Description: text, Version: versions[c.Hash]}
	}
	return r.sendJSON(http.StatusOK, lines)
}
