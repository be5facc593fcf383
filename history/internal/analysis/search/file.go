package search

import (
	"cmp"
	"slices"

	"github.com/symhist/symhist/history/internal/filecache"
	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/match/occurrences"
	"github.com/symhist/symhist/history/internal/parallel"
	"github.com/symhist/symhist/history/internal/querylang"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// Matches reports whether candidate matches the query. It reads the file only if the index cannot decide.
func (s *Search) Matches(candidate snapshot.Version) (bool, error) {
	if s.preevaluateQuery(candidate.Path) == querylang.Yes {
		return true, nil
	}
	buffer := snapshot.AcquireBuffer()
	defer buffer.Release()
	isMatch := false
	err := parallel.CatchFilePanic(candidate.Path, func() error {
		file, err := s.readMatchingFile(candidate, buffer)
		isMatch = file != nil
		return err
	})
	return isMatch, err
}

// OpenFile returns candidate with the occurrences that made it match, or nil if it does not match. With allRoles it
// includes the occurrences of the query's terms in every role. The result is valid until buffer is reused.
func (s *Search) OpenFile(candidate snapshot.Version, allRoles bool,
	buffer *snapshot.Buffer) (*occurrences.File, error) {
	var found *occurrences.File
	err := parallel.CatchFilePanic(candidate.Path, func() error {
		file, err := s.readMatchingFile(candidate, buffer)
		if file != nil {
			found = file.buildOccurrences(file.findPositiveMatches(s.root, allRoles))
		}
		return err
	})
	return found, err
}

// searchedFile is the text of a file, and the cached matches of the terms searched for in it.
type searchedFile struct {
	cache         *filecache.Cache
	version       snapshot.Version
	text          *lex.File
	matchesByTerm map[*querylang.Term][]querylang.Match
}

// readMatchingFile reads version, and returns nil if it does not match the query.
func (s *Search) readMatchingFile(version snapshot.Version, buffer *snapshot.Buffer) (*searchedFile, error) {
	if version.Blob.IsZero() {
		blob, err := s.view.FindBlobOnChain(s.chain, s.pathIDs[version.Path])
		if err != nil {
			return nil, err
		}
		version.Blob = blob
	}
	text, err := s.cache.ReadFileBuffered(version, buffer)
	if text == nil {
		return nil, err
	}
	file := &searchedFile{cache: s.cache, version: version, text: text,
		matchesByTerm: map[*querylang.Term][]querylang.Match{}}
	evaluateTerm := func(term *querylang.Term) querylang.Truth {
		if truth := s.preevaluateTerm(term, version.Path); truth != querylang.Maybe {
			return truth
		}
		if term.Field == querylang.Type {
			return toTruth(term.MatchesLanguage(version.Path, text.Lang))
		}
		return toTruth(len(file.findMatches(term)) > 0)
	}
	if s.root.Evaluate(evaluateTerm) == querylang.No {
		return nil, nil
	}
	return file, nil
}

// findMatches returns the words of each phrase match of term, in the roles that its field allows.
func (f *searchedFile) findMatches(term *querylang.Term) []querylang.Match {
	if words, ok := f.matchesByTerm[term]; ok {
		return words
	}
	phrases := term.Find(f.text)
	if term.Field != querylang.Full {
		isOutsideCode := func(word querylang.Match) bool { return f.text.FindRole(word.Start) != lex.Code }
		phrases = slices.DeleteFunc(phrases, func(phrase []querylang.Match) bool {
			return slices.ContainsFunc(phrase, isOutsideCode)
		})
	}
	if term.Field == querylang.Defs {
		phrases = f.filterDefinitions(phrases)
	}
	f.matchesByTerm[term] = slices.Concat(phrases...)
	return f.matchesByTerm[term]
}

// filterDefinitions returns the phrases whose last word is a definition or declaration, as in "struct point".
func (f *searchedFile) filterDefinitions(phrases [][]querylang.Match) [][]querylang.Match {
	isDefined := map[int]bool{}
	for _, o := range f.buildOccurrences(slices.Concat(phrases...)).Occurrences {
		isDefined[o.Start] = o.Label().Role != summary.Reference
	}
	return slices.DeleteFunc(phrases, func(phrase []querylang.Match) bool {
		return !isDefined[phrase[len(phrase)-1].Start]
	})
}

// findPositiveMatches returns the matches of the terms of root that are not negated.
func (f *searchedFile) findPositiveMatches(root *querylang.Node, allRoles bool) []querylang.Match {
	var words []querylang.Match
	root.VisitTerms(func(term *querylang.Term, isPositive bool) {
		if !isPositive || len(term.Words) == 0 || term.Field == querylang.Hist {
			return
		}
		if allRoles {
			words = append(words, slices.Concat(term.Find(f.text)...)...)
		} else {
			words = append(words, f.findMatches(term)...)
		}
	})
	return words
}

func (f *searchedFile) buildOccurrences(words []querylang.Match) *occurrences.File {
	slices.SortFunc(words, func(a, b querylang.Match) int { return cmp.Compare(a.Start, b.Start) })
	return occurrences.NewFile(f.cache, f.version, f.text, slices.Compact(words), true)
}
