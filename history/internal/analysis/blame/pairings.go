package blame

import (
	"cmp"
	"context"
	"maps"
	"runtime"
	"slices"

	"github.com/symhist/symhist/diff"
	"github.com/symhist/symhist/history/internal/index"
	"github.com/symhist/symhist/history/internal/match/occurrences"
)

// pairingKey identifies a comparison of commit with parent. If onlyPath is set, it is limited to that path.
type pairingKey struct {
	commit, parent index.CommitID
	onlyPath       string
}

// pairing is the part of such a comparison that blame retains.
type pairing struct {
	sources       map[string]occurrences.FileSources
	hasUnreadable bool
	added         map[occurrences.Key]occurrences.AddedOccurrence
	// definitionCandidates has, for each word, the sorted locations of the additions that may define it.
	definitionCandidates map[string][]occurrences.Location
	// changes is set only if steps are reported, since it retains the files.
	changes map[occurrences.Key]occurrences.Pair
}

// Estimated memory sizes of the parts of a pairing.
const (
	bytesPerRange    = 80
	bytesPerPath     = 64
	bytesPerAddition = 200
)

func (b *Blame) getPairing(ctx context.Context, key pairingKey) (*pairing, error) {
	return b.pairings.Get(key, func() (*pairing, int, error) {
		hasIdleCores := int(b.shared.activeWalks.Load()) < runtime.GOMAXPROCS(0)
		options := occurrences.PairOptions{Strict: b.options.Strict, Parallel: hasIdleCores}
		paired, err := b.timeline.PairWithParent(ctx, key.commit, key.parent, key.onlyPath, options)
		if err != nil {
			return nil, 0, err
		}
		result := &pairing{sources: paired.CollectSources(), hasUnreadable: len(paired.UnreadablePaths) > 0,
			added: paired.CollectAdded()}
		result.definitionCandidates = findDefinitionCandidates(result.added)
		size := bytesPerAddition * len(result.added)
		for _, ranges := range result.sources {
			size += bytesPerPath + bytesPerRange*len(ranges)
		}
		if b.options.WithSteps {
			result.changes = paired.CollectChanges()
			maps.DeleteFunc(result.changes, func(_ occurrences.Key, pair occurrences.Pair) bool {
				return pair.Kind == diff.Added
			})
			size += estimateFileSizes(result.changes)
		}
		return result, size, nil
	})
}

func findDefinitionCandidates(added map[occurrences.Key]occurrences.AddedOccurrence) map[string][]occurrences.Location {
	byWord := map[string][]occurrences.Location{}
	for _, n := range added {
		if n.MayDefine {
			byWord[n.Word] = append(byWord[n.Word], n.Location)
		}
	}
	for _, locations := range byWord {
		slices.SortFunc(locations, func(a, b occurrences.Location) int {
			return cmp.Or(cmp.Compare(a.Path, b.Path), a.Line-b.Line, a.Column-b.Column)
		})
	}
	return byWord
}

func estimateFileSizes[K comparable](changes map[K]occurrences.Pair) int {
	files := map[*occurrences.File]bool{}
	for _, pair := range changes {
		files[pair.Old.File] = true
		files[pair.New.File] = true
	}
	size := 0
	for file := range files {
		size += file.EstimateSize()
	}
	return size
}
