package outline

import (
	"github.com/symhist/symhist/history/internal/syntax/extract"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// TokenHeader describes what a declaration defines, based only on its tokens.
type TokenHeader struct {
	kind summary.Kind // empty if no definition was found
	name lex.TokenRange
	// container is the K of Go's "func (k *K) f()".
	container lex.TokenRange
	// keyword is the token that determined kind, and wordsStart is the first of the plain words that precede it.
	keyword, wordsStart int
	// A declaration has either a value, as in "a = 1", or optionally a body, whose opener this is.
	value lex.TokenRange
	Body  int
}

// HeaderParser parses the header of one declaration from its tokens.
type HeaderParser struct {
	Splitter    DeclarationSplitter
	Declaration lex.TokenRange
}

// parseHeader parses by keyword, and falls back to the heuristic of the scaffold f.
func (p HeaderParser) parseHeader(f *Scaffold) TokenHeader {
	header := p.parseByKeyword()
	if header.kind == "" && f.GuessHeader != nil && !p.isStatement() {
		header = f.GuessHeader(p)
	}
	return header
}

// SkipAnnotations returns the first token after the annotations.
func (p HeaderParser) SkipAnnotations() int {
	i := p.Declaration.From
	for next := p.Splitter.skipAnnotation(i); next > i && next < p.Declaration.To; {
		i = p.Splitter.Nesting.SkipHidden(next)
		next = p.Splitter.skipAnnotation(i)
	}
	return i
}

func (p HeaderParser) isStatement() bool {
	t, first := p.Splitter.Tokens, p.SkipAnnotations()
	isName := t.HasKind(first+1, "=:") || t.Kind(first+1) == '(' && !t.IsKeyword(first)
	isReexport := t.Is(first, "export") && (t.Kind(first+1) == '*' || t.Kind(first+2) == '*')
	return isReexport || p.Splitter.rules.StatementWords.ContainsToken(t, first) && !isName
}

// mayBeDefinition reports whether a declaration without a header could still be a definition. A call cannot.
func (p HeaderParser) mayBeDefinition() bool {
	t, first := p.Splitter.Tokens, p.SkipAnnotations()
	if p.isStatement() || p.Splitter.rules.IsShell {
		return false
	}
	startsWithName := t.Kind(first) == lex.Word && !t.IsKeyword(first)
	isCall := startsWithName && t.HasKind(first+1, ".(") && p.ParseTail(TokenHeader{}, first).value.IsEmpty()
	return !isCall
}

// parseByKeyword scans the leading words of the declaration for a keyword. It skips unknown words, so it also parses
// "pub(crate) brandnew fn f()".
func (p HeaderParser) parseByKeyword() TokenHeader {
	sp, t := p.Splitter, p.Splitter.Tokens
	if p.isStatement() {
		return TokenHeader{}
	}
	header := TokenHeader{wordsStart: p.SkipAnnotations()}
	for i := header.wordsStart; i < p.Declaration.To; {
		next := sp.Nesting.SkipGroup(i)
		switch kind := p.GetKeywordKind(i); {
		case kind != "":
			header.kind = joinKinds(header.kind, kind)
			header.keyword = i
			next = i + 1
			if p.GetKeywordKind(next) == "" && !sp.isPrefixWord(next) || !t.HasKind(next+1, `w"`) {
				return p.parseName(header, next)
			}
		case sp.skipAnnotation(i) > i:
			next = sp.Nesting.SkipHidden(sp.skipAnnotation(i))
			header.wordsStart = next
		case t.Kind(i) == '(' && sp.isPrefixWord(i-1):
			header.wordsStart = next
		case t.Kind(i) != lex.Word && t.Kind(i) != lex.Literal:
			return TokenHeader{}
		}
		i = next
	}
	return TokenHeader{}
}

// GetKeywordKind returns the kind that word i defines, or "" if it is used as a name, as in "type = 1".
func (p HeaderParser) GetKeywordKind(i int) summary.Kind {
	t := p.Splitter.Tokens
	if t.Kind(i) != lex.Word || !t.HasKind(i+1, "w(<*&$`") {
		return ""
	}
	return p.Splitter.rules.Keywords[string(t.Text(i))]
}

// joinKinds returns the kind of two keywords in a row: "enum class" is an enum, but "const fn" a function.
func joinKinds(first, second summary.Kind) summary.Kind {
	if first == summary.KindEnum || first == summary.KindConstant && second == summary.KindVariable {
		return first
	}
	return second
}

// parseName completes header with the name that follows its keyword, starting at token i.
func (p HeaderParser) parseName(header TokenHeader, i int) TokenHeader {
	sp, t := p.Splitter, p.Splitter.Tokens
	if header.kind == summary.KindConstant && sp.rules.TypePrecedesName {
		header.name = p.ParseMember().name
		return p.ParseTail(header, header.name.To)
	}
	for t.HasKind(i, "*&$") || t.Is(i, "mut", "ref") && t.Kind(i+1) == lex.Word {
		i++
	}
	i = p.skipAngles(i)
	if t.Kind(i) == '(' && header.kind == summary.KindFunction && sp.rules.HasBareSemicolons {
		header.container = p.findReceiverType(i)
		i = sp.Nesting.FindEnd(i)
		if !t.HasKind(i+1, "([") { // a function without a name, and its result
			return TokenHeader{}
		}
	}
	if header.kind == extract.ExtensionKind {
		i = p.findExtendedType(i)
	}
	if t.Is(i, "r") && t.Kind(i+1) == '#' { // Rust's r#match
		i += len("r#")
	}
	header.name = p.findLastName(i)
	return p.ParseTail(header, header.name.To)
}

// findLastName returns the c of "a<T>.b::c".
func (p HeaderParser) findLastName(i int) lex.TokenRange {
	t := p.Splitter.Tokens
	for i < p.Declaration.To {
		name := lex.TokenRange{From: i, To: i + 1}
		if t.Kind(i) == '`' {
			for name.To < p.Declaration.To && t.Kind(name.To) != '`' {
				name.To++
			}
			return lex.TokenRange{From: i, To: min(name.To+1, p.Declaration.To)}
		}
		if t.Kind(i) != lex.Word || lex.IsDigit(t.Text(i)[0]) {
			break
		}
		next := p.skipAngles(i + 1)
		if t.Kind(next) == '?' {
			next++
		}
		switch {
		case t.Kind(next) == '.':
			i = next + 1
		case t.Kind(next) == ':' && t.Kind(next+1) == ':':
			i = next + len("::")
		default:
			return name
		}
	}
	return lex.TokenRange{}
}

// skipAngles returns the token after a "<...>" at i, or i if there is none.
func (p HeaderParser) skipAngles(i int) int {
	t := p.Splitter.Tokens
	if t.Kind(i) != '<' {
		return i
	}
	depth := 0
	for next := i; next < min(p.Declaration.To, i+maxTypeArgumentTokens); next = p.Splitter.Nesting.FindEnd(next) {
		switch shape := t.Kind(next); {
		case shape == '<':
			depth++
		case shape == '>' && !t.HasKind(next-1, "-="):
			depth--
		}
		if depth == 0 {
			return next + 1
		}
	}
	return i
}

// maxTypeArgumentTokens keeps a run of "<" from taking quadratic time. A header that exceeds it is unparsed.
const maxTypeArgumentTokens = 1000

// findReceiverType returns the K of "(k *K[T])".
func (p HeaderParser) findReceiverType(open int) (name lex.TokenRange) {
	n := p.Splitter.Nesting
	for i := open + 1; i < n.FindContentEnd(open); i = n.FindEnd(i) {
		if n.Tokens.Kind(i) == lex.Word {
			name = lex.TokenRange{From: i, To: i + 1}
		}
	}
	return name
}

// findExtendedType returns the start of the K in "T for &K", or of K itself.
func (p HeaderParser) findExtendedType(first int) int {
	t := p.Splitter.Tokens
	for i := first; i < p.Declaration.To && !t.Is(i, "where"); i = p.Splitter.Nesting.FindEnd(i) {
		if t.Is(i, "for") {
			first = i + 1
		}
	}
	for t.Kind(first) == '&' || t.Is(first, "mut", "dyn") {
		first++
	}
	return first
}

// ParseTail completes header with the value or body after token from. A header without its name becomes empty.
func (p HeaderParser) ParseTail(header TokenHeader, from int) TokenHeader {
	sp, t := p.Splitter, p.Splitter.Tokens
	if header.kind != "" && header.name.IsEmpty() {
		return TokenHeader{}
	}
	if sp.Nesting.ends[header.keyword] > 0 && t.Kind(header.keyword) == lex.Word && header.kind != "" { // def ... end
		header.Body = header.keyword
		return header
	}
	for i := from; i < p.Declaration.To; i = max(p.skipAngles(i), sp.Nesting.SkipGroup(i)) {
		switch shape := t.Kind(i); {
		case shape == '=':
			header.Body = 0
			header.value = p.findAssignedValue(i)
			return header
		case shape == '{', shape == ':' && sp.Nesting.ends[i] > 0:
			header.Body = i
		}
	}
	return header
}

// findValue returns the value of header, or else that of a destructuring pattern, as in "const { a, b } = c".
func (p HeaderParser) findValue(header TokenHeader) lex.TokenRange {
	t, first := p.Splitter.Tokens, p.Splitter.skipPrefix(p.Declaration.From, p.Declaration.To)
	kind := p.Splitter.rules.Keywords[string(t.Text(first))]
	if header.kind == "" && (kind == summary.KindVariable || kind == summary.KindConstant) {
		return p.ParseTail(header, first).value
	}
	return header.value
}

// findAssignedValue returns the tokens after equals or, in "f = (a) => b", after the arrow.
func (p HeaderParser) findAssignedValue(equals int) lex.TokenRange {
	sp, t := p.Splitter, p.Splitter.Tokens
	value := lex.TokenRange{From: equals + 1, To: sp.findLastVisible(p.Declaration) + 1}
	if t.Kind(value.To-1) == ';' {
		value.To--
	}
	for i := equals; i < value.To && t.Kind(i) != '.'; i = sp.Nesting.SkipGroup(i) {
		if t.Kind(i) == '=' && t.Kind(i+1) == '>' {
			value.From = i + len("=>")
			break
		}
	}
	return value
}

// ParseMember parses a member that has no keyword: a word before a parenthesis is a method, and a word before a
// terminator such as "=" is a variable.
func (p HeaderParser) ParseMember() TokenHeader {
	sp, t := p.Splitter, p.Splitter.Tokens
	header := TokenHeader{kind: summary.KindVariable}
	for i := p.SkipAnnotations(); i < p.Declaration.To; i = max(p.skipAngles(i), sp.Nesting.SkipGroup(i)) {
		switch shape := t.Kind(i); {
		case shape == lex.Word && !lex.IsDigit(t.Text(i)[0]):
			header.name = lex.TokenRange{From: i, To: i + 1}
		case shape == '(' && !header.name.IsEmpty() && !sp.isPrefixWord(header.name.From):
			header.kind = summary.KindFunction
			return p.ParseTail(header, header.name.To)
		case shape == ':' && t.Kind(i+1) == ':':
			i++
		case lex.IsOneOf(shape, "=;,{:"): // a terminator
			return p.ParseTail(header, header.name.To)
		case !lex.IsOneOf(shape, "(<[.?*$#!@"):
			return TokenHeader{}
		}
	}
	return p.ParseTail(header, header.name.To)
}

// ParseAssignment parses "a = 1" and "a: T".
func (p HeaderParser) ParseAssignment() TokenHeader {
	t, first := p.Splitter.Tokens, p.SkipAnnotations()
	if !t.HasKind(first+1, "=:") || t.Kind(first+2) == t.Kind(first+1) {
		return TokenHeader{}
	}
	return NewFirstWordParser(summary.KindVariable)(p)
}

// NewFirstWordParser returns a scaffold.GuessHeader for a list in which each declaration starts with its name.
func NewFirstWordParser(kind summary.Kind) func(HeaderParser) TokenHeader {
	return func(p HeaderParser) TokenHeader {
		t, first := p.Splitter.Tokens, p.SkipAnnotations()
		if t.Kind(first) != lex.Word || t.IsKeyword(first) {
			return TokenHeader{}
		}
		return p.ParseTail(TokenHeader{kind: kind, name: lex.TokenRange{From: first, To: first + 1}}, first+1)
	}
}
