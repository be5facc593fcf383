package web

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"

	"github.com/symhist/symhist/cmd/internal/ops"
	"github.com/symhist/symhist/cmd/internal/render"
	"github.com/symhist/symhist/history"
)

// contentTypes has the formats that are not served as plain text.
var contentTypes = map[render.Format]string{
	render.JSON:  "application/x-ndjson",
	render.SARIF: "application/sarif+json",
	render.Dot:   "text/vnd.graphviz; charset=utf-8",
	render.SVG:   "image/svg+xml",
}

// handleCommandAPI runs any query of ops. The default format is JSON Lines.
func (r *request) handleCommandAPI() error {
	name := r.http.PathValue("command")
	query := ops.FindQuery(name, ops.Remote)
	if query == nil {
		return fmt.Errorf("command %q: %w", name, history.ErrNotFound)
	}
	project, params, err := r.extractProject()
	if err != nil {
		return err
	}
	values, err := query.ParseRemote(params)
	if err != nil {
		return err
	}
	output, err := values.NewOutput(render.JSON)
	if err != nil {
		return err
	}
	if err := r.acquireQuerySlot(query, project); err != nil {
		return err
	}
	body := r.newBody(http.StatusOK, cmp.Or(contentTypes[output.Format], plainText))
	output.Writer = body
	if output.Format == render.JSON {
		output.Writer = &jsonEscaper{out: body}
	}
	output.Notice = r.diagnostics.AddNotice
	_, err = query.Run(r.ctx, &ops.Call{Repo: project.repo, Values: values, Output: output, Notice: output.Notice})
	if err := cmp.Or(r.diagnostics.FilterIncomplete(err), output.Err()); err != nil {
		return err
	}
	return body.finish()
}

// acquireQuerySlot acquires a slot in the appropriate queue for query.
func (r *request) acquireQuerySlot(query *ops.Query, project *Project) error {
	switch {
	case query.NeedsIndex:
		return r.acquireHistorySlot(project)
	case query.Purpose == ops.PurposeCompare, query.Purpose == ops.PurposeCheck:
		return r.acquireSlot(historyQueue)
	case query.Purpose == ops.PurposeReport:
		return r.acquireSlot(fileQueue)
	}
	return r.acquireSlot(listQueue)
}

// extractProject returns the requested project, or the only one, and the remaining parameters. The revision of NAME@REV
// is added to those unresolved, since the query may accept a tree or a range.
func (r *request) extractProject() (*Project, url.Values, error) {
	params := r.copyParamsExcept("project")
	specs := slices.Compact(r.getParamList("project"))
	switch {
	case len(specs) == 0 && len(r.server.projects) == 1:
		return r.server.projects[0], params, nil
	case len(specs) != 1:
		return nil, nil, newUsageError("the parameter project must name one project")
	}
	project, rev, hasRev, err := r.server.findProject(specs[0])
	if hasRev {
		params.Add("rev", rev)
	}
	return project, params, err
}

// jsonEscaper escapes <, > and & in JSON, for consistency with the other routes.
type jsonEscaper struct {
	out     io.Writer
	escaped bytes.Buffer
}

func (e *jsonEscaper) Write(data []byte) (int, error) {
	e.escaped.Reset()
	json.HTMLEscape(&e.escaped, data)
	if _, err := e.out.Write(e.escaped.Bytes()); err != nil {
		return 0, err
	}
	return len(data), nil
}
