package outline

// The grammars' external scanners are C code that can abort or loop, beyond the reach of recover and the budget. The
// known triggers are removed from the parser input here: comments, string content, here-documents, a missing final
// newline, and deep nesting.

import (
	"bytes"
	"strings"

	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/treesitter"
)

// These limit the nesting depth of one excerpt. A scanner has 1,024 bytes for its state.
const (
	maxOpenBrackets = 1000
	maxOpenStrings  = 50
	maxIndents      = 150
)

// parsePlan specifies how a declaration is presented to the parser.
type parsePlan struct {
	tokens lex.TokenRange
	// elided are the blocks whose content is omitted.
	elided []block
	// value, if not empty, is an expression to omit.
	value lex.TokenRange
	// suffix is scaffolding to append after the tokens.
	suffix string
	// addsBraces replaces the final semicolon with "{}".
	addsBraces bool
}

// excerptWriter writes the excerpt for a parsePlan.
type excerptWriter struct {
	splitter DeclarationSplitter
	text     []byte // the file's text, with rewrites applied
	excerpt  *Excerpt
	// previous is the last token written, and margin is the column of the first.
	previous, margin int

	openBrackets, openStrings int
	indents                   []int
	isTooDeep                 bool
}

// writeExcerpt returns the excerpt for plan and its extent without scaffolding, or nil if it nests too deeply.
func writeExcerpt(sp DeclarationSplitter, text []byte, plan parsePlan,
	f *Scaffold) (e *Excerpt, content treesitter.Extent) {
	const typicalLength = 256
	w := excerptWriter{splitter: sp, text: text, excerpt: &Excerpt{Text: make([]byte, 0, typicalLength)}, previous: -1}
	if sp.Tokens.StartsLine(plan.tokens.From) {
		w.margin = getIndent(sp.Tokens, plan.tokens.From)
	}
	w.excerpt.AddScaffolding(f.Prefix)
	content.Start = int32(len(w.excerpt.Text))
	w.writeTokens(plan)
	w.excerpt.AddScaffolding(plan.suffix)
	content.End = int32(len(w.excerpt.Text))
	w.excerpt.AddScaffolding("\n" + f.Suffix + "\n")
	if w.isTooDeep || len(w.excerpt.chunks) == 0 {
		return nil, content
	}
	return w.excerpt, content
}

func (w *excerptWriter) writeTokens(plan parsePlan) {
	n, elided := w.splitter.Nesting, plan.elided
	for i := plan.tokens.From; i < plan.tokens.To && !w.isTooDeep; i = n.SkipHidden(w.previous + 1) {
		switch {
		case len(elided) > 0 && elided[0].inside.From <= i:
			w.writeElidedBlock(elided[0])
			elided = elided[1:]
		case plan.value.Contains(i):
			w.writeSpace(i)
			w.writeReplacement("xx", plan.value)
		case plan.addsBraces && i == plan.tokens.To-1:
			w.writeReplacement("{}", lex.TokenRange{From: i, To: i + 1})
		default:
			w.writeSpace(i)
			w.writeToken(i)
			w.previous = i
		}
	}
}

// writeReplacement writes text, mapping its first and last bytes to those of tokens so that it has their extent.
func (w *excerptWriter) writeReplacement(text string, tokens lex.TokenRange) {
	t, last := w.splitter.Tokens, len(text)-1
	w.excerpt.AddText(t.Start(tokens.From), []byte(text[:1]))
	w.excerpt.AddScaffolding(text[1:last])
	w.excerpt.AddText(t.End(tokens.To-1)-1, []byte(text[last:]))
	w.previous = tokens.To - 1
}

func (w *excerptWriter) writeElidedBlock(b block) {
	t, rules := w.splitter.Tokens, w.splitter.rules
	if rules.Placeholder == "" {
		w.excerpt.AddScaffolding(" ")
	} else {
		w.writeSpace(b.inside.From)
		w.writeReplacement(rules.Placeholder, b.inside)
		if !t.EndsLine(b.inside.To - 1) {
			w.excerpt.AddScaffolding("\n")
		}
	}
	w.previous = b.inside.To - 1
	if !w.splitter.Nesting.isUnmatched(b.opener) {
		return
	}
	closer := "\nend"
	if t.List[b.opener].IsOpener() {
		closer = "\n" + string(getClosingBracket(t.Kind(b.opener)))
	}
	last := len(closer) - 1
	w.excerpt.AddScaffolding(closer[:last])
	w.excerpt.AddText(t.End(w.previous)-1, []byte(closer[last:]))
}

// writeSpace writes normalized white space for the layout and comments before token i.
func (w *excerptWriter) writeSpace(i int) {
	t, rules := w.splitter.Tokens, w.splitter.rules
	switch {
	case w.previous < 0:
	case w.previous == i-1 && w.text[t.End(i-1)] != t.File.Text[t.End(i-1)] && !t.IsAdjacent(i):
		w.excerpt.CopyRange(w.text, t.End(i-1), t.End(i-1)+1) // a space changed by Grammar.Rewrite
	case t.StartsLine(i) && t.File.Lang.Syntax&lex.Indented != 0:
		w.writeIndent(max(0, getIndent(t, i)-w.margin))
	case t.StartsLine(i), rules.NeedsNewlineBeforeBrace && t.Kind(i) == '}':
		w.excerpt.AddScaffolding("\n")
	case w.previous != i-1 || !t.IsAdjacent(i):
		w.excerpt.AddScaffolding(" ")
	case rules.HasHereDocuments && t.Kind(i-1) == '<' && t.Kind(i-2) == '<' && t.Kind(i) != '=':
		w.excerpt.AddScaffolding(" ") // The lexer saw no here-document, so the parser must not.
	}
}

