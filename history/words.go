package history

import (
	"encoding/json"
	"strings"
)

// Words is a list of words that is encoded as a JSON array. Unlike a slice, it keeps a record comparable with ==.
type Words struct {
	lines string // one word per line
}

// newWords returns list as Words. It collapses whitespace, since an annotation may span several lines.
func newWords(list []string) Words {
	lines := convertSlice(list, func(word string) string { return strings.Join(strings.Fields(word), " ") })
	return Words{lines: strings.Join(lines, "\n")}
}

// List returns the words in order.
func (w Words) List() []string {
	return strings.FieldsFunc(w.lines, func(r rune) bool { return r == '\n' })
}

// String returns the words separated by spaces.
func (w Words) String() string { return strings.Join(w.List(), " ") }

// MarshalJSON encodes w as an array of strings.
func (w Words) MarshalJSON() ([]byte, error) { return json.Marshal(w.List()) }

// UnmarshalJSON decodes an array of strings.
func (w *Words) UnmarshalJSON(data []byte) error {
	var list []string
	err := json.Unmarshal(data, &list)
	*w = newWords(list)
	return err
}
