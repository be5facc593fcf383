// Package executor runs queries. It resolves a query's revisions, paths and symbols, and connects the index, name
// resolution and the analysis package of the query.
//
// An Executor runs the queries of one repository, and an Execution is the state of one of them. An attempt is one call
// of the query's function; a corrupt index is rebuilt, and causes another attempt. A request is a parsed Selection, and
// its origin is the snapshot in which its qualified names and its location are resolved.
//
// The caller defines the records. A query whose results retain whole files takes a conversion function, and calls it
// concurrently while the files are open. Any other query returns or emits the types of the analysis packages.
package executor

import (
	"context"
	"errors"
	"sync"

	"github.com/symhist/symhist/history/internal/diagnostics"
	"github.com/symhist/symhist/history/internal/filecache"
	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/git/revision"
	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/index"
	"github.com/symhist/symhist/history/internal/memo"
)

// Errors to test for with errors.Is.
var (
	ErrNotFound  = errors.New("not found")
	ErrDirectory = errors.New("is a directory")
	ErrClosed    = errors.New("the repository has been closed")
)

// Executor runs the queries of one repository. It is safe for concurrent use.
type Executor struct {
	Git   *repo.Repo
	Index *index.Index
	// NewReport returns the collector of diagnostics for a query with the context ctx.
	NewReport func(ctx context.Context) *diagnostics.Report
	// NewIncompleteError returns the error that ends a query that has reported warnings.
	NewIncompleteError func(warnings []string) error
	// MaxOccurrencesPerRound, unless it is 0, overrides the number of occurrences that a diff pairs at a time.
	MaxOccurrencesPerRound int

	// mu ensures that no query starts once Close is waiting.
	mu       sync.Mutex
	isClosed bool
	running  sync.WaitGroup
}

// Close waits for running queries, and then closes Index and Git. Later queries fail with ErrClosed.
func (x *Executor) Close() error {
	x.mu.Lock()
	x.isClosed = true
	x.mu.Unlock()
	x.running.Wait()
	return errors.Join(x.Index.Close(), x.Git.Close())
}

// Execution is the state of one running query.
type Execution struct {
	Reader    *snapshot.Reader
	Cache     *filecache.Cache
	Revisions *revision.Resolver
	Access    *index.Access

	executor   *Executor
	report     *diagnostics.Report
	getMailmap func() (repo.Mailmap, error)
	commits    memo.Memo[repo.Hash, Commit]
	// pathspecs are those that the query has parsed. One that queries git for attributes can fail at any time.
	pathspecs []repo.Pathspec
	// submodules is nil unless the query reads submodules.
	submodules *repo.SubmoduleExpander
}

// execute calls run with a new Execution, and releases its resources afterwards.
func (x *Executor) execute(ctx context.Context, run func(*Execution) error) error {
	if err := x.registerQuery(); err != nil {
		return err
	}
	defer x.running.Done()
	report := x.NewReport(ctx)
	git, err := x.Git.WithReplacements(ctx, report.AddPersistentNotice)
	if err != nil {
		return err
	}
	reader := &snapshot.Reader{Git: git, Report: report}
	e := &Execution{
		Reader:     reader,
		Cache:      filecache.New(reader),
		Revisions:  revision.NewResolver(reader),
		Access:     x.Index.NewAccess(reader),
		executor:   x,
		report:     report,
		getMailmap: sync.OnceValues(func() (repo.Mailmap, error) { return git.ReadMailmap(ctx) }),
	}
	defer e.releaseResources()
	return run(e)
}

// registerQuery increments the count of running queries, or returns ErrClosed.
func (x *Executor) registerQuery() error {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.isClosed {
		return ErrClosed
	}
	x.running.Add(1)
	return nil
}

func (e *Execution) releaseResources() {
	e.Access.Release()
	if e.submodules != nil {
		_ = e.submodules.Close() // the submodules were only read
	}
}

// getFinalError returns any pathspec or incomplete-result error of an execution that otherwise succeeded.
func (e *Execution) getFinalError() error {
	for _, paths := range e.pathspecs {
		if err := paths.Err(); err != nil {
			return err
		}
	}
	if warnings := e.report.ListWarnings(); len(warnings) > 0 {
		return e.executor.NewIncompleteError(warnings)
	}
	return nil
}
