package c

import (
	"slices"

	"github.com/symhist/symhist/history/internal/syntax/extract"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/outline"
	"github.com/symhist/symhist/history/internal/syntax/treesitter"
)

// statement is the live tokens of one C statement, excluding the content of its blocks. In its methods, i is a file
// token index and k is a statement-relative token index.
type statement struct {
	tokens *lex.Tokens
	budget *treesitter.Budget
	kind   statementKind

	indexes []int // the i of each k
	blocks  []int // the i of each opening brace
	end     int   // the i after the statement

	blanked []blankReason // for each k
	// functionMacro is the k of TEST in "TEST(a, b) {", or -1.
	functionMacro int
	// lacksReturnType is set for a function without a return type.
	lacksReturnType bool
	replacements    map[int]replacement // by the i of the first replaced token
}

// blankReason is the reason why a token is hidden from the parser.
type blankReason uint8

const (
	notBlanked       blankReason = iota
	blankAsAttribute             // counted among the definition's modifiers
	blankAsIgnored               // would only cause a misparse
)

func (sp statementScanner) newStatement(tokens lex.TokenRange, kind statementKind) *statement {
	const typicalLength = 64 // most statements have fewer tokens outside their blocks
	s := &statement{
		tokens:        sp.tokens,
		budget:        sp.budget,
		kind:          kind,
		indexes:       make([]int, 0, min(tokens.To-tokens.From, typicalLength)),
		end:           tokens.To,
		functionMacro: -1,
	}
	for i := tokens.From; i < tokens.To; {
		s.indexes = append(s.indexes, i)
		if sp.tokens.List[i].Kind == '{' {
			s.blocks = append(s.blocks, i)
			i = s.findCloser(i)
		} else {
			i = sp.findNextLive(i + 1)
		}
	}
	return s
}

// findCloser returns the brace that closes the block at open, or the statement's end if it is unclosed.
func (s *statement) findCloser(open int) int {
	if closer := s.tokens.GetMatch(open); closer >= 0 {
		return closer
	}
	return s.end
}

// getShape returns the shape of token k, or 0 if there is none.
func (s *statement) getShape(k int) byte {
	if k < 0 || k >= len(s.indexes) {
		return 0
	}
	return s.tokens.List[s.indexes[k]].Kind
}

// getWord returns the text of token k, or nil if it is not a word.
func (s *statement) getWord(k int) []byte {
	if s.getShape(k) != lex.Word {
		return nil
	}
	return s.tokens.Text(s.indexes[k])
}

func (s *statement) is(k int, words ...string) bool {
	return s.getShape(k) == lex.Word && s.tokens.Is(s.indexes[k], words...)
}

func (s *statement) getClass(k int) wordClass {
	word := s.getWord(k)
	if word == nil || lex.IsDigit(word[0]) {
		return otherToken
	}
	return cKeywords()[string(word)]
}

func (s *statement) isNumber(k int) bool {
	return s.getShape(k) == lex.Word && lex.IsDigit(s.getWord(k)[0])
}

func (s *statement) isMacro(k int) bool {
	return s.getClass(k) == nameWord && isMacroLike(s.getWord(k))
}

// matchBracket returns the bracket that matches token k, or k if the statement does not contain it.
func (s *statement) matchBracket(k int) int {
	if other, found := slices.BinarySearch(s.indexes, s.tokens.GetMatch(s.indexes[k])); found {
		return other
	}
	return k
}

// findIndex converts the file index i to the k of that token, or of the next token that the statement contains.
func (s *statement) findIndex(i int) int {
	k, _ := slices.BinarySearch(s.indexes, i)
	return k
}

// skipCall returns the index after the word at k and its argument list, if any.
func (s *statement) skipCall(k int) int {
	if s.getShape(k+1) == '(' {
		return s.matchBracket(k+1) + 1
	}
	return k + 1
}

func (s *statement) blankRange(from, to int, reason blankReason) {
	for k := from; k < to; k++ {
		s.blanked[k] = reason
	}
}

// findPreviousKept returns the last token before k that is not blanked, or -1.
func (s *statement) findPreviousKept(k int) int {
	k--
	for k >= 0 && s.blanked[k] != notBlanked {
		k--
	}
	return k
}

// isAttribute reports whether token i was blanked as an attribute.
func (s *statement) isAttribute(i int) bool {
	k, found := slices.BinarySearch(s.indexes, i)
	return found && s.blanked[k] == blankAsAttribute
}

