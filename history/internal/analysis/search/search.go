// Package search evaluates one query in OpenGrok's query language on a commit or on the work tree.
//
// The operators of a query select files. Before a file is read, each term is true, false or undecided for it: path
// terms are decided by the path, and the index lists the files that contain a word. So `path:src AND NOT free` reads no
// file, while `"out of memory"` reads the files that contain all three words.
package search

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/symhist/symhist/history/internal/diagnostics"
	"github.com/symhist/symhist/history/internal/filecache"
	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/index"
	"github.com/symhist/symhist/history/internal/index/commitgraph"
	"github.com/symhist/symhist/history/internal/querylang"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/treesitter"
)

// Parse returns the conjunction of the query text and the queries in fields, which are keyed by their default field.
func Parse(text string, fields map[string]string) (*querylang.Node, error) {
	type clause struct {
		field querylang.Field
		text  string
	}
	var clauses []clause
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		clauses = append(clauses, clause{field: querylang.Field(name), text: fields[name]})
	}
	clauses = append(clauses, clause{field: querylang.Full, text: text})

	root := &querylang.Node{Op: querylang.And}
	length := 0
	for _, p := range clauses {
		length += len(p.text)
		if strings.TrimSpace(p.text) == "" {
			continue
		}
		if !slices.Contains(knownFields, p.field) {
			return nil, fmt.Errorf("%w: unknown field %q", querylang.ErrPattern, p.field)
		}
		node, err := querylang.Parse(p.text, p.field)
		if err != nil {
			return nil, err
		}
		root.Operands = append(root.Operands, node)
	}
	if len(root.Operands) == 0 || length > querylang.MaxLength {
		return nil, fmt.Errorf("%w: the query must contain a word and be at most 4 KiB long", querylang.ErrPattern)
	}
	return root, nil
}

var knownFields = []querylang.Field{querylang.Full, querylang.Refs, querylang.Defs, querylang.Path, querylang.Type,
	querylang.Hist}

// Search is one query, with what is known about it before any file is read. It is safe for concurrent use.
type Search struct {
	// Project is an optional name that may prefix a path term. It must be set before the search is used.
	Project string

	cache *filecache.Cache
	root  *querylang.Node
	snap  snapshot.Snapshot
	// truthByTerm has the files that may match each term that can be evaluated without reading files.
	truthByTerm map[*querylang.Term]map[string]querylang.Truth

	// These are set only if there is an index.
	view  *index.View
	chain commitgraph.Chain
	// pathIDs has the files that the index returned for any term.
	pathIDs map[string]index.PathID
}

// NewPlan prepares a search of snap: it evaluates each term of root against the index or the commit messages.
func NewPlan(
	ctx context.Context, access *index.Access, cache *filecache.Cache, root *querylang.Node, snap snapshot.Snapshot,
) (*Search, error) {
	s := &Search{cache: cache, root: root, snap: snap, truthByTerm: map[*querylang.Term]map[string]querylang.Truth{}}
	err := s.openIndex(ctx, access)
	if err != nil {
		return nil, err
	}
	commit := snap.Treeish.Commit
	var terms []*querylang.Term
	root.VisitTerms(func(term *querylang.Term, _ bool) { terms = append(terms, term) })
	for _, term := range terms {
		switch {
		case term.Field == querylang.Defs && !treesitter.CanParse:
			err = diagnostics.ErrNoParser
		case term.Field == querylang.Hist && commit.IsZero():
			err = fmt.Errorf("%w: the hist field requires a commit, not a tree or submodules", querylang.ErrPattern)
		case term.Field == querylang.Hist:
			s.truthByTerm[term], err = findFilesByMessage(ctx, cache.Reader, commit, term)
		case s.view != nil && len(term.Words) > 0 && !term.Unindexed:
			err = s.lookUpTerm(term)
		}
		if err != nil {
			return nil, err
		}
	}
	return s, nil
}

