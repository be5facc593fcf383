package occurrences

import (
	"cmp"
	"context"
	"slices"

	"github.com/symhist/symhist/diff"
	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/parallel"
)

// Pair is an old and a new occurrence that are considered the same. One of them may be nil.
type Pair struct {
	Old, New *Occurrence
	Kind     diff.Kind
	// IsHeuristic is set if the pair is based on similarity alone.
	IsHeuristic bool
}

// GetPrimary returns the side under which p is listed: New, or Old for a removal.
func (p Pair) GetPrimary() *Occurrence { return cmp.Or(p.New, p.Old) }

// IsUnresolved reports whether the occurrences of p are unresolved. Both sides always agree.
func (p Pair) IsUnresolved() bool { return p.GetPrimary().IsUnresolved }

// Pairing is the occurrences of some changed files, paired across them all.
type Pairing struct {
	// Pairs has every change, and some of the occurrences that did not change.
	Pairs []Pair
	// UnreadablePaths lists the files with an unreadable side. Neither side of those is paired.
	UnreadablePaths []string
	// unchanged has the remaining occurrences, by path.
	unchanged map[string][]SourceRange
	// hasFeatures is set if features have been extracted for the occurrences in Pairs.
	hasFeatures bool
}

// PairOptions configures Finder.Pair.
type PairOptions struct {
	// Strict disables heuristic matches.
	Strict bool
	// Parallel uses all cores. It is for a query that is otherwise sequential.
	Parallel bool
	// OnProgress, if set, is called after each file is read.
	OnProgress func(fileCount int)
	// Renaming, if set, pairs all the finder's words with each other.
	Renaming *Renaming
	// OldFilter and NewFilter, if set, filter each side's occurrences before pairing.
	OldFilter, NewFilter ReferenceFilter
	// MaxOccurrences, if positive, limits the occurrences in memory. Above it, Pair returns a *TooManyError.
	MaxOccurrences int
}

// getBatchSize returns the number of files that one worker processes at a time.
func (o PairOptions) getBatchSize(fileCount int) int {
	if o.Parallel {
		return 1
	}
	return max(1, fileCount)
}

// Pair pairs the occurrences in the files of changes.
func (f *Finder) Pair(ctx context.Context, changes []repo.Change, options PairOptions) (Pairing, error) {
	files := make([]changedFile, len(changes))
	counter := occurrenceCounter{limit: options.MaxOccurrences}
	err := parallel.ForEachChunked(ctx, len(changes), options.getBatchSize(len(changes)), func(n int) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		file, err := f.openChange(changes[n])
		if err == nil {
			file.before, err = options.OldFilter.Apply(file.before)
		}
		if err == nil {
			file.after, err = options.NewFilter.Apply(file.after)
		}
		if err == nil && counter.addFile(file) {
			files[n] = file
		}
		if options.OnProgress != nil {
			options.OnProgress(1)
		}
		return err
	})
	if err := cmp.Or(err, counter.checkLimit()); err != nil {
		return Pairing{}, err
	}
	return f.pairFiles(ctx, files, options)
}

func (f *Finder) pairFiles(ctx context.Context, files []changedFile, options PairOptions) (Pairing, error) {
	pairing := Pairing{unchanged: map[string][]SourceRange{}}
	var oldFiles, newFiles []*File
	for _, file := range files {
		if file.hasUnreadableSide() {
			pairing.UnreadablePaths = append(pairing.UnreadablePaths, file.before.Version.Path)
			continue
		}
		pairing.unchanged[file.after.Version.Path] = file.unchanged
		oldFiles = append(oldFiles, file.before)
		newFiles = append(newFiles, file.after)
	}
	before, after := listOccurrences(oldFiles), listOccurrences(newFiles)
	pairing.Pairs = make([]Pair, 0, max(len(before), len(after)))
	// If one side is empty there is nothing to pair, so no file is parsed.
	if len(before) == 0 || len(after) == 0 {
		for _, o := range before {
			pairing.Pairs = append(pairing.Pairs, Pair{Old: o, Kind: diff.Removed})
		}
		for _, o := range after {
			pairing.Pairs = append(pairing.Pairs, Pair{New: o, Kind: diff.Added})
		}
		return pairing, nil
	}
	oldFeatures, err := extractAllFeatures(ctx, oldFiles, options)
	if err != nil {
		return Pairing{}, err
	}
	newFeatures, err := extractAllFeatures(ctx, newFiles, options)
	if err != nil {
		return Pairing{}, err
	}
	pairing.hasFeatures = true
	if options.Renaming != nil {
		oldFeatures, newFeatures = options.Renaming.apply(oldFeatures, newFeatures)
	}
	indexPairs, truncations := diff.PairOccurrences(oldFeatures, newFeatures, options.Strict)
	f.Cache.Report.AddTruncations(truncations...)
	for _, indexes := range indexPairs {
		pair := Pair{Kind: indexes.Kind, IsHeuristic: indexes.IsHeuristic}
		pair.Old, pair.New = getOccurrence(before, indexes.Old), getOccurrence(after, indexes.New)
		pairing.Pairs = append(pairing.Pairs, pair)
	}
	if !options.Strict {
		pairing.Pairs, err = f.pairUniqueStatements(pairing.Pairs)
	}
	return pairing, err
}

func listOccurrences(files []*File) []*Occurrence {
	var all []*Occurrence
	for _, file := range files {
		for n := range file.Occurrences {
			all = append(all, &file.Occurrences[n])
		}
	}
	return all
}

func getOccurrence(all []*Occurrence, n int) *Occurrence {
	if n == diff.None {
		return nil
	}
	return all[n]
}

// extractAllFeatures extracts the features of those files that have occurrences.
func extractAllFeatures(ctx context.Context, files []*File, options PairOptions) ([]diff.File, error) {
	files = slices.DeleteFunc(slices.Clone(files), func(f *File) bool { return len(f.Occurrences) == 0 })
	features := make([]diff.File, len(files))
	return features, parallel.ForEachChunked(ctx, len(files), options.getBatchSize(len(files)), func(n int) error {
		return parallel.CatchFilePanic(files[n].Version.Path, func() error {
			features[n] = files[n].features()
			return ctx.Err()
		})
	})
}

// FilterChanges returns the changed pairs that have a side within s.Paths, sorted by path, line and column.
func (s Selection) FilterChanges(pairs []Pair) []Pair {
	isWithin := func(o *Occurrence) bool { return o != nil && s.Paths.Match(o.File.Version.Path) }
	var changes []Pair
	for _, pair := range pairs {
		if pair.Kind != diff.Same && (isWithin(pair.Old) || isWithin(pair.New)) {
			changes = append(changes, pair)
		}
	}
	slices.SortStableFunc(changes, func(a, b Pair) int {
		left, right := a.GetPrimary(), b.GetPrimary()
		return cmp.Or(
			cmp.Compare(left.File.Version.Path, right.File.Version.Path),
			cmp.Compare(left.Line, right.Line),
			cmp.Compare(left.Column(), right.Column()),
			cmp.Compare(b.Kind, a.Kind), // at the same position, a removal sorts before an addition
		)
	})
	return changes
}
