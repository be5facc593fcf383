package outline

import (
	"fmt"

	"github.com/symhist/symhist/history/internal/syntax/extract"
	"github.com/symhist/symhist/history/internal/syntax/treesitter"
)

const (
	// The budget grows with the file size. Real source files need under 50 units per byte. A unit takes about 20 ns.
	baseWork    = 60_000_000
	workPerByte = 100
	// maxWork bounds the time and memory spent on the largest files.
	maxWork = 400_000_000
)

func newBudget(size int) *treesitter.Budget {
	return &treesitter.Budget{Remaining: min(maxWork, baseWork+workPerByte*min(size, maxWork/workPerByte))}
}

// MaxBlockDepth keeps the recursive walk from overflowing the stack, which is fatal and cannot be recovered.
const MaxBlockDepth = 2000

// Errors for a file that exceeds a nesting limit. Each message is meant to follow the file's path.
var (
	ErrTooDeep          = fmt.Errorf("block nesting depth exceeds the limit of %d", MaxBlockDepth)
	ErrContainerTooLong = fmt.Errorf("container name exceeds the limit of %d bytes", extract.MaxContainerLength)
)
