// Package culprit ranks the candidates for the bug-introducing commit of a fix, with a variant of the SZZ algorithm. It
// reads no commit message. A suspect is a candidate commit, and evidence is a weighted vote for a suspect.
//
// The lines of the fix vote (lines.go). Each token on a changed line votes for the commit that introduced it, across
// later moves and edits, and the context lines vote with less weight. For example:
//
//	  size = p->header_size;                    commit 1 wrote the function,
//	- size += p->count * ENTRY;                 2 added "size += p->n * 8;" and 3 made that "p->count * ENTRY".
//	+ size += checked_mul(p->count, ENTRY);
//
// Commits 2 and 3 share the changed line's vote, 3 gets extra weight as its last editor, and 1 gets the vote of the
// line above. The symbols of the fix vote too (symbols.go): a fix that frees a field votes for the commit that added
// the field, although it changes none of that commit's lines. Finally, a commit's score rises with the fix's symbols
// that it added or removed, and falls with the number of files that it changed.
package culprit

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"github.com/symhist/symhist/history/internal/analysis/filehistory"
	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/index"
)

// Reason is the evidence code: why a commit is a suspect. The Evidence type of package history documents each.
type Reason string

// The evidence codes.
const (
	Introduced       Reason = "introduced"
	Edited           Reason = "edited"
	Moved            Reason = "moved"
	Nearby           Reason = "nearby"
	Function         Reason = "function"
	Undone           Reason = "undone"
	AdjacentDeletion Reason = "cut"
	Named            Reason = "named"
	Used             Reason = "used"
	Unused           Reason = "unused"
)

// weighting specifies how the votes with one Reason are weighted.
type weighting struct {
	weight float64
	// isSublinear is set if repeated votes add little information, so that the square root of their sum counts.
	isSublinear bool
	// decays is set if the weight falls with the commit's age. The author of a line remains a suspect indefinitely, but
	// a regression or an incomplete change is usually detected soon.
	decays bool
}

// The weights were fitted to fixes that name their bug-introducing commit, and rounded (docs/measurements.md).
var weightings = map[Reason]weighting{
	Introduced:       {weight: 1},
	Edited:           {weight: 0.4},
	Moved:            {weight: 0.4},
	Nearby:           {weight: 0.3},
	Function:         {weight: 0.5},
	Undone:           {weight: 5, decays: true},
	AdjacentDeletion: {weight: 5, isSublinear: true, decays: true},
	Named:            {weight: 2.5, isSublinear: true, decays: true},
	Used:             {weight: 3, decays: true},
	Unused:           {weight: 2.5, isSublinear: true, decays: true},
}

const (
	// decayDays is the time scale of the decay. After three times as long, the weight is halved.
	decayDays = 30
	// largeCommitFiles is the number of changed files at which a commit's score is halved.
	largeCommitFiles = 40
	// maxOverlapBoost is the score multiplier of a commit that added or removed all symbols of the fix.
	maxOverlapBoost = 4
	// minRelativeScore is the fraction of the best score below which only listed suspects get a size penalty.
	minRelativeScore = 0.01
)

// Evidence is a line, as it was before the fix, that votes for a suspect.
type Evidence struct {
	File *FileChange
	// Line is 0-based. It is NoLine if the fix added the file.
	Line   int
	Reason Reason
	// Symbol is the symbol that Reason refers to, if any.
	Symbol string
	weight float64
}

// NoLine is the line number for a file that did not exist before the fix.
const NoLine = -1

// Suspect is a candidate for the bug-introducing commit.
type Suspect struct {
	Commit index.CommitID
	// Share is its fraction of the total score of all suspects.
	Share float64
	// Evidence has each line once, by descending weight.
	Evidence []Evidence
	// IsBoundary is set if the history is truncated here, so the commit represents all its ancestors.
	IsBoundary bool

	score float64
}

// voteSet collects the votes for each commit.
type voteSet struct {
	votes map[index.CommitID][]Evidence
	// symbolOverlap is the rarity-weighted fraction of the fix's symbols that each commit added or removed.
	symbolOverlap map[index.CommitID]float64
	// paths has the paths of the fix's files, and the earlier paths of its changed lines.
	paths   map[string]bool
	renamed map[rename]bool
	// originByWord has, for each word on the changed lines, the earliest commit that introduced it on any of them.
	originByWord map[string]index.CommitID
}

// rename is a commit that renamed a symbol near the fix to newName.
type rename struct {
	commit  index.CommitID
	newName string
}

func (b *voteSet) addVote(commit index.CommitID, e Evidence, weight float64) {
	e.weight = weight
	b.votes[commit] = append(b.votes[commit], e)
}

// Fix is the patch of a bug fix, and the commit that it applies to.
type Fix struct {
	Patch
	Base index.CommitID
}

