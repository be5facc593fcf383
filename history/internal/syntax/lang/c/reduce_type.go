package c

// These reducer methods (reduce.go) handle a declaration up to the name of its first declarator.

import (
	"slices"

	"github.com/symhist/symhist/history/internal/syntax/extract"
	"github.com/symhist/symhist/history/internal/syntax/lex"
)

// reduceDeclaration reduces "T a, *b = c", or a function.
func (r *reducer) reduceDeclaration(from int) int {
	s := r.s
	k := r.reduceTypeDefinition(from)
	switch {
	case k == from:
		k = r.reduceTypeAndDeclarator(from)
	case k == len(s.indexes) || s.getShape(k) == ';':
		return k
	default:
		k = r.reduceDeclarator(k)
	}
	k = r.reduceTail(k)
	for s.getShape(k) == ',' {
		k = r.reduceTail(r.reduceDeclarator(k + 1))
	}
	return k
}

// reduceTypeAndDeclarator reduces a declaration up to the end of its first declarator.
func (r *reducer) reduceTypeAndDeclarator(from int) int {
	s := r.s
	candidates, k := r.readCandidates(from, declarationCandidates)
	if len(candidates) == 0 {
		return noMatch
	}
	last := candidates[len(candidates)-1]
	if s.getShape(k) == '(' && r.depth == 0 && r.needsNoType(last) {
		r.blankCandidates(candidates[:len(candidates)-1])
		r.keepOneName([]candidate{last})
		return r.reduceSuffixes(k)
	}
	hasCertainType := len(candidates) > 1 && candidates[0].isMacro || last.isType
	if r.skipPointer(k) > k || r.opensDeclarator(k, hasCertainType) {
		if !r.keepOneType(candidates) {
			return noMatch
		}
		return r.reduceDeclarator(k)
	}
	if len(candidates) == 1 && r.isImplicitInt(last, k) {
		s.lacksReturnType = true
		return r.reduceSuffixes(k)
	}
	if len(candidates) == 1 || last.isType || !r.keepOneType(candidates[:len(candidates)-1]) {
		return noMatch
	}
	r.keepOneName([]candidate{last})
	return r.reduceSuffixes(k)
}

// isImplicitInt reports whether name starts a C89 function without a return type, such as "main() {".
func (r *reducer) isImplicitInt(name candidate, open int) bool {
	s := r.s
	isFunction := s.getShape(open) == '(' && s.getShape(s.matchBracket(open)+1) == '{'
	return isFunction && r.depth == 0 && r.enclosing.Construct == extract.InFile && !name.isMacro && !name.isType
}

// needsNoType reports whether name is a constructor, a destructor or a conversion operator.
func (r *reducer) needsNoType(name candidate) bool {
	s := r.s
	for k := name.from; k < name.to; k++ {
		if s.is(k, "operator") {
			return s.getShape(k+1) == lex.Word && !s.is(k+1, "new", "delete", "co_await")
		}
	}
	return s.getShape(name.to-2) == '~' || r.isConstructor(name.from, name.to)
}

// isConstructor reports whether a name is K within the class K, or ends in "K::K" or "K<T>::K".
func (r *reducer) isConstructor(from, to int) bool {
	s := r.s
	name := string(s.getWord(to - 1))
	if to == from+1 {
		return r.enclosing.Construct == extract.InClass && name == r.enclosing.Class
	}
	for k := from; k < to-1 && name != ""; k++ {
		if s.is(k, name) && s.skipAngles(k+1)+len("::") == to-1 {
			return true
		}
	}
	return false
}

// readCandidates reads consecutive types, names and macros from k on. After limit non-macro candidates, it stops at a
// macro, which is then an attribute of the name. A limit of 0 disables this.
func (r *reducer) readCandidates(k, limit int) (candidates []candidate, end int) {
	s := r.s
	nonMacroCount := 0
	for s.budget.TryCharge(1) {
		switch class := s.getClass(k); {
		case s.is(k, "explicit"):
			s.blankRange(k+1, s.skipCall(k), blankAsIgnored)
			k = s.skipCall(k)
			continue
		case s.is(k, "restrict", "__restrict", "__restrict__"):
			s.blankRange(k, k+1, blankAsIgnored)
			k++
			continue
		case s.is(k, "typename"):
		case class == specifierWord, class == qualifierWord && !s.isTypeOperator(k), s.isExplicitThis(k):
			k++
			continue
		}
		next := r.readCandidate(k, nonMacroCount == 0)
		followsName := limit > 0 && nonMacroCount >= limit && !candidates[len(candidates)-1].isType
		if next.to == k || next.isMacro && followsName {
			break
		}
		if !next.isMacro {
			nonMacroCount++
		}
		candidates = append(candidates, next)
		k = next.to
	}
	return candidates, k
}

