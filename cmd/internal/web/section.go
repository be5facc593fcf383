package web

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"sync"
	"time"
)

// A page may have several sections, each with its own query. They run concurrently, and the page is sent when they
// finish or the section timeout expires. A section that timed out shows its partial result and links to a standalone
// page, which has no section timeout. The script fetches that page and inserts it. Pagination also uses such pages.

const (
	// defaultSectionTimeout is how long a page waits for its sections.
	defaultSectionTimeout = time.Second
	// defaultPageSize is the number of records per page of a section. The parameter n overrides it.
	defaultPageSize = 100
	// maxRows limits the page size of a section regardless of the request, since a page is built in memory.
	maxRows = 20_000
)

// section is one page of a query's records.
type section[T any] struct {
	State   sectionState
	Records []T
}

// sectionState is the metadata of a section.
type sectionState struct {
	// Name is empty if the page does not have the section. Noun names the unit of Total.
	Name, Noun string
	// First and Last are the 1-based numbers of the displayed records.
	First, Last, Total int
	// If IsTimedOut or Error is set, Total is a lower bound.
	IsTimedOut bool
	Error      string
	// StandaloneURL is the URL of this page of the section, without the other sections.
	StandaloneURL, PreviousURL, NextURL string

	// The path filter is a form that submits HiddenParams and PathFilter to Action.
	Action, PathFilter string
	HiddenParams       url.Values

	bounds pageRange
}

// IsComplete reports whether Total counts all records.
func (s sectionState) IsComplete() bool { return !s.IsTimedOut && s.Error == "" }

// IsEmpty reports whether the query completed with no records.
func (s sectionState) IsEmpty() bool { return s.IsComplete() && s.Total == 0 }

// addRecord counts record, and stores it if it is on the requested page.
func (s *section[T]) addRecord(record T) {
	if s.State.bounds.contains(s.State.Total) {
		s.Records = append(s.Records, record)
	}
	s.State.Total++
}

// addRecords calls addRecord for each of records.
func (s *section[T]) addRecords(r *request, records iter.Seq2[T, error]) error {
	return r.visitRecords(records, func(record T) error {
		s.addRecord(record)
		return nil
	})
}

// sectionSpec describes how to load a section of a page of type P.
type sectionSpec[P any] struct {
	state      *sectionState
	name, noun string
	// size, if nonzero, replaces defaultPageSize.
	size int
	// isOnDemand omits the section unless the section parameter requests it.
	isOnDemand bool
	load       func(context.Context, P) error
}

// selectSections returns the spec that the section parameter names, or else the page's default sections.
func (r *request) selectSections[P any](specs []sectionSpec[P]) ([]sectionSpec[P], error) {
	name := r.getParam("section")
	specs = slices.DeleteFunc(specs, func(p sectionSpec[P]) bool {
		return name == "" && p.isOnDemand || name != "" && p.name != name
	})
	if name != "" && len(specs) == 0 {
		return nil, newUsageError("this page has no section %q", name)
	}
	for _, spec := range specs {
		if err := r.initSection(spec.state, spec.name, spec.noun, cmp.Or(spec.size, defaultPageSize)); err != nil {
			return nil, err
		}
	}
	return specs, nil
}

func (r *request) initSection(s *sectionState, name, noun string, defaultSize int) error {
	bounds, err := r.parsePageRange("n", defaultSize, 0)
	bounds.size = min(max(1, bounds.size), maxRows)
	*s = sectionState{Name: name, Noun: noun, bounds: bounds}
	return err
}

// loadSections calls acquire for a queue slot, and then loads the sections of specs concurrently. It returns the HTTP
// status, which is an error status only if all sections failed.
func (r *request) loadSections[P any](page P, specs []sectionSpec[P], acquire func() error) (int, error) {
	specs, err := r.selectSections(specs)
	if err != nil {
		return 0, err
	}
	ctx := r.ctx
	if r.getParam("section") == "" {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(r.ctx, r.server.sectionTimeout)
		defer cancel()
	}
	isTimeout := func(err error) bool { return errors.Is(err, context.DeadlineExceeded) && r.ctx.Err() == nil }
	acquireErr := r.runWithContext(ctx, acquire)
	if acquireErr != nil && !isTimeout(acquireErr) {
		return 0, acquireErr
	}
	errs := slices.Repeat([]error{acquireErr}, len(specs))
	if acquireErr == nil {
		var wg sync.WaitGroup
		for n, spec := range specs {
			wg.Go(func() { errs[n] = catchPanic(func() error { return spec.load(ctx, page) }) })
		}
		wg.Wait()
	}
	for n, spec := range specs {
		spec.state.IsTimedOut = isTimeout(errs[n])
		if spec.state.IsTimedOut {
			errs[n] = nil
		}
		r.finishSection(spec.state, errs[n])
		r.setStandaloneLinks(spec.state)
	}
	if slices.Contains(errs, nil) || len(specs) == 0 {
		return http.StatusOK, nil
	}
	return getHTTPStatus(errs[0]), nil
}

// runWithContext runs work with r.ctx temporarily replaced by ctx.
func (r *request) runWithContext(ctx context.Context, work func() error) error {
	original := r.ctx
	defer func() { r.ctx = original }()
	r.ctx = ctx
	return work()
}

// finishSection sets the error, the record numbers and the pagination links of s.
func (r *request) finishSection(s *sectionState, loadErr error) {
	if loadErr != nil {
		s.Error = r.reportFormError(loadErr)
		if isInternalError(loadErr) {
			r.diagnostics.AddWarning("A section of this page failed: " + s.Error)
		}
	}
	bounds := s.bounds
	s.First = bounds.start + 1
	s.Last = min(s.Total, bounds.start+bounds.size)
	if bounds.start > 0 {
		s.PreviousURL = r.buildSectionURL(s.Name, bounds.getPreviousStart(s.Total))
	}
	if s.Last < s.Total {
		s.NextURL = r.buildSectionURL(s.Name, s.Last)
	}
}

func (r *request) setStandaloneLinks(s *sectionState) {
	s.StandaloneURL = r.buildSectionURL(s.Name, s.bounds.start)
	s.Action = r.urlPath
	s.PathFilter = r.getParam("under")
	s.HiddenParams = r.copyParamsExcept("start", "under", "pin")
	s.HiddenParams.Set("section", s.Name)
}

// buildSectionURL returns the standalone URL of the section name, beginning at the record start.
func (r *request) buildSectionURL(name string, start int) string {
	return r.buildPinnedURL(r.urlPath, "section", name, "start", strconv.Itoa(start))
}

// getPathFilter returns the pathspecs of the sections' path filter.
func (r *request) getPathFilter() []string { return r.getParamList("under") }
