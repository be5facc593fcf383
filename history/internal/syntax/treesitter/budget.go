package treesitter

import "errors"

// Budget is the remaining work allowed for one query on one file. Work is counted, not timed, so the limit is
// independent of the machine and its load. A cached excerpt is charged its original parse cost, so the limit is also
// independent of earlier queries.
//
// One unit of work is one byte read by the parser, or one token scanned by a splitter. The parser's other operations
// are converted to these units.
type Budget struct {
	Remaining int
}

const (
	// workPerProgressReport is the cost of 100 parser actions. One action takes about as long as reading 20 bytes.
	workPerProgressReport = 2000
	// allocatedBytesPerWork converts the parser's copying during error recovery to work units.
	allocatedBytesPerWork = 16
)

// ChargeWork subtracts work from the budget.
func (b *Budget) ChargeWork(work int) { b.Remaining -= work }

// IsExceeded reports whether more work was charged than the budget allows.
func (b *Budget) IsExceeded() bool { return b.Remaining < 0 }

// TryCharge charges work and reports whether the budget covered it. A scan that stops on false may return any value,
// because the query then fails with ErrBudgetExceeded.
func (b *Budget) TryCharge(work int) bool {
	b.ChargeWork(work)
	return !b.IsExceeded()
}

// ErrBudgetExceeded is the error of a parse or a query that exhausts its Budget. Its message follows the file's path.
var ErrBudgetExceeded = errors.New("parsing exceeds the work limit for this file size")
