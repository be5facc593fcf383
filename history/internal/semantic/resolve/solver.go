package resolve

import "fmt"

// solver evaluates one top-level query on one goroutine.
//
// Queries are recursive and may be cyclic: in "a = b; b = a" the value of a depends on itself. A query that is already
// in progress, or exceeds a limit, is cut off and returns the zero value, which is unknown. A result that depends on a
// cutoff varies with the entry point, so it is cached in this solver only, while all other results are shared. This
// makes results independent of query order.
type solver struct {
	*Resolver
	inProgress     map[queryKey]bool
	partialResults map[queryKey]any
	cutoffCount    int
	stepCount      int
}

// Handwritten code stays far below these limits.
const (
	maxDepth = 2_000
	maxSteps = 500_000
)

// queryKey is the cache key of a memoized query: its kind, and the tokens or name that it applies to.
type queryKey struct {
	kind   string
	tokens span
	name   string
}

// solve runs work with a new solver. It recovers from a panic in work, and reports it through Err.
func (r *Resolver) solve(work func(s *solver)) {
	defer func() {
		if cause := recover(); cause != nil {
			r.recordError(fmt.Errorf("internal error in symhist during name resolution: %v", cause))
		}
	}()
	work(&solver{Resolver: r, inProgress: map[queryKey]bool{}, partialResults: map[queryKey]any{}})
}

// exceedsStepLimit counts a step, and reports whether the count exceeds maxSteps.
func (s *solver) exceedsStepLimit() bool {
	s.stepCount++
	if s.stepCount > maxSteps {
		s.cutoffCount++
	}
	return s.stepCount > maxSteps
}

// memoize returns the cached result of q, calling compute if there is none.
func memoize[T any](s *solver, q queryKey, compute func() T) (result T) {
	if cached, found := s.results.Load(q); found {
		return cached.(T)
	}
	if cached, found := s.partialResults[q]; found {
		s.cutoffCount++
		return cached.(T)
	}
	if s.inProgress[q] || len(s.inProgress) >= maxDepth || s.exceedsStepLimit() {
		s.cutoffCount++
		return result
	}
	cutoffsBefore := s.cutoffCount
	s.inProgress[q] = true
	result = compute()
	delete(s.inProgress, q)
	if s.cutoffCount == cutoffsBefore {
		s.results.Store(q, result)
	} else {
		s.partialResults[q] = result
	}
	return result
}

func newTokenQuery(kind string, t token) queryKey { return queryKey{kind: kind, tokens: newSpan(t, t)} }
