package filecache

import (
	"cmp"
	"errors"

	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/parallel"
	"github.com/symhist/symhist/history/internal/syntax/languages"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/outline"
	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// MayHaveDefinitions reports whether the file at path could have definitions. A file of unknown type may be a script.
func MayHaveDefinitions(path string) bool {
	lang := lex.DetectByPath(path)
	return lang == nil || languages.SupportsLanguage(lang)
}

// parseError is an error of the parser that also matches ErrUnavailable.
type parseError struct{ error }

func (e parseError) Unwrap() []error { return []error{e.error, ErrUnavailable} }

// runParser calls parse for the file at path. It returns nil with a parseError if that fails, and nil with an error
// that wraps parallel.ErrPanic if it panics.
func runParser[T any](path string, parse func() (*T, error)) (result *T, err error) {
	err = parallel.CatchFilePanic(path, func() error {
		parsed, err := parse()
		if err != nil {
			return parseError{err}
		}
		result = parsed
		return nil
	})
	return result, err
}

// ComputeLabels returns the labels of words, which are in the file at path. It reports a parse error, after which every
// label is a plain reference.
func (c *Cache) ComputeLabels(path string, words languages.Words) []outline.Label {
	labels, err := words.ComputeLabels()
	c.Report.AddParseError(path, err)
	return labels
}

// ComputeScopes is a faster ComputeLabels in which only Scope and Container are reliable.
func (c *Cache) ComputeScopes(path string, words languages.Words) []outline.Label {
	labels, err := words.ComputeScopes()
	c.Report.AddParseError(path, err)
	return labels
}

// ParseOutline returns the outline of text, with the local definitions at offsets. It does not report a parse error.
func ParseOutline(text *lex.File, offsets []int) (*outline.Outline, error) {
	return languages.ListDefinitions(text, offsets)
}

// ParseChange is ParseOutline for two versions of a file. An unchanged statement may be a placeholder in both results.
func ParseChange(before, after *lex.File) ([2]*outline.Outline, [2]error) {
	return languages.ListChangedDefinitions([2]*lex.File{before, after})
}

// SummarizeText returns the summary of a text that is not a file of the repository.
func SummarizeText(text *lex.File) (*summary.Summary, error) { return languages.Summarize(text) }

// summarizeProgram calls summarize for the program in text, which is the file at path, and reports a parse error.
func (c *Cache) summarizeProgram(
	path string, text *lex.File, summarize func(*lex.File) (*summary.Summary, error),
) (*summary.Summary, error) {
	parsed, err := runParser(path, func() (*summary.Summary, error) { return summarize(text.Program()) })
	if errors.Is(err, ErrUnavailable) {
		c.Report.AddParseError(path, err)
	}
	return parsed, err
}

// SummarizeHeaders returns the summary of the program in text, which is the file at path, without function bodies. It
// reports a parse error, which matches ErrUnavailable.
func (c *Cache) SummarizeHeaders(path string, text *lex.File) (*summary.Summary, error) {
	return c.summarizeProgram(path, text, languages.SummarizeHeaders)
}

// getSummary returns the summary of the program in version, and reports a parse error.
func (c *Cache) getSummary(version snapshot.Version) (*summary.Summary, error) {
	return c.summaries.Get(version, func() (*summary.Summary, int, error) {
		text, err := c.GetText(version)
		if text == nil {
			return nil, 0, cmp.Or(err, ErrUnavailable)
		}
		return measureSummary(c.summarizeProgram(version.Path, text, languages.Summarize))
	})
}

// measureSummary adds the estimated size to the result of a parse.
func measureSummary(parsed *summary.Summary, err error) (*summary.Summary, int, error) {
	if err != nil {
		return nil, 0, err
	}
	return parsed, bytesPerDefinition * (1 + len(parsed.Definitions)), nil
}

type rangeKey struct {
	version   snapshot.Version
	byteRange summary.Range
}

// GetRangeSummary returns the summary of the statements that overlap byteRange in text, which is the text of version.
// A parse error matches ErrUnavailable. It is not reported, since the caller can fall back to the whole file.
func (c *Cache) GetRangeSummary(
	version snapshot.Version, text *lex.File, byteRange summary.Range,
) (*summary.Summary, error) {
	parse := func() (*summary.Summary, error) { return languages.SummarizeRange(text, byteRange) }
	return c.rangeSummaries.Get(rangeKey{version: version, byteRange: byteRange},
		func() (*summary.Summary, int, error) { return measureSummary(runParser(version.Path, parse)) })
}

type nameKey struct {
	version    snapshot.Version
	name       string
	withLocals bool
}

// FindDefinitions is like GetRangeSummary for the definitions of name, including local ones if withLocals is set.
func (c *Cache) FindDefinitions(
	version snapshot.Version, text *lex.File, name string, withLocals bool,
) (*outline.Outline, error) {
	key := nameKey{version: version, name: name, withLocals: withLocals}
	parse := func() (*outline.Outline, error) { return languages.FindDefinitions(text, name, withLocals) }
	return c.nameOutlines.Get(key, func() (*outline.Outline, int, error) {
		found, err := runParser(version.Path, parse)
		if err != nil {
			return nil, 0, err
		}
		return found, bytesPerDefinition * (1 + len(found.Definitions)), nil
	})
}
