package reffilter

import (
	"slices"
	"strings"

	"github.com/symhist/symhist/history/internal/match/occurrences"
	"github.com/symhist/symhist/history/internal/semantic/resolve"
	"github.com/symhist/symhist/history/internal/syntax/lex"
)

// ExpandAliases extends finder, whose names are unqualified, with the import aliases of those names in snap. The
// returned filter keeps all occurrences of the names, and those of an alias that resolve to one of their definitions.
func ExpandAliases(snap *Snapshot,
	finder *occurrences.Finder) (*occurrences.Finder, occurrences.ReferenceFilter, error) {
	requested := finder.Selection.Symbols
	var targets []resolve.Target
	for _, name := range requested.ListLiterals() {
		targets = slices.Concat(targets, snap.Resolver.LookupName("", name))
	}
	expanded := finder.WithReferenceFilter(requested.WithAliases(snap.Resolver.ListAliases(targets...)))
	matches := func(o *occurrences.Occurrence) bool {
		return requested.MatchName(o.Word) ||
			snap.Resolver.MatchTargets(getResolverLocation(o), targets...) == resolve.Resolved
	}
	filter := func(file *occurrences.File) (*occurrences.File, error) {
		return expanded.FilterFile(file, matches), snap.Err()
	}
	return expanded, filter, snap.Err()
}

// TrimSigil removes the leading non-word characters of name, as in "#size" and "~Box".
func TrimSigil(name string) string {
	return strings.TrimLeftFunc(name, func(r rune) bool { return !lex.IsWordRune(r) && r != '$' })
}
