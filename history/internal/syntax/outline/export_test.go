package outline

import (
	"maps"
	"slices"

	"github.com/symhist/symhist/history/internal/syntax/extract"
	"github.com/symhist/symhist/history/internal/syntax/lex"
)

// The external tests need these internals, and import languages for the grammars.
type FactCache = factCache

const (
	MaxWork     = maxWork
	WorkPerByte = workPerByte
)

var (
	NewBudget    = newBudget
	NewNameQuery = (*Grammar).newNameQuery
)

func (q *Query) SetCache(cache *FactCache) { q.cache = cache }

func (c *factCache) ListInputs() []extract.Input { return slices.Collect(maps.Keys(c.entries)) }

func CountUnmatched(t *lex.Tokens, rules *SplitRules) int { return len(newNesting(t, rules).unmatched) }
