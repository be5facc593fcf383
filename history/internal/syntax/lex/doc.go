// Package lex is a table-driven lexer for source files. It detects a file's language, splits its text into words, and
// assigns each word a role: code, comment, string or prose. It also produces a file's tokens, with matched brackets,
// and finds the statement that encloses a token.
//
// # Regions
//
// A language is a row of the table in table.go, and its syntax is a list of regions. A region is a lexical mode with an
// opener and a closer, such as a comment between /* and */. It lists the regions that can open inside it: none in a
// comment, code at the ${ of a JavaScript template literal, and any region inside that code.
//
// The [Lexer] maintains a stack of open regions. It scans to the next stop byte, at which the innermost region can
// close or another can open, pushes or pops, and records a [Span] for each range that is not code.
//
// # Lines and states
//
// The lexer processes one line at a time, and never reads outside that line. A line therefore depends on the preceding
// text only through the stack, and the lexer interns each distinct stack as a small integer, its [State]:
//
//	line                 stack at its start       state   words
//	a = `b ${c(          (empty)                  0       a and c are code, b is string
//	  d) /* e            template, ${             2       d is code, e is comment
//	  f */ } g`          template, ${, comment    3       f is comment, g is string
//	h()                  (empty)                  0       h is code
//
// The same line in the same state always produces the same roles and the same next state, which allows incremental
// lexing. To process a changed file, the indexer calls [Lexer.Resume] with the state saved before a changed line, and
// lexes until both versions reach the same line in the same state. If a commit deletes the /* above, the third line is
// unchanged but its state differs, so it is lexed again and f becomes code.
//
// As a consequence, an opener must be recognizable from its own line. Where that requires a heuristic, as for a slash
// that may be a division or start a regular expression, the region has a guard: a predicate on the line.
//
// # Embedded languages
//
// A region can delegate its text to an embedded language, such as JavaScript in HTML or Python in a notebook. The
// embedded lexer's State is part of the host lexer's, so incremental lexing still applies. [File.Program] extracts a
// file's scripts or code cells for a parser.
//
// # Tokens and statements
//
// Only queries use tokens, so they do not affect the index. [File.Tokens] splits the code between spans into words and
// punctuation, makes each string one token, and links matching brackets. [Tokens.FindStatement] finds statement
// boundaries from the language's [Syntax]. [Tokens.AppendCanonical] hashes tokens in a canonical form that ignores
// formatting.
//
// # Files
//
//	table.go, keywords.go, rules*.go          language definitions
//	language.go, detect.go                    the Language type, and language detection
//	region.go, guards.go, readers.go          regions, guards and opener readers
//	heredoc.go, compile.go                    here-documents, and region compilation
//	lexer.go, stack.go, line.go, opening.go   the lexer
//	embedded.go, notebook.go, escapes.go      embedded languages
//	program.go                                extraction of embedded code
//	encoding.go, words.go, file.go            a file's text, words and roles
//	tokens.go, tokenize.go, sparse.go         its tokens
//	brackets.go, conditionals.go              matching brackets, across #if too
//	statement*.go, canonical.go               statements, and the canonical form
//	optional.go, blocks.go, literal*.go       normalization of punctuation, indentation and strings
package lex
