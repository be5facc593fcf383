package pack

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// expandAlternates returns dirs, each followed by its alternate object directories, recursively.
func expandAlternates(dirs []string) ([]string, error) {
	var all []string
	for pending := dirs; len(pending) > 0; {
		dir, err := resolveSymlinks(pending[0])
		if err != nil {
			return nil, err
		}
		pending = pending[1:]
		if slices.Contains(all, dir) {
			continue
		}
		all = append(all, dir)
		alternates, err := readAlternates(dir)
		if err != nil {
			return nil, err
		}
		pending = slices.Concat(alternates, pending)
	}
	return all, nil
}

// resolveSymlinks returns the real path of dir. As in git, a nonexistent directory counts as empty.
func resolveSymlinks(dir string) (string, error) {
	resolved, err := filepath.EvalSymlinks(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return dir, nil
	}
	if err != nil {
		return "", fmt.Errorf("resolving object directory %s: %w", dir, err)
	}
	return resolved, nil
}

func readAlternates(dir string) ([]string, error) {
	text, err := os.ReadFile(filepath.Join(dir, "info", "alternates"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("reading info/alternates: %w", err)
	}
	alternates := SplitAlternates(strings.ReplaceAll(string(text), "\r\n", "\n"), '\n')
	for n, alternate := range alternates {
		if !filepath.IsAbs(alternate) {
			alternates[n] = filepath.Join(dir, alternate)
		}
	}
	return alternates, nil
}

// SplitAlternates splits a list of object directories as git does. The separator is a
// newline in objects/info/alternates, and os.PathListSeparator in GIT_ALTERNATE_OBJECT_DIRECTORIES.
//
// A double-quoted entry may contain the separator and C escapes; one with malformed quoting is taken
// literally. Empty entries and those that start with # are dropped. With a colon as separator,
//
//	/a:"/b:c\t"::#d
//
// gives "/a" and "/b:c\t".
func SplitAlternates(list string, separator byte) []string {
	var entries []string
	for list != "" {
		entry, rest, isQuoted := cutQuoted(list)
		if isQuoted {
			rest = rest[min(1, len(rest)):] // git treats any byte after the closing quote as the separator
		} else {
			entry, rest, _ = strings.Cut(list, string([]byte{separator}))
		}
		isComment := list[0] == '#'
		if entry != "" && !isComment {
			entries = append(entries, entry)
		}
		list = rest
	}
	return entries
}

// cutQuoted parses the quoted string at the start of text. strconv.Unquote is unsuitable:
// it accepts more escapes than git, and alters bytes that are not UTF-8.
func cutQuoted(text string) (unquoted, rest string, ok bool) {
	rest, ok = strings.CutPrefix(text, `"`)
	if !ok {
		return "", "", false
	}
	var out []byte
	for rest != "" {
		switch rest[0] {
		case '"':
			return string(out), rest[1:], true
		case '\\':
			const escapes = `abfnrtv\"0123` // a digit starts a three-digit octal escape
			if len(rest) == 1 || strings.IndexByte(escapes, rest[1]) < 0 {
				return "", "", false
			}
			value, _, tail, err := strconv.UnquoteChar(rest, '"')
			if err != nil {
				return "", "", false
			}
			out = append(out, byte(value))
			rest = tail
		default:
			out = append(out, rest[0])
			rest = rest[1:]
		}
	}
	return "", "", false
}