// readCandidate reads one type, name or macro at k. The result is empty if there is none.
func (r *reducer) readCandidate(k int, mayBeType bool) candidate {
	s := r.s
	found := candidate{from: k, to: k, isType: true}
	switch {
	case s.skipMemberPointer(k) > k:
	case s.isTypeOperator(k):
		found.to = s.skipQualifiers(s.skipCall(k))
	case s.getClass(k) == primitiveWord:
		found.to = k + 1
	case s.getClass(k) == taggedWord:
		found.to = s.skipName(s.skipTag(k))
	case s.is(k, "typename"):
		found.to = s.skipName(k + 1)
	default:
		found = candidate{from: k, to: s.skipName(k)}
		isOneWord := found.to == k+1 && !r.isConstructor(k, k+1)
		found.isMacro = isOneWord && s.isMacro(k)
		if isOneWord && (found.isMacro || mayBeType) && r.hasOwnArguments(k) {
			found.to = s.skipCall(k)
		}
	}
	return found
}

// isTypeOperator reports whether word k forms a type from its parenthesized operand, as decltype does.
func (s *statement) isTypeOperator(k int) bool {
	return s.getShape(k+1) == '(' &&
		s.is(k, "decltype", "typeof", "typeof_unqual", "__typeof__", "__typeof", "_Atomic", "_BitInt")
}

// hasOwnArguments distinguishes macro arguments, as in "ElfW(Phdr) *p", from a parenthesized declarator.
func (r *reducer) hasOwnArguments(name int) bool {
	s := r.s
	if s.getShape(name+1) != '(' || r.opensDeclarator(name+1, false) {
		return false
	}
	next := s.skipCall(name)
	if s.getShape(next) == '*' || s.is(next, "operator") {
		return true
	}
	for s.getShape(next) == '&' || s.getClass(next) == qualifierWord {
		next++
	}
	return s.getShape(next) == '*' || s.getClass(next) != otherToken && !s.isMacro(next)
}

// skipName returns the token after "::a<T>::b", "K::~K" or "operator==", or k if no name starts there.
func (s *statement) skipName(k int) int {
	if s.isDoubleColon(k) {
		return s.skipQualifiers(k)
	}
	if end := s.skipNamePart(k); end > k {
		return s.skipQualifiers(end)
	}
	return k
}

// skipQualifiers returns the token after each "::name" from k on.
func (s *statement) skipQualifiers(k int) int {
	for s.isDoubleColon(k) {
		part := k + len("::")
		if s.is(part, "template") {
			part++
		}
		end := s.skipNamePart(part)
		if end == part {
			break
		}
		k = end
	}
	return k
}

func (s *statement) skipNamePart(k int) int {
	switch {
	case s.is(k, "operator"):
		open := k + 2 // the first token belongs to the name, even in "operator()"
		for open < len(s.indexes) && s.getShape(open) != '(' && s.budget.TryCharge(1) {
			open++
		}
		return min(open, len(s.indexes))
	case s.getShape(k) == '~' && s.getClass(k+1) == nameWord:
		return k + 2
	case s.getClass(k) == nameWord:
		return s.skipAngles(k + 1)
	}
	return k
}

func (r *reducer) blankCandidates(candidates []candidate) {
	for _, each := range candidates {
		r.s.blankRange(each.from, each.to, blankAsAttribute)
	}
}

// keepOneType replaces the most likely type among candidates with a placeholder and blanks the others. It returns false
// if too many of them are not macros, as when a semicolon is missing.
func (r *reducer) keepOneType(candidates []candidate) bool {
	isNotMacro := func(each candidate) bool { return !each.isMacro }
	first := slices.IndexFunc(candidates, func(each candidate) bool { return each.isType })
	if first < 0 {
		first = max(0, slices.IndexFunc(candidates, isNotMacro))
	}
	last := first
	for last+1 < len(candidates) && candidates[last+1].isType {
		last++
	}
	if slices.ContainsFunc(candidates[last+1:], isNotMacro) {
		return false
	}
	r.blankCandidates(candidates[:first])
	r.blankCandidates(candidates[last+1:])
	r.s.replaceTokens(candidates[first].from, candidates[last].to, placeholderName)
	return true
}

// keepOneName keeps the most likely name among candidates, without template arguments, and blanks the others.
func (r *reducer) keepOneName(candidates []candidate) {
	if len(candidates) == 0 {
		return
	}
	s := r.s
	chosen := len(candidates) - 1
	for n, each := range candidates {
		if !each.isMacro {
			chosen = n
		}
	}
	r.blankCandidates(candidates[:chosen])
	r.blankCandidates(candidates[chosen+1:])
	name := candidates[chosen]
	for k := name.from; k < name.to; {
		end := s.skipAngles(k)
		if s.is(k, "operator") { // its symbol or type may contain "<"
			for k += 2; k < name.to && !s.startsOperatorArguments(k, name.to); {
				k++
			}
			s.blankRange(k, name.to, blankAsIgnored)
			return
		}
		s.blankRange(k, end, blankAsIgnored)
		k = max(end, k+1)
	}
}

// startsOperatorArguments reports whether token k is the last "<" of "operator<< <T>".
func (s *statement) startsOperatorArguments(k, nameEnd int) bool {
	isLastAngle := s.getShape(k) == '<' && s.getShape(k+1) != '<'
	return isLastAngle && s.getShape(k-1) != lex.Word && s.skipAngles(k) == nameEnd
}
