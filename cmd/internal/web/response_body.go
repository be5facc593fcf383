package web

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
)

// A response of up to maxBufferedResponse bytes is buffered, so an error can still replace it, and all its warnings are
// in its headers.
//
// A larger response is streamed. Its headers have the diagnostics known when streaming began, and its trailers have all
// of them. Few clients read trailers, so if the query fails later, or becomes incomplete without a warning in the
// headers, a last line gives the reason and the connection is aborted. Every client detects that.

const (
	// maxBufferedResponse is the maximum number of bytes buffered for a client.
	maxBufferedResponse = 1 << 20
	// chunkSize is the size of each write, and stallTimeout the deadline for that write.
	chunkSize    = 32 << 10
	stallTimeout = 20 * time.Second
	// streamTimeout is the timeout of a streamed response, including the time spent waiting for the client.
	streamTimeout = 5 * time.Minute
)

// responseBody is a writer for the body of a response. Call finish after the last write.
type responseBody struct {
	request     *request
	status      int
	contentType string

	buffer bytes.Buffer
	// stream is nil until the body exceeds maxBufferedResponse.
	stream *bufio.Writer
	// hasWarningHeader indicates that the headers of a streamed response contained a warning.
	hasWarningHeader bool
	isMidLine        bool
}

func (r *request) newBody(status int, contentType string) *responseBody {
	r.body = &responseBody{request: r, status: status, contentType: contentType}
	return r.body
}

func (b *responseBody) Write(data []byte) (int, error) {
	if b.stream == nil && b.buffer.Len()+len(data) > maxBufferedResponse {
		b.startStream()
	}
	if b.stream == nil {
		b.trackLineEnd(data)
		return b.buffer.Write(data)
	}
	written := 0
	for chunk := range slices.Chunk(data, chunkSize) {
		// A page is one large write, so a slow client could otherwise keep its slot past the timeout.
		if err := b.request.ctx.Err(); err != nil {
			return written, err
		}
		b.trackLineEnd(chunk)
		n, err := b.stream.Write(chunk)
		written += n
		if err != nil {
			return written, err
		}
	}
	return written, nil
}

func (b *responseBody) trackLineEnd(data []byte) {
	if len(data) > 0 {
		b.isMidLine = data[len(data)-1] != '\n'
	}
}

// startStream keeps a queue slot, since the query uses memory until the client has read everything. It moves to
// streamQueue if that has a free slot. Otherwise, the request keeps its current slot and timeout.
func (b *responseBody) startStream() {
	r := b.request
	if r.tryAcquireSlot(streamQueue) {
		r.resetTimeout(streamTimeout)
	}
	r.w.Header().Set("Content-Type", b.contentType)
	r.w.Header().Set("Trailer", warningHeader+", "+noticeHeader)
	r.sendHeaders(b.status)
	b.hasWarningHeader = r.w.Header().Get(warningHeader) != ""
	b.stream = bufio.NewWriterSize(clientWriter{w: r.w}, chunkSize)
	_, _ = b.stream.Write(b.buffer.Bytes()) // the stream stores the error
	b.buffer = bytes.Buffer{}
}

func (b *responseBody) finish() error {
	r := b.request
	if b.stream == nil {
		r.sendResponse(b.status, b.contentType, b.buffer.Bytes())
		return nil
	}
	if warnings := r.diagnostics.ListWarnings(); len(warnings) > 0 && !b.hasWarningHeader {
		return errors.New(strings.Join(warnings, "; "))
	}
	if err := b.stream.Flush(); err != nil {
		return err
	}
	// Headers set now are sent as trailers.
	r.w.Header().Del(warningHeader)
	r.w.Header().Del(noticeHeader)
	r.addDiagnosticHeaders()
	return nil
}

// sendErrorLine ends a streamed response with a JSON error line, regardless of the response format. Write errors are
// ignored, since the connection is about to be aborted.
func (b *responseBody) sendErrorLine(message string) {
	if b.stream == nil {
		return
	}
	if b.isMidLine {
		_, _ = fmt.Fprintln(b.stream)
	}
	_ = writeJSON(b.stream, apiError{Error: message})
	_ = b.stream.Flush()
	_ = http.NewResponseController(b.request.w).Flush()
}

// clientWriter writes to a client in chunks, and fails if one takes longer than stallTimeout.
type clientWriter struct{ w http.ResponseWriter }

func (c clientWriter) Write(data []byte) (int, error) {
	written := 0
	for chunk := range slices.Chunk(data, chunkSize) {
		// This fails for a closed connection, which the write then reports.
		_ = http.NewResponseController(c.w).SetWriteDeadline(time.Now().Add(stallTimeout))
		n, err := c.w.Write(chunk)
		written += n
		if err != nil {
			return written, err
		}
	}
	return written, nil
}
