// Package diagnostics collects the warnings and notices of one command, HTTP request or tool call, so that its front
// end can report them after the result.
//
// A warning reports that the result is incomplete. An incomplete reason names one file or commit that a query could not
// read; all such reasons together form one warning. A notice is informational.
package diagnostics

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/symhist/symhist/history"
)

// Collector stores each distinct warning and notice once. Its zero value is empty, and it is safe for concurrent use.
type Collector struct {
	mu                         sync.Mutex
	reasons, warnings, notices orderedSet
}

// orderedSet deduplicates in constant time, since a query may report on each of many files.
type orderedSet struct {
	isMember map[string]bool
	texts    []string
}

// WithCallbacks returns a context whose queries report to c. A query that is canceled, or whose caller stops iterating,
// never returns the error that lists its incomplete reasons.
func (c *Collector) WithCallbacks(ctx context.Context) context.Context {
	return history.WithGaps(history.WithNotices(ctx, c.AddNotice), c.AddIncompleteReason)
}

// AddIncompleteReason records why the result is incomplete.
func (c *Collector) AddIncompleteReason(reason string) { c.addText(&c.reasons, reason) }

// AddWarning records a warning that is reported separately from the incomplete reasons.
func (c *Collector) AddWarning(text string) { c.addText(&c.warnings, text) }

// AddNotice records a notice.
func (c *Collector) AddNotice(text string) { c.addText(&c.notices, text) }

func (c *Collector) addText(set *orderedSet, text string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if set.isMember == nil {
		set.isMember = map[string]bool{}
	}
	if !set.isMember[text] {
		set.isMember[text] = true
		set.texts = append(set.texts, text)
	}
}

func (c *Collector) copyTexts(set *orderedSet) []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(set.texts)
}

// FilterIncomplete records the reasons of a history.IncompleteError and returns nil. It returns any other err.
func (c *Collector) FilterIncomplete(err error) error {
	incomplete, ok := errors.AsType[*history.IncompleteError](err)
	if !ok {
		return err
	}
	for _, reason := range incomplete.Reasons {
		c.AddIncompleteReason(reason)
	}
	return nil
}

// ListIncompleteReasons returns the incomplete reasons, sorted.
func (c *Collector) ListIncompleteReasons() []string {
	reasons := c.copyTexts(&c.reasons)
	slices.Sort(reasons)
	return reasons
}

// BuildIncompleteError returns a history.IncompleteError with the incomplete reasons, or nil if there are none.
func (c *Collector) BuildIncompleteError() error {
	if reasons := c.ListIncompleteReasons(); len(reasons) > 0 {
		return &history.IncompleteError{Reasons: reasons}
	}
	return nil
}

// ListWarnings returns the warnings in insertion order, followed by one that summarizes any incomplete reasons.
func (c *Collector) ListWarnings() []string {
	warnings := c.copyTexts(&c.warnings)
	if err := c.BuildIncompleteError(); err != nil {
		warnings = append(warnings, err.Error())
	}
	return warnings
}

// ListNotices returns the notices in insertion order.
func (c *Collector) ListNotices() []string { return c.copyTexts(&c.notices) }
