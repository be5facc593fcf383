package release

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/symhist/symhist/history/internal/git/repo"
)

// Period is a calendar interval in UTC: "day", "week", "month" or "year".
type Period string

// formatName returns the name of the period that contains date, or "" if p is invalid. Names sort chronologically.
func (p Period) formatName(date time.Time) string {
	date = date.UTC()
	switch p {
	case "day":
		return date.Format(time.DateOnly)
	case "week":
		year, week := date.ISOWeek()
		return fmt.Sprintf("%04d-W%02d", year, week)
	case "month":
		return date.Format("2006-01")
	case "year":
		return date.Format("2006")
	}
	return ""
}

// selectPeriods returns the last commit of each period of criteria.Every, named after the period.
func (c Selector) selectPeriods(ctx context.Context, criteria Criteria) ([]repo.Ref, error) {
	switch {
	case criteria.Every.formatName(time.Time{}) == "":
		return nil, fmt.Errorf("unknown period %q: use day, week, month or year", criteria.Every)
	case len(criteria.Tags)+len(criteria.Branches) > 0:
		return nil, fmt.Errorf("counting every %s cannot be combined with tags or branches", criteria.Every)
	case len(criteria.Revisions) > 1:
		return nil, fmt.Errorf("counting every %s accepts only one revision", criteria.Every)
	}
	name := "HEAD"
	if len(criteria.Revisions) == 1 {
		name = criteria.Revisions[0]
	}
	tip, err := c.Resolver.ResolveCommit(ctx, name)
	if err != nil {
		return nil, err
	}
	ends, err := c.findPeriodEnds(ctx, tip, criteria.Every)
	if err != nil {
		return nil, err
	}
	var refs []repo.Ref
	for _, name := range slices.Sorted(maps.Keys(ends)) {
		refs = append(refs, repo.Ref{Name: name, Hash: ends[name]})
	}
	return refs, nil
}

// findPeriodEnds maps each period's name to its commit that is nearest to tip on the first-parent chain.
func (c Selector) findPeriodEnds(ctx context.Context, tip repo.Hash, period Period) (map[string]repo.Hash, error) {
	ends := map[string]repo.Hash{}
	for commit, err := range c.Cache.Git.WalkFirstParents(ctx, tip) {
		if errors.Is(err, repo.ErrMissing) {
			c.Cache.Report.AddWarning("reading the earlier periods: %v", err)
			break
		}
		if err != nil {
			return nil, err
		}
		name := period.formatName(time.Unix(commit.Date, 0))
		if _, isKnown := ends[name]; !isKnown {
			ends[name] = commit.Hash
		}
		if commit.IsShallow {
			c.Cache.Report.AddNotice("this shallow clone has no history before %s", name)
		}
	}
	return ends, nil
}
