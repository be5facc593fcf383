package reffilter

import (
	"slices"
	"strings"
	"sync"

	"github.com/symhist/symhist/history/internal/match/occurrences"
	"github.com/symhist/symhist/history/internal/memo"
	"github.com/symhist/symhist/history/internal/parallel"
	"github.com/symhist/symhist/history/internal/querylang"
	"github.com/symhist/symhist/history/internal/semantic/resolve"
)

// ReferentTargets is the referent within one snapshot. Targets is empty if it does not exist there.
type ReferentTargets struct {
	Targets []resolve.Target
	// IsAmbiguous means that the referent is one of Targets, but it is unknown which.
	IsAmbiguous bool
}

// Locator finds the referent in a snapshot other than the origin.
type Locator func(*Snapshot) (ReferentTargets, error)

// referenceFilter filters the occurrences of one snapshot.
type referenceFilter struct {
	query *Query
	snap  *Snapshot
	// getReferent is nil if the query has no referent.
	getReferent   func() (ReferentTargets, error)
	targetsByName memo.Memo[qualifiedName, []resolve.Target]
}

type qualifiedName struct{ qualifier, name string }

// NewFilter returns the filter for snap. locate may be nil if snap is the origin.
func (q *Query) NewFilter(snap *Snapshot, locate Locator) occurrences.ReferenceFilter {
	f := &referenceFilter{query: q, snap: snap}
	if q.referent != nil {
		f.getReferent = sync.OnceValues(func() (ReferentTargets, error) { return q.findReferent(snap, locate) })
	}
	return f.filterFile
}

func (f *referenceFilter) filterFile(file *occurrences.File) (filtered *occurrences.File, err error) {
	if f.getReferent != nil {
		if _, err := f.getReferent(); err != nil {
			return nil, err
		}
	}
	err = parallel.CatchFilePanic(file.Version.Path, func() error {
		filtered = f.query.Finder.FilterFile(file, f.matches)
		return f.snap.Err()
	})
	return filtered, err
}

// matches reports whether o passes the filter. It records in o whether it is resolved, and the qualifiers it satisfies.
func (f *referenceFilter) matches(o *occurrences.Occurrence) bool {
	verdict := resolve.Excluded
	if f.query.requested.MatchName(o.Word) {
		verdict, o.Qualifiers = f.classifyOccurrence(o, o.Word, o.Qualifiers)
	}
	if verdict == resolve.Resolved {
		return true
	}
	// A word that is an alias in one file is usually unrelated in others, so only resolved occurrences count.
	for _, name := range f.query.aliases[o.Word] {
		if aliasVerdict, qualifiers := f.classifyOccurrence(o, name, nil); aliasVerdict == resolve.Resolved {
			o.AliasOf = name
			o.Qualifiers = qualifiers
			return true
		}
	}
	o.IsUnresolved = true
	return verdict == resolve.Unresolved
}

// classifyOccurrence returns the verdict for o as a use of name, and the qualifiers to which the verdict applies.
// explicit lists the query's qualifiers that appear literally in the source.
func (f *referenceFilter) classifyOccurrence(o *occurrences.Occurrence, name string,
	explicit []string) (resolve.MatchStatus, []string) {
	referentVerdict := f.matchReferent(o)
	if referentVerdict == resolve.Excluded {
		return resolve.Excluded, nil
	}
	// An entry without a qualifier is satisfied by any occurrence.
	resolved := slices.Clone(explicit)
	if len(resolved) == 0 && f.getReferent != nil {
		resolved = f.query.requested.MatchQualifiers(name, nil, nil)
	}
	var unresolved []string
	qualifiers, word := f.query.requested.FindQualifiers(name)
	for _, qualifier := range qualifiers {
		if slices.Contains(resolved, qualifier.GetText()) {
			continue
		}
		switch f.matchQualifier(o, qualifier, word) {
		case resolve.Resolved:
			resolved = append(resolved, qualifier.GetText())
		case resolve.Unresolved:
			unresolved = append(unresolved, qualifier.GetText())
		}
	}
	switch {
	case len(resolved) > 0:
		slices.Sort(resolved)
		return referentVerdict, resolved
	case len(unresolved) > 0:
		return resolve.Unresolved, slices.Compact(unresolved)
	}
	return resolve.Excluded, nil
}

