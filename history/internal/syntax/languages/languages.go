// Package languages is the registry of the languages that have kinds, scopes and definitions, and the only importer of
// the packages in lang. Its functions run a query of package outline with the grammar of a file's language.
//
// To add a language, write a package in lang that exports its outline.Grammar, and add a row to grammars. The row's key
// is the name of the language's row in package lex. A family is a set of languages between which a definition can move.
package languages

import (
	"github.com/symhist/symhist/history/internal/syntax/lang/bash"
	"github.com/symhist/symhist/history/internal/syntax/lang/c"
	"github.com/symhist/symhist/history/internal/syntax/lang/csharp"
	"github.com/symhist/symhist/history/internal/syntax/lang/golang"
	"github.com/symhist/symhist/history/internal/syntax/lang/java"
	"github.com/symhist/symhist/history/internal/syntax/lang/javascript"
	"github.com/symhist/symhist/history/internal/syntax/lang/kotlin"
	"github.com/symhist/symhist/history/internal/syntax/lang/php"
	"github.com/symhist/symhist/history/internal/syntax/lang/python"
	"github.com/symhist/symhist/history/internal/syntax/lang/ruby"
	"github.com/symhist/symhist/history/internal/syntax/lang/rust"
	"github.com/symhist/symhist/history/internal/syntax/lang/tablegen"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/outline"
)

// grammars maps a lexer language name and dialect to its grammar, for the languages with kinds and scopes. Each grammar
// is built on first use.
var grammars = map[string]func() *outline.Grammar{
	"bash":          bash.LoadGrammar,
	"c":             c.LoadGrammar,
	"cpp":           c.LoadCppGrammar,
	"csharp":        csharp.LoadGrammar,
	"go":            golang.LoadGrammar,
	"java":          java.LoadGrammar,
	"javascript":    javascript.LoadGrammar,
	"kotlin":        kotlin.LoadGrammar,
	"php":           php.LoadGrammar,
	"python":        python.LoadGrammar,
	"ruby":          ruby.LoadGrammar,
	"rust":          rust.LoadGrammar,
	"tablegen":      tablegen.LoadGrammar,
	"typescript":    javascript.LoadTypeScriptGrammar,
	"typescripttsx": javascript.LoadTSXGrammar,
}

// GetGrammar returns the grammar of a language, or nil if it has none.
func GetGrammar(lang *lex.Language) *outline.Grammar {
	if load := grammars[lang.Name+lang.Dialect]; load != nil {
		return load()
	}
	return nil
}

// SupportsLanguage reports whether lang has kinds and scopes, or embeds a language that may have them.
func SupportsLanguage(lang *lex.Language) bool {
	return grammars[lang.Name+lang.Dialect] != nil || lang.HasEmbeddedProgram()
}

// findGrammar returns the grammar of file or of its embedded program, or nil if there is none.
func findGrammar(file *lex.File) *outline.Grammar { return GetGrammar(file.Program().Lang) }

// GetFamily returns a name shared by the languages between which a definition can move, such as from a C file to a C++
// header.
func GetFamily(lang *lex.Language) string {
	if g := GetGrammar(lang); g != nil && g.Family != "" {
		return g.Family
	}
	if !lang.HasEmbeddedProgram() {
		return lang.Name
	}
	// Only a file's text gives its embedded language, so assume the most common one.
	if lang.Name == "notebook" {
		return "python"
	}
	return "javascript"
}

// CanParseInChunks reports whether declarations with balanced brackets can be removed from a file in lang without
// changing any other scope or container. It only enables an optimization, so false is always safe.
func CanParseInChunks(lang *lex.Language) bool {
	g := GetGrammar(lang)
	return g != nil && g.CanParseInChunks
}

// HasSpuriousErrors reports whether the parser of lang often reports syntax errors in valid code, so that
// Outline.HasSyntaxError says little about the file as a whole.
func HasSpuriousErrors(lang *lex.Language) bool {
	g := GetGrammar(lang)
	return g != nil && g.HasSpuriousErrors
}

// IsUnbalanced reports whether file has an unmatched bracket in a language whose valid code has none. Any definition in
// such a file may have been missed.
func IsUnbalanced(file *lex.File) bool {
	file = file.Program()
	g := GetGrammar(file.Lang)
	if g == nil || g.AllowsUnmatchedBrackets {
		return false
	}
	// A file that cannot be lexed may also hide definitions. ListDefinitions returns the error.
	balanced, err := isBalanced(file)
	return err != nil || !balanced
}

func isBalanced(file *lex.File) (balanced bool, err error) {
	defer outline.CatchPanic(&err)
	return file.Tokens().IsBalanced(), nil
}

// CanSummarizeRange reports whether SummarizeRange supports lang.
func CanSummarizeRange(lang *lex.Language) bool {
	g := GetGrammar(lang)
	return g != nil && g.ParsesByStatement()
}
