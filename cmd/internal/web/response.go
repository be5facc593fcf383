package web

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strconv"
)

const plainText = "text/plain; charset=utf-8"

// startResponse releases the queue slot, so that a slow client blocks no other request, and sends the headers.
func (r *request) startResponse(status int) {
	r.releaseSlot()
	r.sendHeaders(status)
}

func (r *request) sendHeaders(status int) {
	r.releasePermit() // a query that has produced output no longer needs to build the index
	r.addDiagnosticHeaders()
	r.hasSentHeaders = true
	r.w.WriteHeader(status)
}

func (r *request) sendResponse(status int, contentType string, content []byte) {
	r.w.Header().Set("Content-Type", contentType)
	r.w.Header().Set("Content-Length", strconv.Itoa(len(content)))
	r.startResponse(status)
	_, _ = clientWriter{w: r.w}.Write(content) // fails only if the client disconnected or stalled
}

func (r *request) sendRedirect(location string) error {
	r.w.Header().Set("Location", location)
	r.sendResponse(http.StatusFound, plainText, nil)
	return nil
}

func writeJSON(w io.Writer, value any) error { return json.NewEncoder(w).Encode(value) }

func (r *request) sendJSON(status int, value any) error {
	content := r.newBody(status, "application/json")
	if err := writeJSON(content, value); err != nil {
		return err
	}
	return content.finish()
}

// sendPage renders the template templates/NAME.html.
func (r *request) sendPage(status int, name, title string, content any) error {
	html := r.newBody(status, "text/html; charset=utf-8")
	if err := r.server.templates.ExecuteTemplate(html, name+".html", r.newPage(title, content)); err != nil {
		return err
	}
	return html.finish()
}

const (
	warningHeader = "X-Symhist-Warning"
	noticeHeader  = "X-Symhist-Notice"
)

func (r *request) addDiagnosticHeaders() {
	addQuotedHeaders(r.w.Header(), warningHeader, r.diagnostics.ListWarnings())
	addQuotedHeaders(r.w.Header(), noticeHeader, r.diagnostics.ListNotices())
}

// maxHeaders limits the values per header name, since Python's client rejects more than 100 headers.
const maxHeaders = 20

// addQuotedHeaders adds a header for each of texts, quoted so that a path cannot terminate the header.
func addQuotedHeaders(header http.Header, name string, texts []string) {
	for n, text := range texts {
		if n == maxHeaders {
			header.Add(name, fmt.Sprintf(`"and %d more"`, len(texts)-n))
			return
		}
		header.Add(name, strconv.QuoteToASCII(text))
	}
}
