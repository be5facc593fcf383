package lex

import (
	"crypto/sha256"
	"fmt"
	"go/token"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// An index written by a different lexer returns wrong results, so lexerVersion must change with the lexer's behavior,
// and only then, since a change rebuilds every index. Two checksums guard this: behaviorChecksum has no false positives
// but may miss a change, and sourceChecksum misses no change but has false positives.
const (
	behaviorChecksum = "7db45fb04ad49823"
	sourceChecksum   = "fa9741b98dab1ef0"
)

// sampleFragments are concatenated to form random samples: every opener and closer, and their typical context.
var sampleFragments = append(
	strings.Fields(`" ' """ ''' \ / * /* */ // # ## #{ #= =# #| |# #[ #! $ $$ ${ $( { } {{ {- -} ( ) (( )) (* *) [ ] [[
		]] < > </ /> << <<< <<- <<~ <# #> <!-- --> <?php ? ?> % %w @ = == -- ; , : ! . + & | A a r f R q s m u8 1 é if
		return #include dnl <a <script> </script> <style> onclick= lang=ts }} {% %} <% %> {!! @if( println!( {a}`),
	"`", " ", " ", "\n", "\n", "\r\n", "\nA\n", "\n=begin\n", "\n=end\n", "\n=cut\n", "\xe9",
)

func TestLexerVersionMatchesBehaviorChecksum(t *testing.T) {
	const samplesPerLanguage, fragmentsPerSample = 500, 24
	sum := sha256.New()
	random := rand.NewPCG(1, 2)
	for _, lang := range slices.Concat(languages, []*Language{plainText}) {
		fmt.Fprintln(sum, lang.extensions, lang.files, lang.exactFiles, lang.stems, lang.interpreters)
		for range samplesPerLanguage {
			file := &File{Lang: lang}
			for range fragmentsPerSample {
				file.Text = append(file.Text, sampleFragments[random.Uint64()%uint64(len(sampleFragments))]...)
			}
			for start, end := range lang.Words(file.Text, 0, len(file.Text)) {
				sum.Write([]byte{byte(start), byte(end), byte(file.FindRole(start))})
			}
		}
	}
	if got := fmt.Sprintf("%.8x", sum.Sum(nil)); got != behaviorChecksum {
		t.Errorf("the language, words or roles of some files have changed: "+
			"set both behaviorChecksum and lexerVersion to %q, so that old indexes are rebuilt", got)
	}
}

// queryOnlyFiles do not affect the content of an index.
var queryOnlyFiles = strings.Fields(`blocks.go brackets.go canonical.go conditionals.go doc.go fingerprint.go
	keywords.go literalcontent.go literals.go optional.go program.go
	sparse.go statement.go statementhash.go tokenize.go tokens.go`)

func TestSourceChecksumIsCurrent(t *testing.T) {
	sum := sha256.New()
	sources := readFiles(t, "*.go")
	for _, name := range slices.Sorted(maps.Keys(sources)) {
		if strings.HasSuffix(name, "_test.go") || slices.Contains(queryOnlyFiles, name) {
			continue
		}
		scanGo(sources[name], func(_ int, kind token.Token, literal string) {
			if kind != token.COMMENT {
				fmt.Fprintln(sum, kind, literal)
			}
		})
	}
	if got := fmt.Sprintf("%.8x", sum.Sum(nil)); got != sourceChecksum {
		t.Errorf("the lexer's source has changed: set sourceChecksum to %q. If the language, words or roles "+
			"of any file may have changed, also set lexerVersion to a new value", got)
	}
}
