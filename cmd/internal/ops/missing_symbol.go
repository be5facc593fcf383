package ops

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/symhist/symhist/cmd/internal/render"
	"github.com/symhist/symhist/history"
)

// explainMissingSymbol reports, after an empty result for one symbol, the commit that removed it or similar names.
func (c *Call) explainMissingSymbol(ctx context.Context, selection history.Selection, revision history.Revision) {
	if len(selection.Symbols) != 1 || isRange(revision.Name) {
		return
	}
	name := selection.Symbols[0]
	// The hint is optional, so its warnings and errors are discarded.
	absence, err := c.Repo.Explain(history.WithGaps(ctx, nil), revision, name)
	if err != nil {
		return
	}
	switch {
	case absence.InCode:
		c.Notice(fmt.Sprintf("%s has no definition: it was removed by %s", name, formatCommit(absence.Removal)))
	case absence.Removal != nil:
		c.Notice(fmt.Sprintf("%s no longer exists: it was removed by %s", name, formatCommit(absence.Removal)))
		if absence.LastReference != nil {
			c.Notice("its last reference was removed by " + formatCommit(absence.LastReference))
		}
	case absence.LastReference != nil:
		c.Notice(name + " no longer exists: its last reference was removed by " + formatCommit(absence.LastReference))
	case absence.OutsideCode && !selection.AllRoles:
		c.Notice(name + " occurs only in comments, strings or prose; " + c.Values.formatName(allRoles) +
			" includes them")
	case len(absence.Near) > 0:
		c.Notice(fmt.Sprintf("%s was not found; did you mean %s?", name, strings.Join(absence.Near, " or ")))
	}
}

func formatCommit(c *history.Commit) string {
	return fmt.Sprintf("%s (%s, %s: %s)", render.ShortenHash(c.Hash), c.Date.Format(time.DateOnly), c.Author, c.Subject)
}
