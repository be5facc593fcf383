package history

import (
	"context"
	"fmt"
	"iter"
	"regexp"
	"strconv"

	"github.com/symhist/symhist/history/internal/analysis/blame"
	"github.com/symhist/symhist/history/internal/executor"
	"github.com/symhist/symhist/history/internal/index"
	"github.com/symhist/symhist/history/internal/match/occurrences"
)

// BlameQuery is the query for Blame: which commit introduced each occurrence.
type BlameQuery struct {
	// The paths and qualifiers of Selection apply at Revision. In earlier commits an occurrence may have had others.
	Selection
	// Lines selects every non-keyword symbol on those lines. It cannot be combined with Symbols or Paths.
	Lines []LineRange
	// Revision may be the work tree. An occurrence that is in no commit then has an Uncommitted origin.
	Revision Revision
	// Strict is as in DiffQuery: a rename, or an edit that can be matched only by similarity, becomes the origin.
	Strict bool
	// IgnoreRevs are commits to ignore: a word that one of them replaced passes its origin to the replacement.
	IgnoreRevs []string
	// IgnoreRevsFiles are files that list more such commits, as in git blame, relative to the opened directory. The
	// files of blame.ignoreRevsFile are read first. An empty name clears all files before it.
	IgnoreRevsFiles []string
	// WithTrail populates the Trail of each result.
	WithTrail bool
}

// Blame yields each selected occurrence with its origin, sorted by path, line and column.
func (r *Repository) Blame(ctx context.Context, q BlameQuery) iter.Seq2[Blamed, error] {
	return r.executor.Stream(ctx, func(e *executor.Execution, emit executor.Emitter[Blamed]) error {
		return runBlame(ctx, e, q, emit)
	})
}

func runBlame(ctx context.Context, e *executor.Execution, q BlameQuery, emit executor.Emitter[Blamed]) error {
	query := executor.BlameQuery{
		Selection: executor.Selection(q.Selection), Revision: executor.Revision(q.Revision),
		Lines:  convertSlice(q.Lines, func(l LineRange) occurrences.LineRange { return occurrences.LineRange(l) }),
		Strict: q.Strict, WithTrail: q.WithTrail, IgnoreRevs: q.IgnoreRevs, IgnoreRevsFiles: q.IgnoreRevsFiles,
	}
	buildRecords := func(file executor.BlameFile) ([]Blamed, error) {
		records := convertSlice(file.Occurrences, func(o *occurrences.Occurrence) Blamed {
			return Blamed{Occurrence: newOccurrence(o, q.SkipLabels)}
		})
		builder := &blameBuilder{execution: e, view: file.View, skipLabels: q.SkipLabels, records: records}
		return records, file.Follow(builder)
	}
	return e.Blame(ctx, query, buildRecords, emit)
}

// blameBuilder builds the records for the occurrences of one file from the steps and origins reported to it.
type blameBuilder struct {
	execution  *executor.Execution
	view       *index.View
	skipLabels bool
	records    []Blamed
}

func (b *blameBuilder) OnStep(n int, step blame.Step) error {
	if step.Commit == index.NoCommit {
		record := Step{Change: newChange(step.Change, b.skipLabels), Uncommitted: true}
		b.records[n].Trail = append(b.records[n].Trail, record)
		return nil
	}
	commit, err := loadCommit(b.execution, b.view, step.Commit)
	if err != nil {
		return err
	}
	record := Step{Commit: commit, Change: newChange(step.Change, b.skipLabels)}
	removalHash, err := b.view.GetHash(step.RemovedBy)
	if !removalHash.IsZero() {
		record.RemovedBy = removalHash.String()
	}
	b.records[n].Trail = append(b.records[n].Trail, record)
	return err
}

func (b *blameBuilder) OnOrigin(n int, origin blame.Origin) error {
	if origin.Commit == index.NoCommit {
		b.records[n].Origin = Origin{Uncommitted: true, Boundary: origin.IsBoundary}
		return nil
	}
	commit, err := loadCommit(b.execution, b.view, origin.Commit)
	b.records[n].Origin = Origin{
		Commit:     commit,
		Path:       origin.Path,
		PathBase64: encodeNonUTF8Path(origin.Path),
		Line:       origin.Line,
		Symbol:     origin.Word,
		Boundary:   origin.IsBoundary,
	}
	return err
}

// LineRange is the lines From to To, inclusive, of a file. Line numbers start at 1.
type LineRange struct {
	// Path is a literal path, not a pattern, relative to the opened directory.
	Path     string
	From, To int
}

var lineRangeSyntax = regexp.MustCompile(`(?s)^(.+):(\d{1,9})(?:[-,](\d{1,9}))?$`)

// ParseLineRange parses "PATH:LINE" or "PATH:FROM-TO".
func ParseLineRange(text string) (LineRange, error) {
	parts := lineRangeSyntax.FindStringSubmatch(text)
	if parts == nil {
		return LineRange{}, fmt.Errorf("%w %q: expected PATH:LINE or PATH:FROM-TO", ErrPattern, text)
	}
	lines := LineRange{Path: parts[1]}
	lines.From, _ = strconv.Atoi(parts[2]) // nine digits always fit
	lines.To = lines.From
	if parts[3] != "" {
		lines.To, _ = strconv.Atoi(parts[3])
	}
	return lines, nil
}
