package executor

import (
	"context"
	"strings"

	"github.com/symhist/symhist/diff"
	"github.com/symhist/symhist/history/internal/analysis/defhistory"
	"github.com/symhist/symhist/history/internal/analysis/suggest"
	"github.com/symhist/symhist/history/internal/index"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/treesitter"
)

// Absence describes why a name may not have been found. Its fields are documented at history.Absence.
type Absence struct {
	Removal, LastReference *Commit
	InCode, OutsideCode    bool
	Near                   []string
}

// ExplainAbsence reports when name was removed, if it has no definition at rev, or suggests similar names.
func (e *Execution) ExplainAbsence(ctx context.Context, rev Revision, name string) (Absence, error) {
	commit, err := e.ResolveCommit(ctx, rev)
	isPattern := strings.ContainsFunc(name, func(r rune) bool { return !lex.IsWordRune(r) })
	if err != nil || isPattern {
		return Absence{}, err
	}
	var similar suggest.SimilarNames
	view, id := e.Access.PeekView(commit)
	if view == nil {
		similar, err = suggest.ScanSimilar(ctx, e.Cache, commit, name)
	} else {
		similar, err = suggest.LookUpSimilar(view, id, name)
	}
	count := similar.CountInCode()
	if err != nil || count > maxDanglingReferences {
		return Absence{}, err
	}
	var absence Absence
	if view != nil {
		if absence.Removal, err = e.findDefinitionRemoval(ctx, view, id, name); err != nil {
			return Absence{}, err
		}
	}
	if count > 0 {
		absence.InCode = absence.Removal != nil
		return absence, nil
	}
	absence.OutsideCode, absence.Near = similar.IsOutsideCode, similar.ListNearest()
	if view == nil {
		return absence, nil
	}
	lastRemoval := LogQuery{
		Symbols:  []string{name},
		Revision: Revision{Name: commit.String()},
		Only:     []string{string(diff.Removed)},
		Limit:    1,
	}
	getCommit := func(entry LogEntry) Commit { return entry.Commit }
	err = e.Log(ctx, lastRemoval, getCommit, func(commit Commit) error {
		if absence.Removal == nil || absence.Removal.Hash != commit.Hash {
			absence.LastReference = &commit
		}
		return nil
	})
	return absence, err
}

// These limits keep a hint fast for a name that the repository uses and never defined, such as strlen.
const (
	maxDanglingReferences = 20
	maxRemovalCandidates  = 100 // commits
)

// findDefinitionRemoval returns nil if name has a definition at tip, or no commit is found that removed one.
func (e *Execution) findDefinitionRemoval(
	ctx context.Context, view *index.View, tip index.CommitID, name string,
) (*Commit, error) {
	finder, err := e.newFinder(ctx, Selection{Symbols: []string{name}})
	if err != nil || !treesitter.CanParse {
		return nil, err
	}
	removal, err := defhistory.FindRemoval(ctx, view, e.Cache, defhistory.Query{Finder: finder, Tip: tip},
		maxRemovalCandidates)
	if removal == index.NoCommit {
		return nil, err
	}
	commit, err := e.LoadIndexedCommit(view, removal)
	return &commit, err
}
