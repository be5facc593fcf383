package culprit

import (
	"bytes"
	"cmp"
	"context"
	"path"
	"slices"
	"sort"

	"github.com/symhist/symhist/diff"
	"github.com/symhist/symhist/history/internal/analysis/szz/tokenblame"
	"github.com/symhist/symhist/history/internal/filecache"
	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/git/xdiff"
	"github.com/symhist/symhist/history/internal/syntax/lex"
)

// Text is a file version as a list of significant tokens.
type Text struct {
	Version snapshot.Version
	File    *lex.File
	Tokens  []tokenblame.Token
	// HasComments is set if Tokens includes the tokens of comments.
	HasComments bool
	// starts has each line's offset and then the text's length. firstTokens has the index of each line's first token.
	starts, firstTokens []int
}

// NewText tokenizes file. It omits comments unless withComments is set.
func NewText(version snapshot.Version, file *lex.File, withComments bool) *Text {
	t := &Text{Version: version, File: file, HasComments: withComments, starts: []int{0}}
	at := 0
	for _, span := range file.Spans() {
		if span.Role == lex.Comment && !withComments {
			t.Tokens = tokenblame.AppendTokens(t.Tokens, file.Text, at, int(span.Start))
			at = int(span.End)
		}
	}
	t.Tokens = tokenblame.AppendTokens(t.Tokens, file.Text, at, len(file.Text))
	next := 0
	t.firstTokens = []int{0}
	for line := range bytes.Lines(file.Text) {
		end := t.starts[len(t.starts)-1] + len(line)
		for next < len(t.Tokens) && t.Tokens[next].Start < end {
			next++
		}
		t.starts = append(t.starts, end)
		t.firstTokens = append(t.firstTokens, next)
	}
	return t
}

// Span is the 0-based, half-open range [Start, End) of lines or tokens.
type Span struct{ Start, End int }

func (t *Text) countLines() int { return len(t.starts) - 1 }

// GetTokenSpan returns the range of the tokens on lines.
func (t *Text) GetTokenSpan(lines Span) Span {
	return Span{Start: t.firstTokens[lines.Start], End: t.firstTokens[lines.End]}
}

func (t *Text) getSpanTokens(lines Span) []tokenblame.Token {
	return t.Tokens[t.firstTokens[lines.Start]:t.firstTokens[lines.End]]
}

// GetLineTokens returns the tokens on line.
func (t *Text) GetLineTokens(line int) []tokenblame.Token {
	return t.getSpanTokens(Span{Start: line, End: line + 1})
}

// GetLine returns line n, including its line ending.
func (t *Text) GetLine(n int) []byte { return t.File.Text[t.starts[n]:t.starts[n+1]] }

// FindLine returns the 0-based line that contains offset.
func (t *Text) FindLine(offset int) int { return sort.SearchInts(t.starts, offset+1) - 1 }

// isSignificant reports whether token is a name or a number, which identifies its line better than syntax does.
func (t *Text) isSignificant(token tokenblame.Token) bool {
	return token.IsWord && !t.File.Lang.IsKeyword(t.getTokenText(token))
}

func (t *Text) getTokenText(token tokenblame.Token) string {
	return string(t.File.Text[token.Start:token.End])
}

// Hunk is a range of old lines and the new lines that replace them.
type Hunk struct {
	Old, New Span
	// removed and added are the unmatched tokens of the two sides.
	removed, added []tokenblame.Token
}

// FileChange is the part of a patch that applies to one file.
type FileChange struct {
	Old, New *Text
	Hunks    []Hunk
}

// Patch is the changes up to the first Category in which an existing file changed.
type Patch struct {
	Category Category
	Files    []*FileChange
}

// ReadPatch reads the files of changes. If all are new, it returns those of the first category that has any.
func ReadPatch(ctx context.Context, cache *filecache.Cache, changes []repo.Change) (Patch, error) {
	var onlyNew Patch
	for category := Code; category <= Anything; category++ {
		included := slices.DeleteFunc(slices.Clone(changes), func(c repo.Change) bool {
			return classifyPath(c.Path) > category
		})
		files, err := readFiles(ctx, cache, included, category)
		if err != nil {
			return Patch{}, err
		}
		if slices.ContainsFunc(files, func(f *FileChange) bool { return len(f.Old.Tokens) > 0 }) {
			return Patch{Category: category, Files: files}, nil
		}
		if len(onlyNew.Files) == 0 {
			onlyNew = Patch{Category: category, Files: files}
		}
	}
	return onlyNew, nil
}

