package web

import (
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/symhist/symhist/history"
)

type apiSuggestions struct {
	Time        int64            `json:"time"` // in milliseconds
	Suggestions []*apiSuggestion `json:"suggestions"`
	// QueryText is the field with the word at the caret replaced by Identifier, a placeholder for the phrase.
	Identifier string `json:"identifier"`
	QueryText  string `json:"queryText"`
	IsPartial  bool   `json:"partialResult"`
}

type apiSuggestion struct {
	Phrase   string   `json:"phrase"`
	Projects []string `json:"projects"`
	// Score is higher for a better suggestion. It is not a count.
	Score int `json:"score"`
}

// handleOpenGrokSuggestAPI completes the word before the caret in one of the search fields.
func (r *request) handleOpenGrokSuggestAPI() error {
	startTime := time.Now()
	field := r.getParam("field")
	if !slices.Contains(searchFieldNames, field) {
		return newUsageError("field must be one of %s, got %q", strings.Join(searchFieldNames, ", "), field)
	}
	text := []rune(r.params.Get(field))
	caret, err := r.parseIntParam("caret", len(text))
	if err == nil {
		err = r.openAllViews()
	}
	if err != nil {
		return err
	}
	response := apiSuggestions{Suggestions: []*apiSuggestion{}, Identifier: "suggestion"}
	for strings.Contains(string(text), response.Identifier) {
		response.Identifier += "x"
	}
	caret = min(caret, len(text))
	before := strings.TrimRightFunc(string(text[:caret]), isWordRune)
	prefix := string(text[:caret])[len(before):]
	response.QueryText = before + response.Identifier + strings.TrimLeftFunc(string(text[caret:]), isWordRune)
	err = r.visitViews(func(v *view) error {
		phrases, err := r.listCompletions(v, field, prefix)
		response.addPhrases(v.Name(), phrases)
		return err
	})
	if err != nil {
		return err
	}
	// Commit messages are not indexed, and a project's symbols are available only once it is indexed.
	response.IsPartial = field == "hist" || len(response.Suggestions) > maxSuggestions ||
		slices.ContainsFunc(r.views, func(v *view) bool { return !v.Project.isUpToDate.Load() })
	slices.SortStableFunc(response.Suggestions, func(a, b *apiSuggestion) int { return b.Score - a.Score })
	response.Suggestions = response.Suggestions[:min(len(response.Suggestions), maxSuggestions)]
	response.Time = time.Since(startTime).Milliseconds()
	return r.sendJSON(http.StatusOK, response)
}

func isWordRune(c rune) bool { return c == '_' || unicode.IsLetter(c) || unicode.IsDigit(c) }

// addPhrases adds the phrases of project, which are sorted best first.
func (s *apiSuggestions) addPhrases(project string, phrases []string) {
	for rank, phrase := range phrases {
		n := slices.IndexFunc(s.Suggestions, func(known *apiSuggestion) bool { return known.Phrase == phrase })
		if n < 0 {
			n = len(s.Suggestions)
			s.Suggestions = append(s.Suggestions, &apiSuggestion{Phrase: phrase})
		}
		s.Suggestions[n].Projects = appendUnique(s.Suggestions[n].Projects, project)
		s.Suggestions[n].Score += len(phrases) - rank
	}
}

// listCompletions returns up to maxSuggestions+1 words, so that the caller can detect truncation.
func (r *request) listCompletions(v *view, field, prefix string) ([]string, error) {
	const limit = maxSuggestions + 1
	var words []string
	switch {
	case prefix == "" || field == "hist":
		return nil, nil
	case field == "type":
		words = history.Languages()
	case field == "path":
		q := history.SearchQuery{Fields: map[string]string{"path": prefix + "*"}, Revision: v.getRevision()}
		files, err := r.collectRecords(v.repo().SearchFiles(r.ctx, q))
		if err != nil {
			return nil, err
		}
		words = strings.FieldsFunc(strings.Join(files, "/"), func(c rune) bool { return c == '/' || c == '.' })
		slices.Sort(words)
	default:
		return v.repo().Complete(r.ctx, v.getRevision(), prefix, limit)
	}
	words = slices.DeleteFunc(slices.Compact(words), func(word string) bool {
		return !strings.HasPrefix(strings.ToLower(word), strings.ToLower(prefix))
	})
	return words[:min(len(words), limit)], nil
}
