package checkconfig

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/symhist/symhist/history/internal/syntax/lex"
)

const twoBans = "exclude = ['v']\n[[ban]]\nsymbols = ['a']\n\n[[ban]]\nsymbols = ['b']\npaths = ['src']\n[api]\n"

func TestParseAcceptsAnyEncoding(t *testing.T) {
	var utf16Text []byte
	for _, c := range "\ufeff" + twoBans {
		utf16Text = append(utf16Text, byte(c), byte(c>>8))
	}
	for _, text := range []string{twoBans, "\ufeff" + strings.ReplaceAll(twoBans, "\n", "\r\n"), string(utf16Text)} {
		r, err := Parse([]byte(text))
		if err != nil || fmt.Sprint(r.Exclude, r.Bans, r.API) != "[v] [{[a] [] } {[b] [src] }] &{[] []}" {
			t.Fatalf("%q: %+v, %v", text, r, err)
		}
		lines := map[string]int{FormatBanKey(1, "paths"): 7, FormatBanKey(0, "paths"): 2, "api.paths": 8}
		for key, line := range lines {
			if got := r.WrapError(key, errors.New("x")).Error(); !strings.HasSuffix(got, fmt.Sprintf(":%d: x", line)) {
				t.Errorf("%s: %s", key, got)
			}
		}
	}
}

func TestErrorIncludesLine(t *testing.T) {
	for text, expected := range map[string]string{
		twoBans + "acept = []\n":               `:9: unknown key "api.acept"`,
		twoBans + "[bans]\n":                   `:9: unknown key "bans"`,
		twoBans + "accept = 'a'\n":             ":9: the value has the wrong type",
		twoBans + "accept = [1]\n":             ":9: the value has the wrong type",
		twoBans + "accept = ['a\n":             ":9: ",
		twoBans + "[[ban]]\nmessage = 'm'\n":   ":9: a ban needs symbols",
		twoBans + "[api]\n":                    ":9: ",
		"\nban = [{symbols = ['a']}, {}]\n":    ":2: a ban needs symbols",
		"[[ban]]\nsymbols = []\nmessage = 7\n": ":3: ",
		"# nothing\n":                          "nothing would be checked",
	} {
		if _, err := Parse([]byte(text)); !errors.Is(err, ErrInvalid) || !strings.Contains(err.Error(), expected) {
			t.Errorf("%q: got %v, expected %s", text, err, expected)
		}
	}
}

func TestOnlyStarIsWildcard(t *testing.T) {
	api := API{Accept: []string{"m/lib.Old", "*.Gone.*", "operator[]"}}
	for name, expected := range map[string]bool{
		"m/lib.Old": true, "m/lib.Older": false, "m/libxOld": false, "a/b.Gone.Field": true, "operator[]": true,
	} {
		if api.Accepts(name) != expected {
			t.Errorf("%s: expected %v", name, expected)
		}
	}
}

func TestFindSuppressedLines(t *testing.T) {
	for text, expected := range map[string][]int{
		"f(); // symhist:allow\nf();\n":                {1},
		"  /* symhist:allow, for a reason */\r\nf();":  {1, 2},
		"/*\n * symhist:allow */\nf();":                {2, 3},
		"f(\"symhist:allow\");\n// symhist:allowed\n":  nil,
		"\n/* symhist:allow */ f();\nf();\n":           {2},
		"// symhist:allow\n\nf(); // nosymhist:allow ": {1, 2},
	} {
		if got := slices.Sorted(maps.Keys(FindSuppressedLines(lex.NewFile("a.c", []byte(text))))); !slices.Equal(got,
			expected) {
			t.Errorf("%q: got %v, expected %v", text, got, expected)
		}
	}
}
