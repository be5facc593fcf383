package web

import (
	"fmt"
	"maps"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/symhist/symhist/history"
)

func appendParams(route string, params url.Values) string {
	params = maps.Clone(params)
	maps.DeleteFunc(params, func(_ string, values []string) bool { return strings.Join(values, "") == "" })
	if len(params) == 0 {
		return route
	}
	return route + "?" + params.Encode()
}

// BuildURL returns the URL of route for file at the view's revision. pairs are the names and values of more parameters,
// and an empty value removes one: BuildURL("xref", "a.c", "rev", "v1", "at", "").
func (v *view) BuildURL(route, file string, pairs ...string) string {
	params := url.Values{"rev": {v.Rev}, "at": {v.At}}
	if v.isPinned {
		params = url.Values{"rev": {v.Commit.Hash}}
	}
	for pair := range slices.Chunk(pairs, 2) {
		params.Set(pair[0], pair[1])
	}
	project := url.PathEscape(v.Name())
	switch route {
	case "search":
		params.Set("project", v.Name())
		return appendParams(searchPath, params)
	case "compare":
		return appendParams("/compare/"+project, params)
	}
	fileURL := url.URL{Path: "/" + file}
	return appendParams("/"+route+"/"+project+fileURL.EscapedPath(), params)
}

// BuildLineURL returns the URL of a line of file at commit.
func (v *view) BuildLineURL(commit, file string, line int) string {
	return fmt.Sprintf("%s#%d", v.BuildURL("xref", file, "rev", commit, "at", ""), line)
}

// BuildCommitURL returns the URL of the page of commit. pairs are as for BuildURL.
func (v *view) BuildCommitURL(commit string, pairs ...string) string {
	return v.BuildURL("commit", commit, append([]string{"rev", "", "at", ""}, pairs...)...)
}

// BuildCommitLineURL returns the URL of the page of commit, anchored at file and, if nonzero, at the new line.
func (v *view) BuildCommitLineURL(commit, file string, line int) string {
	return v.BuildCommitURL(commit, "path", file, "line", formatNonZero(line)) + "#at"
}

// BuildCommitDefinitionURL is BuildCommitLineURL for a definition that commit changed or removed.
func (v *view) BuildCommitDefinitionURL(commit string, c history.DefinitionChange) string {
	if c.New == nil {
		return v.BuildCommitURL(commit, "path", c.Old.Path, "old-line", formatNonZero(c.Old.Line)) + "#at"
	}
	return v.BuildCommitLineURL(commit, c.New.Path, c.New.Line)
}

// BuildDiffURL returns the URL of the diff since the commit from, anchored at the definition of c.
func (v *view) BuildDiffURL(from string, c history.DefinitionChange) string {
	d, lineParam := c.New, "line"
	if d == nil {
		d, lineParam = c.Old, "old-line"
	}
	return v.BuildURL("compare", "", "rev", "", "at", "", "from", from, "to", v.Commit.Hash, "show", "files",
		"file", d.Path, "path", makeLiteralPathspec(d.Path), lineParam, formatNonZero(d.Line)) + "#at"
}

func formatNonZero(n int) string {
	if n == 0 {
		return ""
	}
	return strconv.Itoa(n)
}

// setURLPath replaces the part of r.urlPath after the route and project with file.
func (r *request) setURLPath(v *view, file string) {
	route := strings.Split(r.urlPath, "/")[1]
	r.urlPath = v.BuildURL(route, file, "rev", "", "at", "")
}

type breadcrumb struct{ Name, URL string }

// ListBreadcrumbs returns a link for each ancestor directory of file, and for file itself.
func (v *view) ListBreadcrumbs(file string) []breadcrumb {
	breadcrumbs := []breadcrumb{{Name: v.Name(), URL: v.BuildURL("xref", "")}}
	prefix := ""
	for part := range strings.FieldsFuncSeq(file, func(c rune) bool { return c == '/' }) {
		prefix = path.Join(prefix, part)
		breadcrumbs = append(breadcrumbs, breadcrumb{Name: part, URL: v.BuildURL("xref", prefix)})
	}
	return breadcrumbs
}

// copyParamsExcept returns a copy of the request's parameters without names.
func (r *request) copyParamsExcept(names ...string) url.Values {
	params := url.Values{}
	maps.Copy(params, r.params)
	for _, name := range names {
		params.Del(name)
	}
	return params
}

// buildPinnedURL returns the URL of route with the request's parameters and commits, even if the branches move. pairs
// are as for BuildURL. Forms do not submit the pin parameter, so it persists only across pagination links.
func (r *request) buildPinnedURL(route string, pairs ...string) string {
	params := r.copyParamsExcept("pin", "seen")
	for _, v := range r.views {
		params.Add("pin", v.getPinPrefix()+v.Commit.Hash)
	}
	for pair := range slices.Chunk(pairs, 2) {
		params.Set(pair[0], pair[1])
	}
	return appendParams(route, params)
}

// makeLiteralPathspec returns a pathspec that matches exactly file, even if it contains glob characters.
func makeLiteralPathspec(file string) string { return ":(top,literal)" + file }
