package lex

// region is one lexer rule of a language: a kind of comment, string, or code inside a string.
//
// A rule is a constructor and a chain of modifiers: Rust's b"bytes" is newMultilineString(`"`).withPrefixes("b"). A
// modifier returns a modified copy, so languages can share a region and customize it.
type region struct {
	role Role

	// Opening.
	open      string
	prefixes  []string     // one of these words, in any case, must directly precede open; "" makes it optional
	guard     guard        // can reject an opener
	read      openerReader // reads an opener that is longer than open, or that determines its closer
	outermost bool         // it opens only at nesting depth 0 of the enclosing region
	replaces  bool         // it replaces the enclosing region on the stack

	// Content.
	escape  byte      // escapes the next byte
	nest    string    // opens another level of the region, which needs a closer of its own
	inner   []*region // the regions that can open inside
	hasCode bool      // the language's code regions can also open inside

	embedded *Language // lexes all content except the inner regions
	isScript bool      // the embedded text is part of the file's Program
	isCell   bool      // the embedded text is in the JSON strings of a notebook cell

	// Closing.
	close         string // if read determines the closer: its first byte, or "" if that also varies
	ends          terminator
	continues     bool // a trailing backslash continues it on the next line
	doubles       bool // a doubled closer is an escape, as in SQL's 'it''s'
	greedy        bool // it closes at the end of a run of quotes, as in Kotlin's """say "hi""""
	countsQuotes  bool // it closes at as many quotes as opened it
	suffixed      bool // the letters after its closer belong to it, as in /a/i
	immediate     bool // for atLabel: it starts at its opener, and not on the next line
	codeMayFollow bool // for atLabel: the label need not be alone on its line

	// stops is the set of bytes at which the region can close or an inner one can open. It is set by compileRegion.
	stops byteSet
}

// terminator specifies what ends a region.
type terminator uint8

const (
	atCloser  terminator = iota // its closer
	atLineEnd                   // its closer, or else the end of the line
	atLabel                     // a line that starts with its closer, as for a here-document
	atOpener                    // the region consists of its opener only
)

func newLineComment(open string) *region {
	return &region{role: Comment, open: open, ends: atLineEnd}
}

func newBlockComment(open, closer string) *region {
	return &region{role: Comment, open: open, close: closer}
}

func newNestedComment(open, closer string) *region {
	return &region{role: Comment, open: open, close: closer, nest: open}
}

// newRawString returns a string region without escapes that may span lines.
func newRawString(open, closer string) *region {
	return &region{role: String, open: open, close: closer}
}

// newMultilineString returns a string region with backslash escapes that may span lines.
func newMultilineString(quote string) *region { return newRawString(quote, quote).withEscape('\\') }

// newString returns a single-line string region with backslash escapes. An unmatched quote affects only its line.
func newString(quote string) *region {
	return newMultilineString(quote).withLineEnd().withContinuation()
}

// newInterpolation returns a region of code inside a string, up to the bracket that matches the last byte of open.
func newInterpolation(open string) *region {
	bracket := open[len(open)-1]
	return &region{role: Code, open: open, close: string(getCloser(bracket)), nest: string(bracket), hasCode: true}
}

// newAtom returns a region that assigns role to text and consumes it, so that no other region opens there.
func newAtom(text string, role Role) *region {
	return &region{role: role, open: text, ends: atOpener}
}

// newVariable returns a region for a variable inside a string, as in "$name".
func newVariable(sigil string) *region { return newAtom(sigil, Code).withReader(readName) }

// withChange returns a copy of r modified by change.
func (r *region) withChange(change func(*region)) *region {
	changed := *r
	change(&changed)
	return &changed
}

func (r *region) withOpener(open string) *region {
	return r.withChange(func(r *region) { r.open = open })
}

func (r *region) withPrefixes(prefixes ...string) *region {
	return r.withChange(func(r *region) { r.prefixes = prefixes })
}

func (r *region) withGuard(accepts guard) *region {
	return r.withChange(func(r *region) { r.guard = accepts })
}

func (r *region) withReader(read openerReader) *region {
	return r.withChange(func(r *region) { r.read = read })
}

func (r *region) withReplace() *region {
	return r.withChange(func(r *region) { r.replaces = true })
}

func (r *region) withEscape(escape byte) *region {
	return r.withChange(func(r *region) { r.escape = escape })
}

func (r *region) withoutEscape() *region { return r.withEscape(0) }

func (r *region) withInner(inner ...*region) *region {
	return r.withChange(func(r *region) { r.inner = inner })
}

func (r *region) withLineEnd() *region {
	return r.withChange(func(r *region) { r.ends = atLineEnd })
}

func (r *region) withContinuation() *region {
	return r.withChange(func(r *region) { r.continues = true })
}

func (r *region) withDoubling() *region {
	return r.withChange(func(r *region) { r.doubles = true })
}

func (r *region) withSuffix() *region {
	return r.withChange(func(r *region) { r.suffixed = true })
}
