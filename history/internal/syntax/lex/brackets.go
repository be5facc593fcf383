package lex

import "slices"

// noToken is the Link of an unmatched bracket, and of a token outside all brackets.
const noToken = -1

// IsActive reports whether the token is outside all directives and shadowed branches.
func (t Token) IsActive() bool { return t.Flags&(InDirective|Shadowed) == 0 }

var isBracket = [256]bool{'(': true, ')': true, '[': true, ']': true, '{': true, '}': true}

// matchBrackets sets every Link. Brackets are matched separately in active code, in each directive and in each shadowed
// branch: the brace of "#define BEGIN {" must not match a function's closing brace. The #if branches that contain
// activeOffset are the active ones.
func (t *Tokens) matchBrackets(activeOffset int) {
	t.shadowBranches(activeOffset)
	var active, shadowed, directive bracketStack
	list := t.List
	activeEnclosing := active.getInnermost()
	for i := range list {
		switch token := &list[i]; {
		case token.IsActive() && !isBracket[token.Kind]: // fast path for the most common case
			token.Link = activeEnclosing
		case token.IsActive():
			active.linkToken(list, i)
			activeEnclosing = active.getInnermost()
		case token.Flags&InDirective == 0:
			shadowed.linkToken(list, i)
		default:
			if token.Flags&StartsLine != 0 {
				directive.reset()
				shadowed.reset()
			}
			directive.linkToken(list, i)
		}
	}
}

// bracketStack is a stack of unclosed brackets.
type bracketStack struct {
	open       []int32
	braceCount int
}

func (s *bracketStack) reset() {
	s.open = s.open[:0]
	s.braceCount = 0
}

func (s *bracketStack) getInnermost() int32 {
	if len(s.open) == 0 {
		return noToken
	}
	return s.open[len(s.open)-1]
}

// linkToken sets the Link of token i. An unmatched closer is ignored, except that a closing brace discards the unclosed
// brackets inside it. In "{ f( }" the braces match, which confines the error to that block.
func (s *bracketStack) linkToken(list []Token, i int) {
	token := &list[i]
	token.Link = noToken
	switch {
	case token.IsOpener():
		s.open = append(s.open, int32(i))
		if token.Kind == '{' {
			s.braceCount++
		}
	case !token.IsCloser():
		token.Link = s.getInnermost()
	case token.Kind == '}' && s.braceCount > 0:
		for list[s.getInnermost()].Kind != '{' {
			s.pop()
		}
		s.braceCount--
		s.closeBracket(list, i)
	case len(s.open) > 0 && getCloser(list[s.getInnermost()].Kind) == token.Kind:
		s.closeBracket(list, i)
	}
}

func (s *bracketStack) pop() { s.open = s.open[:len(s.open)-1] }

func (s *bracketStack) closeBracket(list []Token, closer int) {
	opener := s.getInnermost()
	s.pop()
	list[opener].Link = int32(closer)
	list[closer].Link = opener
}

// IsBalanced reports whether every bracket in active code is matched.
func (t *Tokens) IsBalanced() bool {
	return !slices.ContainsFunc(t.List, func(token Token) bool {
		return token.Link == noToken && token.IsActive() && isBracket[token.Kind]
	})
}

// maxSkippedGroups is the number of consecutive bracket groups, as in a[0][1][2], that FindEnclosing skips before it
// builds a lookup table. It affects only speed: the table is expensive, but skipping for every token is quadratic.
const maxSkippedGroups = 64

// FindEnclosing returns the index of the opening bracket that encloses the position before token i, or -1.
func (t *Tokens) FindEnclosing(i int) int {
	for range maxSkippedGroups {
		next, isFound := t.skipGroupBackward(i)
		if isFound {
			return next
		}
		i = next
	}
	t.enclosingOnce.Do(t.buildEnclosingTable)
	return int(t.enclosing[i])
}

// skipGroupBackward returns the bracket that encloses the position before token i, or else an earlier token in it.
func (t *Tokens) skipGroupBackward(i int) (next int, isFound bool) {
	if i <= 0 {
		return noToken, true
	}
	switch before := t.List[i-1]; {
	case before.IsOpener():
		return i - 1, true
	case !before.IsCloser():
		return int(before.Link), true
	case before.Link == noToken:
		return i - 1, false
	default:
		return int(before.Link), false
	}
}

func (t *Tokens) buildEnclosingTable() {
	t.enclosing = make([]int32, len(t.List))
	for i := range t.enclosing {
		if next, isFound := t.skipGroupBackward(i); isFound {
			t.enclosing[i] = int32(next)
		} else {
			t.enclosing[i] = t.enclosing[next]
		}
	}
}
