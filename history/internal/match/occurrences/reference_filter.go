package occurrences

import "github.com/symhist/symhist/history/internal/querylang"

// Name resolution depends on other files, so the references to a symbol in one file version can differ between commits.
// A Finder therefore resolves nothing, and a ReferenceFilter does so for one snapshot.

// ReferenceFilter returns a file with only the occurrences that resolve, or may resolve, to the query's target.
type ReferenceFilter func(*File) (*File, error)

// Apply calls r on file. A nil filter keeps every occurrence.
func (r ReferenceFilter) Apply(file *File) (*File, error) {
	if r == nil || len(file.Occurrences) == 0 {
		return file, nil
	}
	return r(file)
}

// WithReferenceFilter returns a finder for symbols whose files must be passed to a ReferenceFilter. It applies the
// Filter and records the explicit qualifiers of each occurrence, but keeps those that have none.
func (f *Finder) WithReferenceFilter(symbols *querylang.Symbols) *Finder {
	selection := f.Selection
	selection.Symbols = symbols
	selection.usesReferenceFilter = true
	return NewFinder(f.Cache, selection)
}

// FilterFile returns a file with the occurrences for which keep returns true. Their numbers are preserved. keep
// receives a copy, which it may modify.
func (f *Finder) FilterFile(file *File, keep func(*Occurrence) bool) *File {
	var kept []Occurrence
	for _, o := range file.Occurrences {
		if keep(&o) {
			kept = append(kept, o)
		}
	}
	return newFile(f.Cache, file.Version, file.Source, kept)
}

// WithPrefilter returns a filter that applies keep and then r. It returns nil if r is nil.
func (r ReferenceFilter) WithPrefilter(finder *Finder, keep func(*Occurrence) bool) ReferenceFilter {
	if r == nil {
		return nil
	}
	return func(file *File) (*File, error) { return r.Apply(finder.FilterFile(file, keep)) }
}

// WithPostfilter returns a filter that applies r and then keep. It returns nil if r is nil.
func (r ReferenceFilter) WithPostfilter(finder *Finder, keep func(*Occurrence) bool) ReferenceFilter {
	if r == nil {
		return nil
	}
	return func(file *File) (*File, error) {
		filtered, err := r(file)
		if err != nil {
			return nil, err
		}
		return finder.FilterFile(filtered, keep), nil
	}
}

// ReferenceFilters returns the reference filter of each commit. It may be nil.
type ReferenceFilters[ID any] func(commit ID) ReferenceFilter

// GetFilter returns the reference filter of commit, or nil if r is nil.
func (r ReferenceFilters[ID]) GetFilter(commit ID) ReferenceFilter {
	if r == nil {
		return nil
	}
	return r(commit)
}
