package web

import (
	"net/http"
	"path"
	"strconv"

	"github.com/symhist/symhist/history"
)

const commitsPerPage = 100

type historyPage struct {
	View    *view
	Path    string
	Commits []history.FileCommit
	// NextURL is the URL of the page of older commits, if any.
	NextURL string
}

// handleFileHistory lists the commits of a file or a directory.
func (r *request) handleFileHistory() error {
	v, file, err := r.openFile()
	if err != nil {
		return err
	}
	start, err := r.parseIntParam("start", 0)
	if err != nil {
		return err
	}
	if err := r.acquireHistorySlot(v.Project); err != nil {
		return err
	}
	p := historyPage{View: v, Path: file}
	skippedCount := 0
	err = r.visitRecords(v.repo().FileLog(r.ctx, v.getRevision(), file), func(c history.FileCommit) error {
		switch {
		case skippedCount < start:
			skippedCount++
		case len(p.Commits) < commitsPerPage:
			p.Commits = append(p.Commits, c)
		default:
			p.NextURL = r.buildPinnedURL(r.urlPath, "start", strconv.Itoa(start+commitsPerPage))
			return errStopVisiting
		}
		return nil
	})
	if err != nil {
		return err
	}
	return r.sendPage(http.StatusOK, "history", "History of "+path.Join(v.Name(), file), p)
}
