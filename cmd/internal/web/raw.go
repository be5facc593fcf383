package web

import (
	"io"
	"mime"
	"net/http"
	"path"
	"strconv"

	"github.com/symhist/symhist/cmd/internal/render"
)

func (r *request) handleRaw() error {
	return r.sendFile(r.http.PathValue("project"), r.http.PathValue("path"), false)
}

func (r *request) handleDownload() error {
	return r.sendFile(r.http.PathValue("project"), r.http.PathValue("path"), true)
}

// sendFile sends the content of file, with headers that prevent a browser from executing it.
func (r *request) sendFile(project, file string, asAttachment bool) error {
	v, err := r.openView(project)
	if err != nil {
		return err
	}
	content, size, err := r.openFileContent(v, file)
	if err != nil {
		return err
	}
	defer content.Close()
	header := r.w.Header()
	header.Set("Content-Type", plainText)
	header.Set("Content-Length", strconv.FormatInt(size, 10))
	header.Set("Content-Security-Policy", "default-src 'none'; sandbox")
	if asAttachment {
		name := map[string]string{"filename": render.Sanitize(path.Base(file))}
		header.Set("Content-Type", "application/octet-stream")
		header.Set("Content-Disposition", mime.FormatMediaType("attachment", name))
	}
	r.sendHeaders(http.StatusOK)
	_, err = io.Copy(clientWriter{w: r.w}, content)
	return err
}

// isLargeFile reports whether a file needs a queue slot while it is open, since it may be entirely in memory.
func isLargeFile(size int64) bool { return size > maxBufferedResponse }

// openFileContent opens file. The request keeps a queue slot only if the file is large.
func (r *request) openFileContent(v *view, file string) (content io.ReadCloser, size int64, err error) {
	content, size, err = v.repo().OpenFile(r.ctx, v.getRevision(), file)
	if err != nil {
		return nil, 0, err
	}
	if !isLargeFile(size) {
		r.releaseSlot()
		return content, size, nil
	}
	if r.tryAcquireSlot(largeFileQueue) {
		return content, size, nil
	}
	_ = content.Close() // free the memory while waiting; nothing was read
	if err := r.acquireSlot(largeFileQueue); err != nil {
		return nil, 0, err
	}
	return v.repo().OpenFile(r.ctx, v.getRevision(), file)
}
