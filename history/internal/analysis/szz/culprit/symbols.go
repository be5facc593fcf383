package culprit

import (
	"context"
	"maps"
	"math"
	"slices"

	"github.com/symhist/symhist/history/internal/analysis/szz/tokenblame"
	"github.com/symhist/symhist/history/internal/index"
	"github.com/symhist/symhist/history/internal/querylang"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/store"
)

const (
	// minSymbolLength excludes names such as i and fd, which have a different binding in each function.
	minSymbolLength = 3
	// maxRareCommits is the maximum number of commits, overall or in the fix's files, for a symbol to vote.
	maxRareCommits = 40
	// minCommonCommits is the number of commits from which a symbol is ignored.
	minCommonCommits = 5000
	// baselineRarity represents the rest of the fix, so that one common symbol cannot yield a full overlap.
	baselineRarity = 20
)

// fixSymbol is a symbol on the lines that a fix changes.
type fixSymbol struct {
	// evidence is the first changed line with the symbol.
	evidence Evidence
	isAdded  bool
}

// collectSymbols returns the symbols that patch adds, and those on the lines that it changes.
func collectSymbols(patch Patch) map[string]*fixSymbol {
	symbols := map[string]*fixSymbol{}
	record := func(file *FileChange, text *Text, token tokenblame.Token, line int) {
		symbol := text.getTokenText(token)
		if len(symbol) < minSymbolLength || !text.isSignificant(token) || !lex.IsSymbol([]byte(symbol)) {
			return
		}
		if symbols[symbol] == nil {
			symbols[symbol] = &fixSymbol{evidence: Evidence{File: file, Line: line, Symbol: symbol}}
		}
		symbols[symbol].isAdded = symbols[symbol].isAdded || text == file.New
	}
	for _, file := range patch.Files {
		for _, hunk := range file.Hunks {
			for _, token := range file.Old.getSpanTokens(hunk.Old) {
				record(file, file.Old, token, file.Old.FindLine(token.Start))
			}
			for _, token := range hunk.added {
				record(file, file.New, token, min(hunk.Old.Start, file.Old.countLines()-1))
			}
		}
	}
	return symbols
}

// symbolDeltas is how the commits before a fix changed one symbol's count. Merges only repeat that, and are omitted.
type symbolDeltas struct {
	// total is each commit's delta over all files, and inFixFiles its delta in the files of the fix.
	total, inFixFiles map[index.CommitID]int
}

// collectSymbolVotes adds the votes of the symbols of fix.
func (b *voteSet) collectSymbolVotes(ctx context.Context, view *index.View, fix Fix) error {
	lookUpDeltas, err := newDeltaLookup(view, fix, b.paths)
	if err != nil {
		return err
	}
	symbols := collectSymbols(fix.Patch)
	totalRarity := float64(baselineRarity)
	for _, symbol := range slices.Sorted(maps.Keys(symbols)) {
		d, err := lookUpDeltas(symbol)
		if err != nil {
			return err
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		b.voteBySymbol(symbols[symbol], d, 1/math.Sqrt(float64(len(symbols))))
		if len(d.total) == 0 || len(d.total) >= minCommonCommits {
			continue
		}
		rarity := math.Pow(math.Log(minCommonCommits/float64(len(d.total))), 2)
		totalRarity += rarity
		for commit := range d.total {
			b.symbolOverlap[commit] += rarity
		}
	}
	for commit := range b.symbolOverlap {
		b.symbolOverlap[commit] /= totalRarity
	}
	return nil
}

// voteBySymbol votes for the commit that first introduced a symbol that the fix adds, for those that added uses of it
// in the fix's files, and for those that removed uses of any fix symbol there. The weight falls with the number of
// candidate commits.
func (b *voteSet) voteBySymbol(s *fixSymbol, d symbolDeltas, weight float64) {
	newEvidence := func(reason Reason) Evidence {
		e := s.evidence
		e.Reason = reason
		return e
	}
	isRename := func(commit index.CommitID) bool {
		return b.renamed[rename{commit: commit, newName: s.evidence.Symbol}]
	}
	if s.isAdded && len(d.total) > 0 && len(d.total) <= maxRareCommits {
		if first := slices.Min(slices.Collect(maps.Keys(d.total))); !isRename(first) {
			b.addVote(first, newEvidence(Named), 1/math.Sqrt(float64(len(d.total))))
		}
	}
	if len(d.inFixFiles) > maxRareCommits {
		return
	}
	for commit, delta := range d.inFixFiles {
		if d.total[commit] == 0 || isRename(commit) { // the commit only moved or renamed the uses
			continue
		}
		if delta > 0 && s.isAdded {
			b.addVote(commit, newEvidence(Used), weight/float64(len(d.inFixFiles)))
		} else if delta < 0 && commit >= b.originByWord[s.evidence.Symbol] { // it cannot have broken a later line
			b.addVote(commit, newEvidence(Unused), weight/float64(len(d.inFixFiles)))
		}
	}
}

// newDeltaLookup returns a function that looks up a symbol in the history of fix.Base.
func newDeltaLookup(view *index.View, fix Fix, isFixPath map[string]bool) (func(string) (symbolDeltas, error), error) {
	paths, err := view.ListPathNames()
	if err != nil {
		return nil, err
	}
	isAncestor := view.NewAncestorTest(fix.Base)
	// A word in a CI workflow does not introduce a symbol of the code.
	isInfrastructure := map[index.PathID]bool{}
	isIgnored := func(path index.PathID) bool {
		if _, isKnown := isInfrastructure[path]; !isKnown {
			isInfrastructure[path] = getInfrastructurePattern().MatchString(paths[path])
		}
		return isInfrastructure[path] && fix.Category < Infrastructure
	}
	return func(symbol string) (symbolDeltas, error) {
		d := symbolDeltas{total: map[index.CommitID]int{}, inFixFiles: map[index.CommitID]int{}}
		lookup := index.Lookup{Words: querylang.NewLiteralSymbols(symbol).ListLookupKeys(),
			AllRoles: fix.Category == Anything}
		return d, view.ForEachPosting(lookup, func(_ string, p store.Posting) {
			if !isAncestor(p.Commit) || len(view.Graph.Parents(p.Commit)) > 1 || isIgnored(p.Path) {
				return
			}
			d.total[p.Commit] += index.ComputeDelta(p)
			if isFixPath[paths[p.Path]] {
				d.inFixFiles[p.Commit] += index.ComputeDelta(p)
			}
		})
	}, nil
}