// Rank returns up to limit suspects for the bug-introducing commit of fix, by descending score.
func Rank(ctx context.Context, files filehistory.Follower, fix Fix, limit int) ([]*Suspect, error) {
	b, err := collectVotes(ctx, files, fix)
	if err != nil {
		return nil, err
	}
	fixDate, err := files.View.GetDate(fix.Base)
	if err != nil {
		return nil, err
	}
	var suspects []*Suspect
	for _, commit := range slices.Sorted(maps.Keys(b.votes)) {
		commitDate, err := files.View.GetDate(commit)
		if err != nil {
			return nil, err
		}
		const secondsPerDay = 24 * 60 * 60
		suspect := &Suspect{Commit: commit, Evidence: b.votes[commit]}
		suspect.computeScore(float64(max(fixDate-commitDate, 0)) / secondsPerDay)
		suspect.score *= math.Pow(maxOverlapBoost, b.symbolOverlap[commit])
		suspects = append(suspects, suspect)
	}
	return selectBest(ctx, files.View, suspects, limit)
}

func collectVotes(ctx context.Context, files filehistory.Follower, fix Fix) (*voteSet, error) {
	b := &voteSet{
		votes:         map[index.CommitID][]Evidence{},
		symbolOverlap: map[index.CommitID]float64{},
		paths:         map[string]bool{},
		renamed:       map[rename]bool{},
		originByWord:  map[string]index.CommitID{},
	}
	if err := b.collectLineVotes(ctx, files, fix); err != nil {
		return nil, err
	}
	return b, b.collectSymbolVotes(ctx, files.View, fix)
}

// computeScore sums the weighted votes, and stores the contribution of each in its Evidence.
func (s *Suspect) computeScore(ageInDays float64) {
	sums := map[Reason]float64{}
	for _, e := range s.Evidence {
		sums[e.Reason] += e.weight
	}
	for n := range s.Evidence {
		e := &s.Evidence[n]
		r := weightings[e.Reason]
		e.weight *= r.weight
		if r.isSublinear {
			e.weight /= math.Sqrt(sums[e.Reason])
		}
		if r.decays {
			e.weight /= math.Sqrt(1 + ageInDays/decayDays)
		}
		s.score += e.weight
	}
}

// compareByScore orders by descending score, and newest first on a tie.
func compareByScore(a, b *Suspect) int {
	return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(b.Commit, a.Commit))
}

// selectBest applies the size penalty and returns the top limit suspects. It skips those that cannot reach the top.
func selectBest(ctx context.Context, view *index.View, suspects []*Suspect, limit int) ([]*Suspect, error) {
	slices.SortFunc(suspects, compareByScore)
	var ranked []*Suspect
	total := 0.0
	for _, s := range suspects {
		isSignificant := len(ranked) == 0 || s.score >= minRelativeScore*ranked[0].score
		mayBeListed := len(ranked) < limit || s.score >= ranked[limit-1].score
		if !isSignificant {
			total += s.score // without the penalty, so that no share depends on limit
		}
		if !isSignificant && !mayBeListed {
			continue
		}
		if err := s.applySizePenalty(ctx, view); err != nil {
			return nil, err
		}
		if isSignificant {
			total += s.score
		}
		position, _ := slices.BinarySearchFunc(ranked, s, compareByScore)
		ranked = slices.Insert(ranked, position, s)
	}
	ranked = ranked[:min(limit, len(ranked))]
	for _, s := range ranked {
		s.Share = s.score / total
		s.Evidence = mergeByLine(s.Evidence)
	}
	return ranked, nil
}

// applySizePenalty lowers the score of a large commit, which changes many lines mechanically.
func (s *Suspect) applySizePenalty(ctx context.Context, view *index.View) (err error) {
	s.IsBoundary, err = view.IsBoundary(s.Commit)
	if err != nil || s.IsBoundary { // its size is not known
		return err
	}
	changes, err := view.DiffCommits(ctx, view.GetFirstParent(s.Commit), s.Commit, snapshot.MatchAnyPath)
	s.score /= 1 + float64(len(changes))/largeCommitFiles
	return err
}

// mergeByLine merges the votes of each line under the reason with the highest weight.
func mergeByLine(votes []Evidence) []Evidence {
	compareByWeight := func(a, b Evidence) int { return cmp.Compare(b.weight, a.weight) }
	byReason := sumByKey(votes, func(e Evidence) Evidence {
		e.weight = 0
		return e
	})
	slices.SortStableFunc(byReason, compareByWeight)
	byLine := sumByKey(byReason, func(e Evidence) Evidence { return Evidence{File: e.File, Line: e.Line} })
	slices.SortStableFunc(byLine, compareByWeight)
	return byLine
}

// sumByKey adds the weight of each vote to the first vote with the same key.
func sumByKey(votes []Evidence, getKey func(Evidence) Evidence) (sums []Evidence) {
	indexByKey := map[Evidence]int{}
	for _, e := range votes {
		if n, isKnown := indexByKey[getKey(e)]; isKnown {
			sums[n].weight += e.weight
			continue
		}
		indexByKey[getKey(e)] = len(sums)
		sums = append(sums, e)
	}
	return sums
}
