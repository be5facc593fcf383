package history

import (
	"bytes"
	"context"

	"github.com/symhist/symhist/history/internal/executor"
	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/match/definitions"
	"github.com/symhist/symhist/history/internal/parallel"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/treesitter"
)

// Source is the text of a file, split into fragments for display.
type Source struct {
	Language string
	Binary   bool
	Lines    [][]Fragment
	// Definitions omits arguments and locals.
	Definitions []Definition
}

// Fragment is a symbol, or a part of a line that contains no symbol.
type Fragment struct {
	Text     string // in UTF-8
	Role     Role   // RoleReference for all code except the names of Definitions
	IsSymbol bool
	// IsKeyword means that the symbol is a keyword of its language.
	IsKeyword bool
	// Column is the fragment's start column, as in an Occurrence.
	Column int
}

// Source reads the file at path and splits it into fragments for display.
func (r *Repository) Source(ctx context.Context, revision Revision, path string) (Source, error) {
	return r.executor.Run(ctx, func(e *executor.Execution) (result Source, err error) {
		version, err := e.FindCommittedVersion(ctx, executor.Revision(revision), path)
		if err != nil {
			return Source{}, err
		}
		err = parallel.CatchFilePanic(path, func() (err error) {
			result, err = readSource(e, version)
			return err
		})
		return result, err
	})
}

func readSource(e *executor.Execution, version snapshot.Version) (Source, error) {
	var raw snapshot.Buffer
	text, err := e.Cache.ReadFileBuffered(version, &raw)
	if text == nil {
		return Source{}, err
	}
	result := Source{Language: text.Lang.Name, Binary: lex.IsBinary(raw.Bytes)}
	splitter := lineSplitter{text: text, isDefinedAt: map[int]bool{}}
	if treesitter.CanParse {
		outlined := definitions.Parse(e.Cache, version, text, nil).ListDefinitions()
		result.Definitions = convertSlice(outlined, newDefinition)
		for _, d := range outlined {
			splitter.isDefinedAt[d.NameStart] = true
		}
	}
	for start := 0; start < len(text.Text); start = lex.FindLineEnd(text.Text, start) {
		result.Lines = append(result.Lines, splitter.splitLine(start))
	}
	return result, nil
}

// lineSplitter splits lines into fragments.
type lineSplitter struct {
	text        *lex.File
	isDefinedAt map[int]bool
	// fragments covers the current line from lineStart up to offset.
	fragments         []Fragment
	lineStart, offset int
}

func (s *lineSplitter) splitLine(start int) []Fragment {
	s.fragments = nil
	s.lineStart = start
	s.offset = start
	end := start + len(bytes.TrimRight(s.text.Text[start:lex.FindLineEnd(s.text.Text, start)], "\r\n"))
	for _, span := range s.text.FindSpansFromOffset(start) {
		if int(span.Start) >= end {
			break
		}
		s.addCode(int(span.Start))
		s.addFragment(min(end, int(span.End)), Fragment{Role: lexicalRoles[span.Role]})
	}
	s.addCode(end)
	return s.fragments
}

// addCode appends the code up to the offset to, with a separate fragment for each symbol.
func (s *lineSplitter) addCode(to int) {
	for start, end := range s.text.Lang.Words(s.text.Text, s.offset, max(s.offset, to)) {
		word := lex.ToUTF8(s.text.Text[start:end])
		if !lex.IsSymbol(word) {
			continue
		}
		s.addFragment(start, Fragment{Role: RoleReference})
		symbol := Fragment{Role: RoleReference, IsSymbol: true, IsKeyword: s.text.Lang.IsKeyword(string(word))}
		if s.isDefinedAt[start] {
			symbol.Role = RoleDefinition
		}
		s.addFragment(end, symbol)
	}
	s.addFragment(to, Fragment{Role: RoleReference})
}

// addFragment appends fragment with the text up to the offset to, unless that text is empty.
func (s *lineSplitter) addFragment(to int, fragment Fragment) {
	if to <= s.offset {
		return
	}
	fragment.Text = string(lex.ToUTF8(s.text.Text[s.offset:to]))
	fragment.Column = s.offset - s.lineStart + 1
	s.fragments = append(s.fragments, fragment)
	s.offset = to
}
