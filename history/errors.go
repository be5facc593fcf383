package history

import (
	"errors"
	"fmt"
	"strings"

	"github.com/symhist/symhist/history/internal/analysis/release"
	"github.com/symhist/symhist/history/internal/checkconfig"
	"github.com/symhist/symhist/history/internal/executor"
	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/querylang"
	"github.com/symhist/symhist/store"
)

// Errors to test for with errors.Is.
var (
	ErrNotRepository    = repo.ErrNotRepository
	ErrUnsafeRepository = repo.ErrUnsafe
	ErrUnknownRevision  = repo.ErrUnknownRevision
	ErrNoCommits        = repo.ErrNoCommits
	ErrNoRelease        = release.ErrNoRelease
	ErrPattern          = querylang.ErrPattern
	ErrRules            = checkconfig.ErrInvalid
	ErrDamagedIndex     = store.ErrCorrupt
	ErrForeignIndexDir  = store.ErrExternalFile
	ErrNotFound         = executor.ErrNotFound
	ErrDirectory        = executor.ErrDirectory
	ErrIncomplete       = errors.New("the result is incomplete")
	ErrClosed           = executor.ErrClosed
)

// IncompleteError is the last value yielded by a query that could not read all the data that it needed.
type IncompleteError struct {
	Reasons []string // sorted, each naming a file or a commit
}

// Error returns the first few reasons, and the number of remaining ones.
func (e *IncompleteError) Error() string {
	const maxListed = 3
	text := ErrIncomplete.Error() + ": " + strings.Join(e.Reasons[:min(maxListed, len(e.Reasons))], "; ")
	if len(e.Reasons) > maxListed {
		text += fmt.Sprintf("; and %d more", len(e.Reasons)-maxListed)
	}
	return text
}

// Unwrap returns ErrIncomplete.
func (*IncompleteError) Unwrap() error { return ErrIncomplete }
