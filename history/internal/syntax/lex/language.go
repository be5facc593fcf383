package lex

import "sync"

// Syntax is a set of flags that describe a language's statement structure and formatting. With no flags, a line end
// outside brackets ends a statement, and braces delimit blocks.
type Syntax uint32

// The flags of Syntax.
const (
	Semicolons Syntax = 1 << iota // line ends are not significant
	Directives                    // a line that starts with # is a preprocessor directive
	Indented                      // braces are literals, not blocks
	Lines                         // every line is a statement

	bracelessBodies   // "if (x)" may be followed by a statement without braces; Semicolons implies it
	compositeLiterals // a brace adjacent to a type, as in T{1}, opens a literal
	declarationGroups // the parentheses of "var ( ... )" contain statements
	methodSuffixes    // a method's name may end in ? or !

	// These flags control the canonical form.
	charLiterals    // 'a' is a character, though the lexer reads it as it does a string
	rawSingleQuotes // in 'a\n' the backslash is literal
	adjacentConcat  // "a" "b" is "ab"
	noPlusConcat    // "a" + "b" is not "ab"
	textBlocks      // a string in three quotes loses its indentation
	tuples          // (a,) is not (a)
	arrows          // (x) => y is x => y
	prettierStyle   // formatted by Prettier
	rustfmtStyle    // formatted by rustfmt
)

// Language is a row of the language table. Its string lists are space-separated.
type Language struct {
	Name    string
	Dialect string // distinguishes rows with the same name
	Syntax  Syntax

	// Detection keys.
	extensions   string
	files        string // whole names, in any case
	exactFiles   string // whole names in this case only: BUILD is Bazel's, but build may be any script
	stems        string // names that may have any unknown ending, like README.win32
	interpreters string // in a #! line, without a version

	// Lexing rules.
	rules          func() []*region // the regions that can open in code; the first match wins
	initialRegion  func() *region   // the region a file starts in, if not code, such as the HTML around <?php ?>
	prose          bool             // it has no code, and so no rules
	hasScripts     bool             // its <script> elements have definitions
	isTemplate     bool             // its extension may follow that of its output, as in page.html.erb
	kernel         *Language        // for a notebook, the language of its code
	dollarIsLetter bool
	keywords       string

	// Built lazily to minimize start-up time.
	rootOnce     sync.Once
	root         *region
	keywordsOnce sync.Once
	keywordSet   map[string]bool
	notebookOnce sync.Once
	notebook     *Language
}

// IsProse reports whether the language is documentation, with no code in it.
func (l *Language) IsProse() bool { return l.prose }

// hasFlag reports whether the language has any of the flags.
func (l *Language) hasFlag(flags Syntax) bool { return l.Syntax&flags != 0 }

// ListNames returns the name of every language, in the table's order.
func ListNames() []string {
	var names []string
	for _, l := range languages {
		if l.Dialect == "" {
			names = append(names, l.Name)
		}
	}
	return append(names, notebookName, plainText.Name)
}

// findLanguage returns the first row with a name, or nil.
func findLanguage(name string) *Language { return getLanguageMaps().names[name] }
