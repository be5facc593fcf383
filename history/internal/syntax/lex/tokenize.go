package lex

// Tokens returns the file's tokens. Where the branches of an #if are mutually exclusive, the first is active.
func (f *File) Tokens() *Tokens {
	f.tokensOnce.Do(func() { f.tokens = tokenize(f, nil) })
	return f.tokens
}

// The byte classes that the tokenizer adds to those of words.go.
const (
	blankByte = nonASCIIByte + 1 + iota
	lineFeedByte
	openingByte
	closingByte
	specialByte // punctuation that needs special handling
)

var (
	plainTokens  = buildTokenClasses(plainWords)
	dollarTokens = buildTokenClasses(dollarWords)
)

func buildTokenClasses(classes byteClasses) byteClasses {
	for b := range ' ' + 1 {
		classes[b] = blankByte
	}
	set := func(members string, class byteClass) {
		for _, b := range []byte(members) {
			classes[b] = class
		}
	}
	set("\n", lineFeedByte)
	set("([{", openingByte)
	set(")]}", closingByte)
	set(`\#`, specialByte)
	return classes
}

// Estimates used to preallocate the token list.
const (
	bytesPerToken       = 5
	bytesPerSparseToken = 24
	tokensPerBody       = 512
	spareTokens         = 8
)

// tokenizer converts text to tokens. Each string is one token, and comments are skipped.
type tokenizer struct {
	text    []byte
	lang    *Language
	classes *byteClasses
	spans   []Span       // the remaining spans
	skipper *bodySkipper // nil to tokenize all bodies

	list       []Token
	directives []directive
	flags      Flag // of the next token
	depth      int  // the net number of brackets opened outside directives
}

func tokenize(f *File, skipper *bodySkipper) *Tokens {
	z := tokenizer{text: f.Text, lang: f.Lang, classes: &plainTokens, spans: f.Spans(), skipper: skipper}
	if f.Lang.dollarIsLetter {
		z.classes = &dollarTokens
	}
	capacity := len(f.Text) / bytesPerToken
	if skipper != nil {
		capacity = min(capacity, len(f.Text)/bytesPerSparseToken+tokensPerBody*len(skipper.offsets))
	}
	z.list = make([]Token, 0, capacity+spareTokens)
	z.readAll()

	t := &Tokens{File: f, List: z.list, directives: z.directives}
	t.matchBrackets(noOffset)
	return t
}

func (z *tokenizer) readAll() {
	z.flags = StartsLine
	for pos := 0; pos < len(z.text) || len(z.spans) > 0; {
		switch {
		case len(z.spans) == 0:
			pos = z.readCode(z.text, pos)
		case pos < int(z.spans[0].Start):
			pos = z.readCode(z.text[:z.spans[0].Start], pos)
		default:
			pos = max(pos, z.readSpan())
		}
	}
}

func (z *tokenizer) addToken(kind byte, start, end int) {
	z.list = append(z.list, Token{Start: int32(start), End: int32(end), Kind: kind, Flags: z.flags})
	z.flags &^= StartsLine
}

// readSpan consumes the next span, and returns its end.
func (z *tokenizer) readSpan() int {
	span := z.spans[0]
	z.spans = z.spans[1:]
	if span.Role == String {
		z.addToken(Literal, int(span.Start), int(span.End))
	}
	return int(span.End)
}

// readCode tokenizes code[pos:], and returns the next offset. It stops after skipping a body, which may have spans.
func (z *tokenizer) readCode(code []byte, pos int) int {
	classes := z.classes
	for pos < len(code) {
		b := code[pos]
		end := pos + 1
		switch classes[b] {
		case blankByte:
			end = classes.skipClass(blankByte, code, end)
		case wordByte:
			end = classes.skipClass(wordByte, code, end)
			if end < len(code) && classes[code[end]] == nonASCIIByte {
				end = classes.findWordEnd(code, end)
			}
			z.addToken(Word, pos, end)
		case otherByte:
			z.addToken(b, pos, end)
		case lineFeedByte:
			z.flags = StartsLine
		case closingByte:
			z.addBracket(b, pos, -1)
		case openingByte:
			z.addBracket(b, pos, +1)
			if b == '{' && z.maySkipBody() {
				pos, z.spans = z.skipper.skipBody(pos, z.spans)
				return pos
			}
		default:
			end = z.readSpecial(code, pos)
		}
		pos = end
	}
	return pos
}

// skipClass returns the first offset at or after pos whose byte is not in class.
func (c *byteClasses) skipClass(class byteClass, text []byte, pos int) int {
	for pos < len(text) && c[text[pos]] == class {
		pos++
	}
	return pos
}

func (z *tokenizer) addBracket(bracket byte, pos, levels int) {
	if z.flags&InDirective == 0 {
		z.depth += levels
	}
	z.addToken(bracket, pos, pos+1)
}

// maySkipBody reports whether the brace just read follows a parenthesis, as that of a function or a loop does.
func (z *tokenizer) maySkipBody() bool {
	before := len(z.list) - 2
	return z.skipper != nil && z.flags&InDirective == 0 && before >= 0 && z.list[before].Kind == ')'
}

// readSpecial reads a backslash, a # or a non-ASCII character, and returns the next offset.
func (z *tokenizer) readSpecial(code []byte, pos int) int {
	kind := code[pos]
	end := pos + 1
	switch kind {
	case '\\':
		if z.lang.kernel != nil {
			return z.readEscape(pos)
		}
		if hasPrefix(z.text[end:], "\n") || hasPrefix(z.text[end:], "\r\n") {
			return FindLineEnd(z.text, end) // a line continuation
		}
	case '#':
		if z.flags == StartsLine && z.lang.hasFlag(Directives) {
			z.flags |= InDirective
			z.directives = append(z.directives, directive{token: len(z.list), depth: z.depth})
		}
	default:
		kind = Word
		end = z.classes.findWordEnd(code, pos)
		if end == pos {
			_, size := decodeRune(code[pos:])
			kind = nonASCIIPunctuation
			end = pos + size
		}
	}
	z.addToken(kind, pos, end)
	return end
}

// readEscape reads a JSON escape in a notebook's code, and returns the next offset.
func (z *tokenizer) readEscape(pos int) int {
	decoded, end := readEscape(z.text, pos)
	switch {
	case decoded == '\n':
		z.flags = StartsLine
	case !isSpace(decoded):
		z.addToken(nonASCIIPunctuation, pos, end)
	}
	return end
}

// nonASCIIPunctuation is the token kind of a non-ASCII character that is not a letter. It is treated as an operator.
const nonASCIIPunctuation = '?'
