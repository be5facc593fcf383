//go:build cgo

package languages_test

import (
	"bytes"
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/symhist/symhist/history/internal/syntax/languages"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/syntaxtest"
	"github.com/symhist/symhist/history/internal/syntax/treesitter"
)

var corpus = flag.String("corpus", "", "source `directory` for the measurement tests")

// The node types, in any grammar, whose role is not evident from their name.
var (
	commentTypes = []string{"hash_bang_line", "shebang", "uninterpreted", "preproc_region", "preproc_endregion"}
	codeTypes    = []string{
		"interpolation", "template_substitution", "template_type", "simple_expansion", "expansion",
		"command_substitution", "arithmetic_expansion", "format_expression", "jsx_expression", "variable_name",
		"member_access_expression", "member_call_expression", "subscript_expression", "identifier",
		"concatenated_string", "string_array_element",
	}
	stringTypes = []string{
		"php_tag", "nowdoc", "char_literal", "character_literal", "rune_literal", "character", "regex", "text",
		"jsx_text", "html_character_reference", "text_block", "format_specifier", "type_conversion",
		"interpolation_format_clause", "subshell", "symbol_array", "delimited_symbol", "template_literal_type",
	}
)

// opaqueRole is the role of a macro body, which tree-sitter does not parse.
const opaqueRole = lex.Prose

// getNodeRole returns the role of the text directly inside n, given the role outer of its parent.
func getNodeRole(n *treesitter.Node, text []byte, outer lex.Role) lex.Role {
	switch {
	case !n.Named, isFalseString(n, text):
		return outer
	case strings.HasSuffix(n.TypeName, "comment"), n.Is(commentTypes...):
		return lex.Comment
	case n.Is(codeTypes...):
		return lex.Code
	case strings.Contains(n.TypeName, "string"), strings.HasPrefix(n.TypeName, "heredoc"), n.Is(stringTypes...):
		return lex.String
	case n.Is("preproc_arg") && outer == lex.Code:
		return opaqueRole
	}
	return outer
}

// isFalseString reports whether n is a Bash code node whose type denotes, or is named like, a string elsewhere.
func isFalseString(n *treesitter.Node, text []byte) bool {
	isSubshell := n.Is("subshell") && text[min(int(n.Start), len(text)-1)] == '('
	isPattern := n.Is("regex") && n.First == nil
	return isSubshell || isPattern || n.Is("herestring_redirect", "heredoc_redirect")
}

// computeTreeRoles returns the role of each byte of a text.
func computeTreeRoles(parsed *treesitter.Tree, text []byte) []lex.Role {
	roles := make([]lex.Role, len(text)+1)
	for i := range parsed.Nodes {
		n := &parsed.Nodes[i]
		outer := roles[n.Start]
		if role := getNodeRole(n, text, outer); role != outer {
			for offset := n.Start; offset < n.End; offset++ {
				roles[offset] = role
			}
		}
	}
	return roles
}

// hasAmbiguousDollar detects the $ of "${", which only the lexer treats as a letter, and Kotlin's "$name", which its
// grammar does not recognize.
func hasAmbiguousDollar(file *lex.File, offset int) bool {
	_, end := file.Lang.FindNextWord(file.Text, offset)
	followsDollar := offset > 0 && file.Text[offset-1] == '$'
	return bytes.HasPrefix(file.Text[end-1:], []byte("${")) || followsDollar && file.Lang.Name == "kotlin"
}

