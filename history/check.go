package history

import (
	"cmp"
	"context"
	"iter"

	"github.com/symhist/symhist/history/internal/analysis/apidiff"
	"github.com/symhist/symhist/history/internal/executor"
	"github.com/symhist/symhist/history/internal/git/revision"
	"github.com/symhist/symhist/history/internal/match/occurrences"
)

// CheckQuery is the query for Check: the violations in Range of the rules in .symhist.toml at its new end.
type CheckQuery struct {
	Range Range
	// Unsure is as in Selection. It applies to bans of qualified names.
	Unsure bool
}

// Rule is a kind of rule.
type Rule string

// The kinds of rule.
const (
	RuleBan Rule = "ban"
	RuleAPI Rule = "api"
)

// Finding is a new use of a banned symbol, or a breaking API change that the rules do not accept.
type Finding struct {
	Rule Rule `json:"rule"`
	// Symbol is the banned symbol, or the APIName.
	Symbol     string `json:"symbol"`
	Path       string `json:"path"`
	PathBase64 string `json:"path_base64,omitempty"`
	Line       int    `json:"line"`
	// Column is 0 for an API change.
	Column  int    `json:"column,omitempty"`
	Message string `json:"message"`
	// Removed means that the definition was deleted, so Path and Line refer to the old end.
	Removed bool `json:"removed,omitempty"`
	Unsure  bool `json:"unsure,omitempty"`
	// Use is the occurrence that violates a ban.
	Use *Occurrence `json:"-"`
}

// Check yields the findings of each ban in turn, and then those of the API rule, each sorted by path and line. If the
// rules file is missing or invalid, or a rule matches no file, it fails with ErrRules before any finding.
func (r *Repository) Check(ctx context.Context, q CheckQuery) iter.Seq2[Finding, error] {
	return r.executor.Stream(ctx, func(e *executor.Execution, emit executor.Emitter[Finding]) error {
		return e.Check(ctx, revision.Range(q.Range), q.Unsure, executor.CheckListener[Change]{
			Convert:          func(pair occurrences.Pair) Change { return newChange(pair, true) },
			OnBannedUse:      func(change Change, message string) error { return emit(newBanFinding(change, message)) },
			OnBreakingChange: emit.WithConversion(newAPIFinding),
		})
	})
}

func newBanFinding(change Change, message string) Finding {
	use := change.New
	return Finding{
		Rule: RuleBan, Symbol: change.Symbol, Path: use.Path, PathBase64: use.PathBase64,
		Line: use.Line, Column: use.Column, Message: message, Unsure: change.Unsure, Use: use,
	}
}

func newAPIFinding(c apidiff.Change) Finding {
	change := newAPIChange(c)
	d := cmp.Or(change.New, change.Old)
	return Finding{
		Rule: RuleAPI, Symbol: change.APIName, Path: d.Path, PathBase64: d.PathBase64, Line: d.Line,
		Message: change.Reason, Removed: change.New == nil,
	}
}
