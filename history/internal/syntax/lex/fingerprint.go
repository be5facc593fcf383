package lex

import "unicode"

// Fingerprint changes whenever the words or the roles of any file might. An index with another one is rebuilt.
const Fingerprint = lexerVersion + "-" + unicode.Version

// lexerVersion must be set to a new, unused value when a change to this package alters the language, words or roles of
// any file. The tests in fingerprint_test.go detect changes that may require it.
const lexerVersion = "17b45afe4e33d123"
