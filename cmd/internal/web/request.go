package web

import (
	"context"
	"errors"
	"iter"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"time"

	"github.com/symhist/symhist/cmd/internal/diagnostics"
)

// request is one HTTP request, and the state of its response.
type request struct {
	server *Server
	http   *http.Request
	w      http.ResponseWriter
	// ctx is canceled on timeout, and its queries report to diagnostics.
	ctx    context.Context
	params url.Values
	// urlPath is the escaped path of the page being served. It changes if another page is served instead.
	urlPath string
	// invalidField is the name of the form field that caused an error.
	invalidField string
	// timer cancels ctx.
	timer *time.Timer
	// queue is the queue in which the request has a slot.
	queue queue
	// releasePermit may be called at any time, and is idempotent.
	releasePermit func()

	views       []*view
	diagnostics diagnostics.Collector
	// occurrenceCount is the number of occurrences that a search has stored for the response.
	occurrenceCount int
	body            *responseBody // nil until the response is started
	// hasSentHeaders indicates that the status is sent, so an error response is no longer possible.
	hasSentHeaders bool
}

// resetTimeout replaces the request's remaining time with timeout.
func (r *request) resetTimeout(timeout time.Duration) { r.timer.Reset(timeout) }

// normalizeRevisionParam renames OpenGrok's parameter r to rev. The command routes accept both names.
func (r *request) normalizeRevisionParam() error {
	short := r.getParam("r")
	if short == "" || r.http.PathValue("command") != "" {
		return nil
	}
	if long := r.getParam("rev"); long != "" && long != short {
		return newUsageError("r and rev are aliases, but have the different values %q and %q", short, long)
	}
	r.params.Del("r")
	r.params.Set("rev", short)
	return nil
}

// getParam returns the value of the first of names that is not empty.
func (r *request) getParam(names ...string) string {
	for _, name := range names {
		if value := r.params.Get(name); value != "" {
			return value
		}
	}
	return ""
}

// getParamList returns all values of the parameters names, except the empty ones that a form sends.
func (r *request) getParamList(names ...string) []string {
	var values []string
	for _, name := range names {
		values = append(values, r.params[name]...)
	}
	return slices.DeleteFunc(values, func(value string) bool { return value == "" })
}

func (r *request) getBoolParam(name string) bool {
	value := r.params.Get(name)
	return r.params.Has(name) && value != "false" && value != "0"
}

// unlimited exceeds any displayable record count, and is small enough that sums do not overflow.
const unlimited = 1 << 30

func (r *request) parseIntParam(name string, defaultValue int) (int, error) {
	text := r.params.Get(name)
	if text == "" {
		return defaultValue, nil
	}
	n, err := strconv.Atoi(text)
	if err != nil || n < 0 {
		return 0, newUsageError("%s must be a non-negative integer, got %q", name, text)
	}
	return min(n, unlimited), nil
}

// collectRecords returns all of records. An incomplete result is not an error.
func (r *request) collectRecords[T any](records iter.Seq2[T, error]) (all []T, err error) {
	err = r.visitRecords(records, func(record T) error {
		all = append(all, record)
		return nil
	})
	return all, err
}

// errStopVisiting ends visitRecords without an error.
var errStopVisiting = errors.New("no more records are needed")

// visitRecords calls visit for each record until it returns an error. An incomplete result is not an error.
func (r *request) visitRecords[T any](records iter.Seq2[T, error], visit func(T) error) error {
	for record, err := range records {
		if err != nil {
			return r.diagnostics.FilterIncomplete(err)
		}
		if err := visit(record); errors.Is(err, errStopVisiting) {
			break
		} else if err != nil {
			return err
		}
	}
	return nil
}
