package web

import (
	"html/template"
	"strconv"
	"strings"
	"time"

	"github.com/symhist/symhist/cmd/internal/render"
	"github.com/symhist/symhist/history"
)

// maxLinkedLines is the number of a file's lines that have links. More would be too slow for a browser.
const maxLinkedLines = 50_000

// These CSS class names are short because a file contains so many.
const keywordClass = "k"

var roleClasses = map[history.Role]string{
	history.RoleComment:    "c",
	history.RoleString:     "s",
	history.RoleDefinition: "d",
}

// rowWriter writes a file's rows directly, since a template takes seconds over a large file. All text is escaped.
type rowWriter struct {
	out  strings.Builder
	view *view
	// definitionURL is the go-to-definition URL, without the identifier's parameters at its end.
	definitionURL string
}

// renderSourceRows returns a table row for each line. lastChanges is nil unless the lines are annotated.
func renderSourceRows(v *view, file string, source history.Source, lastChanges []history.AnnotatedLine) template.HTML {
	link := v.BuildURL("meaning", file)
	if strings.Contains(link, "?") {
		link += "&"
	} else {
		link += "?"
	}
	w := &rowWriter{view: v, definitionURL: escapeHTML(link)}
	for n, fragments := range source.Lines {
		number := strconv.Itoa(n + 1)
		w.write(`<tr id="`, number, `">`)
		if lastChanges != nil {
			w.writeAnnotation(lastChanges, n)
		}
		w.write(`<td class="n"><a href="#`, number, `" tabindex="-1">`, number, `</a></td><td class="t">`)
		for _, f := range fragments {
			w.writeFragment(f, number, n < maxLinkedLines)
		}
		w.write("</td></tr>\n")
	}
	return template.HTML(w.out.String())
}

func (w *rowWriter) write(parts ...string) {
	for _, part := range parts {
		w.out.WriteString(part)
	}
}

// writeAnnotation writes the blame cell of line. It names a commit only on the first of its consecutive lines.
func (w *rowWriter) writeAnnotation(lastChanges []history.AnnotatedLine, line int) {
	if line >= len(lastChanges) || line > 0 && lastChanges[line].Commit == lastChanges[line-1].Commit {
		w.write(`<td class="annotation"></td>`)
		return
	}
	c := lastChanges[line].Commit
	link := w.view.BuildCommitLineURL(c.Hash, c.Path, lastChanges[line].Line)
	w.write(`<td class="annotation first"><a href="`, escapeHTML(link), `" title="`, escapeHTML(c.Subject), `">`)
	w.write(render.ShortenHash(c.Hash), `</a> `, c.Date.Format(time.DateOnly), ` `, escapeHTML(c.Author), `</td>`)
}

func (w *rowWriter) writeFragment(f history.Fragment, line string, mayLink bool) {
	class := roleClasses[f.Role]
	isLink := f.IsSymbol && mayLink
	if f.IsKeyword && class == "" {
		class = keywordClass
		isLink = false
	}
	switch {
	case isLink:
		w.write(`<a `)
		if class != "" {
			w.write(`class="`, class, `" `)
		}
		w.write(`href="`, w.definitionURL, "line=", line, "&amp;column=", strconv.Itoa(f.Column))
		w.write("&amp;symbol=", template.URLQueryEscaper(f.Text), `">`, escapeHTML(f.Text), `</a>`)
	case class != "":
		w.write(`<span class="`, class, `">`, escapeHTML(f.Text), `</span>`)
	default:
		w.write(escapeHTML(f.Text))
	}
}
