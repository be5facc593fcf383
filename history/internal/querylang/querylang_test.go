package querylang

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/symhist/symhist/history/internal/syntax/lex"
)

func joinWords(found []Match) string {
	var words []string
	for _, occurrence := range found {
		words = append(words, occurrence.Word)
	}
	return strings.Join(words, " ")
}

func TestSymbols(t *testing.T) {
	file := lex.NewFile("a.c", []byte("net_open net_close inet_open NET_OPEN 9net énet_open gr\xf6\xdfe a$b"))
	for symbols, expected := range map[string]string{
		"net_open":             "net_open",
		"net_*":                "net_open net_close",
		"*net":                 "",
		"?net_open":            "inet_open énet_open",
		"/i?net_o.*/":          "net_open inet_open",
		"/a|b/":                "a b",
		"net_close, inet_open": "net_close inet_open",
		"-i net_open":          "net_open NET_OPEN",
		"größe":                "größe",
		"-i GRÖ*":              "größe",
		"a$b":                  "",
		"[h-j]net_*":           "inet_open",
		"x.net_close":          "net_close",
	} {
		text, foldCase := strings.CutPrefix(symbols, "-i ")
		s, err := ParseSymbols([]string{text}, foldCase)
		if err != nil {
			t.Fatal(err)
		}
		if got := joinWords(s.Find(file)); got != expected {
			t.Errorf("%s: got %q, expected %q", symbols, got, expected)
		}
		if got := joinWords(s.scanWords(file)); got != expected {
			t.Errorf("%s, with scanWords: got %q, expected %q", symbols, got, expected)
		}
	}
}

func TestInvalidSymbols(t *testing.T) {
	for _, bad := range []string{
		"", "a,", "a-b", "/a(/", "/a", "a[", "9lives", "a.", "a b",
		strings.Repeat("a", 256), strings.Repeat("a,", 2048) + "a",
	} {
		if _, err := ParseSymbols([]string{bad}, false); !errors.Is(err, ErrPattern) {
			t.Errorf("%.20q: %v", bad, err)
		}
	}
}

func TestOnlyLongNameAllowsTwoEdits(t *testing.T) {
	file := lex.NewFile("a.c", []byte("zmalloc zrealloc"))
	for name, expected := range map[string]string{
		"ZMALOLC":  "zmalloc",
		"zmallxx":  "",
		"zreallxx": "zrealloc",
		"zrealxxx": "",
	} {
		if got := joinWords(NewFuzzySymbols(name).Find(file)); got != expected {
			t.Errorf("%s: got %q, expected %q", name, got, expected)
		}
	}
}

func TestReadQualifier(t *testing.T) {
	for source, expected := range map[string]string{
		"a.b.hit":              "a b",
		"a::B<int, C<d>>::hit": "a B",
		"p->\n  hit":           "p",
		"a?.hit":               "a",
		"f().hit":              "",
		"// a.\nhit":           "",
		"x = a /* c */ . hit":  "a",
		"// see a.hit":         "a",
		"c ? a : hit":          "",
	} {
		tokens := lex.NewFile("a.cpp", []byte(source)).Tokens()
		if got := strings.Join(ReadQualifier(tokens, strings.Index(source, "hit")), " "); got != expected {
			t.Errorf("%q: got %q, expected %q", source, got, expected)
		}
	}
}

func (n *Node) String() string {
	if n.Op != Leaf {
		return fmt.Sprint([...]string{And: "and", Or: "or", Not: "not"}[n.Op], n.Operands)
	}
	return fmt.Sprint(n.Term.Field, len(n.Term.Words))
}

var queries = map[string]string{
	"a":                           "full1",
	"a b OR c && d":               "or[and[full1 full1] and[full1 full1]]",
	"+refs:a -defs:b*":            "and[refs1 not[defs1]]",
	`defs:(a || "b c") NOT ORbit`: "and[or[defs1 defs2] not[full1]]",
	"std::vector a-b f()":         "and[full2 full2 full1]",
	`/a (b)\// path:/src/a.c`:     "and[full1 path0]",
	"type:cxx hist:fix":           "and[type0 hist1]",
	"a OR b -c":                   "and[or[full1 full1] not[full1]]",
	"a OR (NOT b)":                "or[full1 not[full1]]",
	"a OR b.c +d.e.f":             "and[or[full1 full2] full3]",
	"+a OR +b":                    "or[full1 full1]",
	"-a OR -b":                    "and[not[full1] not[full1]]",
	`a^4 (b)^0.5 "c d"~2^3 /e/^2`: "and[full1 full1 full2 full1]",
	`a\^4 ~Box [a TO b] c~`:       "and[full2 full1 full1 full1]",
	"a~3":                         "up to 2",
	"a~0.8":                       "must be an integer",
	"a*~":                         "a plain word",
	"[a TO b]~":                   "must follow a word or a phrase",
	`path:"a b"~2`:                "a path phrase cannot be followed by ~",
	"type:c~":                     "a plain name",
	"(a":                          `unclosed ( (column 1, at "(a")`,
	"a)":                          `unmatched ) (column 2, at ")")`,
	"a AND":                       "a word is missing (column 6, at its end)",
	`é "b`:                        `unclosed " (column 3, at "\"b")`,
	"a size:b":                    `unknown field "size"`,
	"/a(/":                        "missing closing )",
	"type:klingon":                "unknown language",
	"&":                           "contains no word",
	strings.Repeat("(", 64) + "a" + strings.Repeat(")", 64): "full1",
	strings.Repeat("(", 65) + "a" + strings.Repeat(")", 65): "nested more than 64 deep",
}

func TestParse(t *testing.T) {
	for text, expected := range queries {
		node, err := Parse(text, Full)
		if err != nil && !strings.Contains(err.Error(), expected) {
			t.Errorf("%s: got %v, expected %s", text, err, expected)
		}
		if err == nil && node.String() != expected {
			t.Errorf("%s: got %v, expected %s", text, node, expected)
		}
	}
}

func FuzzParse(f *testing.F) {
	for text := range queries {
		f.Add(text)
	}
	file := lex.NewFile("a.c", []byte("a b c // d"))
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = ParseSymbols([]string{text}, true)
		node, err := Parse(text, Full)
		if err != nil {
			if !errors.Is(err, ErrPattern) || err.Error() == "" {
				t.Fatal(err)
			}
			return
		}
		node.Evaluate(func(term *Term) Truth {
			if len(term.Words) > 0 {
				term.Find(file)
			}
			return Maybe
		})
	})
}
