package web

import (
	"errors"
	"fmt"
	"net/url"
	"strconv"

	"github.com/symhist/symhist/history"
)

// identifier is an identifier in a file, as specified by the parameters of a link.
type identifier struct {
	View         *view
	Symbol, Path string
	Line, Column int
}

// FormatLocation returns the location in the syntax of --of.
func (ident *identifier) FormatLocation() string {
	return fmt.Sprintf("%s:%d:%d", ident.Path, ident.Line, ident.Column)
}

// BuildOriginURL returns the URL that redirects to the commit that introduced the identifier.
func (ident *identifier) BuildOriginURL() string { return ident.buildURL("origin", ident.Path, "") }

// buildURL returns the URL of route for file, with the identifier's parameters. sourcePath is the parameter in.
func (ident *identifier) buildURL(route, file, sourcePath string) string {
	line, column := strconv.Itoa(ident.Line), strconv.Itoa(ident.Column)
	return ident.View.BuildURL(route, file, "symbol", ident.Symbol, "in", sourcePath, "line", line, "column", column)
}

func (r *request) parseIdentifier(v *view, file string) (*identifier, error) {
	line, lineErr := r.parseIntParam("line", 0)
	column, columnErr := r.parseIntParam("column", 0)
	ident := &identifier{View: v, Symbol: r.getParam("symbol"), Path: file, Line: line, Column: column}
	if err := errors.Join(lineErr, columnErr); err != nil {
		return nil, err
	}
	if ident.Symbol == "" || line == 0 || column == 0 {
		return nil, newUsageError("the parameters symbol, line and column are required")
	}
	return ident, nil
}

func (r *request) openIdentifier() (*identifier, error) {
	v, file, err := r.openPath()
	if err != nil {
		return nil, err
	}
	return r.parseIdentifier(v, file)
}

// handleGoToDefinition redirects to an identifier's definition. If that is unresolved, it searches for the name.
func (r *request) handleGoToDefinition() error {
	ident, err := r.openIdentifier()
	if err != nil {
		return err
	}
	v := ident.View
	resolved, err := r.resolveDefinition(v, v.Commit.Hash, ident.Symbol, ident.FormatLocation())
	if resolved != nil {
		fileURL := ident.buildURL("xref", resolved.Path, ident.Path)
		return r.sendRedirect(fmt.Sprintf("%s#%d", fileURL, resolved.Line))
	}
	if err := r.ctx.Err(); err != nil {
		return err
	}
	if err != nil {
		r.diagnostics.AddNotice("These results match by name only: " + err.Error())
	}
	r.urlPath = searchPath
	r.params = url.Values{"refs": {ident.Symbol}, "project": {v.Name()}, "rev": {v.Rev}, "at": {v.At}}
	r.views = nil
	return r.handleSearch()
}

// resolveDefinition returns the definition that name at location resolves to, preferring a body to a prototype. It
// returns nil, with a notice, for an external symbol.
func (r *request) resolveDefinition(v *view, commit, name, location string) (*history.Occurrence, error) {
	revision := history.Revision{Name: commit}
	q := history.RefsQuery{Symbols: []string{name}, Of: location, Revision: revision}
	var best *history.Occurrence
	err := r.visitRecords(v.repo().Defs(r.ctx, q), func(o history.Occurrence) error {
		isAtLocation := location == fmt.Sprintf("%s:%d:%d", o.Path, o.Line, o.Column) ||
			location == fmt.Sprintf("%s:%d", o.Path, o.Line)
		isBody := o.Role == history.RoleDefinition
		if best == nil || isBody && (isAtLocation || best.Role != history.RoleDefinition) {
			best = &o
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return best, nil
}

// handleOrigin redirects to the commit that introduced an identifier.
func (r *request) handleOrigin() error {
	ident, err := r.openIdentifier()
	if err != nil {
		return err
	}
	v := ident.View
	if err := r.acquireHistorySlot(v.Project); err != nil {
		return err
	}
	line := history.LineRange{Path: ident.Path, From: ident.Line, To: ident.Line}
	q := history.BlameQuery{Lines: []history.LineRange{line}, Revision: v.getRevision()}
	words, err := r.collectRecords(v.repo().Blame(r.ctx, q))
	if err != nil {
		return err
	}
	for _, word := range words {
		if word.Column == ident.Column {
			return r.sendRedirect(v.BuildCommitLineURL(word.Origin.Hash, word.Origin.Path, word.Origin.Line))
		}
	}
	return fmt.Errorf("%s at %s: %w", ident.Symbol, ident.FormatLocation(), history.ErrNotFound)
}
