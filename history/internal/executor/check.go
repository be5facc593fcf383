package executor

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/symhist/symhist/diff"
	"github.com/symhist/symhist/history/internal/analysis/apidiff"
	"github.com/symhist/symhist/history/internal/checkconfig"
	"github.com/symhist/symhist/history/internal/diagnostics"
	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/git/revision"
	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/match/occurrences"
	"github.com/symhist/symhist/history/internal/querylang"
	"github.com/symhist/symhist/history/internal/syntax/treesitter"
)

// CheckListener receives the violations of the rules in .symhist.toml. T is the record of a changed occurrence.
type CheckListener[T any] struct {
	// Convert is as in Diff.
	Convert     func(occurrences.Pair) T
	OnBannedUse func(use T, message string) error
	// OnBreakingChange receives the breaking API changes that the rules do not accept.
	OnBreakingChange Emitter[apidiff.Change]
}

// Check applies the rules at the new end of spec to its changes: each ban in turn, and then the API rule.
func (e *Execution) Check[T any](
	ctx context.Context, spec revision.Range, includeUnresolved bool, listener CheckListener[T],
) error {
	e.Reader.Git = e.Reader.Git.WithoutPrefix() // the paths in the rules are relative to the root
	c := &checker{execution: e, spec: spec, includeUnresolved: includeUnresolved}
	if err := c.readRules(ctx); err != nil {
		return err
	}
	if err := c.parseRulePaths(ctx); err != nil {
		return err
	}
	for n := range c.rules.Bans {
		if err := c.applyBan(ctx, n, listener); err != nil {
			return err
		}
	}
	e.reportUnresolved(c.omittedCount, "finding")
	return c.applyAPIRule(ctx, listener.OnBreakingChange)
}

// checker is the state of one Check query.
type checker struct {
	execution         *Execution
	spec              revision.Range
	includeUnresolved bool

	revRange snapshot.Range
	newSnap  snapshot.Snapshot
	rules    *checkconfig.Rules
	// banPaths selects the files to which each ban applies, and apiPaths those of the API rule.
	banPaths []repo.Pathspec
	apiPaths repo.Pathspec
	// omittedCount is the number of unresolved findings that were omitted.
	omittedCount int
}

func (c *checker) readRules(ctx context.Context) (err error) {
	c.revRange, err = c.execution.resolveRange(ctx, c.spec, repo.Pathspec{})
	if err != nil {
		return err
	}
	_, c.newSnap = c.revRange.GetSnapshots()
	var raw snapshot.Buffer
	file, err := c.execution.readFile(c.newSnap, checkconfig.FileName, &raw)
	switch {
	case errors.Is(err, ErrNotFound) && c.newSnap.Uncommitted != nil:
		return fmt.Errorf("%w: %s is not a tracked file; create it and run git add", checkconfig.ErrInvalid,
			checkconfig.FileName)
	case errors.Is(err, ErrNotFound):
		return fmt.Errorf("%w: the range's new end has no %s", checkconfig.ErrInvalid, checkconfig.FileName)
	case file == nil:
		return cmp.Or(err, fmt.Errorf("%w: %s cannot be read", checkconfig.ErrInvalid, checkconfig.FileName))
	}
	c.rules, err = checkconfig.Parse(raw.Bytes)
	return err
}

// parseRulePaths parses the paths and symbols of all rules, so that any error is reported before a rule is applied.
func (c *checker) parseRulePaths(ctx context.Context) error {
	excluded, err := c.execution.ParsePathspec(ctx, c.rules.Exclude)
	if err == nil && excluded.HasExclusion() {
		err = errors.New("a path in exclude must not use :! or :(exclude)")
	}
	if err != nil {
		return c.rules.WrapError("exclude", err)
	}
	for n, ban := range c.rules.Bans {
		if _, err := querylang.ParseSymbols(ban.Symbols, false); err != nil {
			return c.rules.WrapError(checkconfig.FormatBanKey(n, "symbols"), err)
		}
		paths, err := c.resolveRulePaths(ctx, checkconfig.FormatBanKey(n, "paths"), ban.Paths, excluded)
		if err != nil {
			return err
		}
		c.banPaths = append(c.banPaths, paths)
	}
	if c.rules.API != nil {
		c.apiPaths, err = c.resolveRulePaths(ctx, "api.paths", c.rules.API.Paths, excluded)
	}
	return err
}

// resolveRulePaths returns the pathspec of the rule at key. It fails if no file matches: the rule would always pass.
func (c *checker) resolveRulePaths(
	ctx context.Context, key string, specs []string, excluded repo.Pathspec,
) (repo.Pathspec, error) {
	paths, err := c.execution.ParsePathspec(ctx, specs)
	if err != nil {
		return paths, c.rules.WrapError(key, err)
	}
	included := paths.Exclude(excluded)
	hasFileInRange := c.execution.Reader.MatchInRange(c.revRange)
	hasFile, err := hasFileInRange(included)
	if err != nil {
		return included, err
	}
	if !hasFile {
		return included, c.rules.WrapError(key, fmt.Errorf("this rule applies to no file: its paths are %q", specs))
	}
	return included, c.execution.Reader.WarnUnmatched(paths, hasFileInRange)
}

func (c *checker) applyBan[T any](ctx context.Context, n int, listener CheckListener[T]) error {
	ban, paths := c.rules.Bans[n], c.banPaths[n]
	// Unresolved uses are always requested, so that the notice counts only those that this ban would report.
	selection := Selection{Symbols: ban.Symbols, Unsure: true, SkipLabels: true}
	q := DiffQuery{Selection: selection, Range: c.spec, Only: []string{string(diff.Added), string(diff.Moved)}}
	var suppressedLines map[int]bool
	suppressedPath := ""
	return c.execution.runDiff(ctx, q, listener.Convert, func(use locatedChange[T]) error {
		if !paths.Match(use.Path) || use.Kind == diff.Moved && paths.Match(use.MovedFrom) {
			return nil
		}
		if use.Path != suppressedPath {
			file, err := c.execution.readFile(c.newSnap, use.Path, new(snapshot.Buffer))
			if file == nil {
				return err
			}
			suppressedLines, suppressedPath = checkconfig.FindSuppressedLines(file), use.Path
		}
		if suppressedLines[use.Line] {
			return nil
		}
		if use.IsUnresolved && !c.includeUnresolved {
			c.omittedCount++
			return nil
		}
		message := c.rules.GetMessage(n)
		if use.Kind == diff.Moved {
			message += " (it was moved here from " + use.MovedFrom + ")"
		}
		return listener.OnBannedUse(use.Record, message)
	})
}

func (c *checker) applyAPIRule(ctx context.Context, emit Emitter[apidiff.Change]) error {
	if c.rules.API == nil {
		return nil
	}
	if !treesitter.CanParse {
		return diagnostics.ErrNoParser
	}
	changes, err := apidiff.NewLoader(c.execution.Cache, c.apiPaths.Match).Compare(ctx, c.revRange)
	if err != nil {
		return err
	}
	for _, change := range changes {
		name := cmp.Or(change.Old, change.New).Name
		if c.rules.API.Accepts(name) {
			continue
		}
		if change.IsUnclassified {
			c.execution.report.AddNotice("only a compiler can determine whether the change to %s is breaking", name)
		}
		if change.Reason == "" {
			continue
		}
		if err := emit(change); err != nil {
			return err
		}
	}
	return nil
}
