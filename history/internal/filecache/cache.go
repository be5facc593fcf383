// Package filecache is a query's only access to the text of a file version, and to what the parser derives from it:
// labels, outlines and summaries.
//
// A query may cover many revisions, which share nearly all their files. So a query has one Cache, which is keyed by
// file version (a path and a blob), and the Files of each revision are a view of it.
//
// A method of Cache whose name starts with Get or Find caches its result within one memory budget, and the caller must
// not modify that result. The other methods retain nothing. They are for a scan that visits each file version once,
// and would only evict the values that are reused.
package filecache

import (
	"errors"

	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/memo"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/outline"
	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// ErrUnavailable means that a file is absent, unreadable or unparsable. It does not make the query fail.
var ErrUnavailable = errors.New("the file is not available")

// Cache reads and parses the file versions of one query. It is safe for concurrent use.
type Cache struct {
	*snapshot.Reader
	// Budget limits the values below. A caller's memo of other data derived from file versions must share it.
	Budget *memo.Budget

	texts          memo.Memo[snapshot.Version, *lex.File]
	summaries      memo.Memo[snapshot.Version, *summary.Summary]
	rangeSummaries memo.Memo[rangeKey, *summary.Summary]
	nameOutlines   memo.Memo[nameKey, *outline.Outline]
	bloomFilters   memo.Memo[snapshot.Version, bloomFilter]
}

// The memory budget of a Cache, and the estimated sizes of a text with its tokens and of a parsed definition.
const (
	maxBytes           = 128 << 20
	bytesPerTextByte   = 4
	bytesPerDefinition = 700
)

// New returns an empty cache.
func New(reader *snapshot.Reader) *Cache {
	c := &Cache{Reader: reader, Budget: memo.NewBudget(maxBytes)}
	c.texts.Budget, c.summaries.Budget = c.Budget, c.Budget
	c.rangeSummaries.Budget, c.nameOutlines.Budget = c.Budget, c.Budget
	return c
}

// ReadFile returns the text of version, or nil if it is unreadable, which adds a warning. A zero blob is an empty file.
func (c *Cache) ReadFile(version snapshot.Version) (*lex.File, error) {
	return c.ReadFileBuffered(version, new(snapshot.Buffer))
}

// ReadFileBuffered is like ReadFile, but the text aliases buffer, and is valid only until that is reused.
func (c *Cache) ReadFileBuffered(version snapshot.Version, buffer *snapshot.Buffer) (*lex.File, error) {
	return c.ReadSource(version, buffer)
}

// ReadChange calls ReadFile for the old and the new file version of change.
func (c *Cache) ReadChange(change repo.Change) (before, after *lex.File, err error) {
	oldVersion, newVersion := snapshot.GetVersions(change)
	if before, err = c.ReadFile(oldVersion); err != nil {
		return nil, nil, err
	}
	after, err = c.ReadFile(newVersion)
	return before, after, err
}

// GetText is ReadFile with caching, so its callers also share the tokens of the text.
func (c *Cache) GetText(version snapshot.Version) (*lex.File, error) {
	return c.texts.Get(version, func() (*lex.File, int, error) {
		text, err := c.ReadFile(version)
		if text == nil {
			return nil, 0, err
		}
		return text, bytesPerTextByte * len(text.Text), nil
	})
}
