package history

import (
	"bytes"
	"unicode/utf8"

	"github.com/symhist/symhist/history/internal/match/occurrences"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// The role of an occurrence by its lexical role and, within code, by its role in the outline.
var (
	lexicalRoles = [...]Role{
		lex.Code: RoleReference, lex.Comment: RoleComment, lex.String: RoleString, lex.Prose: RoleProse,
	}
	codeRoles = [...]Role{
		summary.Reference: RoleReference, summary.Declares: RoleDeclaration, summary.Defines: RoleDefinition,
	}
)

// newOccurrence returns the record for o. Unless skipLabels is set, it parses the file of o.
func newOccurrence(o *occurrences.Occurrence, skipLabels bool) Occurrence {
	path := o.File.Version.Path
	record := Occurrence{
		Symbol:     o.Word,
		Path:       path,
		PathBase64: encodeNonUTF8Path(path),
		Line:       o.Line,
		Column:     o.Column(),
		Role:       lexicalRoles[o.Role],
		Unsure:     o.IsUnresolved,
	}
	record.setText(o.LineText(), o.Start-o.LineStart, o.End-o.LineStart)
	if skipLabels {
		return record
	}
	label := o.Label()
	record.Scope = label.Scope
	record.Container = label.Container
	if o.Role == lex.Code {
		record.Role = codeRoles[label.Role]
		record.Kind = string(label.Kind)
	}
	return record
}

func newOccurrences(file *occurrences.File, skipLabels bool) []Occurrence {
	records := make([]Occurrence, len(file.Occurrences))
	for n := range records {
		records[n] = newOccurrence(&file.Occurrences[n], skipLabels)
	}
	return records
}

func newChange(pair occurrences.Pair, skipLabels bool) Change {
	change := Change{Symbol: pair.GetPrimary().Word, Kind: ChangeKind(pair.Kind), Guessed: pair.IsHeuristic}
	change.Unsure = pair.IsUnresolved()
	if pair.Old != nil {
		change.Old = new(newOccurrence(pair.Old, skipLabels))
	}
	if pair.New != nil {
		change.New = new(newOccurrence(pair.New, skipLabels))
	}
	return change
}

// maxTextBytes is the maximum length of a record's Text.
const maxTextBytes = 512

// setText sets o.Text to line or, if line is too long, to a window around the word at [start, end).
func (o *Occurrence) setText(line []byte, start, end int) {
	line = bytes.TrimSuffix(line, []byte("\n"))
	line = bytes.TrimSuffix(line, []byte("\r"))
	from, to := 0, len(line)
	if len(line) > maxTextBytes {
		from, to = findWindow(line, start, end, maxTextBytes)
		if !utf8.Valid(line[from:to]) { // converting Latin-1 to UTF-8 may double the length
			from, to = findWindow(line, start, end, maxTextBytes/2)
		}
		o.Truncated = true
		o.TextColumn = from + 1
	}
	o.Text = string(lex.ToUTF8(line[from:to]))
	o.TextOffset = len(lex.ToUTF8(line[from:start]))
}

// findWindow returns a range of at most size bytes of line, centered on [start, end), that splits no character.
func findWindow(line []byte, start, end, size int) (from, to int) {
	margin := max(0, size-(end-start)) / 2
	from = max(0, min(start-margin, len(line)-size))
	to = from + size
	for from < start && !utf8.RuneStart(line[from]) {
		from++
	}
	for to > end && to < len(line) && !utf8.RuneStart(line[to]) {
		to--
	}
	return from, to
}
