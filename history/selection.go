package history

import (
	"errors"
	"strings"

	"github.com/symhist/symhist/history/internal/syntax/lex"
)

// Selection selects occurrences.
type Selection struct {
	// Symbols are each a name, a glob, a comma-separated list of those, or a /regexp/. A name or a glob may have a
	// qualifier, as in "ioutil.ReadAll", "Worktree.Add" or "github.com/pkg/errors.New". That selects the occurrences
	// that are written with the qualifier, are defined in it, or resolve to that name.
	Symbols    []string
	IgnoreCase bool
	// AllRoles includes comments, strings and prose as well as code.
	AllRoles bool
	// Paths are git pathspecs, relative to the opened directory.
	Paths []string
	// In, Kinds and Languages, unless they are empty, filter the occurrences wherever a qualifier does. In names their
	// enclosing functions, with the syntax of Symbols. Kinds are values of Occurrence.Kind, and Languages are names
	// that the function Languages returns.
	In, Kinds, Languages []string
	// Of, if set, is a location, "PATH:LINE" or "PATH:LINE:COLUMN", at the query's revision or its range's new end. It
	// selects the occurrences that resolve to the same target as the symbol there. If the location has no matching
	// symbol, or the symbol is unresolved, the query fails with ErrNotFound.
	Of string
	// Unsure includes the unresolved occurrences that may match Of or a qualified name. Otherwise a notice counts them.
	Unsure bool
	// SkipLabels avoids parsing files only to label records: they may lack their kinds and scopes, and all code may
	// have RoleReference. The set of records does not change.
	SkipLabels bool
}

// ParseSymbolList parses a file of Symbols, one per line. It ignores blank lines, # comments, surrounding whitespace,
// line ending style and a byte-order mark.
func ParseSymbolList(file []byte) ([]string, error) {
	var symbols []string
	isLineEnd := func(r rune) bool { return r == '\n' || r == '\r' }
	for line := range strings.FieldsFuncSeq(string(lex.ToUTF8(lex.Decode(file))), isLineEnd) {
		beforeComment, _, _ := strings.Cut(line, "#") // no word contains "#"
		if entry := strings.TrimSpace(beforeComment); entry != "" {
			symbols = append(symbols, entry)
		}
	}
	if len(symbols) == 0 {
		return nil, errors.New("the list of symbols is empty")
	}
	return symbols, nil
}
