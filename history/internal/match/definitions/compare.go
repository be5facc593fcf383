package definitions

import (
	"context"
	"slices"

	"github.com/symhist/symhist/history/internal/diagnostics"
	"github.com/symhist/symhist/history/internal/filecache"
	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/parallel"
	"github.com/symhist/symhist/history/internal/syntax/languages"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/outline"
)

// ChangedFile is both versions of a file.
type ChangedFile struct {
	Old, New *File
}

// Opener returns the outlines of both versions of a changed file.
type Opener func(repo.Change) (ChangedFile, error)

// Comparison is the definitions of some changed files, paired across them all.
type Comparison struct {
	// Pairs has each parsed definition once, including the unchanged ones.
	Pairs []Pair

	report *diagnostics.Report
	files  map[string]ChangedFile
}

// Compare pairs the definitions in the files of changes.
func Compare(ctx context.Context, report *diagnostics.Report, changes []repo.Change, open Opener) (*Comparison, error) {
	return compareFiles(ctx, report, changes, open, report.StartProgress(len(changes), diagnostics.UnitFiles))
}

func compareFiles(
	ctx context.Context, report *diagnostics.Report, changes []repo.Change, open Opener, onProgress func(files int),
) (*Comparison, error) {
	files := make([]ChangedFile, len(changes))
	err := parallel.ForEach(ctx, len(changes), func(n int) error {
		defer onProgress(1)
		return parallel.CatchFilePanic(changes[n].Path, func() (err error) {
			files[n], err = open(changes[n])
			return err
		})
	})
	if err != nil {
		return nil, err
	}
	c := &Comparison{report: report, files: make(map[string]ChangedFile, len(files))}
	var before, after []*Definition
	for _, file := range files {
		c.files[file.Old.Version.Path] = file
		before = append(before, file.Old.ListDefinitions()...)
		after = append(after, file.New.ListDefinitions()...)
	}
	c.Pairs = slices.DeleteFunc(PairDefinitions(report, before, after), isPlaceholder)
	return c, nil
}

func isPlaceholder(p Pair) bool { return p.GetPrimary().Kind == outline.Placeholder }

// NewDiffOpener returns an Opener that parses as little as possible. It also releases the text of the files where it
// can, since a comparison keeps many files in memory.
func NewDiffOpener(cache *filecache.Cache) Opener {
	return func(change repo.Change) (ChangedFile, error) {
		oldVersion, newVersion := snapshot.GetVersions(change)
		oldText, newText, err := cache.ReadChange(change)
		if err != nil {
			return ChangedFile{}, err
		}
		if oldText == nil || newText == nil {
			return ChangedFile{
				Old: Parse(cache, oldVersion, oldText, nil),
				New: Parse(cache, newVersion, newText, nil),
			}, nil
		}
		outlines, errs := filecache.ParseChange(oldText, newText)
		if errs == [2]error{} && outlines[0].Equal(outlines[1]) { // no difference, so neither is retained
			return ChangedFile{
				Old: NewEmptyFile(oldVersion, &lex.File{}),
				New: NewEmptyFile(newVersion, &lex.File{}),
			}, nil
		}
		return ChangedFile{
			Old: newFile(cache, oldVersion, oldText, outlines[0], errs[0]).dropText(),
			New: newFile(cache, newVersion, newText, outlines[1], errs[1]).dropText(),
		}, nil
	}
}

// dropText releases the text but keeps the line offsets. It keeps text with unparsed ranges, which may be searched.
func (f *File) dropText() *File {
	f.lineStarts()
	kept := &lex.File{Lang: f.Source.Lang}
	if len(f.outline.Unparsed) > 0 {
		kept.Text = f.Source.Text
	}
	f.Source = kept
	return f
}

// FilterChanges returns the pairs that both predicates accept, sorted by path and line. It reports an incomplete result
// for each uncertain pair, and for each included file with a syntax error on only one side.
func (c *Comparison) FilterChanges(includesPair func(Pair) bool, includesPath func(string) bool) []Pair {
	var changes []Pair
	for _, pair := range c.Pairs {
		isWithin := pair.MatchesEither(func(d *Definition) bool { return includesPath(d.File.Version.Path) })
		if isWithin && includesPair(pair) && c.isCertain(pair) {
			changes = append(changes, pair)
		}
	}
	for path, file := range c.files {
		if !includesPath(path) {
			continue
		}
		if file.Old.hasMoreErrorsThan(file.New) {
			file.Old.ReportSyntaxError(c.report, OldSide)
		}
		if file.New.hasMoreErrorsThan(file.Old) {
			file.New.ReportSyntaxError(c.report, NewSide)
		}
	}
	slices.SortStableFunc(changes, func(a, b Pair) int { return CompareByLocation(a.GetPrimary(), b.GetPrimary()) })
	return changes
}

// isCertain reports false for an addition or removal that may be caused by a parse error on the other side.
func (c *Comparison) isCertain(pair Pair) bool {
	if pair.Old != nil && pair.New != nil {
		return true
	}
	file := c.files[pair.GetPrimary().File.Version.Path]
	other, side := file.Old, OldSide
	if pair.New == nil {
		other, side = file.New, NewSide
	}
	if !other.MayHide(pair.GetPrimary()) {
		return true
	}
	other.ReportSyntaxError(c.report, side)
	return false
}

// MayBeInFamily reports whether the language of the file at path could belong to family.
func MayBeInFamily(path, family string) bool {
	lang := lex.DetectByPath(path)
	return lang == nil || languages.GetFamily(lang) == family
}

// FindRenames returns the definitions that changes renamed. It reports no progress, since it runs as part of another
// query.
func FindRenames(ctx context.Context, cache *filecache.Cache, changes []repo.Change) ([]Pair, error) {
	comparison, err := compareFiles(ctx, cache.Report, changes, NewDiffOpener(cache), func(int) {})
	if err != nil {
		return nil, err
	}
	isNotRename := func(p Pair) bool { return p.Old == nil || p.New == nil || p.Old.Name == p.New.Name }
	return slices.DeleteFunc(comparison.Pairs, isNotRename), nil
}
