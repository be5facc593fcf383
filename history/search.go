package history

import (
	"context"
	"iter"

	"github.com/symhist/symhist/history/internal/analysis/search"
	"github.com/symhist/symhist/history/internal/executor"
	"github.com/symhist/symhist/history/internal/match/occurrences"
)

// SearchQuery is the query for Search and SearchFiles, in OpenGrok's query language.
type SearchQuery struct {
	// The terms of Query search the full field unless they name another.
	Query string
	// Fields are additional queries keyed by their default field, as in a search form. All must match.
	Fields   map[string]string
	Revision Revision
	Paths    []string
	// Project is an optional name that may prefix a path term, as in OpenGrok's "/PROJECT/src/a.c".
	Project string
	// Lines lists every occurrence of the query's words and phrases in each matching file, regardless of role.
	Lines bool
	// SkipLabels is as in Selection.
	SkipLabels bool
	// RecurseSubmodules is as in RefsQuery. If there are submodules, the hist field cannot be used.
	RecurseSubmodules bool
}

// Search yields the occurrences that made each file match, sorted by path, line and column. A file that matched without
// any word yields one record with only its path.
func (r *Repository) Search(ctx context.Context, q SearchQuery) iter.Seq2[Occurrence, error] {
	convert := func(path string, file *occurrences.File) []Occurrence {
		if len(file.Occurrences) == 0 {
			return []Occurrence{{Path: path, PathBase64: encodeNonUTF8Path(path)}}
		}
		return newOccurrences(file, q.SkipLabels)
	}
	return r.executor.Stream(ctx, func(e *executor.Execution, emit executor.Emitter[Occurrence]) error {
		return e.Search(ctx, q.toInternal(), convert, emit)
	})
}

// SearchFiles yields the sorted paths of the matching files. It reads only the files that the index cannot decide.
func (r *Repository) SearchFiles(ctx context.Context, q SearchQuery) iter.Seq2[string, error] {
	return r.executor.Stream(ctx, func(e *executor.Execution, emit executor.Emitter[string]) error {
		return e.SearchFiles(ctx, q.toInternal(), emit)
	})
}

func (q SearchQuery) toInternal() executor.SearchQuery {
	return executor.SearchQuery{
		Query: q.Query, Fields: q.Fields, Revision: executor.Revision(q.Revision), Paths: q.Paths, Project: q.Project,
		Lines: q.Lines, RecurseSubmodules: q.RecurseSubmodules,
	}
}

// CheckField validates text as the query for the field called name, and returns the parse error that Search would.
func CheckField(name, text string) error {
	_, err := search.Parse("", map[string]string{name: text})
	return err
}

// Languages returns the language names that the type field of a search accepts.
func Languages() []string { return executor.ListLanguages() }
