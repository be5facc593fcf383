package web

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/symhist/symhist/history"
)

const (
	// maxRowsPerFile keeps one generated file from displacing the others. The selected file may have maxRows.
	maxRowsPerFile = 1000
	// maxRowBytes is the length at which a row is truncated.
	maxRowBytes = 1000
)

// patches is the diff between two commits, paginated by file.
type patches struct {
	// View is at the new commit, and From is the old one's hash.
	View  *view
	From  string
	Files section[*filePatch]
}

// filePatch is the displayed part of one file's diff.
type filePatch struct {
	history.FileChange
	Binary         bool
	Added, Removed int
	Hunks          [][]patchRow
	// OmittedCount is the number of omitted rows. FileURL, if set, links to a page that shows more of them.
	OmittedCount int
	FileURL      string
	// IsAnchor indicates that the page scrolls to the file's heading.
	IsAnchor bool
}

type patchRow struct {
	history.PatchLine
	IsAnchor bool
}

// GetClass returns the row's CSS class.
func (r patchRow) GetClass() string {
	switch {
	case r.Old == 0:
		return "plus"
	case r.New == 0:
		return "minus"
	}
	return "same"
}

// diffAnchor is the position that a diff scrolls to: a file, and optionally a line of its new or old side.
type diffAnchor struct {
	path          string
	line, oldLine int
}

func (r *request) parseDiffAnchor(pathParam string) (a diffAnchor, err error) {
	a.path = r.getParam(pathParam)
	a.line, err = r.parseIntParam("line", 0)
	if err == nil {
		a.oldLine, err = r.parseIntParam("old-line", 0)
	}
	return a, err
}

func (a diffAnchor) matchesFile(file history.FileChange) bool {
	return a.path != "" && (a.path == file.NewPath || a.path == file.OldPath)
}

func (a diffAnchor) matchesLine(line history.PatchLine) bool {
	return a.line > 0 && line.New == a.line || a.oldLine > 0 && line.Old == a.oldLine
}

// loadPatches loads one page of files. The file of anchor is moved first, so that it is on the first page.
func (r *request) loadPatches(p *patches, files []history.FileChange, anchor diffAnchor, pathParam string) error {
	if err := r.initSection(&p.Files.State, "files", "file", defaultPageSize); err != nil {
		return err
	}
	if n := slices.IndexFunc(files, anchor.matchesFile); n > 0 {
		files = slices.Concat(files[n:n+1], files[:n], files[n+1:])
	}
	for _, file := range files {
		p.Files.addRecord(&filePatch{FileChange: file})
	}
	rowsLeft := maxRows
	for _, file := range p.Files.Records {
		q := history.PatchQuery{Range: history.Range{From: p.From, To: p.View.Commit.Hash}, File: file.FileChange}
		rowLimit, fileAnchor := min(maxRowsPerFile, rowsLeft), diffAnchor{}
		if anchor.matchesFile(file.FileChange) {
			rowLimit, fileAnchor = maxRows, anchor
			q.Line = anchor.line
		} else {
			params := []string{pathParam, file.Path(), "line", "", "old-line", "", "start", ""}
			file.FileURL = r.buildPinnedURL(r.urlPath, params...) + "#at"
		}
		patch, err := p.View.repo().Patch(r.ctx, q)
		if err := r.diagnostics.FilterIncomplete(err); err != nil {
			return err
		}
		rowsLeft = max(0, rowsLeft-file.loadRows(patch, fileAnchor, rowLimit))
	}
	r.finishSection(&p.Files.State, nil)
	return nil
}

// loadRows stores up to rowLimit rows of patch, including the row of anchor, and returns their count.
func (f *filePatch) loadRows(patch history.Patch, anchor diffAnchor, rowLimit int) (rowCount int) {
	f.Binary = patch.Binary
	anchorRow := slices.IndexFunc(slices.Concat(patch.Hunks...), anchor.matchesLine)
	f.IsAnchor = anchor.path != "" && anchorRow < 0
	shown := pageRange{size: rowLimit}
	if anchorRow >= rowLimit {
		shown.start = anchorRow - rowLimit/2
	}
	n := 0
	for _, hunk := range patch.Hunks {
		var rows []patchRow
		for _, line := range hunk {
			row := patchRow{PatchLine: line, IsAnchor: n == anchorRow}
			if row.Old == 0 {
				f.Added++
			} else if row.New == 0 {
				f.Removed++
			}
			if shown.contains(n) {
				row.Text = truncateRow(row.Text)
				rows = append(rows, row)
			}
			n++
		}
		if len(rows) > 0 {
			f.Hunks = append(f.Hunks, rows)
		}
		rowCount += len(rows)
	}
	f.OmittedCount = n - rowCount
	return rowCount
}

func truncateRow(text string) string {
	if len(text) <= maxRowBytes {
		return text
	}
	end := maxRowBytes
	// A longer run of continuation bytes is invalid UTF-8, so it may be split anywhere.
	for end > maxRowBytes-(utf8.UTFMax-1) && !utf8.RuneStart(text[end]) {
		end--
	}
	return strings.Clone(text[:end]) + " …"
}
