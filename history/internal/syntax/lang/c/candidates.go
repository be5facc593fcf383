package c

// A declaration has one type and one name. "result_t WINAPI f(void)" has three consecutive candidates, so one of them
// must be an attribute macro. The most likely one is blanked.

import (
	"slices"

	"github.com/symhist/symhist/history/internal/syntax/lex"
)

// candidate is a token range that may be the type or the name, such as "unsigned int" or "std::vector<T>".
type candidate struct {
	from, to int
	isType   bool // certain, because it starts with a keyword
	isMacro  bool // based on its spelling
	// followsStar is set if "*" or "&" precedes it, so that it cannot be the type.
	followsStar bool
}

const (
	declarationCandidates = 2
	// maxCandidates is the run length at which excess candidates are blanked while reading, to avoid quadratic time.
	maxCandidates = 16
)

// blankExcess reads the run of candidates at k, blanks all but two, and returns the end of the run.
func (s *statement) blankExcess(k int) int {
	var buffer [2 * declarationCandidates]candidate
	candidates, end, isDeclaration := s.readRun(k, buffer[:0])
	joinsStrings := s.getShape(end) == lex.Literal // A B C "text"
	for isDeclaration && !joinsStrings && len(candidates) > declarationCandidates &&
		s.budget.TryCharge(len(candidates)) {
		callFollows := s.getShape(end) == '('
		n := selectExcess(candidates, callFollows)
		if callFollows && n == len(candidates)-1 {
			s.blankMacroCall(candidates[n], end)
		} else {
			s.blankRange(candidates[n].from, candidates[n].to, blankAsAttribute)
		}
		candidates = slices.Delete(candidates, n, n+1)
	}
	if len(candidates) != declarationCandidates || !candidates[0].isMacro {
		return end
	}
	isBeforeDeclarator := s.getShape(end) == '(' && s.getShape(s.matchBracket(end)+1) == '('
	if isBeforeDeclarator && !candidates[1].isMacro && !candidates[1].followsStar { // API number (name)(int);
		s.blankRange(candidates[0].from, candidates[0].to, blankAsAttribute)
		s.unwrapName(end)
	} else if candidates[0].to > candidates[0].from+1 {
		s.replaceTokens(candidates[0].from, candidates[0].to, placeholderName) // LIST_OF(T) name;
	}
	return end
}

// blankMacroCall blanks macro and its argument list, which starts at open.
func (s *statement) blankMacroCall(macro candidate, open int) {
	closer := s.matchBracket(open)
	wrapsParameters := s.getShape(open+1) == '(' && s.matchBracket(open+1)+1 == closer // int f PROTO((int));
	if wrapsParameters {
		s.blankRange(macro.from, open+1, blankAsIgnored)
		s.blanked[closer] = blankAsIgnored
	} else {
		s.blankRange(macro.from, closer+1, blankAsAttribute)
	}
}

// readRun appends the consecutive candidates from k on. They form a declaration only if two are adjacent, because "a *
// b * c" is a multiplication.
func (s *statement) readRun(k int, candidates []candidate) (run []candidate, end int, isDeclaration bool) {
	afterStar := false
	for k < len(s.indexes) {
		class := s.getClass(k)
		switch {
		case s.blanked[k] != notBlanked, class == qualifierWord, class == specifierWord, s.isExplicitThis(k):
			k++
		case len(candidates) > 0 && lex.IsOneOf(s.getShape(k), "*&"):
			afterStar = true
			k++
		case class == otherToken:
			return candidates, k, isDeclaration
		case len(candidates) > 0 && class == primitiveWord &&
			s.getClass(candidates[len(candidates)-1].from) == primitiveWord:
			k++ // "unsigned int" is one candidate
			candidates[len(candidates)-1].to = k
		default:
			next := s.readCandidate(k)
			if len(candidates) > 0 && !afterStar {
				isDeclaration = true
			}
			if isDeclaration {
				candidates = s.trimCandidates(candidates)
			}
			next.followsStar = afterStar
			candidates = append(candidates, next)
			afterStar = false
			k = next.to
		}
	}
	return candidates, k, isDeclaration
}

// trimCandidates blanks and removes candidates until fewer than maxCandidates remain.
func (s *statement) trimCandidates(candidates []candidate) []candidate {
	for len(candidates) >= maxCandidates && s.budget.TryCharge(len(candidates)) {
		n := selectExcess(candidates, false)
		s.blankRange(candidates[n].from, candidates[n].to, blankAsAttribute)
		candidates = slices.Delete(candidates, n, n+1)
	}
	return candidates
}

func (s *statement) readCandidate(k int) candidate {
	found := candidate{from: k, isType: s.getClass(k) != nameWord, isMacro: s.isMacro(k)}
	if end := s.skipCall(k); found.isMacro && end > k+1 && s.continuesDeclaration(end) {
		found.to = end // LIST_OF(T) name
		return found
	}
	if s.getClass(k) == taggedWord {
		k = s.skipTag(k)
		if s.getClass(k) != nameWord {
			found.to = k
			return found
		}
	}
	found.to = s.skipQualifiedName(k)
	found.isMacro = found.isMacro && found.to == found.from+1
	return found
}

// continuesDeclaration reports whether token k could follow a type.
func (s *statement) continuesDeclaration(k int) bool {
	if s.getShape(k) == '*' {
		return s.getClass(k+1) != otherToken
	}
	return s.getClass(k) != otherToken && !s.is(k, "const")
}

// skipTag returns the first kept token after "struct" or "enum class".
func (s *statement) skipTag(k int) int {
	for k < len(s.indexes) && (s.getClass(k) == taggedWord || s.blanked[k] != notBlanked) {
		k++
	}
	return k
}

// skipQualifiedName returns the token after "a", or after "a<T>::b".
func (s *statement) skipQualifiedName(k int) int {
	for {
		end := s.skipTemplateArguments(k + 1)
		if !s.isDoubleColon(end) || s.getClass(end+2) != nameWord {
			return end
		}
		k = end + 2
	}
}

// skipTemplateArguments returns the index after a "<...>" at k that contains only types, or k if there is none.
func (s *statement) skipTemplateArguments(k int) int {
	if s.getShape(k) != '<' {
		return k
	}
	depth := 0
	for next := k; s.budget.TryCharge(1); next++ {
		switch s.getShape(next) {
		case '<':
			depth++
		case '>':
			depth--
			if depth == 0 {
				return next + 1
			}
		case lex.Word, ':', ',', '*':
		default:
			return k
		}
	}
	return k
}

// selectExcess returns the index of the candidate that is least likely to be the type or the name.
func selectExcess(candidates []candidate, callFollows bool) int {
	last := len(candidates) - 1
	hasLaterType := slices.ContainsFunc(candidates[1:], func(later candidate) bool { return later.isType })
	if hasLaterType && !candidates[0].isType { // export int a
		return 0
	}
	// In "RESULT api NAME(void)" the last candidate may be the function name.
	lastMayBeName := callFollows && candidates[0].isMacro
	if candidates[last].isMacro && !candidates[last-1].isMacro && !lastMayBeName { // T a UNUSED
		return last
	}
	for n, c := range slices.Backward(candidates[:last]) { // T WINAPI f
		if c.isMacro {
			return n
		}
	}
	if candidates[0].isType || candidates[1].followsStar { // int fastcall f, T *nonnull p
		return 1
	}
	return 0
}
