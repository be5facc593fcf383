package querylang

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// rawTerm is a term as it appears in a query, before compilation.
type rawTerm struct {
	form form
	// text excludes the quotes or slashes.
	text string
	// slop is the maximum edit distance for a bare word, or the maximum word displacement for a phrase.
	slop   int
	bounds bounds
}

const (
	// maxEdits is OpenGrok's limit, and the default for a ~ without a number.
	maxEdits = 2
	// maxPhraseSlop limits the work for each occurrence of a phrase's first word.
	maxPhraseSlop = 1000
)

var (
	rangeSyntax = regexp.MustCompile(`^([\[{])\s*"?([^\s"]+)"?\s+TO\s+"?([^\s"\]}]+)"?\s*([\]}])`)
	boostSyntax = regexp.MustCompile(`^\^\d+(\.\d+)?`)
	slopSyntax  = regexp.MustCompile(`^~(\d+(\.\d+)?)?`)
	// modifierSyntax matches unescaped boost and slop modifiers at the end of a word.
	modifierSyntax = regexp.MustCompile(`^.*?[^\\]((?:\^[\d.]+|~[\d.]*)+)$`)
)

func (p *parser) parseTerm(field Field) (*Node, error) {
	start := p.offset
	w, err := p.readTerm(field)
	if err != nil {
		return nil, err
	}
	p.skipBoost()
	w.slop, err = p.readSlop(w.form)
	if err != nil {
		return nil, err
	}
	p.skipBoost()
	term, err := newTerm(field, w)
	if err != nil {
		return nil, p.newError(start, err.Error())
	}
	return &Node{Op: Leaf, Term: term}, nil
}

func (p *parser) readTerm(field Field) (rawTerm, error) {
	if parts := rangeSyntax.FindStringSubmatch(p.getRest()); parts != nil {
		p.offset += len(parts[0])
		endpoints := bounds{low: parts[2], high: parts[3], includesLow: parts[1] == "[", includesHigh: parts[4] == "]"}
		return rawTerm{form: rangeForm, bounds: endpoints}, nil
	}
	switch p.text[p.offset] {
	case '"':
		quoted, isClosed := p.peekDelimited()
		if !isClosed {
			return rawTerm{}, p.newError(p.offset, `unclosed "`)
		}
		p.offset += len(quoted) + len(`""`)
		return rawTerm{form: phraseForm, text: unescape(quoted)}, nil
	case '/':
		if regexpText, isRegexp := p.readRegexp(); isRegexp {
			return rawTerm{form: regexpForm, text: regexpText}, nil
		}
		if field != Path { // in a path, /src/a.c is a bare word
			return rawTerm{}, p.newError(p.offset, errRegexpDelimiters.Error())
		}
	}
	return rawTerm{form: bareForm, text: p.readBareWord()}, nil
}

// skipBoost skips a boost such as ^4, which affects only OpenGrok's ranking and not which files match.
func (p *parser) skipBoost() { p.offset += len(boostSyntax.FindString(p.getRest())) }

// readSlop consumes a ~ and its number, if that is next.
func (p *parser) readSlop(f form) (int, error) {
	start := p.offset
	suffix := slopSyntax.FindString(p.getRest())
	p.offset += len(suffix)
	limit := map[form]int{bareForm: maxEdits, phraseForm: maxPhraseSlop}[f]
	switch {
	case suffix == "", suffix == "~" && f == phraseForm:
		return 0, nil
	case limit == 0:
		return 0, p.newError(start, "~ must follow a word or a phrase")
	case suffix == "~":
		return maxEdits, nil
	}
	slop, err := strconv.Atoi(suffix[1:])
	if err != nil || slop > limit {
		return 0, p.newError(start, fmt.Sprintf("the value after ~ must be an integer up to %d", limit))
	}
	return slop, nil
}

// readRegexp consumes a non-empty /regexp/, if its second slash ends the term.
func (p *parser) readRegexp() (string, bool) {
	regexpText, isClosed := p.peekDelimited()
	if !isClosed || regexpText == "" {
		return "", false
	}
	end := p.offset + len(regexpText) + len("//")
	if !isAtDelimiter(p.text[end:], spaces+")^") {
		return "", false
	}
	p.offset = end
	return regexpText, true
}

func (p *parser) readBareWord() string {
	word := p.getRest()[:indexUnescaped(p.getRest(), wordTerminators)]
	if parts := modifierSyntax.FindStringSubmatch(word); parts != nil { // the "~1^4" of "word~1^4"
		word = strings.TrimSuffix(word, parts[1])
	}
	p.offset += len(word)
	if strings.HasPrefix(p.getRest(), "()") { // a function name is often written with ()
		p.offset += len("()")
	}
	return unescape(word)
}

// peekDelimited returns the text between the next byte, a quote or a slash, and its closing delimiter.
func (p *parser) peekDelimited() (inside string, isClosed bool) {
	opener, after := p.getRest()[:1], p.getRest()[1:]
	end := indexUnescaped(after, opener)
	return after[:end], end < len(after)
}

// indexUnescaped returns the index of the first unescaped byte of text that is in chars, or len(text).
func indexUnescaped(text, chars string) int {
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' {
			i++
		} else if strings.IndexByte(chars, text[i]) >= 0 {
			return i
		}
	}
	return len(text)
}

// unescape replaces each backslash escape in text with the escaped byte.
func unescape(text string) string {
	var out strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) {
			i++
		}
		out.WriteByte(text[i])
	}
	return out.String()
}
