package occurrences

import (
	"maps"
	"slices"
	"strings"

	"github.com/symhist/symhist/diff"
)

// Renamed is the kind of a pair whose old side has the symbol's previous name.
const Renamed diff.Kind = "renamed"

// Renaming makes a pairing match occurrences across the renames of a change.
type Renaming struct {
	// Name replaces all the finder's words, on both sides.
	Name string
	// NewNames maps old names to new ones. They are substituted in the context of the old occurrences.
	NewNames map[string]string
}

// apply returns copies, since the features of a file are shared by all its pairings.
func (r Renaming) apply(before, after []diff.File) (renamedOld, renamedNew []diff.File) {
	newHashes := make(map[uint64]uint64, len(r.NewNames))
	for _, oldName := range slices.Sorted(maps.Keys(r.NewNames)) { // two names may have one hash
		newHashes[hashWord([]byte(oldName))] = hashWord([]byte(r.NewNames[oldName]))
	}
	renamedOld = mapOccurrences(before, func(o *diff.Occurrence) {
		r.unifySymbol(o)
		o.Function = replaceValue(r.NewNames, o.Function)
		o.Near = replaceValues(newHashes, o.Near)
		o.Wide = replaceValues(newHashes, o.Wide)
	})
	return renamedOld, mapOccurrences(after, r.unifySymbol)
}

func (r Renaming) unifySymbol(o *diff.Occurrence) {
	isOutsideCode := strings.HasSuffix(o.Symbol, nonCodeSuffix)
	o.Symbol = r.Name
	if isOutsideCode {
		o.Symbol += nonCodeSuffix
	}
}

func mapOccurrences(files []diff.File, update func(*diff.Occurrence)) []diff.File {
	files = slices.Clone(files)
	for n := range files {
		occurrences := slices.Clone(files[n].Occurrences)
		for k := range occurrences {
			update(&occurrences[k])
		}
		files[n].Occurrences = occurrences
	}
	return files
}

func replaceValue[T comparable](replacements map[T]T, value T) T {
	if replacement, ok := replacements[value]; ok {
		return replacement
	}
	return value
}

func replaceValues[T comparable](replacements map[T]T, values []T) []T {
	all := make([]T, len(values))
	for n, value := range values {
		all[n] = replaceValue(replacements, value)
	}
	return all
}