// findRoleMismatches counts the words of file, and lists those whose lexer and tree-sitter roles differ. It skips a
// file that does not parse.
func findRoleMismatches(file *lex.File) (wordCount int, differing []int) {
	g, budget := languages.GetGrammar(file.Lang), syntaxtest.NewQuery(file, nil).Budget
	parserText := slices.Clone(file.Text)
	if g.Rewrite != nil {
		g.Rewrite(file.Tokens(), parserText)
	}
	parsed, err := g.Parser.Parse(string(parserText), budget)
	if err == nil && parsed.HasError && g.Simplify != nil {
		parsed, err = g.Parse(string(parserText), budget)
		for _, each := range g.Simplify(string(parserText)) {
			clear(parserText[each.Replaced.Start:each.Replaced.End]) // so that it counts as rewritten
		}
	}
	if err != nil || parsed.HasError || len(file.Text) == 0 {
		return 0, nil
	}
	roles := computeTreeRoles(parsed, file.Text)
	for _, offset := range syntaxtest.ListWordOffsets(file) {
		isRewritten := parserText[offset] != file.Text[offset]
		if isRewritten || roles[offset] == opaqueRole || hasAmbiguousDollar(file, offset) {
			continue
		}
		wordCount++
		if roles[offset] != file.FindRole(offset) {
			differing = append(differing, offset)
		}
	}
	return wordCount, differing
}

const cppWithoutMacros = `#include <vector>
// one \
two
auto s = u8R"x(")" three
)x" L"four\""; int five = 1'000 + '"'; /* six */ int seven;
`

func TestLexerAgreesWithTreeSitter(t *testing.T) {
	syntaxtest.ForEachSample(t, func(t *testing.T, _ string, file *lex.File) {
		if g := languages.GetGrammar(file.Lang); g != nil && g.Parser == nil {
			t.Skip("this language has no tree-sitter grammar")
		}
		if languages.GetFamily(file.Lang) == "c" { // whose samples are full of macros
			file = syntaxtest.NewFile("a.cpp", cppWithoutMacros)
		}
		words, differing := findRoleMismatches(file)
		if words == 0 {
			t.Error("the sample does not parse")
		}
		for _, offset := range differing {
			t.Errorf("lexer and tree-sitter roles differ at %.30q", file.Text[offset:])
		}
	})
}

func TestLexerAgreesWithTreeSitterOnCorpus(t *testing.T) {
	if *corpus == "" {
		t.Skip("-corpus is not set")
	}
	words, differences := map[string]int{}, map[string]int{}
	err := filepath.WalkDir(*corpus, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		text, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		file := lex.NewFile(path, text)
		if !languages.SupportsLanguage(file.Lang) {
			return nil
		}
		count, differing := findRoleMismatches(file)
		words[file.Lang.Name] += count
		differences[file.Lang.Name] += len(differing)
		if len(differing) > 0 {
			const contextLength = 40
			first := differing[0]
			before := file.Text[max(lex.FindLineStart(file.Text, first), first-contextLength):first]
			t.Logf("%s: %d, first at %q before %.30q", path, len(differing), before, file.Text[first:])
		}
		return nil
	})
	if err != nil || len(words) == 0 {
		t.Fatalf("no source was read: %v", err)
	}
	for name, count := range words {
		t.Logf("total %s: %d of %d words differ", name, differences[name], count)
	}
}

// This is a measurement: it lists the files that are not fully parsed, and counts them by extension.
func TestUnparsedFilesInCorpus(t *testing.T) {
	if *corpus == "" {
		t.Skip("-corpus is not set")
	}
	all, incomplete := map[string]int{}, map[string]int{}
	err := filepath.WalkDir(*corpus, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		text, err := os.ReadFile(path)
		file := lex.NewFile(path, text)
		if err != nil || languages.GetGrammar(file.Program().Lang) == nil {
			return err
		}
		all[filepath.Ext(path)]++
		if found, limitErr := languages.ListDefinitions(file, nil); limitErr != nil || len(found.Unparsed) > 0 {
			incomplete[filepath.Ext(path)]++
			t.Logf("%s: lines %v, error %v", path, found.ListUnparsedLines(file), limitErr)
		}
		return nil
	})
	if err != nil || len(all) == 0 {
		t.Fatalf("no source was read: %v", err)
	}
	for extension, count := range all {
		t.Logf("total %s: %d of %d files", extension, incomplete[extension], count)
	}
}