func readFiles(ctx context.Context, cache *filecache.Cache, changes []repo.Change,
	category Category) ([]*FileChange, error) {
	var files []*FileChange
	for _, change := range changes {
		oldVersion, newVersion := snapshot.GetVersions(change)
		before, after, err := cache.ReadChange(change)
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		if before != nil && after != nil { // otherwise the reader has reported an unreadable object
			files = append(files, &FileChange{
				Old: NewText(oldVersion, before, category == Anything),
				New: NewText(newVersion, after, category == Anything),
			})
		}
	}
	joinRenames(files)
	for _, file := range files {
		file.findHunks(category)
	}
	return slices.DeleteFunc(files, func(f *FileChange) bool { return len(f.Hunks) == 0 }), nil
}

// joinRenames merges a deleted and an added file into one change if they share most of their lines.
func joinRenames(files []*FileChange) {
	addedByLine := map[uint64][]*FileChange{}
	for _, file := range files {
		if file.Old.Version.Blob.IsZero() {
			for _, line := range hashDistinctLines(file.New) {
				addedByLine[line] = append(addedByLine[line], file)
			}
		}
	}
	for _, deleted := range files {
		if !deleted.New.Version.Blob.IsZero() {
			continue
		}
		lines := hashDistinctLines(deleted.Old)
		shared := map[*FileChange]int{}
		var best *FileChange
		for _, line := range lines {
			for _, added := range addedByLine[line] {
				shared[added]++
				isUnpaired := !added.New.Version.Blob.IsZero()
				hasSameName := path.Base(added.New.Version.Path) == path.Base(deleted.Old.Version.Path)
				if isUnpaired && (shared[added] > shared[best] || shared[added] == shared[best] && hasSameName) {
					best = added
				}
			}
		}
		if 2*shared[best] > len(lines) {
			deleted.New, best.New = best.New, deleted.New
		}
	}
}

func hashDistinctLines(t *Text) []uint64 {
	return slices.Compact(slices.Sorted(slices.Values(snapshot.HashTrimmedLines(t.File.Text))))
}

// findHunks omits the hunks that change no token, unless category is Anything.
func (f *FileChange) findHunks(category Category) {
	before, after := normalizeLineEndings(f.Old.File.Text), normalizeLineEndings(f.New.File.Text)
	if bytes.Equal(before, after) { // only the line endings changed
		before, after = f.Old.File.Text, f.New.File.Text
	}
	matches := xdiff.MatchLines(xdiff.SplitLines(before), xdiff.SplitLines(after))
	matches = append(matches, f.Old.countLines()) // sentinel: a common line after both ends
	nextOld, nextNew := 0, 0
	for line, match := range matches {
		if match == diff.None {
			continue
		}
		hunk := Hunk{Old: Span{Start: nextOld, End: match}, New: Span{Start: nextNew, End: line}}
		nextOld, nextNew = match+1, line+1
		if hunk.Old.Start == hunk.Old.End && hunk.New.Start == hunk.New.End {
			continue
		}
		hunk.removed, hunk.added = findUnmatchedTokens(f.Old.getSpanTokens(hunk.Old), f.New.getSpanTokens(hunk.New))
		// Where indentation is significant, a formatting change may be the whole fix.
		mayMatter := category == Anything ||
			f.Old.File.Lang.Syntax&lex.Indented != 0 && len(f.Old.getSpanTokens(hunk.Old)) > 0
		if len(hunk.removed)+len(hunk.added) > 0 || mayMatter {
			f.Hunks = append(f.Hunks, hunk)
		}
	}
}

// normalizeLineEndings returns text with every line terminated by LF.
func normalizeLineEndings(text []byte) []byte {
	normalized := bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	if len(normalized) > 0 && normalized[len(normalized)-1] != '\n' {
		normalized = append(normalized, '\n')
	}
	return normalized
}

func findUnmatchedTokens(before, after []tokenblame.Token) (removed, added []tokenblame.Token) {
	next := 0
	for n, match := range diff.PairLines(tokenblame.ListHashes(before), tokenblame.ListHashes(after)) {
		if match == diff.None {
			added = append(added, after[n])
			continue
		}
		removed = append(removed, before[next:match]...)
		next = match + 1
	}
	return append(removed, before[next:]...), added
}
