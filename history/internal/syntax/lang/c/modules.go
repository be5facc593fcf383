package c

// The C++ parser does not support modules. Like directives, their declarations are analyzed from the tokens.

import (
	"github.com/symhist/symhist/history/internal/syntax/extract"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/outline"
	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// exportedAccess is the access level of a module's exported declarations.
const exportedAccess = "export"

// isExport reports whether a statement starts with the keyword export.
func isExport(t *lex.Tokens, first int, enclosing extract.Context) bool {
	return enclosing.Construct == extract.InFile && t.Is(first, "export") && isCpp(t) && t.HasKind(first+1, "w{[")
}

// findModuleStatementEnd returns the end of a statement such as "export module a.b:c;" or "import <a>;", or 0.
func (sp statementScanner) findModuleStatementEnd(first, blockEnd int) int {
	t := sp.tokens
	keyword := first
	if t.Is(first, "export") {
		keyword++
	}
	if !t.Is(keyword, "module", "import") || !isCpp(t) || t.Kind(keyword+2) == ':' && t.Kind(keyword+1) == ':' {
		return 0
	}
	for i := keyword + 1; i < blockEnd && sp.budget.TryCharge(1); i++ {
		if t.Kind(i) == ';' {
			return i + 1
		}
		if !t.HasKind(i, `w".:<>/-`) {
			break
		}
	}
	return 0
}

// readModuleStatement labels the words of an import, and adds a module's name or an import to the summary.
func (w *walker) readModuleStatement(tokens lex.TokenRange, enclosing extract.Context) {
	t, q := w.tokens, w.query
	keyword := tokens.From
	if t.Is(keyword, "export") {
		keyword++
	}
	isImport := t.Is(keyword, "import")
	for isImport && w.hasUnlabeledTarget(t.End(tokens.To-1)) {
		w.labelNextTarget(outline.Label{Kind: summary.KindImport, Container: enclosing.Container})
	}
	if q.Summary == nil {
		return
	}
	fileSummary := &q.Summary.Summary
	imported := parseImport(t, lex.TokenRange{From: keyword + 1, To: tokens.To - 1})
	imported.Range = summary.Range{Start: q.Shift + t.Start(tokens.From), End: q.Shift + t.End(tokens.To-1)}
	switch {
	case !q.OwnsOffset(imported.Range.Start):
	case isImport:
		fileSummary.Imports = append(fileSummary.Imports, imported)
		if keyword > tokens.From {
			fileSummary.Exports = append(fileSummary.Exports, imported)
		}
	case t.Kind(keyword+1) == lex.Word: // excludes "module;" and "module :private;"
		fileSummary.Package = imported.Path
	}
}
