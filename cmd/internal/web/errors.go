package web

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/symhist/symhist/cmd/internal/ops"
	"github.com/symhist/symhist/history"
)

func newUsageError(format string, args ...any) error {
	return &ops.UsageError{Cause: fmt.Errorf(format, args...)}
}

func getHTTPStatus(err error) int {
	_, isUsageError := errors.AsType[*ops.UsageError](err)
	_, isAmbiguous := errors.AsType[*history.AmbiguousError](err)
	switch {
	case matchesAny(err, context.DeadlineExceeded, context.Canceled):
		return http.StatusServiceUnavailable
	case isUsageError, isAmbiguous,
		matchesAny(err, history.ErrPattern, history.ErrUnknownRevision, history.ErrNoRelease, history.ErrRules):
		return http.StatusBadRequest
	case matchesAny(err, history.ErrNotFound, history.ErrDirectory, history.ErrNoCommits):
		return http.StatusNotFound
	}
	return http.StatusInternalServerError
}

func matchesAny(err error, targets ...error) bool {
	return slices.ContainsFunc(targets, func(target error) bool { return errors.Is(err, target) })
}

// isInternalError reports whether err is specific to a project, such as a corrupt pack, and not to the request.
func isInternalError(err error) bool { return getHTTPStatus(err) == http.StatusInternalServerError }

// catchPanic runs work and converts a panic to an error, so that it fails one request and not the server.
func catchPanic(work func() error) (err error) {
	// Packs are memory-mapped. Reading a truncated one causes a memory fault, which would terminate the process.
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		cause := recover()
		if fault, ok := cause.(interface{ Addr() uintptr }); ok {
			err = fmt.Errorf("a pack or an index file was truncated while it was being read (at %#x)", fault.Addr())
		} else if cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	return work()
}

// apiError is the body of an API route's error.
type apiError struct {
	Error string `json:"error"`
	// Candidates are the matching definitions, if the name to trace is ambiguous.
	Candidates []history.Definition `json:"candidates,omitempty"`
}

// retryAfterSeconds is the value of the Retry-After header after a timeout.
const retryAfterSeconds = "5"

// describeError returns the user-facing message for cause, and whether it is a timeout.
func (r *request) describeError(cause error) (message string, isTimeout bool) {
	if !matchesAny(cause, context.DeadlineExceeded, context.Canceled) {
		return cause.Error(), false
	}
	if errors.Is(context.Cause(r.ctx), context.DeadlineExceeded) {
		return "The request timed out. If the index is still being built, retry when that is done.", true
	}
	return "The request was canceled, or the server is shutting down.", false
}

// abortResponse ends a response whose status is already sent, so that the client detects the truncation.
func (r *request) abortResponse(message string) {
	if r.body != nil {
		r.body.sendErrorLine(message)
	}
	panic(http.ErrAbortHandler) // net/http then closes the connection
}

// sendError sends the error response for cause.
func (r *request) sendError(cause error) {
	status := getHTTPStatus(cause)
	message, isTimeout := r.describeError(cause)
	if r.hasSentHeaders {
		r.abortResponse(message)
	}
	if isTimeout {
		r.w.Header().Set("Retry-After", retryAfterSeconds)
	}
	err := catchPanic(func() error {
		if !strings.HasPrefix(r.http.URL.Path, "/api/") {
			return r.sendPage(status, "error", http.StatusText(status), r.reportFormError(cause))
		}
		response := apiError{Error: message}
		if ambiguous, ok := errors.AsType[*history.AmbiguousError](cause); ok {
			response.Candidates = ambiguous.Candidates
		}
		return r.sendJSON(status, response)
	})
	if err != nil && r.hasSentHeaders {
		r.abortResponse(message)
	}
	if err != nil {
		http.Error(r.w, message, status)
	}
}
