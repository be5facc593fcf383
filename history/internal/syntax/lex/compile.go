package lex

import (
	"math/bits"
	"slices"
)

// getRootRegion returns the compiled region in which a file of the language starts.
func (l *Language) getRootRegion() *region {
	l.rootOnce.Do(func() {
		if l.prose {
			l.root = &region{role: Prose}
			return
		}
		root := &region{role: Code, hasCode: true}
		if l.initialRegion != nil {
			root = l.initialRegion()
		}
		c := compiler{code: l.rules(), copies: map[*region]*region{}}
		l.root = c.compileRegion(root)
	})
	return l.root
}

// compiler copies each region for one language, and computes the copy's inner regions and stop bytes. Kotlin and Groovy
// share the region "${ ... }", but different comments and strings can open in it.
type compiler struct {
	code   []*region           // the regions that can open in code
	copies map[*region]*region // memoized, since rules are cyclic: strings contain code and vice versa
}

func (c *compiler) compileRegion(shared *region) *region {
	if cached := c.copies[shared]; cached != nil {
		return cached
	}
	r := *shared
	c.copies[shared] = &r

	inner := shared.inner
	if r.hasCode {
		inner = slices.Concat(inner, c.code)
	}
	r.inner = nil
	for _, rule := range inner {
		r.inner = append(r.inner, c.compileRegion(rule))
		r.stops.addFirstByte(rule.open)
	}
	r.stops.addFirstByte(r.close)
	r.stops.addFirstByte(r.nest)
	if r.escape != 0 {
		r.stops.add(r.escape)
	}
	if choosesAnyCloser := r.read != nil && r.close == "" && r.ends == atCloser; choosesAnyCloser {
		for _, b := range []byte(punctuation) {
			r.stops.add(b)
		}
	}
	return &r
}

// byteSet has a 1 for each of its members.
type byteSet [256]uint8

func (s *byteSet) add(b byte) { s[b] = 1 }

func (s *byteSet) addFirstByte(text string) {
	if text != "" {
		s.add(text[0])
	}
}

// findNext returns the offset of the first member of s in text[pos:], or len(text). This is the lexer's hot loop, so it
// tests eight bytes per branch.
func (s *byteSet) findNext(text []byte, pos int) int {
	const stride = 8
	for ; pos+stride <= len(text); pos += stride {
		b := (*[stride]byte)(text[pos:])
		// Bit n says whether b[n] is a member.
		members := s[b[0]] | s[b[1]]<<1 | s[b[2]]<<2 | s[b[3]]<<3 | s[b[4]]<<4 | s[b[5]]<<5 | s[b[6]]<<6 | s[b[7]]<<7
		if members != 0 {
			return pos + bits.TrailingZeros8(members)
		}
	}
	for pos < len(text) && s[text[pos]] == 0 {
		pos++
	}
	return pos
}
