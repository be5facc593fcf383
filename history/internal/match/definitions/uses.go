package definitions

import (
	"bytes"
	"maps"
	"slices"
	"sort"

	"github.com/symhist/symhist/history/internal/filecache"
	"github.com/symhist/symhist/history/internal/syntax/languages"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// Edit is a definition that a commit or a range changed.
type Edit struct {
	Pair
	// merged is set if a merge commit made the edit.
	merged *mergeInputs
}

// loadText returns a copy of d whose file has its text, or nil if d is nil.
func loadText(cache *filecache.Cache, d *Definition) (*Definition, error) {
	if d == nil {
		return nil, nil
	}
	text, err := cache.GetText(d.File.Version)
	if text == nil {
		return nil, err
	}
	file := *d.File
	file.Source = text
	return &Definition{Definition: d.Definition, File: &file}, nil
}

// ReadPatch loads the text of both sides of e and calls Pair.FormatPatch.
func (e Edit) ReadPatch(cache *filecache.Cache) (string, error) {
	before, err := loadText(cache, e.Old)
	if err != nil {
		return "", err
	}
	after, err := loadText(cache, e.New)
	return Pair{Old: before, New: after}.FormatPatch(), err
}

// DiffReferences returns the sorted names whose reference count in the definition e increased, and decreased.
func (e Edit) DiffReferences(cache *filecache.Cache) (added, removed []string, err error) {
	sides := []*Definition{e.New, e.Old, e.Old} // the old side is both the base and the only parent
	if e.merged != nil {
		sides = slices.Concat([]*Definition{e.New, e.merged.base}, e.merged.parents)
	}
	countsBySide := map[*Definition]map[string]int{}
	counts := make([]map[string]int, len(sides))
	for n, side := range sides {
		if countsBySide[side] == nil {
			countsBySide[side], err = countReferences(cache, side)
		}
		if err != nil {
			return nil, nil, err
		}
		counts[n] = countsBySide[side]
	}
	added, removed = findUnexplained(counts[0], counts[1], counts[2:])
	slices.Sort(added)
	slices.Sort(removed)
	return added, removed, nil
}

// countReferences counts the references in d, excluding keywords and its own locals.
func countReferences(cache *filecache.Cache, d *Definition) (map[string]int, error) {
	counts := map[string]int{}
	d, err := loadText(cache, d)
	if d == nil {
		return counts, err
	}
	text := d.File.Source
	offsets, names := d.listOwnWords()
	labels := cache.ComputeLabels(d.File.Version.Path, languages.NewWords(text, offsets))
	isLocal := map[string]bool{}
	for n, label := range labels {
		isInnerFunction := label.Role == summary.Defines && label.Kind == summary.KindFunction && label.Scope != ""
		isBlank := names[n] == "_" && label.Kind != summary.KindCall
		if label.Kind.IsLocal() || isInnerFunction || isBlank {
			isLocal[names[n]] = true
		}
	}
	for n, label := range labels {
		isMember := followsAccessor(text.Text[:offsets[n]])
		isReference := label.Role == summary.Reference || label.IsAlsoReference
		if isMember || isReference && !isLocal[names[n]] && !text.Lang.IsKeyword(names[n]) {
			counts[names[n]]++
		}
	}
	maps.DeleteFunc(counts, func(name string, _ int) bool { return !lex.IsSymbol([]byte(name)) })
	return counts, nil
}

// listOwnWords returns the code words of d, excluding its name and the members that are listed separately.
func (d *Definition) listOwnWords() (offsets []int, names []string) {
	text := d.File.Source
	members := d.findMembers()
	for start, end := range text.Lang.Words(text.Text, d.Start, d.End) {
		for len(members) > 0 && members[0].End <= start {
			members = members[1:]
		}
		isInMember := len(members) > 0 && members[0].Contains(start)
		if start != d.NameStart && !isInMember && text.FindRole(start) == lex.Code {
			offsets = append(offsets, start)
			names = append(names, string(lex.ToUTF8(text.Text[start:end])))
		}
	}
	return offsets, names
}

// findMembers returns the ranges of the definitions nested in d, sorted by start.
func (d *Definition) findMembers() (ranges []summary.Range) {
	all := d.File.outline.Definitions
	first := sort.Search(len(all), func(n int) bool { return all[n].NameStart >= d.Start })
	for _, m := range all[first:] {
		if m.NameStart >= d.End {
			break
		}
		if !m.Local && m.Start > d.Start && m.End <= d.End && m.Container != d.Container {
			ranges = append(ranges, summary.Range{Start: m.Start, End: m.End})
		}
	}
	slices.SortFunc(ranges, func(a, b summary.Range) int { return a.Start - b.Start })
	return ranges
}

// followsAccessor reports whether the word that follows before is a member, like b in a.b, a->b and a::b. A member is
// never a local or a keyword, even if it has the same name as one.
func followsAccessor(before []byte) bool {
	hasSuffix := func(suffix string) bool { return bytes.HasSuffix(before, []byte(suffix)) }
	return hasSuffix(".") && !hasSuffix("..") || hasSuffix("::") || hasSuffix("->")
}
