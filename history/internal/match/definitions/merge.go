package definitions

// A merge is attributed only its own changes, since the commits of its branches account for the rest.
//
// Only the files that the merge could not take whole from one parent are read. Each of their definitions is paired with
// its versions in the parents and the merge base, and its tokens are counted in each:
//
//	base       a b
//	parent 1   a b c       it added c
//	parent 2   a   d       it removed b and added d
//	merge      a   d e
//
// The parents explain the removal of b and the addition of d, but neither e nor the removal of c, so the merge changed
// the definition. Added and removed references are computed in the same way.

import (
	"context"
	"maps"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/symhist/symhist/history/internal/filecache"
	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/memo"
	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// Merge is the changes of a merge commit relative to its merge base and to each parent.
type Merge struct {
	FromBase    []repo.Change
	FromParents [][]repo.Change
}

// mergeInputs is the versions of a definition before a merge. Any may be nil.
type mergeInputs struct {
	base    *Definition
	parents []*Definition
}

// findUnexplained returns the keys whose count in result is higher, or lower, than the parents' changes explain.
// Parents that add the same key may have made one change or two, so both counts are accepted.
func findUnexplained[K comparable](result, base map[K]int, parents []map[K]int) (more, fewer []K) {
	all := maps.Clone(result)
	for _, parent := range parents {
		maps.Copy(all, parent)
	}
	for key := range all {
		var added, maxAdded, removed, maxRemoved int
		for _, parent := range parents {
			delta := parent[key] - base[key]
			added += max(delta, 0)
			maxAdded = max(maxAdded, delta)
			removed += max(-delta, 0)
			maxRemoved = max(maxRemoved, -delta)
		}
		delta := result[key] - base[key]
		if delta > added-maxRemoved {
			more = append(more, key)
		} else if delta < maxAdded-removed {
			fewer = append(fewer, key)
		}
	}
	return more, fewer
}

// FindMergeEdits returns the definitions that the merge m itself changed in the paths that includes accepts, sorted by
// path and line. The old side of each is from the parent with the fewest differences.
func FindMergeEdits(ctx context.Context, cache *filecache.Cache, m Merge, includes func(string) bool) ([]Edit, error) {
	comparisons, err := m.compareSides(ctx, cache)
	if err != nil {
		return nil, err
	}
	own := map[Pair]*mergeInputs{}
	for after, inputs := range collectMergeInputs(comparisons) {
		if pair, isOwn := inputs.findOwnChange(after); isOwn {
			own[pair] = inputs
		}
	}
	for _, before := range findDropped(comparisons) {
		own[Pair{Old: before}] = nil
	}
	var edits []Edit
	for _, parent := range comparisons[1:] {
		isOwn := func(pair Pair) bool {
			_, isListed := own[pair]
			return isListed
		}
		for _, pair := range parent.FilterChanges(isOwn, includes) {
			edits = append(edits, Edit{Pair: pair, merged: own[pair]})
			delete(own, pair)
		}
	}
	slices.SortStableFunc(edits, func(a, b Edit) int { return CompareByLocation(a.GetPrimary(), b.GetPrimary()) })
	return edits, nil
}

// compareSides compares the candidate files with the base, and then with each parent. A definition in one file version
// has the same pointer in all comparisons.
func (m Merge) compareSides(ctx context.Context, cache *filecache.Cache) ([]*Comparison, error) {
	var files memo.Memo[snapshot.Version, *File]
	read := func(version snapshot.Version) (*File, error) {
		return files.GetUnsized(version, func() (*File, error) {
			text, err := cache.ReadFile(version)
			if text == nil {
				return Parse(cache, version, nil, nil), err
			}
			return Parse(cache, version, text, nil).dropText(), nil
		})
	}
	open := func(change repo.Change) (ChangedFile, error) {
		oldVersion, newVersion := snapshot.GetVersions(change)
		before, err := read(oldVersion)
		if err != nil {
			return ChangedFile{}, err
		}
		after, err := read(newVersion)
		return ChangedFile{Old: before, New: after}, err
	}
	interned := map[definitionKey]*Definition{}
	var comparisons []*Comparison
	for _, changes := range m.listCandidateFiles() {
		c, err := Compare(ctx, cache.Report, changes, open)
		if err != nil {
			return nil, err
		}
		for n, pair := range c.Pairs {
			c.Pairs[n] = Pair{Old: intern(interned, pair.Old), New: intern(interned, pair.New)}
		}
		comparisons = append(comparisons, c)
	}
	return comparisons, nil
}

type definitionKey struct {
	version   snapshot.Version
	nameStart int
	name      string
	kind      summary.Kind
}

func intern(interned map[definitionKey]*Definition, d *Definition) *Definition {
	if d == nil {
		return nil
	}
	id := definitionKey{version: d.File.Version, nameStart: d.NameStart, name: d.Name, kind: d.Kind}
	if interned[id] == nil {
		interned[id] = d
	}
	return interned[id]
}

// listCandidateFiles returns changes of the same paths for the base and each parent. It omits a path if the merge has
// the version of every parent that changed it.
func (m Merge) listCandidateFiles() [][]repo.Change {
	sides := slices.Concat([][]repo.Change{m.FromBase}, m.FromParents)
	byPath := map[string][]repo.Change{}
	for n, changes := range sides {
		for _, change := range changes {
			if byPath[change.Path] == nil {
				same := repo.Change{Path: change.Path, Old: change.New, New: change.New}
				byPath[change.Path] = slices.Repeat([]repo.Change{same}, len(sides))
			}
			byPath[change.Path][n] = change
		}
	}
	candidates := make([][]repo.Change, len(sides))
	for _, path := range slices.Sorted(maps.Keys(byPath)) {
		base, parents := byPath[path][0], byPath[path][1:]
		equalsParent := slices.ContainsFunc(parents, func(c repo.Change) bool { return c.Old == c.New })
		isOverridden := slices.ContainsFunc(parents, func(c repo.Change) bool {
			return c.Old != c.New && c.Old != base.Old
		})
		if equalsParent && !isOverridden {
			continue
		}
		for n, change := range byPath[path] {
			candidates[n] = append(candidates[n], change)
		}
	}
	return candidates
}

// collectMergeInputs returns the earlier versions of each definition in the merge.
func collectMergeInputs(comparisons []*Comparison) map[*Definition]*mergeInputs {
	all := map[*Definition]*mergeInputs{}
	for n, c := range comparisons {
		for _, pair := range c.Pairs {
			switch {
			case pair.New == nil:
			case n == 0:
				all[pair.New] = &mergeInputs{base: pair.Old, parents: make([]*Definition, len(comparisons)-1)}
			default:
				all[pair.New].parents[n-1] = pair.Old
			}
		}
	}
	return all
}

// findOwnChange returns the pair to list, and whether the merge itself changed the definition.
func (inputs *mergeInputs) findOwnChange(after *Definition) (best Pair, isOwn bool) {
	best = Pair{New: after}
	var counts []map[uint64]int
	changedParents, equalsParent := 0, false
	for _, before := range inputs.parents {
		counts = append(counts, countTokens(before))
		if before != inputs.base && len(Pair{Old: inputs.base, New: before}.ListAspects()) > 0 {
			changedParents++
		}
		if before == nil {
			continue
		}
		pair := Pair{Old: before, New: after}
		aspectCount := len(pair.ListAspects())
		equalsParent = equalsParent || aspectCount == 0
		if aspectCount > 0 && (best.Old == nil || aspectCount < len(best.ListAspects())) {
			best = pair
		}
	}
	if equalsParent && best.Old == nil {
		return best, false
	}
	more, fewer := findUnexplained(countTokens(after), countTokens(inputs.base), counts)
	// Unless two parents changed it, any difference is the merge's own, even a reordering.
	hadNothingToMerge := changedParents < 2 && !equalsParent
	return best, best.Old == nil || hadNothingToMerge || len(more)+len(fewer) > 0
}

// countTokens counts the tokens of d, plus one each for its name, container and path.
func countTokens(d *Definition) map[uint64]int {
	counts := map[uint64]int{}
	if d == nil {
		return counts
	}
	for _, label := range []string{"name " + d.Name, "in " + d.Container, "at " + d.File.Version.Path} {
		counts[xxhash.Sum64String(label)]++
	}
	for _, hash := range slices.Concat(d.SignatureHashes, d.ModifierHashes, d.BodyHashes) {
		counts[hash]++
	}
	return counts
}

// findDropped returns the parents' definitions that the merge lacks although no parent removed them.
func findDropped(comparisons []*Comparison) (dropped []*Definition) {
	type fullName struct {
		name, container string
		kind            summary.Kind
		isPrototype     bool
	}
	removals := make([]map[fullName][]*Definition, len(comparisons))
	counts := make([]map[fullName]int, len(comparisons))
	for n, c := range comparisons {
		removals[n], counts[n] = map[fullName][]*Definition{}, map[fullName]int{}
		for _, pair := range c.Pairs {
			if d := pair.Old; pair.New == nil {
				name := fullName{name: d.Name, container: d.Container, kind: d.Kind, isPrototype: d.IsPrototype()}
				removals[n][name] = append(removals[n][name], d)
				counts[n][name]++
			}
		}
	}
	_, names := findUnexplained(map[fullName]int{}, counts[0], counts[1:])
	for _, name := range names {
		compareCounts := func(a, b map[fullName][]*Definition) int { return len(a[name]) - len(b[name]) }
		dropped = append(dropped, slices.MaxFunc(removals[1:], compareCounts)[name]...)
	}
	return dropped
}
