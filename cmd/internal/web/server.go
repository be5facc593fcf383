// Package web serves OpenGrok-compatible pages and HTTP APIs for any revision.
//
// Each route's handler is a method of request. It opens a view, which is a project at one commit, queries package
// history, and responds with a template or JSON. An error or panic becomes an error response. A request runs only while
// it has a slot in a queue, a semaphore for one class of work. A section is a paginated part of a page that has its own
// query.
package web

import (
	"context"
	"embed"
	"fmt"
	"html/template"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/symhist/symhist/history"
)

//go:embed templates static
var assets embed.FS

const (
	requestTimeout = 60 * time.Second
	// indexingTimeout applies while a project has a large backlog, so that a page reports it instead of waiting.
	indexingTimeout = 5 * time.Second
	// maxURLLength fits the longest query that the library accepts, with every byte escaped.
	maxURLLength = 16 << 10

	contentPolicy = "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; " +
		"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)

// route is a handler and its initial queue. The handler may switch to a queue for more expensive work.
type route struct {
	queue   queue
	handler func(*request) error
}

func buildRoutes() map[string]route {
	return map[string]route{
		"/{$}":                          {queue: fileQueue, handler: (*request).handleSearch},
		"/search":                       {queue: fileQueue, handler: (*request).handleSearch},
		"/more/{project}/{path...}":     {queue: fileQueue, handler: (*request).handleMore},
		"/xref/{project}/{path...}":     {queue: fileQueue, handler: (*request).handleXref},
		"/history/{project}/{path...}":  {queue: fileQueue, handler: (*request).handleFileHistory},
		"/raw/{project}/{path...}":      {queue: fileQueue, handler: (*request).handleRaw},
		"/download/{project}/{path...}": {queue: fileQueue, handler: (*request).handleDownload},
		"/symbol/{project}/{name...}":   {queue: fileQueue, handler: (*request).handleSymbol},
		"/commit/{project}/{rev...}":    {queue: fileQueue, handler: (*request).handleCommit},
		"/meaning/{project}/{path...}":  {queue: searchQueue, handler: (*request).handleGoToDefinition},
		"/origin/{project}/{path...}":   {queue: fileQueue, handler: (*request).handleOrigin},
		"/compare/{project}":            {queue: historyQueue, handler: (*request).handleCompare},

		"/api/v1/search":           {queue: fileQueue, handler: (*request).handleSearchAPI},
		"/api/v1/projects":         {queue: noQueue, handler: (*request).handleProjectsAPI},
		"/api/v1/projects/indexed": {queue: noQueue, handler: (*request).handleProjectsAPI},
		"/api/v1/file/content":     {queue: fileQueue, handler: (*request).handleContentAPI},
		"/api/v1/file/defs":        {queue: fileQueue, handler: (*request).handleDefinitionsAPI},
		"/api/v1/file/genre":       {queue: fileQueue, handler: (*request).handleGenreAPI},
		"/api/v1/list":             {queue: sourceQueue, handler: (*request).handleListAPI},
		"/api/v1/history":          {queue: fileQueue, handler: (*request).handleHistoryAPI},
		"/api/v1/annotation":       {queue: fileQueue, handler: (*request).handleAnnotationAPI},
		"/api/v1/suggest":          {queue: searchQueue, handler: (*request).handleOpenGrokSuggestAPI},
		"/api/v1/system/ping":      {queue: noQueue, handler: (*request).handlePingAPI},

		"/api/v1/symhist/suggest":   {queue: fileQueue, handler: (*request).handleSuggestAPI},
		"/api/v1/symhist/{command}": {queue: noQueue, handler: (*request).handleCommandAPI},

		"/": {queue: noQueue, handler: (*request).handleNotFound},
	}
}

func (r *request) handleNotFound() error {
	return fmt.Errorf("%s: %w", r.http.URL.Path, history.ErrNotFound)
}

// Server serves repositories as projects.
type Server struct {
	// LocalOnly rejects requests whose Host is not a loopback name or address. This prevents DNS rebinding, by which an
	// external web page could read a local server.
	LocalOnly bool

	projects  []*Project
	templates *template.Template
	mux       *http.ServeMux
	queues    queues
	permits   *indexPermits
	// sectionTimeout is how long a page waits for its sections.
	sectionTimeout time.Duration
}

// New returns a server for projects.
func New(projects []*Project) (*Server, error) {
	templates, err := template.New("").Funcs(buildTemplateFuncs()).ParseFS(assets, "templates/*.html")
	if err != nil {
		return nil, err
	}
	s := &Server{
		projects:       projects,
		templates:      templates,
		mux:            http.NewServeMux(),
		queues:         newQueues(),
		permits:        newIndexPermits(),
		sectionTimeout: defaultSectionTimeout,
	}
	for pattern, route := range buildRoutes() {
		s.addRoute(pattern, route)
	}
	s.mux.Handle("GET /static/{file}", http.FileServerFS(assets))
	return s, nil
}

func (s *Server) addRoute(pattern string, route route) {
	s.mux.HandleFunc("GET "+pattern, func(w http.ResponseWriter, r *http.Request) { s.serveRoute(w, r, route) })
}

// getProject returns the project called name, or nil.
func (s *Server) getProject(name string) *Project {
	if n := slices.IndexFunc(s.projects, func(p *Project) bool { return p.Name == name }); n >= 0 {
		return s.projects[n]
	}
	return nil
}

// WatchIndexes polls at interval to keep the indexes current, until ctx is done. onError receives each new error.
func (s *Server) WatchIndexes(ctx context.Context, interval time.Duration, onError func(project string, err error)) {
	var watchers sync.WaitGroup
	for _, p := range s.projects {
		watchers.Go(func() { p.watchIndex(ctx, s.permits, interval, onError) })
	}
	watchers.Wait()
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Content-Security-Policy", contentPolicy)
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Referrer-Policy", "no-referrer")
	switch {
	case s.LocalOnly && !isLocalHost(r.Host):
		http.Error(w, "This server accepts requests only for localhost.", http.StatusForbidden)
	case len(r.RequestURI) > maxURLLength:
		const message = "The URL is too long: the limit is 16 KiB, and 4 KiB for a query in it."
		http.Error(w, message, http.StatusBadRequest)
	default:
		s.mux.ServeHTTP(w, r)
	}
}

func isLocalHost(host string) bool {
	if name, _, err := net.SplitHostPort(host); err == nil {
		host = name
	}
	return strings.EqualFold(host, "localhost") || net.ParseIP(strings.Trim(host, "[]")).IsLoopback()
}

func (s *Server) serveRoute(w http.ResponseWriter, httpRequest *http.Request, route route) {
	ctx, cancel := context.WithCancelCause(httpRequest.Context())
	defer cancel(nil)
	r := &request{server: s, http: httpRequest, w: w, releasePermit: func() {}}
	r.urlPath = httpRequest.URL.EscapedPath()
	r.ctx = r.diagnostics.WithCallbacks(ctx)
	r.timer = time.AfterFunc(requestTimeout, func() { cancel(context.DeadlineExceeded) })
	defer r.timer.Stop()
	defer r.releaseSlot()
	defer func() { r.releasePermit() }()
	if err := r.runRoute(route); err != nil {
		r.sendError(err)
	}
}

func (r *request) runRoute(route route) error {
	// URL.Query would silently drop a malformed parameter, and so run a different query.
	params, err := url.ParseQuery(r.http.URL.RawQuery)
	if err != nil {
		return newUsageError("%w", err)
	}
	r.params = params
	if err := r.normalizeRevisionParam(); err != nil {
		return err
	}
	if r.getParam("find") != "" && r.http.PathValue("project") != "" {
		return r.handleFindSymbol()
	}
	if err := r.acquireSlot(route.queue); err != nil {
		return err
	}
	return catchPanic(func() error { return route.handler(r) })
}
