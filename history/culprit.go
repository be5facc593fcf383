package history

import (
	"context"
	"iter"

	"github.com/symhist/symhist/history/internal/analysis/szz/culprit"
	"github.com/symhist/symhist/history/internal/executor"
	"github.com/symhist/symhist/history/internal/index"
)

// CulpritQuery is the query for Culprit: which commits most likely introduced the bug that a fix repairs (SZZ).
type CulpritQuery struct {
	// Fix is a revision, HEAD by default, or "A..B": the commits reachable from B but not from A, as one change. For a
	// merge, all the changes that it merged are the fix.
	Fix string
	// Staged uses the staged changes as the fix. Fix must then be empty.
	Staged bool
	// Paths are git pathspecs. Only the fix's changes to the matching files are used.
	Paths []string
	// Limit is the maximum number of suspects. It defaults to 5.
	Limit int
}

// Suspect is a commit that may have introduced a bug.
type Suspect struct {
	Commit
	Rank int `json:"rank"` // from 1
	// Score is the suspect's share of the votes for all suspects, listed or not. It is not a probability.
	Score float64 `json:"score"`
	// Boundary means that the history is truncated at this commit, so the actual culprit may be older.
	Boundary bool `json:"boundary,omitempty"`
	// Evidence is sorted by descending weight.
	Evidence []Evidence `json:"evidence"`
}

// Evidence is a line, as it was before the fix, that implicates a suspect.
type Evidence struct {
	Path       string `json:"path"`
	PathBase64 string `json:"path_base64,omitempty"`
	// Line is 0 if the fix added the file.
	Line int `json:"line,omitempty"`
	// Text is the line or, if Truncated is set, a prefix of it.
	Text      string `json:"text,omitempty"`
	Truncated bool   `json:"truncated,omitempty"`
	// Why is what the suspect did:
	//
	//	introduced  it wrote part of this line, which the fix changes
	//	edited      it was the last to edit this line, which the fix changes
	//	moved       it was the last to move this line, which the fix changes
	//	nearby      it wrote part of this line, which is near a change
	//	function    it wrote part of this line, which is in the code that encloses a change
	//	undone      it added something to this line that the fix removes
	//	cut         next to this line it removed code similar to what the fix adds
	//	named       it introduced the name Symbol, which the fix adds here
	//	used        it added uses of Symbol to the fix's files, as the fix does here
	//	unused      it removed from those files uses of Symbol, which the fix has here
	Why    string `json:"why"`
	Symbol string `json:"symbol,omitempty"`
}

// Culprit yields the suspects for a fix, most likely first. It analyzes only the code, not commit messages. If there is
// no suspect, a notice gives the reason.
func (r *Repository) Culprit(ctx context.Context, q CulpritQuery) iter.Seq2[Suspect, error] {
	return r.executor.Stream(ctx, func(e *executor.Execution, emit executor.Emitter[Suspect]) error {
		view, suspects, err := e.FindSuspects(ctx, executor.CulpritQuery(q))
		if err != nil {
			return err
		}
		rank := 0
		return emit.Each(suspects, func(s *culprit.Suspect) (Suspect, error) {
			rank++
			return newSuspect(e, view, s, rank)
		})
	})
}

func newSuspect(e *executor.Execution, view *index.View, s *culprit.Suspect, rank int) (Suspect, error) {
	commit, err := loadCommit(e, view, s.Commit)
	// Rounding down keeps the sum of the scores at most 1.
	const precision = 1e4
	score := float64(int(s.Share*precision)) / precision
	evidence := convertSlice(s.Evidence, newEvidence)
	return Suspect{Commit: commit, Rank: rank, Score: score, Boundary: s.IsBoundary, Evidence: evidence}, err
}

func newEvidence(e culprit.Evidence) Evidence {
	path := e.File.Old.Version.Path
	record := Evidence{Path: path, PathBase64: encodeNonUTF8Path(path), Why: string(e.Reason), Symbol: toUTF8(e.Symbol)}
	if e.Line == culprit.NoLine {
		return record
	}
	var excerpt Occurrence
	excerpt.setText(e.File.Old.GetLine(e.Line), 0, 0)
	record.Line = e.Line + 1
	record.Text = excerpt.Text
	record.Truncated = excerpt.Truncated
	return record
}
