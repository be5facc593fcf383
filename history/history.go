// Package history queries the history of symbols in a git repository: where a symbol occurs at any revision, what
// changed between two revisions, and which commit introduced each occurrence.
//
// Open a Repository and call its query methods. Calling Update first is optional: a query reads the trees directly, or
// adds the commits that it needs to the index. Queries stream their records, stop when their context is canceled, and
// never print.
//
// A query that could not read all the data that it needed yields the records that it found, and then an error that
// matches ErrIncomplete. Any other error ends the stream immediately.
//
// A symbol is an identifier, and an occurrence is one instance of it in a file. A snapshot is the set of files at a
// commit, in a tree, or in the work tree. A notice is an informational message that does not affect the result. A
// record marked Unsure is unresolved: name resolution could neither confirm nor rule out that it matches the query.
package history

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/go-git/go-git/v5/plumbing/storer"

	"github.com/symhist/symhist/history/internal/executor"
	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/index"
)

// Options configures Open and OpenStorage. The zero value is ready to use.
type Options struct {
	// IndexDir is the directory of the index. It defaults to symhist/ in the common git directory or, if that is
	// read-only, to a subdirectory of the user's cache directory.
	IndexDir string
	// IgnoreGitEnv makes Open ignore GIT_DIR and git's other environment variables. GIT_CONFIG_* still apply to
	// safe.directory and safe.bareRepository.
	IgnoreGitEnv bool
	// Progress, if set, is called with the progress of an index update. Calls are never concurrent.
	Progress func(Progress)
	// Notice, if set, is called with one-line messages for the user, such as that the index is being rebuilt.
	Notice func(string)
}

// Progress is the progress of an index update, in commits.
type Progress struct {
	Done int
	// Total may still increase while Done is 0.
	Total int
	// Finished is set in an update's last report, whether or not it succeeded.
	Finished bool
}

// Repository is an open git repository and its index. It is safe for concurrent use.
type Repository struct {
	executor *executor.Executor
	options  Options
	// tempDir, if set, is a directory that Close deletes.
	tempDir     string
	sentNotices sync.Map // the set of notices that are sent only once
}

// Open opens the repository that contains dir, discovering it as git does. It fails with ErrUnsafeRepository if git
// would reject it under safe.directory or safe.bareRepository.
func Open(dir string, options Options) (*Repository, error) {
	getenv := os.Getenv
	if options.IgnoreGitEnv {
		getenv = func(string) string { return "" }
	}
	git, err := repo.Open(cmp.Or(dir, "."), getenv)
	if err != nil {
		return nil, err
	}
	return newRepository(git, cmp.Or(options.IndexDir, index.GetDefaultDir(git.CommonDir)), options)
}

// Storage is the part of a go-git repository that this package reads. The Storer of a git.Repository implements it.
type Storage interface {
	storer.EncodedObjectStorer
	storer.ReferenceStorer
}

// OpenStorage opens a go-git repository, on disk or in memory. Without Options.IndexDir, the index is stored in a
// temporary directory until Close. storage is never modified or closed; nothing else may use it during a query unless
// it is safe for concurrent use.
//
// Every query works, but there is no work tree, staging area or submodule, and git's configuration is not read.
// Revisions that only git can resolve, such as "main@{1}", are errors. For a repository on disk, Open is faster.
func OpenStorage(storage Storage, options Options) (*Repository, error) {
	git := repo.OpenStorage(storage)
	if options.IndexDir != "" {
		return newRepository(git, options.IndexDir, options)
	}
	tempDir, err := os.MkdirTemp("", "symhist-index-")
	if err != nil {
		return nil, fmt.Errorf("create a temporary directory for the index: %w", err)
	}
	r, err := newRepository(git, tempDir, options)
	if err != nil {
		return nil, errors.Join(err, os.Remove(tempDir))
	}
	r.tempDir = tempDir
	return r, nil
}

func newRepository(git *repo.Repo, indexDir string, options Options) (*Repository, error) {
	indexDir, err := filepath.Abs(indexDir)
	if err != nil {
		return nil, errors.Join(err, git.Close())
	}
	r := &Repository{options: options}
	r.executor = &executor.Executor{
		Git:                git,
		Index:              &index.Index{Dir: indexDir, OnProgress: r.reportProgress, OnNotice: r.sendNotice},
		NewReport:          r.newReport,
		NewIncompleteError: func(warnings []string) error { return &IncompleteError{Reasons: warnings} },
	}
	return r, nil
}

// Close waits for running queries, and then releases the index and the pack files. Later queries fail with ErrClosed.
// Calling it inside a loop over a query's records deadlocks.
func (r *Repository) Close() error {
	return errors.Join(r.executor.Close(), os.RemoveAll(r.tempDir))
}

// Root returns the root of the work tree or, if there is none, the git directory. It is empty after OpenStorage.
func (r *Repository) Root() string { return cmp.Or(r.executor.Git.WorkTree, r.executor.Git.GitDir) }

// HasWorkTree reports whether the repository has a work tree.
func (r *Repository) HasWorkTree() bool { return r.executor.Git.WorkTree != "" }

// Prefix returns the opened directory relative to the repository root: "" or "dir/". Pathspecs are relative to it; the
// paths in records are relative to the root.
func (r *Repository) Prefix() string { return r.executor.Git.Prefix }
