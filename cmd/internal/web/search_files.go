package web

import (
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/symhist/symhist/cmd/internal/render"
	"github.com/symhist/symhist/history"
)

// The search page and the OpenGrok search API share this code. A search has two phases. It first lists the matching
// files, mostly from the index alone. It then reads only the files on the requested page.

var searchFieldNames = []string{"full", "defs", "refs", "path", "hist", "type"}

// getSearchFields reads the search form, accepting both old and new OpenGrok parameter names.
func (r *request) getSearchFields() map[string]string {
	fields := map[string]string{
		"full": r.getParam("full", "q"),
		"defs": r.getParam("defs", "def"),
		"refs": r.getParam("refs", "symbol"),
		"path": r.getParam("path"),
		"type": r.getParam("type"),
		"hist": r.getParam("hist"),
	}
	maps.DeleteFunc(fields, func(_, text string) bool { return strings.TrimSpace(text) == "" })
	return fields
}

// matchedFile is a file that matches a search.
type matchedFile struct {
	View  *view
	Path  string
	Lines []render.Line
	// MoreURL links to all its matching lines, if the page omits some. OmittedCount counts those.
	MoreURL      string
	OmittedCount int

	// lastLine is the number of the last matching line, whether or not it is shown.
	lastLine     int
	definitions  definitionList
	modifiedTime time.Time
}

// addOccurrence adds the file's next occurrence, and reports whether it was stored.
func (f *matchedFile) addOccurrence(o history.Occurrence, maxLines int) (isStored bool) {
	f.definitions.addOccurrence(f.View, o)
	startsLine := o.Line != f.lastLine
	f.lastLine = o.Line
	switch {
	case startsLine && len(f.Lines) < maxLines:
		f.Lines = append(f.Lines, render.Line{o})
		return true
	case startsLine:
		f.OmittedCount++
	case f.OmittedCount == 0:
		last := &f.Lines[len(f.Lines)-1]
		oldLength := len(*last)
		*last = last.Append(o)
		return len(*last) > oldLength
	}
	return false
}

// Dir returns the file's directory, with a trailing slash.
func (f *matchedFile) Dir() string {
	dir, _ := path.Split(f.Path)
	return dir
}

// pageRange selects a range of a search's files, or of a section's records.
type pageRange struct {
	start, size int
	// maxLines is the number of lines stored per file.
	maxLines int
}

func (p pageRange) contains(index int) bool { return index >= p.start && index-p.start < p.size }

func (p pageRange) getPreviousStart(total int) int { return max(0, min(p.start, total)-p.size) }

// parsePageRange reads the parameters start and sizeName.
func (r *request) parsePageRange(sizeName string, defaultSize, maxLines int) (pageRange, error) {
	start, err := r.parseIntParam("start", 0)
	if err != nil {
		return pageRange{}, err
	}
	size, err := r.parseIntParam(sizeName, defaultSize)
	return pageRange{start: start, size: size, maxLines: maxLines}, err
}

// searchViews searches the open views. It returns the files in bounds, and the number of all matching files.
func (r *request) searchViews(fields map[string]string, bounds pageRange) (files []*matchedFile, total int, err error) {
	order, err := r.parseSortOrder()
	if err == nil {
		err = validateFields(fields)
	}
	if err == nil {
		err = r.acquireSlot(selectSearchQueue(fields))
	}
	if err != nil {
		return nil, 0, err
	}
	var all []*matchedFile
	err = r.visitViews(func(v *view) error {
		found, err := r.listFiles(v, fields, order)
		all = append(all, found...)
		return err
	})
	if err != nil {
		return nil, 0, err
	}
	r.sortFiles(all, order)
	files = all[min(len(all), bounds.start):min(len(all), bounds.start+bounds.size)]
	err = r.visitViews(func(v *view) error {
		viewFiles := slices.DeleteFunc(slices.Clone(files), func(f *matchedFile) bool { return f.View != v })
		return r.readLines(v.buildSearchQuery(fields), viewFiles, bounds.maxLines)
	})
	isSkipped := func(f *matchedFile) bool { return !slices.Contains(r.views, f.View) }
	files = slices.DeleteFunc(slices.Clone(files), isSkipped)
	return files, len(slices.DeleteFunc(all, isSkipped)), err
}

func validateFields(fields map[string]string) error {
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if err := history.CheckField(name, fields[name]); err != nil {
			return wrapFieldError(name, err)
		}
	}
	return nil
}

func (v *view) buildSearchQuery(fields map[string]string) history.SearchQuery {
	return history.SearchQuery{Fields: fields, Revision: v.getRevision(), Project: v.Name()}
}

// listFiles returns the matching files of v without their lines, and with their dates if order requires them.
func (r *request) listFiles(v *view, fields map[string]string, order string) ([]*matchedFile, error) {
	paths, err := r.collectRecords(v.repo().SearchFiles(r.ctx, v.buildSearchQuery(fields)))
	if err != nil {
		return nil, err
	}
	dates := make([]time.Time, len(paths))
	if order == sortByModified && len(paths) > 0 {
		if err := r.acquireHistorySlot(v.Project); err != nil {
			return nil, err
		}
		dates, err = v.repo().LastModified(r.ctx, v.getRevision(), paths)
		if err := r.diagnostics.FilterIncomplete(err); err != nil {
			return nil, err
		}
	}
	files := make([]*matchedFile, len(paths))
	for n, file := range paths {
		files[n] = &matchedFile{View: v, Path: file, modifiedTime: dates[n]}
	}
	return files, nil
}

// selectSearchQueue returns historyQueue for a search of commit messages, and otherwise searchQueue.
func selectSearchQueue(fields map[string]string) queue {
	for name, text := range fields {
		if name == "hist" || strings.Contains(text, "hist:") {
			return historyQueue
		}
	}
	return searchQueue
}

// maxStoredOccurrences limits the occurrences that a search stores for its response, to about 100 MiB.
const maxStoredOccurrences = 150_000

// readLines runs q on files, which belong to one view, and stores up to maxLines lines in each.
func (r *request) readLines(q history.SearchQuery, files []*matchedFile, maxLines int) error {
	if len(files) == 0 {
		return nil // in the library, empty Paths selects all files
	}
	byPath := make(map[string]*matchedFile, len(files))
	for _, f := range files {
		byPath[f.Path] = f
		q.Paths = append(q.Paths, makeLiteralPathspec(f.Path))
	}
	return r.visitRecords(files[0].View.repo().Search(r.ctx, q), func(o history.Occurrence) error {
		// Line is 0 for a file that matched without a word.
		if f := byPath[o.Path]; f != nil && o.Line > 0 && f.addOccurrence(o, maxLines) {
			r.occurrenceCount++
		}
		if r.occurrenceCount > maxStoredOccurrences {
			const format = "the result has more than %s: request fewer files, or use /api/v1/symhist/search"
			return newUsageError(format, render.FormatCount(maxStoredOccurrences, "occurrence"))
		}
		return nil
	})
}
