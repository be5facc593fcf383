// Package checkconfig parses a repository's rules file (.symhist.toml), which configures the check command, and finds
// the lines on which a comment suppresses a ban. A ban forbids new uses of symbols. The package does not access git.
package checkconfig

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/symhist/symhist/history/internal/syntax/lex"
)

// FileName is the name of the rules file, in the repository root.
const FileName = ".symhist.toml"

// ErrInvalid indicates that the rules file is missing or invalid.
var ErrInvalid = errors.New("bad rules")

// Rules is a parsed rules file.
type Rules struct {
	// Exclude are pathspecs of the files to which no rule applies.
	Exclude []string `toml:"exclude"`
	Bans    []Ban    `toml:"ban"`
	API     *API     `toml:"api"`

	lines keyLines
}

// Ban forbids new uses of Symbols in Paths, or everywhere if Paths is empty.
type Ban struct {
	Symbols []string `toml:"symbols"`
	Paths   []string `toml:"paths"`
	Message string   `toml:"message"`
}

// API forbids breaking changes in Paths, or everywhere if Paths is empty.
type API struct {
	Paths  []string `toml:"paths"`
	Accept []string `toml:"accept"`
}

// Parse parses a rules file in any supported encoding and with any line endings.
func Parse(file []byte) (*Rules, error) {
	text := lex.ToUTF8(lex.Decode(file))
	r := &Rules{}
	if err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(r); err != nil {
		return nil, convertDecodeError(err)
	}
	r.lines = indexKeyLines(text)
	for n, ban := range r.Bans {
		if len(ban.Symbols) == 0 {
			return nil, r.WrapError(FormatBanKey(n, "symbols"), errors.New("a ban needs symbols"))
		}
	}
	if len(r.Bans) == 0 && r.API == nil {
		return nil, newLineError(1, errors.New("there is no [[ban]] and no [api], so nothing would be checked"))
	}
	return r, nil
}

func convertDecodeError(err error) error {
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		first := unknown.Errors[0]
		line, _ := first.Position()
		const known = "the keys are exclude; [[ban]] with symbols, paths and message; and [api] with paths and accept"
		return newLineError(line, fmt.Errorf("unknown key %q: %s", strings.Join(first.Key(), "."), known))
	}
	line := 1
	if malformed, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ = malformed.Position()
	}
	reason := strings.TrimPrefix(err.Error(), "toml: ")
	// the message names Go types
	if strings.Contains(reason, "struct field") || strings.Contains(reason, "cannot store") {
		reason = `the value has the wrong type: ` +
			`write [[ban]], [api], message = "text", and a list such as ["a"] for the rest`
	}
	return newLineError(line, errors.New(reason))
}

func newLineError(line int, cause error) error {
	return fmt.Errorf("%w: %s:%d: %w", ErrInvalid, FileName, line, cause)
}

// FormatBanKey returns the name of key in the ban with the 0-based index n, for WrapError.
func FormatBanKey(n int, key string) string { return fmt.Sprintf("ban.%d.%s", n, key) }

// WrapError prefixes cause with the line of key, such as "api.paths", or of its table if key is absent.
func (r *Rules) WrapError(key string, cause error) error {
	return newLineError(r.lines.findLine(key), cause)
}

// GetMessage returns the message of the ban with index n. The default message gives the ban's location.
func (r *Rules) GetMessage(n int) string {
	line := r.lines.findLine(FormatBanKey(n, "symbols"))
	return cmp.Or(r.Bans[n].Message, fmt.Sprintf("it is banned at %s:%d", FileName, line))
}

// Accepts reports whether a breaking change to name is accepted.
func (a *API) Accepts(name string) bool {
	return slices.ContainsFunc(a.Accept, func(pattern string) bool {
		expression := strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*")
		return regexp.MustCompile("(?s)^" + expression + "$").MatchString(name)
	})
}
