package history

import (
	"encoding/base64"
	"slices"
	"unicode/utf8"

	"github.com/symhist/symhist/history/internal/executor"
	"github.com/symhist/symhist/history/internal/index"
	"github.com/symhist/symhist/history/internal/syntax/lex"
)

func encodeNonUTF8Path(path string) string {
	if utf8.ValidString(path) {
		return ""
	}
	return base64.StdEncoding.EncodeToString([]byte(path))
}

func toUTF8(text string) string { return string(lex.ToUTF8([]byte(text))) }

// convertSlice returns convert(item) for each of items, or nil if there is none.
func convertSlice[I, T any](items []I, convert func(I) T) []T {
	converted := slices.Grow([]T(nil), len(items))
	for _, item := range items {
		converted = append(converted, convert(item))
	}
	return converted
}

func convertStrings[T, I ~string](items []I) []T {
	return convertSlice(items, func(item I) T { return T(item) })
}

// loadCommit returns the record for the commit id of view.
func loadCommit(e *executor.Execution, view *index.View, id index.CommitID) (Commit, error) {
	commit, err := e.LoadIndexedCommit(view, id)
	return Commit(commit), err
}