// openIndex opens a view of the index, if there is one and the snapshot is a commit.
func (s *Search) openIndex(ctx context.Context, access *index.Access) error {
	if s.snap.Uncommitted != nil || s.snap.Treeish.Commit.IsZero() {
		return nil
	}
	view, ids, err := access.TryView(ctx, s.snap.Treeish.Commit)
	if view != nil {
		s.view = view
		s.chain = view.Graph.FindChain(ids[0])
		s.pathIDs = map[string]index.PathID{}
	}
	return err
}

// lookUpTerm queries the index for the files that contain all words of term.
func (s *Search) lookUpTerm(term *querylang.Term) error {
	var matching map[string]index.PathID
	for n, word := range term.Words {
		lookup := index.Lookup{Words: word.ListLookupKeys(), AllRoles: term.Field == querylang.Full}
		paths, err := s.view.FindPaths(s.chain, lookup)
		if paths == nil {
			return err
		}
		if n > 0 {
			maps.DeleteFunc(paths, func(path string, _ index.PathID) bool {
				_, hasEarlierWords := matching[path]
				return !hasEarlierWords
			})
		}
		matching = paths
	}
	unreadable, err := s.view.FindPaths(s.chain, index.Lookup{WithUnreadable: true})
	if unreadable == nil {
		return err
	}
	// The index records neither word order, nor punctuation, nor which occurrences are definitions.
	matchTruth := querylang.Yes
	if !term.IsSingleWord() || term.Field == querylang.Defs {
		matchTruth = querylang.Maybe
	}
	truths := map[string]querylang.Truth{}
	for path := range matching {
		truths[path] = matchTruth
	}
	for path := range unreadable {
		truths[path] = querylang.Maybe
	}
	s.truthByTerm[term] = truths
	maps.Copy(s.pathIDs, matching)
	maps.Copy(s.pathIDs, unreadable)
	return nil
}

// ListCandidates returns the files within paths that may match, sorted by path. OpenFile looks up any zero Blob.
func (s *Search) ListCandidates(ctx context.Context, paths repo.Pathspec) ([]snapshot.Version, error) {
	mayMatch := func(path string) bool {
		return paths.Match(path) && (snapshot.IsDirectory(path) || s.preevaluateQuery(path) != querylang.No)
	}
	if !s.isBoundedByIndex() {
		return s.cache.ListFiles(ctx, s.snap, mayMatch)
	}
	var files []snapshot.Version
	for path := range s.pathIDs {
		if mayMatch(path) {
			files = append(files, snapshot.Version{Path: path})
		}
	}
	snapshot.SortByPath(files)
	return files, nil
}

// isBoundedByIndex reports whether only the files in pathIDs can match.
func (s *Search) isBoundedByIndex() bool {
	evaluateUnlisted := func(term *querylang.Term) querylang.Truth {
		if s.truthByTerm[term] != nil && term.Field != querylang.Hist {
			return querylang.No
		}
		return querylang.Maybe
	}
	return s.root.Evaluate(evaluateUnlisted) == querylang.No
}

// preevaluateQuery evaluates the query for the file at path without reading it.
func (s *Search) preevaluateQuery(path string) querylang.Truth {
	return s.root.Evaluate(func(term *querylang.Term) querylang.Truth { return s.preevaluateTerm(term, path) })
}

func (s *Search) preevaluateTerm(term *querylang.Term, path string) querylang.Truth {
	switch term.Field {
	case querylang.Path:
		return toTruth(term.MatchesPath(s.Project, path))
	case querylang.Type:
		if lang := lex.DetectByPath(path); lang != nil {
			return toTruth(term.MatchesLanguage(path, lang))
		}
	}
	truth := querylang.Maybe
	if files, isKnown := s.truthByTerm[term]; isKnown {
		truth = files[path]
	}
	requiresCode := term.Field == querylang.Refs || term.Field == querylang.Defs
	if truth != querylang.No && requiresCode && snapshot.IsProse(path) {
		return querylang.No
	}
	return truth
}

func toTruth(isTrue bool) querylang.Truth {
	if isTrue {
		return querylang.Yes
	}
	return querylang.No
}