// isBlanked reports whether token i was hidden from the parser.
func (s *statement) isBlanked(i int) bool { return s.blanked[s.findIndex(i)] != notBlanked }

// isFunctionMacro reports whether the word at offset is a macro that the parser sees as a function name.
func (s *statement) isFunctionMacro(offset int) bool {
	return s.functionMacro >= 0 && s.tokens.Start(s.indexes[s.functionMacro]) == offset
}

// mayChangeScope reports whether a statement in a function may contain a nested class or function.
func (s *statement) mayChangeScope() bool {
	if len(s.blocks) == 0 {
		return false
	}
	for i := s.blocks[0]; i < s.end && s.budget.TryCharge(1); i++ {
		if s.tokens.Kind(i) == '{' && s.mayOpenScope(i) {
			return true
		}
	}
	return false
}

// mayOpenScope scans backward from the brace at open for a class keyword or a function's parameter list.
func (s *statement) mayOpenScope(open int) bool {
	t := s.tokens
	for i := open - 1; i >= s.indexes[0] && s.budget.TryCharge(1); i-- {
		token := t.List[i]
		switch {
		case !token.IsActive():
		case lex.IsOneOf(token.Kind, ";{}"):
			return false
		case isBlockKeyword(t, i):
			return true
		case token.Kind == ')' && token.Link >= 0:
			i = t.GetMatch(i)
			isCondition := t.Is(i-1, "if", "for", "while", "switch", "catch")
			isLambdaParameters := t.Kind(i-1) == ']'
			if !isCondition && !isLambdaParameters {
				return true
			}
		}
	}
	return false
}

// getScaffolding returns the prefix and suffix that put a statement in the same construct as in the file.
func getScaffolding(enclosing extract.Context) (prefix, suffix string) {
	switch enclosing.Construct {
	case extract.InClass:
		if enclosing.Class == "" {
			return "struct{", "};"
		}
		return "struct " + enclosing.Class + "{", "};" // needed to recognize constructors
	case extract.InBody:
		return "void _(){", "}"
	case extract.InEnum:
		return "enum{", "};"
	case extract.InData:
		return "int _[]={", "};"
	}
	return "", ""
}

// buildExcerpt selects the tokens to blank, and returns the others wrapped in scaffolding.
func (s *statement) buildExcerpt(enclosing extract.Context) *outline.Excerpt {
	s.blanked = make([]blankReason, len(s.indexes))
	switch s.kind {
	case regularStatement:
		s.blankMacros(enclosing)
	case oldStyleFunction:
		s.simplifyOldStyleResult()
	default:
	}
	return s.writeExcerpt(enclosing)
}

func (s *statement) writeExcerpt(enclosing extract.Context) *outline.Excerpt {
	s.rewriteSyntax()
	const typicalTokenLength = 8
	prefix, suffix := getScaffolding(enclosing)
	e := &outline.Excerpt{Text: make([]byte, 0, len(prefix)+typicalTokenLength*(len(s.indexes)+1))}
	e.AddScaffolding(prefix)
	if s.functionMacro >= 0 || s.lacksReturnType {
		e.AddScaffolding("void ")
	}
	e.ContentStart = int32(len(e.Text))
	s.copyKeptTokens(e)
	switch {
	case s.getShape(s.findPreviousKept(len(s.indexes))) == '{': // a block that is never closed
		e.AddScaffolding(" };")
	case s.kind == gotoLabel: // a label must precede a statement
		e.AddScaffolding(";")
	}
	e.AddScaffolding(suffix)
	return e
}

// copyKeptTokens omits comments, layout and string content, which raises the cache hit rate.
func (s *statement) copyKeptTokens(e *outline.Excerpt) {
	t := s.tokens
	previous := -1
	for k, i := range s.indexes {
		if s.blanked[k] != notBlanked {
			if other, found := s.replacements[i]; found {
				e.AddSeparator()
				e.AddReplacement(t.Start(i), t.End(other.last), other.text)
				previous = -1
			}
			continue
		}
		isJoined := previous == i-1 && t.IsAdjacent(i)
		if !isJoined {
			e.AddSeparator()
		}
		if t.Kind(i) == lex.Literal {
			e.AddText(t.Start(i), []byte(`"`))
			e.AddText(t.End(i)-1, []byte(`"`))
		} else {
			e.CopyRange(t.File.Text, t.Start(i), t.End(i))
		}
		previous = i
	}
}
