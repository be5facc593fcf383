package web

import (
	"errors"
	"html/template"
	"net/http"
	"path"

	"github.com/symhist/symhist/cmd/internal/render"
	"github.com/symhist/symhist/history"
)

type directoryPage struct {
	View    *view
	Path    string
	Entries []history.TreeEntry
}

type filePage struct {
	View      *view
	Path      string
	Source    history.Source
	Annotated bool
	Rows      template.HTML
	// Identifier is the identifier whose link led to this page, if any.
	Identifier *identifier
}

// handleXref serves a directory or a file.
func (r *request) handleXref() error {
	v, file, err := r.openFile()
	if err != nil {
		return err
	}
	if err := r.acquireXrefSlot(v, file); err != nil {
		return err
	}
	title := path.Join(v.Name(), file)
	source, err := v.repo().Source(r.ctx, v.getRevision(), file)
	if errors.Is(err, history.ErrDirectory) {
		entries, err := v.repo().Tree(r.ctx, v.getRevision(), file)
		if err != nil {
			return err
		}
		return r.sendPage(http.StatusOK, "directory", title, directoryPage{View: v, Path: file, Entries: entries})
	}
	if err := r.diagnostics.FilterIncomplete(err); err != nil {
		return err
	}
	var lastChanges []history.AnnotatedLine
	if r.getBoolParam("a") && len(source.Lines) > 0 {
		lastChanges, err = r.annotateFile(v, file)
		if err != nil {
			return err
		}
	}
	if len(source.Lines) > maxLinkedLines {
		lines := render.FormatCount(maxLinkedLines, "line")
		r.diagnostics.AddNotice("The whole file is shown, but symbols are linked only in its first " + lines + ".")
	}
	p := filePage{View: v, Path: file, Source: source, Annotated: lastChanges != nil}
	p.Rows = renderSourceRows(v, file, source, lastChanges)
	if sourcePath := r.getParam("in"); sourcePath != "" {
		p.Identifier, err = r.parseIdentifier(v, sourcePath)
		if err != nil {
			return err
		}
	}
	return r.sendPage(http.StatusOK, "file", title, p)
}

// listRevisionParams returns the parameters of the identifier, whose location is valid at only one commit.
func (filePage) listRevisionParams() []string { return []string{"symbol", "in", "line", "column"} }

// acquireXrefSlot acquires a slot in the appropriate queue for the page of file.
func (r *request) acquireXrefSlot(v *view, file string) error {
	if r.getBoolParam("a") {
		return r.acquireHistorySlot(v.Project)
	}
	// On error, file is a directory, or else the handler reports the error.
	if size, err := r.getFileSize(v, file); err == nil && isLargeFile(size) {
		return r.acquireSlot(largeFileQueue)
	}
	return r.acquireSlot(sourceQueue)
}

// annotateFile returns the commit that last changed each line, or nil for a symbolic link.
func (r *request) annotateFile(v *view, file string) ([]history.AnnotatedLine, error) {
	lastChanges, err := v.repo().AnnotateLines(r.ctx, v.getRevision(), file)
	if errors.Is(err, history.ErrNotFound) {
		r.diagnostics.AddNotice("This file cannot be annotated: " + err.Error())
		return nil, nil
	}
	return lastChanges, r.diagnostics.FilterIncomplete(err)
}
