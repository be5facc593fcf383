package web

import (
	"cmp"
	"fmt"
	"html/template"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/symhist/symhist/cmd/internal/diagnostics"
	"github.com/symhist/symhist/cmd/internal/render"
	"github.com/symhist/symhist/history"
)

// page is the data passed to every page template.
type page struct {
	Title string
	// Content is the route-specific data.
	Content     any
	Projects    []*Project
	Views       []*view
	Diagnostics *diagnostics.Collector
	Params      url.Values
	Permalink   string
	// SelectedProjects are the requested projects, whether or not they could be opened.
	SelectedProjects []*Project
	// InvalidField is the name of the form field that caused an error.
	InvalidField string

	// A page has one form, so that no button discards other input. The revision picker belongs to it, and is
	// initialized to Rev. If the page has no form of its own, the picker's form submits HiddenParams to Action.
	Picker       *picker
	Rev          string
	HiddenParams url.Values
	Action       string
}

// permalinkPinner is page content whose permalink must pin more than the view's commit.
type permalinkPinner interface{ pinParams(url.Values) }

// revisionDependent is page content with parameters that are invalid at another revision.
type revisionDependent interface{ listRevisionParams() []string }

func (r *request) newPage(title string, content any) *page {
	p := &page{
		Title:            title,
		Content:          content,
		Projects:         r.server.projects,
		Views:            r.views,
		Diagnostics:      &r.diagnostics,
		Params:           r.params,
		SelectedProjects: r.listSelectedProjects(),
		InvalidField:     r.invalidField,
		Rev:              r.getSharedRevision(),
		HiddenParams:     r.copyParamsExcept("rev", "at", "start", "project", "projects", "pin", "find"),
		Action:           r.urlPath,
	}
	p.Picker = mergePickers(r.ctx, p.SelectedProjects)
	if r.hasProjectInPath() && len(r.views) > 0 {
		p.Action = replaceProject(p.Action, r.views[0].Name())
	}
	if len(r.views) > 0 {
		p.Permalink = r.buildPermalink(p)
	}
	if content, ok := content.(revisionDependent); ok {
		for _, name := range content.listRevisionParams() {
			p.HiddenParams.Del(name)
		}
	}
	// An error page forwards the seen parameter: the last commit at which its path existed.
	if _, isError := content.(string); !isError && len(r.views) == 1 {
		p.HiddenParams.Set("seen", r.views[0].Commit.Hash)
	}
	return p
}

func (r *request) hasProjectInPath() bool {
	return r.http.PathValue("project") != "" && r.urlPath != searchPath
}

func (r *request) buildPermalink(p *page) string {
	params := r.copyParamsExcept("rev", "at", "project", "projects", "pin", "find", "seen")
	if r.hasProjectInPath() {
		params.Set("rev", r.views[0].Commit.Hash)
	} else {
		for _, v := range r.views {
			params.Add("project", v.Name()+"@"+v.Commit.Hash)
		}
	}
	if content, ok := p.Content.(permalinkPinner); ok {
		content.pinParams(params)
	}
	return appendParams(p.Action, params)
}

// getSharedRevision returns the revision requested for all views, never one that applies to only some projects.
func (r *request) getSharedRevision() string {
	hasOther := func(v *view) bool { return v.Rev != r.views[0].Rev }
	if len(r.views) == 0 || slices.ContainsFunc(r.views, hasOther) || len(r.views) < len(r.listSelectedProjects()) {
		return r.getParam("rev")
	}
	return r.views[0].Rev
}

// listSelectedProjects returns the projects that the request names, or all projects if it names none.
func (r *request) listSelectedProjects() (selected []*Project) {
	for _, spec := range append(r.getParamList("project", "projects"), r.http.PathValue("project")) {
		if p, _, _, err := r.server.findProject(spec); err == nil && !slices.Contains(selected, p) {
			selected = append(selected, p)
		}
	}
	if len(selected) == 0 {
		return r.server.projects
	}
	return selected
}

// replaceProject sets the project of urlPath, an escaped /ROUTE/PROJECT/PATH, to name. This removes any @REV.
func replaceProject(urlPath, name string) string {
	const projectIndex = 2
	parts := strings.Split(urlPath, "/")
	parts[projectIndex] = url.PathEscape(name)
	return strings.Join(parts, "/")
}

// IsSelected reports whether the request selects project.
func (p *page) IsSelected(project *Project) bool { return slices.Contains(p.SelectedProjects, project) }

// GetFormName returns the name of the page's own form: "search", "compare", or "" if it has none.
func (p *page) GetFormName() string {
	switch p.Content.(type) {
	case *searchPage:
		return "search"
	case *comparePage:
		return "compare"
	}
	return ""
}

// FormatField returns the attributes of the form field name, including aria-invalid if it caused an error.
func (p *page) FormatField(name string) template.HTMLAttr {
	attributes := `name="` + name + `"`
	if name == p.InvalidField {
		attributes += ` aria-invalid="true" autofocus`
	}
	return template.HTMLAttr(attributes)
}

func buildTemplateFuncs() template.FuncMap {
	return template.FuncMap{
		"text":            render.Sanitize,
		"short":           render.ShortenHash,
		"count":           render.FormatCount,
		"thousands":       render.FormatNumber,
		"fullName":        render.FormatFullName,
		"shownDefinition": render.GetShownDefinition,
		"shownOccurrence": render.GetShownOccurrence,
		"diffSignatures":  render.DiffSignatures,
		"lifespan":        render.FormatLifespan,
		"changesByFile":   render.GroupChangesByFile,
		"words":           func(w history.Words) string { return cmp.Or(w.String(), "none") },
		"isGuessed":       isGuessed,
		"percent":         func(fraction float64) string { return fmt.Sprintf("%.0f%%", 100*fraction) },
		"last":            func(run []history.ReleaseStatus) history.ReleaseStatus { return run[len(run)-1] },
		"lines":           func(text string) []string { return strings.Split(text, "\n") },
		"languages":       history.Languages,
		"join":            path.Join,
		"base":            path.Base,
		"day":             func(t time.Time) string { return t.Format(time.DateOnly) },
		"line":            func(o history.Occurrence) render.Line { return render.Line{o} },
		"code": func(l render.Line) template.HTML {
			return template.HTML(l.HighlightUnindented(escapeHTML, formatBold))
		},
		// in passes a view, or the range of a comparison, to a partial template along with its value.
		"in": func(v, value any) map[string]any { return map[string]any{"View": v, "It": value} },
	}
}

// escapeHTML escapes repository text for HTML that is not generated by a template.
func escapeHTML(text string) string { return template.HTMLEscapeString(render.Sanitize(text)) }

func formatBold(text string) string { return "<b>" + escapeHTML(text) + "</b>" }
