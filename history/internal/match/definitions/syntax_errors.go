package definitions

import (
	"fmt"
	"slices"

	"github.com/symhist/symhist/history/internal/diagnostics"
	"github.com/symhist/symhist/history/internal/querylang"
	"github.com/symhist/symhist/history/internal/syntax/languages"
	"github.com/symhist/symhist/history/internal/syntax/lex"
)

// Side names one side of a comparison in a warning.
type Side string

// The sides.
const (
	OldSide Side = "old"
	NewSide Side = "new"
)

// ReportSyntaxError reports an incomplete result because f does not parse, with the first unparsed line.
func (f *File) ReportSyntaxError(report *diagnostics.Report, side Side) {
	if f.isUnparsed { // already reported
		return
	}
	location := f.Version.Path
	if unparsed := f.outline.Unparsed; len(unparsed) > 0 {
		location = fmt.Sprintf("%s:%d", location, f.FindLine(unparsed[0][0]))
	}
	report.AddWarning("%s: parse error in the %s version; some definitions are not compared", location, side)
}

// MayHide reports whether a syntax error in f could hide d, a definition in another version of the file. An error that
// both versions have counts only if the unparsed range contains the name of d.
func (f *File) MayHide(d *Definition) bool {
	if f.isUnparsed {
		return true
	}
	// For some languages the parser rejects much valid code, so a syntax error alone is not sufficient.
	hasFalseErrors := languages.HasSpuriousErrors(f.Source.Lang)
	becameUnbalanced := f.isUnbalanced && !d.File.isUnbalanced
	hasNewError := f.outline.HasSyntaxError && !d.File.outline.HasSyntaxError
	if becameUnbalanced && (hasFalseErrors || f.outline.HasSyntaxError) || hasNewError && !hasFalseErrors {
		return true
	}
	return f.isInUnparsedCode(d.Name)
}

func (f *File) isInUnparsedCode(name string) bool {
	if len(f.outline.Unparsed) == 0 {
		return false
	}
	for _, match := range querylang.NewLiteralSymbols(name).Find(f.Source) {
		containsMatch := func(unparsed [2]int) bool { return unparsed[0] <= match.Start && match.Start < unparsed[1] }
		if slices.ContainsFunc(f.outline.Unparsed, containsMatch) && f.Source.FindRole(match.Start) == lex.Code {
			return true
		}
	}
	return false
}

// hasMoreErrorsThan reports whether f has unparsed code that other lacks, or has unbalanced brackets while other does
// not.
func (f *File) hasMoreErrorsThan(other *File) bool {
	if f.outline.UnparsedHash != 0 && f.outline.UnparsedHash != other.outline.UnparsedHash {
		return true
	}
	if !f.isUnbalanced || other.isUnbalanced || other.Version.Blob.IsZero() {
		return false
	}
	// With a preprocessor, statements are parsed one at a time, so the parser may never see the error.
	return f.outline.HasSyntaxError || f.Source.Lang.Syntax&lex.Directives != 0
}