func (f *referenceFilter) matchReferent(o *occurrences.Occurrence) resolve.MatchStatus {
	if f.getReferent == nil {
		return resolve.Resolved
	}
	referent, _ := f.getReferent() // filterFile has already checked the error
	if len(referent.Targets) == 0 || f.query.IsLocal() && !isInDefiningFile(o, referent.Targets[0]) {
		return resolve.Excluded
	}
	verdict := f.snap.Resolver.MatchTargets(getResolverLocation(o), referent.Targets...)
	if referent.IsAmbiguous {
		return min(verdict, resolve.Unresolved)
	}
	return verdict
}

func isInDefiningFile(o *occurrences.Occurrence, target resolve.Target) bool {
	return slices.ContainsFunc(target.Definitions, func(d resolve.Definition) bool {
		return d.Path == o.File.Version.Path
	})
}

func (f *referenceFilter) matchQualifier(o *occurrences.Occurrence, qualifier querylang.Qualifier,
	word string) resolve.MatchStatus {
	if verdict, isDecided := f.matchExternalName(o, qualifier, word); isDecided {
		return verdict
	}
	name := qualifiedName{qualifier: qualifier.GetText(), name: word}
	targets, err := f.targetsByName.GetUnsized(name, func() ([]resolve.Target, error) {
		return f.snap.FindTargets(qualifier, word), nil
	})
	if f.snap.Files.RecordError(err) != nil { // filterFile returns the error
		return resolve.Unresolved
	}
	if len(targets) == 0 {
		return resolve.Excluded
	}
	verdict := f.snap.Resolver.MatchTargets(getResolverLocation(o), targets...)
	// For an external package, "os.*" could match any unresolved word.
	if verdict == resolve.Unresolved && !qualifier.HasLiteralName() && !slices.ContainsFunc(targets, isInternal) {
		return resolve.Excluded
	}
	return verdict
}

// matchExternalName decides the verdict for an occurrence that resolves to an external name. This avoids looking up the
// qualified name in the repository, which a log would do at every commit.
func (f *referenceFilter) matchExternalName(o *occurrences.Occurrence, qualifier querylang.Qualifier,
	word string) (resolve.MatchStatus, bool) {
	plain, isPlain := qualifier.GetLiteral()
	resolution := f.snap.Resolver.Resolve(getResolverLocation(o))
	if !isPlain || !resolution.IsResolved || slices.ContainsFunc(resolution.Targets, isInternal) {
		return resolve.Excluded, false
	}
	verdict := f.snap.Resolver.MatchTargets(getResolverLocation(o), resolve.NewExternalTarget(plain, word))
	return verdict, verdict != resolve.Unresolved
}

func isInternal(target resolve.Target) bool { return target.External == "" }

// FindTargets returns the targets that word resolves to under qualifier. A wildcard qualifier matches only containers.
func (c *Snapshot) FindTargets(qualifier querylang.Qualifier, word string) (targets []resolve.Target) {
	if plain, isPlain := qualifier.GetLiteral(); isPlain {
		targets = c.Resolver.LookupName(plain, word)
	}
	if !qualifier.IsPattern() {
		return targets
	}
	isInContainer := func(d resolve.Definition) bool {
		return d.Container != "" && qualifier.MatchesSuffix(strings.Split(d.Container, "."))
	}
	for _, target := range c.Resolver.LookupName("", word) {
		if slices.ContainsFunc(target.Definitions, isInContainer) {
			targets = append(targets, target)
		}
	}
	return targets
}

// findReferent returns the referent in snap.
func (q *Query) findReferent(snap *Snapshot, locate Locator) (ReferentTargets, error) {
	if snap == q.Origin || len(q.referent.definitions) == 0 { // an external referent is identified by name alone
		return ReferentTargets{Targets: []resolve.Target{q.referent.target}}, nil
	}
	return locate(snap)
}
