// Package unreferenced finds the definitions whose names lost their last reference within a revision range.
//
// The candidates are the names on deleted or modified lines. All files at the end of the range are searched for
// references to them. A candidate without any is reported if a changed file referenced it at the start of the range.
package unreferenced

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/symhist/symhist/history/internal/filecache"
	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/index"
	"github.com/symhist/symhist/history/internal/match/definitions"
	"github.com/symhist/symhist/history/internal/match/occurrences"
	"github.com/symhist/symhist/history/internal/parallel"
	"github.com/symhist/symhist/history/internal/querylang"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// FindDefinitions returns such definitions at the end of revRange, by path and line, omitting prototypes with a body.
func FindDefinitions(
	ctx context.Context, access *index.Access, cache *filecache.Cache, revRange snapshot.Range,
) ([]*definitions.Definition, error) {
	isCode := func(path string) bool { return !snapshot.IsProse(path) }
	changes, err := cache.ListChanges(ctx, revRange, isCode)
	if err != nil {
		return nil, err
	}
	candidates, err := findRemovedWords(ctx, cache, changes)
	if err != nil || len(candidates) == 0 {
		return nil, err
	}
	var oldFiles, newFiles []snapshot.Version
	for _, change := range changes {
		oldVersion, _ := snapshot.GetVersions(change)
		oldFiles = append(oldFiles, oldVersion)
	}
	for path, blob := range revRange.Uncommitted {
		newFiles = append(newFiles, snapshot.Version{Path: path, Blob: blob})
	}
	if revRange.Uncommitted == nil {
		newFiles, err = access.FindFiles(ctx, revRange.To,
			index.NewLookup(querylang.NewLiteralSymbols(candidates...), false), isCode)
		if err != nil {
			return nil, err
		}
	}
	newUsage, err := scanUsage(ctx, cache, newFiles, candidates)
	if err != nil {
		return nil, err
	}
	oldUsage, err := scanUsage(ctx, cache, oldFiles, slices.Collect(maps.Keys(newUsage.unused)))
	if err != nil {
		return nil, err
	}
	hasBody := map[string]bool{}
	for _, d := range newUsage.definitions {
		hasBody[d.Name] = hasBody[d.Name] || !d.IsPrototype()
	}
	found := slices.DeleteFunc(newUsage.definitions, func(d *definitions.Definition) bool {
		lostLastReference := newUsage.unused[d.Name] && !oldUsage.unused[d.Name]
		return !lostLastReference || d.IsPrototype() && hasBody[d.Name]
	})
	slices.SortStableFunc(found, definitions.CompareByLocation)
	return found, nil
}

// findRemovedWords returns the code symbols on the lines that changes delete or modify.
func findRemovedWords(ctx context.Context, cache *filecache.Cache, changes []repo.Change) ([]string, error) {
	var mu sync.Mutex
	removed := map[string]bool{}
	err := parallel.ForEach(ctx, len(changes), func(n int) error {
		oldVersion, newVersion := snapshot.GetVersions(changes[n])
		newCounts, err := countWordsByLine(cache, newVersion)
		if newCounts == nil {
			return err
		}
		oldCounts, err := countWordsByLine(cache, oldVersion)
		mu.Lock()
		defer mu.Unlock()
		for key, count := range oldCounts {
			if count > newCounts[key] {
				removed[key.word] = true
			}
		}
		return err
	})
	return slices.Collect(maps.Keys(removed)), err
}

type wordLineKey struct {
	word     string
	lineHash uint64
}

// countWordsByLine counts the code symbols of version by word and line hash. It returns nil for an unreadable object.
func countWordsByLine(cache *filecache.Cache, version snapshot.Version) (map[wordLineKey]int, error) {
	text, err := cache.ReadFile(version)
	if text == nil {
		return nil, err
	}
	counts := map[wordLineKey]int{}
	lineStart := 0
	for _, lineHash := range snapshot.HashTrimmedLines(text.Text) {
		lineEnd := lex.FindLineEnd(text.Text, lineStart)
		for start, end := range text.Lang.Words(text.Text, lineStart, lineEnd) {
			if word := lex.ToUTF8(text.Text[start:end]); lex.IsSymbol(word) && text.FindRole(start) == lex.Code {
				name := string(word) + text.GetMethodSuffix(start, end)
				counts[wordLineKey{word: name, lineHash: lineHash}]++
			}
		}
		lineStart = lineEnd
	}
	return counts, nil
}

// nameUsage records which of a set of names are referenced in a set of files.
type nameUsage struct {
	mu sync.Mutex
	// unused is the set of names that no file references.
	unused map[string]bool
	// definitions is a superset of the definitions of the unused names.
	definitions []*definitions.Definition
}

// scanUsage searches files for names. It drops a name at its first reference, so that frequent names are cheap.
func scanUsage(ctx context.Context, cache *filecache.Cache, files []snapshot.Version,
	names []string) (*nameUsage, error) {
	u := &nameUsage{unused: map[string]bool{}}
	for _, name := range names {
		u.unused[name] = true
	}
	symbols := querylang.NewLiteralSymbols(names...)
	return u, parallel.ForEach(ctx, len(files), func(n int) error {
		return parallel.CatchFilePanic(files[n].Path, func() error {
			text, err := cache.ReadFile(files[n])
			if text == nil {
				return err
			}
			words := u.filterUnused(filterWholeNames(text, symbols.Find(text)))
			file := occurrences.NewFile(cache, files[n], text, words, false)
			u.addFile(file, definitions.FindByOffsets(cache, file.Version, text, file.ListDefinitionOffsets()))
			return nil
		})
	})
}

// filterWholeNames removes the words that are only a prefix of a name, such as "save" in Ruby's "save!".
func filterWholeNames(text *lex.File, words []querylang.Match) []querylang.Match {
	return slices.DeleteFunc(words, func(word querylang.Match) bool {
		return !strings.HasSuffix(word.Word, text.GetMethodSuffix(word.Start, word.End))
	})
}

func (u *nameUsage) filterUnused(words []querylang.Match) []querylang.Match {
	u.mu.Lock()
	defer u.mu.Unlock()
	return slices.DeleteFunc(words, func(word querylang.Match) bool { return !u.unused[word.Word] })
}

func (u *nameUsage) addFile(file *occurrences.File, fileDefinitions []*definitions.Definition) {
	u.mu.Lock()
	defer u.mu.Unlock()
	for _, o := range file.Occurrences {
		if o.Label().Role == summary.Reference {
			delete(u.unused, o.Word)
		}
	}
	for _, d := range fileDefinitions {
		if u.unused[d.Name] && !d.Local {
			u.definitions = append(u.definitions, d.Detach())
		}
	}
}
