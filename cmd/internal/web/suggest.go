package web

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
)

const (
	// minPrefixLength avoids scanning a large part of the dictionary after the first keystroke.
	minPrefixLength = 2
	// maxSuggestions is about the number that a browser shows below a field.
	maxSuggestions = 12
)

// handleSuggestAPI lists the symbols that start with the parameter q, for the search fields.
func (r *request) handleSuggestAPI() error {
	if others := r.copyParamsExcept("q", "rev", "at", "project", "projects"); len(others) > 0 {
		unknown := slices.Sorted(maps.Keys(others))[0]
		return newUsageError("unknown parameter %q: suggest accepts q, rev, at, project", unknown)
	}
	if err := r.openAllViews(); err != nil {
		return err
	}
	names := []string{} // nil would be encoded as null
	prefix := r.getParam("q")
	if len(prefix) < minPrefixLength {
		r.diagnostics.AddNotice(fmt.Sprintf("suggestions require a prefix of at least %d characters", minPrefixLength))
		return r.sendJSON(http.StatusOK, names)
	}
	err := r.visitViews(func(v *view) error {
		// The extra name detects truncation.
		found, err := v.repo().Complete(r.ctx, v.getRevision(), prefix, maxSuggestions+1)
		for _, name := range found {
			names = appendUnique(names, name)
		}
		return err
	})
	if err != nil {
		return err
	}
	if len(names) > maxSuggestions {
		names = names[:maxSuggestions]
		r.diagnostics.AddNotice(fmt.Sprintf("only the first %d symbols are listed", maxSuggestions))
	}
	return r.sendJSON(http.StatusOK, names)
}
