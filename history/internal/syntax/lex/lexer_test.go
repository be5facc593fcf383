package lex

import (
	"go/scanner"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// In these sources, a word of one letter and one digit encodes its expected role: c1 is code, n1 a comment, t1 a
// string, and p1 prose.
var roleCases = map[string]string{
	"a.c": "#include <t1/t2.h>\n#error c1 cannot' c2\nc3 = 0xFF'00 + '\"' + c4; /* n1\n*/ L\"t3\\\n" +
		"t4\" c5 // n2 \\\r\nn3\nc6",
	"a.m":      "@\"t1\" c1 // n1",
	"a.cu":     "c1<<<c2>>>(\"t1\") /* n1 */",
	"a.cl":     "c1 // n1",
	"a.frag":   "c1 /* n1 */ c2",
	"a.td":     "/* n1 /* n2 */ n3 */ c1 \"t1\" // n4",
	"a.S":      "c1 #4, c2 @ n1\n# n2\nc3 ; n3\n\"t1\"",
	"a.ll":     "c1 \"t1\\\" c2 ; n1",
	"a.swift":  "\"t1 \\(c1(\"t2\")) t3\" #\"t4 \" t5\"# c2 /* /* n1 */ n2 */",
	"a.scala":  "s\"t1 $c1 ${c2} $$t2\" 'c3 \"\"\"t3\"\"\"\" c4",
	"a.gradle": "\"t1 $c1\" '''t2\nt3''' c2",
	"a.dart":   "r'$t1\\' c1 '${c2} t2'",
	"a.lua":    "c1 --[==[ n1 ]] n2\n]==] c2 [[t1\n]] c3[c4] -- n3",
	"a.pl": "$#c1 + $c2 / 2; # n1\n=head1 n2\n\nn3\n=cut\n" +
		"qw(t1 (t2) t3) s/t4/t5/ c3 \"t6 $c4\" <<END;\nt7\nEND\nc5",
	"a.tcl":          "# n1\nc1 \"t1 [c2 $c3] $c4\" c5#c6 ;# n2",
	"a.hs":           "c1' c2' {- n1 {- n2 -} n3 -} c3 --> c4 '\"' \"t1\" -- n4",
	"a.ml":           "(* n1 (* n2 *) n3 *) 'c1 \"t1\" c2",
	"a.zig":          "c1 \\\\ t1 \"\nc2 // n1",
	"a.sql":          "c1 't1''t2' c2 -- n1",
	"a.proto":        "c1 = 't1'; // n1",
	"CMakeLists.txt": "c1(\"t1 ${c2}\" [=[t2]=]) #[[n1\n]] c3 # n2",
	"Makefile":       "c1: c2 \\# c3 # n1 \\\nn2\n\tc4 \"t1 $(c5)\"",
	"Kconfig.debug":  "c1 \"t1\" # n1",
	"BUILD":          "c1(\"t1\") # n1",
	"a.yml":          "c1: c2's c3#c4 # n1\nc5: 't1''t2'",
	"a.toml":         "c1 = '''t1\n''' # n1",
	"a.html":         "<c1 c2=\"t1\">p1's <!-- n1\n--> p2",
	"a.xml":          "<![CDATA[ t1 <!-- ]]> c1",
	"a.css":          "c1 { c2: c3(//c4) \"t1\" } /* n1 */",
	"a.json":         "{\"t1\": c1}",
	"a.el":           "(c1 ?\" \"t1\") ; n1",
	"a.tf":           "c1 = \"t1 ${c2}\" # n1",
	"Dockerfile.dev": "# n1\nc1 \"t1 $c2\"",
	"a.js":           "c1 = c2 / c3 / c4; c5(/t1[/]t2/); c6++ / c7; `t3 ${ {c8}.c9 } t4`",
	"a.rb":           "c1 / c2 % c3; c4 /t1/; c5 << c6; $\" + c7; ?\" + c8",
	"a.py":           "f'{c1:t1{c2}} {{t2}} \\{c3}' rb'\\'t3' c4",
	"a.sh":           "c1 $# ${c2##*/} $((1 << c3)) <<<c4\nc5 \"$(c6 \"t1\") `c7` \\$t2\" # n1",
	"a.bash":         "c1 <<'A '\nA; t1\nA \nc2",
	"README":         "p1 // p2",
	"notes.TXT":      "p1",
	"a.1":            "p1",
	"a.unknown":      "c1 // c2 \"c3\"",
}

var (
	markedWord   = regexp.MustCompile(`^[cntp][0-9]$`)
	roleOfLetter = map[byte]Role{'c': Code, 'n': Comment, 't': String, 'p': Prose}
)

// checkRoles checks a source that is written like those of roleCases.
func checkRoles(t *testing.T, path, source string) {
	t.Helper()
	file := NewFile(path, []byte(source))
	checked := 0
	for start, end := range file.Lang.Words(file.Text, 0, len(file.Text)) {
		word := file.Text[start:end]
		if !markedWord.Match(word) {
			continue
		}
		checked++
		if got := file.FindRole(start); got != roleOfLetter[word[0]] {
			t.Errorf("%s: %s has role %d", path, word, got)
		}
	}
	if checked == 0 {
		t.Errorf("%s: nothing was checked", path)
	}
}

func TestRoles(t *testing.T) {
	for path, source := range roleCases {
		checkRoles(t, path, source)
	}
}

// lexByLine returns the lexer at the end of a file, and each line's offset and state.
func lexByLine(file *File) (lx *Lexer, starts []int, states []State) {
	lx = NewLexer(file.Lang)
	for pos := 0; pos < len(file.Text); pos = lx.LexLine(file.Text, pos) {
		starts = append(starts, pos)
		states = append(states, lx.State())
	}
	return lx, starts, states
}

func TestPackageCommentExampleStates(t *testing.T) {
	_, _, states := lexByLine(NewFile("a.js", []byte("a = `b ${c(\n  d) /* e\n  f */ } g`\nh()")))
	if expected := []State{0, 2, 3, 0}; !slices.Equal(states, expected) {
		t.Errorf("got %v, expected %v", states, expected)
	}
}

// checkResuming lexes each line alone, from the last to the first, and compares that with lexing the whole file.
func checkResuming(t *testing.T, file *File) {
	t.Helper()
	lx, starts, states := lexByLine(file)
	if !slices.Equal(lx.Spans, file.Spans()) {
		t.Fatalf("line by line: %v, whole: %v", lx.Spans, file.Spans())
	}
	for n, start := range slices.Backward(starts) {
		lx.Spans = nil
		lx.Resume(states[n])
		end := lx.LexLine(file.Text, start)
		if n+1 < len(states) && lx.State() != states[n+1] {
			t.Fatalf("resuming at line %d leads to another state", n+1)
		}
		resumed := &File{}
		resumed.spansOnce.Do(func() { resumed.spans = lx.Spans })
		for pos := start; pos < end; pos++ {
			if resumed.FindRole(pos) != file.FindRole(pos) {
				t.Fatalf("resuming at line %d gives another role at offset %d", n+1, pos)
			}
		}
	}
}

// readFiles returns the files that a pattern matches, by name and with Unix line ends.
func readFiles(t testing.TB, pattern string) map[string][]byte {
	t.Helper()
	paths, err := filepath.Glob(pattern)
	if err != nil || len(paths) == 0 {
		t.Fatalf("no files match %s: %v", pattern, err)
	}
	files := map[string][]byte{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		files[filepath.Base(path)] = []byte(strings.ReplaceAll(string(text), "\r", ""))
	}
	return files
}

func scanGo(text []byte, visit func(offset int, kind token.Token, literal string)) {
	var s scanner.Scanner
	file := token.NewFileSet().AddFile("", -1, len(text))
	s.Init(file, text, nil, scanner.ScanComments)
	for {
		pos, kind, literal := s.Scan()
		if kind == token.EOF {
			return
		}
		visit(file.Offset(pos), kind, literal)
	}
}

func TestGoRolesMatchGoScanner(t *testing.T) {
	roleOfKind := map[token.Token]Role{token.COMMENT: Comment, token.STRING: String, token.CHAR: String}
	for path, text := range readFiles(t, "*.go") {
		file := NewFile(path, text)
		scanGo(text, func(offset int, kind token.Token, literal string) {
			for start := range file.Lang.Words(text, offset, min(len(text), offset+len(literal))) {
				if got, expected := file.FindRole(start), roleOfKind[kind]; got != expected {
					t.Errorf("%s: role %d, expected %d, at %.20q", path, got, expected, text[start:])
				}
			}
		})
	}
}

func FuzzLexer(f *testing.F) {
	for path, source := range roleCases {
		f.Add(path, []byte(source))
	}
	for _, c := range embeddedCases {
		f.Add(c.path, []byte(c.source))
	}
	for _, c := range layoutCases {
		f.Add(c.path, []byte(c.source))
	}
	for path, text := range readFiles(f, "../../../../testdata/languages/?ample.*") {
		if !strings.HasSuffix(path, ".golden") {
			f.Add(path, text)
		}
	}
	f.Fuzz(func(t *testing.T, path string, blob []byte) {
		file := NewFile(path, blob)
		checkResuming(t, file)
		checkProgram(t, file)
		checkWords(t, file)
		file.Tokens().AppendCanonical(nil, 0, len(file.Tokens().List)) // must not panic
		tokens := file.TokenizeSparse([]int{len(file.Text) / 2})
		for i := range tokens.List {
			if from, to := tokens.FindStatement(i); i < from || i >= to {
				t.Fatalf("token %d is outside its statement [%d, %d)", i, from, to)
			}
			tokens.HashStatement(i) // must not panic
		}
	})
}

func BenchmarkLexer(b *testing.B) {
	var text []byte
	for _, source := range readFiles(b, "*.go") {
		text = append(text, source...)
	}
	for name, run := range map[string]func(*File){
		"spans":  func(f *File) { f.Spans() },
		"tokens": func(f *File) { f.Tokens() },
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				run(NewFile("a.go", text))
			}
		})
	}
}
