package web

import (
	"cmp"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/symhist/symhist/cmd/internal/render"
)

const (
	// These two defaults match OpenGrok.
	filesPerPage = 25
	linesPerFile = 10
	// maxFilesPerPage limits the parameter n. The page shows its range of files, and links to the next.
	maxFilesPerPage = 1000
)

const searchPath = "/search"

// searchPage is the search form and, if it was submitted, the results.
type searchPage struct {
	Fields map[string]string
	Error  string

	// First and Last are the 1-based numbers of the files on this page.
	Total, First, Last   int
	Elapsed              time.Duration
	Directories          [][]*matchedFile
	PreviousURL, NextURL string
	SymbolInfo           symbolInfo
}

func (r *request) handleSearch() error {
	p := &searchPage{Fields: r.getSearchFields()}
	status := http.StatusOK
	if err := r.loadSearchPage(p); err != nil {
		status = getHTTPStatus(err)
		if status == http.StatusServiceUnavailable {
			return err
		}
		p.Error = r.reportFormError(err) // the form is rendered again for correction
	}
	return r.sendPage(status, "search", cmp.Or(formatQuery(p.Fields), "Search"), p)
}

func formatQuery(fields map[string]string) string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		parts = append(parts, name+":"+fields[name])
	}
	return strings.Join(parts, " ")
}

func (r *request) loadSearchPage(p *searchPage) error {
	if err := r.openAllViews(); err != nil || len(p.Fields) == 0 {
		return err
	}
	startTime := time.Now()
	bounds, err := r.parsePageRange("n", filesPerPage, linesPerFile)
	if err != nil {
		return err
	}
	bounds.size = min(bounds.size, maxFilesPerPage)
	files, total, err := r.searchViews(p.Fields, bounds)
	if err != nil {
		return err
	}
	p.Total = total
	p.First = bounds.start + 1
	p.Last = bounds.start + len(files)
	p.SymbolInfo = r.describeSymbol(p, files)
	for _, f := range files {
		f.setMoreURL(p.Fields)
	}
	p.Directories = groupByDirectory(files)
	if bounds.start > 0 {
		p.PreviousURL = r.buildPinnedURL(searchPath, "start", strconv.Itoa(bounds.getPreviousStart(total)))
	}
	if p.Last < total && bounds.size > 0 {
		p.NextURL = r.buildPinnedURL(searchPath, "start", strconv.Itoa(p.Last))
	}
	p.Elapsed = time.Since(startTime).Round(time.Millisecond)
	return nil
}

// setMoreURL sets f.MoreURL if some of the file's lines are omitted.
func (f *matchedFile) setMoreURL(fields map[string]string) {
	if f.OmittedCount == 0 {
		return
	}
	var pairs []string
	for name, text := range fields {
		pairs = append(pairs, name, text)
	}
	f.MoreURL = f.View.BuildURL("more", f.Path, pairs...)
}

func groupByDirectory(files []*matchedFile) [][]*matchedFile {
	type directory struct {
		view *view
		path string
	}
	return render.SplitRuns(files, func(f *matchedFile) directory { return directory{view: f.View, path: f.Dir()} })
}

// handleMore serves "Lines Matching": all matching lines of one file.
func (r *request) handleMore() error {
	v, file, err := r.openFile()
	if err != nil {
		return err
	}
	// A missing file is an error, not a file without matches.
	if err := r.checkFileExists(v, file); err != nil {
		return err
	}
	q := v.buildSearchQuery(r.getSearchFields())
	q.Lines = true
	if err := r.acquireSlot(selectSearchQueue(q.Fields)); err != nil {
		return err
	}
	match := &matchedFile{View: v, Path: file}
	if err := r.readLines(q, []*matchedFile{match}, unlimited); err != nil {
		return err
	}
	return r.sendPage(http.StatusOK, "more", "Lines Matching "+formatQuery(q.Fields), match)
}

// handleFindSymbol serves the search box in every page's header, which shares a form with the revision picker.
func (r *request) handleFindSymbol() error {
	params := url.Values{"refs": {r.getParam("find")}, "rev": {r.getParam("to", "rev")}, "at": {r.getParam("at")}}
	params["project"] = []string{r.http.PathValue("project")}
	return r.sendRedirect(appendParams(searchPath, params))
}
