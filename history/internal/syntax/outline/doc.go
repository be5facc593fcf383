// Package outline classifies the words of a source file: which are definitions, of what kind, and in which function and
// class. A Query labels selected words, lists a file's definitions, or builds its summary. The package knows no
// language: a Grammar configures each one, and package languages selects the grammar of a file.
//
// # Algorithm
//
// The package parses with tree-sitter, but only the parts of a file that a query (query.go) needs:
//
//  1. The file is split into declarations using only the lexer's tokens, and each required declaration
//     becomes an excerpt (excerpt.go). The grammar's Splitter does this, for most languages by SplitRules.
//  2. Each excerpt is parsed and its tree is copied into Go (package treesitter). The result is
//     cached by the excerpt's text (cache.go), so text shared by two file versions is parsed once.
//  3. The language's rules visit the nodes and record facts (package extract): marks on names, the
//     context of each region, and raw definitions. A StatementSplitter keeps the facts of each excerpt.
//     SplitRules first graft the trees into one.
//  4. The facts are mapped back to the file. A mark and its context give a Label. A raw definition and
//     the file's tokens give a Definition (collect.go).
//
// To label g in the C++ code
//
//	struct K { int a; int f() { h(); return g(); } };
//
// it parses "struct K { };" and finds that the braces contain members of K. It then parses the second member as "struct
// K{int f() { }};", and finds that those braces are the scope f. Finally it parses "void _(){return g();}" and finds
// that g is called. It never parses "int a;" or "h();".
//
// # Limits
//
// A query that exceeds a limit (limits.go) or panics returns an error and no partial result. It leaves no state that
// could affect another query.
//
// # Terms
//
// An offset is a byte index in a file, and a position is a byte index in an excerpt. A target is the offset of a word
// to label. An excerpt is the text of one parse. Scaffolding is generated text around the file's text in an excerpt,
// such as "void _(){" above. A header is the part of a definition before its body. A range is unparsed if a syntax
// error may hide a definition in it. A definition has a kind, and a tree node has a type.
package outline