// writeIndent starts a line, with one space per indentation level.
func (w *excerptWriter) writeIndent(column int) {
	if w.openBrackets > 0 {
		w.excerpt.AddScaffolding(" ")
		return
	}
	for len(w.indents) > 0 && w.indents[len(w.indents)-1] >= column {
		w.indents = w.indents[:len(w.indents)-1]
	}
	if column > 0 {
		w.indents = append(w.indents, column)
	}
	w.isTooDeep = w.isTooDeep || len(w.indents) > maxIndents
	w.excerpt.AddScaffolding("\n" + strings.Repeat(" ", len(w.indents)))
}

func (w *excerptWriter) writeToken(i int) {
	sp, t := w.splitter, w.splitter.Tokens
	token := t.List[i]
	switch {
	case token.Kind == lex.Literal:
		w.writeLiteral(i)
		return
	case token.IsOpener():
		w.openBrackets++
		w.isTooDeep = w.isTooDeep || w.openBrackets > maxOpenBrackets
	case token.IsCloser():
		w.openBrackets = max(0, w.openBrackets-1)
	case sp.rules.IsShell && token.Kind == '<' && t.Kind(i-1) == '<':
		return // "<" parses wherever "<<" and "<<<" do
	case token.Kind == '=' && sp.isInlineHTML(i-1): // <?= a ?>
		return
	}
	w.excerpt.CopyRange(w.text, int(token.Start), int(token.End))
}

func (w *excerptWriter) writeLiteral(i int) {
	sp, t := w.splitter, w.splitter.Tokens
	own := lex.TokenRange{From: i, To: i + 1}
	switch {
	case sp.isInlineHTML(i):
		w.excerpt.AddText(t.Start(i), []byte(";"))
	case sp.Nesting.heredocOpeners[i] && sp.rules.IsShell:
		w.writeReplacement(`<""`, own)
	case sp.Nesting.heredocOpeners[i]:
		w.writeReplacement(`""`, own)
	default:
		w.countStrings(t.Text(i))
		w.writeString(t.Start(i), t.End(i))
	}
}

func (w *excerptWriter) countStrings(literal []byte) {
	if endsInterpolation(literal) {
		w.openStrings = max(0, w.openStrings-1)
	}
	if StartsInterpolation(literal) {
		w.openStrings++
	}
	// Adjacent strings are one token, such as all of "#{"#{"#{.
	inside := 0
	for _, opening := range []string{`{"`, "{'", "{%"} {
		inside += bytes.Count(literal, []byte(opening))
	}
	if _, _, isComplete := findStringContent(literal); isComplete {
		inside = 0
	}
	w.isTooDeep = w.isTooDeep || w.openStrings+inside > maxOpenStrings
}

// maxStringRun is the longest run of plain string text passed to the parser. It fits any escape or character.
const maxStringRun = 12

// writeString replaces the content of a complete string with "xx". In a partial string, it keeps the punctuation.
func (w *excerptWriter) writeString(start, end int) {
	from, to, isComplete := findStringContent(w.text[start:end])
	if isComplete && end-start > maxStringRun && to-from > 1 {
		w.excerpt.CopyRange(w.text, start, start+from)
		w.excerpt.AddText(start+from, []byte("x"))
		w.excerpt.AddText(start+to-1, []byte("x"))
		w.excerpt.CopyRange(w.text, start+to, end)
		return
	}
	copyStart, run := start, 0 // copyStart is the start of the text not yet copied
	for offset := start; offset < end; offset++ {
		b := w.text[offset]
		run++
		if !isWordByte(b) && b != ' ' {
			run = 0
		}
		isExcess := run > maxStringRun && offset < end-1 && b <= '~' && w.text[offset+1] != '"'
		isShift := b == '<' && offset > start && w.text[offset-1] == '<' && w.splitter.rules.HasHereDocuments
		if isExcess || isShift {
			if copyStart < offset {
				w.excerpt.CopyRange(w.text, copyStart, offset)
			}
			copyStart = offset + 1
		}
	}
	if copyStart < end {
		w.excerpt.CopyRange(w.text, copyStart, end)
	}
}

// findStringContent returns the content range of a literal that is exactly one quoted string, such as r'a' or """a""".
func findStringContent(literal []byte) (from, to int, ok bool) {
	const maxPrefixLength = 2
	prefix := bytes.IndexAny(literal[:min(len(literal), maxPrefixLength+1)], "\"'`")
	if prefix < 0 || len(bytes.Trim(literal[:prefix], "bfrtuBFRTU")) > 0 {
		return 0, 0, false
	}
	quote := literal[prefix : prefix+1]
	if tripled := bytes.Repeat(quote, len(`"""`)); bytes.HasPrefix(literal[prefix:], tripled) {
		quote = tripled
	}
	from = prefix + len(quote)
	for i := from; i < len(literal); i++ {
		if literal[i] == '\\' {
			i++
		} else if literal[i] == quote[0] && bytes.HasPrefix(literal[i:], quote) {
			isInterpolated := literal[i-1] == '{' || literal[i-1] == '('
			return from, i, i+len(quote) == len(literal) && (!isInterpolated || i-from < maxStringRun)
		}
	}
	return 0, 0, false
}
