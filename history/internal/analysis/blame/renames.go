package blame

import (
	"context"
	"slices"

	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/index"
	"github.com/symhist/symhist/history/internal/match/definitions"
	"github.com/symhist/symhist/history/internal/match/occurrences"
	"github.com/symhist/symhist/history/internal/querylang"
)

// A commit that renames a function adds every call of the new name. A comparison of definitions detects the rename, and
// the occurrences of both names are then paired as if they were one word:
//
//	old   void copy_name(u, s) {...}      copy_name(u, login);    strcpy(a, b);
//	new   void set_name(u, s) {...}       set_name(u, login);     set_name(a, b);
//
// The first two pairs are renames. The last call replaced a call of another function, and is new.
//
// That comparison is expensive, so it runs only for a commit that added a definition of the word.

// wordInChange is a word, and a commit with one of its parents.
type wordInChange struct {
	word           string
	commit, parent index.CommitID
}

func (c *parentMatcher) matchRename(ctx context.Context, added occurrences.AddedOccurrence) (*fallbackMatch, error) {
	for _, edge := range c.edges {
		if edge.key.onlyPath != "" || edge.pairing == nil || len(edge.pairing.definitionCandidates[added.Word]) == 0 {
			continue
		}
		key := wordInChange{word: added.Word, commit: edge.key.commit, parent: edge.key.parent}
		renamed, err := c.blame.shared.renamed.Get(key, func() (map[occurrences.Location]occurrences.Pair, int, error) {
			pairs, err := c.blame.findRenamedOccurrences(ctx, key, edge.pairing.definitionCandidates[added.Word])
			return pairs, estimateFileSizes(pairs), err
		})
		if err != nil {
			return nil, err
		}
		if pair, isRenamed := renamed[added.Location]; isRenamed {
			return &fallbackMatch{step: newStep(c.at.Commit, pair), oldCommit: key.parent}, nil
		}
	}
	return nil, nil
}

// findRenamedOccurrences returns the occurrences of key.word that had another name in the parent, by new location.
// candidates are the added occurrences that may be its definition.
func (b *Blame) findRenamedOccurrences(
	ctx context.Context, key wordInChange, candidates []occurrences.Location,
) (map[occurrences.Location]occurrences.Pair, error) {
	family, err := b.findDefinitionFamily(key, candidates)
	if family == "" || err != nil {
		return nil, err
	}
	renames, err := b.findRenames(ctx, familyInChange{family: family, commit: key.commit, parent: key.parent})
	if err != nil || len(renames.oldNames[key.word]) == 0 {
		return nil, err
	}
	finder := b.timeline.Finder.WithSymbols(
		querylang.NewLiteralSymbols(append([]string{key.word}, renames.oldNames[key.word]...)...))
	changes, err := b.timeline.View.DiffCommits(ctx, key.parent, key.commit, finder.Selection.MayContain)
	if err != nil {
		return nil, err
	}
	options := occurrences.PairOptions{Renaming: &occurrences.Renaming{Name: key.word, NewNames: renames.newNames}}
	pairing, err := finder.Pair(ctx, changes, options)
	renamed := map[occurrences.Location]occurrences.Pair{}
	for _, pair := range pairing.Pairs {
		if pair.Old != nil && pair.New != nil && pair.New.Word == key.word && pair.Old.Word != key.word {
			pair.Kind = occurrences.Renamed
			renamed[pair.New.Location()] = pair
		}
	}
	return renamed, err
}

// findDefinitionFamily returns the language family of the first candidate that is a definition, or "".
func (b *Blame) findDefinitionFamily(key wordInChange, candidates []occurrences.Location) (string, error) {
	finder := b.getWordFinder(key.word)
	for _, location := range candidates {
		tr, err := b.timeline.GetTrack(location.Path)
		if err != nil {
			return "", err
		}
		file, err := finder.Open(tr.GetVersion(key.commit))
		if err != nil {
			return "", err
		}
		if o := file.FindOccurrence(location); o != nil && finder.Isolate(o)[0].IsDefinition() {
			return file.GetFamily(), nil
		}
	}
	return "", nil
}

// familyInChange is a family of languages, and a commit with one of its parents.
type familyInChange struct {
	family         string
	commit, parent index.CommitID
}

// renames is the definitions that a change renamed.
type renames struct {
	newNames map[string]string
	oldNames map[string][]string
}

// bytesPerRename is the estimated memory size of one rename.
const bytesPerRename = 160

func (b *Blame) findRenames(ctx context.Context, key familyInChange) (renames, error) {
	return b.shared.renames.Get(key, func() (renames, int, error) {
		found := renames{newNames: map[string]string{}, oldNames: map[string][]string{}}
		isInFamily := func(path string) bool { return definitions.MayBeInFamily(path, key.family) }
		changes, err := b.timeline.View.DiffCommits(ctx, key.parent, key.commit, isInFamily)
		hasOldSide := func(change repo.Change) bool { return !change.Old.IsZero() }
		if err != nil || !slices.ContainsFunc(changes, hasOldSide) {
			return found, 0, err
		}
		pairs, err := definitions.FindRenames(ctx, b.timeline.Finder.Cache, changes)
		for _, pair := range pairs {
			found.newNames[pair.Old.Name] = pair.New.Name
			if !slices.Contains(found.oldNames[pair.New.Name], pair.Old.Name) {
				found.oldNames[pair.New.Name] = append(found.oldNames[pair.New.Name], pair.Old.Name)
			}
		}
		return found, bytesPerRename * len(pairs), err
	})
}
