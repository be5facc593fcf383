// Package diagnostics collects what a query reports besides its records.
//
// A warning is a reason why the result is incomplete, such as an unreadable object. A notice is information that does
// not make the result incomplete. A persistent notice applies to later queries too, so a repository shows it only once.
package diagnostics

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/symhist/symhist/diff"
)

// ErrNoParser is the error of any parse in a build without tree-sitter.
var ErrNoParser = errors.New("kinds, scopes and definitions require a build with a C compiler (CGO_ENABLED=1)")

// Report collects the diagnostics and progress of one query. It is safe for concurrent use.
// Any of its callbacks may be nil.
type Report struct {
	// OnWarning is called once with each incomplete-result warning.
	OnWarning func(reason string)
	// OnNotice is called once with each notice about this query.
	OnNotice func(text string)
	// OnPersistentNotice is called once with each notice that also applies to later queries.
	OnPersistentNotice func(text string)
	// OnProgress is called with the query's progress.
	OnProgress func(done, total int, unit Unit)

	warnings, notices sync.Map // sets of strings
}

// AddWarning records a reason why the result is incomplete.
func (r *Report) AddWarning(format string, args ...any) {
	emitOnce(&r.warnings, r.OnWarning, format, args)
}

// AddNotice reports a notice about this query.
func (r *Report) AddNotice(format string, args ...any) {
	emitOnce(&r.notices, r.OnNotice, format, args)
}

// AddPersistentNotice reports a notice about the repository or the program.
func (r *Report) AddPersistentNotice(format string, args ...any) {
	emitOnce(&r.notices, r.OnPersistentNotice, format, args)
}

func emitOnce(seen *sync.Map, callback func(string), format string, args []any) {
	text := fmt.Sprintf(format, args...)
	if _, isDuplicate := seen.LoadOrStore(text, nil); !isDuplicate && callback != nil {
		callback(text)
	}
}

// AddParseError reports err, from parsing the outline of path, as a notice or a warning. A nil err is ignored.
func (r *Report) AddParseError(path string, err error) {
	switch {
	case errors.Is(err, ErrNoParser):
		r.AddPersistentNotice("%v; every word of code is listed as a reference", err)
	case err != nil:
		r.AddWarning("%s: %v", path, err)
	}
}

// AddTruncations adds a warning for each part of a diff that was too large to compute in full.
func (r *Report) AddTruncations(truncations ...diff.Truncation) {
	for _, truncation := range truncations {
		r.AddWarning("%s", truncation)
	}
}

// ListWarnings returns the incomplete-result warnings, sorted.
func (r *Report) ListWarnings() []string {
	var reasons []string
	for reason := range r.warnings.Range {
		reasons = append(reasons, reason.(string))
	}
	slices.Sort(reasons)
	return reasons
}

// Unit is the unit in which progress is counted.
type Unit string

// The progress units.
const (
	UnitFiles   Unit = "files"
	UnitCommits Unit = "commits"
	UnitSymbols Unit = "symbols"
)

// StartProgress starts a progress counter, and returns the function that advances it.
// The total is 0 if it is unknown.
func (r *Report) StartProgress(total int, unit Unit) (advance func(delta int)) {
	var done atomic.Int64
	return func(delta int) {
		if r.OnProgress != nil {
			r.OnProgress(int(done.Add(int64(delta))), total, unit)
		}
	}
}
