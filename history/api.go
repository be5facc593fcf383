package history

import (
	"context"
	"iter"

	"github.com/symhist/symhist/history/internal/analysis/apidiff"
	"github.com/symhist/symhist/history/internal/executor"
)

// APIQuery is the query for API: the definitions that external code can reference.
type APIQuery struct {
	Revision Revision
	// Paths are git pathspecs. They filter the definitions, and do not affect which are reachable.
	Paths []string
	// Deprecated selects only deprecated definitions.
	Deprecated bool
	// WithReleases populates Since and DeprecatedSince from the tags that match a glob in Tags, or from all tags.
	WithReleases bool
	Tags         []string
}

// Naming describes how external code refers to a definition.
type Naming struct {
	// APIName is the full name that a user writes. Package is its prefix before any type name.
	APIName string `json:"api_name"`
	Package string `json:"package,omitempty"`
	// Owner is the APIName of the type of which the definition is a member.
	Owner string `json:"owner,omitempty"`
	// InheritedFrom is the supertype that defines an inherited member. The Definition then has the owner's line.
	InheritedFrom string `json:"inherited_from,omitempty"`
	// Deprecation is the author's deprecation message.
	Deprecation string `json:"deprecation,omitempty"`
}

// APIEntry is a definition under one of the names by which external code can use it.
type APIEntry struct {
	Definition
	Naming
	// Since is the first release that has the name, and DeprecatedSince the first in which it is deprecated. Each is
	// empty if there is no such release.
	Since           string `json:"since,omitempty"`
	DeprecatedSince string `json:"deprecated_since,omitempty"`
}

// APIChange is a change that is visible to external code. For a rename or a move, APIName is the old name.
type APIChange struct {
	DefinitionChange
	Naming
	// Breaking means that the change can break a caller or an implementer. Reason describes how.
	Breaking bool   `json:"breaking,omitempty"`
	Reason   string `json:"reason,omitempty"`
	// Unsure means that the change is not known to be breaking, but involves types that only a compiler can compare.
	Unsure bool `json:"unsure,omitempty"`
}

// API yields the public API at q.Revision, sorted by path and line.
func (r *Repository) API(ctx context.Context, q APIQuery) iter.Seq2[APIEntry, error] {
	query := executor.APIQuery{
		Revision: executor.Revision(q.Revision), Paths: q.Paths, Deprecated: q.Deprecated,
		WithReleases: q.WithReleases, Tags: q.Tags,
	}
	return r.executor.Stream(ctx, func(e *executor.Execution, emit executor.Emitter[APIEntry]) error {
		return e.ListAPI(ctx, query, emit.WithConversion(newAPIEntry))
	})
}

// CompareAPI yields the API changes in q.Range, sorted by path and line. It ignores q.Public and q.CountBodies. A
// body-only change is omitted unless q.Only selects it or it is breaking, as a changed constant can be. A path that
// matches no file fails with ErrPattern, since an empty result would imply compatibility.
func (r *Repository) CompareAPI(ctx context.Context, q CompareQuery) iter.Seq2[APIChange, error] {
	return r.executor.Stream(ctx, func(e *executor.Execution, emit executor.Emitter[APIChange]) error {
		return e.CompareAPI(ctx, q.toInternal(), emit.WithConversion(newAPIChange))
	})
}

func newAPIEntry(entry executor.APIEntry) APIEntry {
	return APIEntry{
		Definition: newDefinition(entry.Item.GetDisplayDefinition()), Naming: newNaming(entry.Item),
		Since: entry.Since, DeprecatedSince: entry.DeprecatedSince,
	}
}

func newNaming(item *apidiff.Item) Naming {
	naming := Naming{
		APIName:       item.Name,
		Package:       item.Package,
		InheritedFrom: item.GetSupertypeName(),
		Deprecation:   item.GetDeprecationMessage(),
	}
	if item.Owner != nil {
		naming.Owner = item.Owner.Name
	}
	return naming
}

func newAPIChange(c apidiff.Change) APIChange {
	record := APIChange{Naming: newNaming(c.GetDisplayItem()), Breaking: c.Reason != "", Reason: c.Reason,
		Unsure:  c.IsUnclassified,
		Aspects: convertStrings[Aspect](c.Aspects)}
	if c.Old != nil {
		record.Old = new(newDefinition(c.Old.GetDisplayDefinition()))
		record.APIName, record.Package = c.Old.Name, c.Old.Package
	}
	if c.New != nil {
		record.New = new(newDefinition(c.New.GetDisplayDefinition()))
	}
	return record
}
