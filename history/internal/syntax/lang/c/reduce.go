package c

// A syntax error in a statement is rarely caused by the declared name. It is usually a macro, or syntax newer than the
// parser, in a type or an initializer. So the statement is reduced to a minimal declaration, using only its tokens, and
// parsed again:
//
//	API const ElfW(Phdr) *(*find)(map<K, V> *nonnull m, T * = nullptr) NOTHROW;
//	    const _t         *(*find)(_t        *        m, _t  = _t     )        ;
//
// The same rules then apply, and each replacement (rewrite.go) maps back to the original tokens. A statement that
// cannot be reduced is unparsed, unless its tokens show that it defines nothing.

import (
	"slices"

	"github.com/symhist/symhist/history/internal/syntax/extract"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/outline"
)

// reducer reduces one statement. Its methods take the index k at which a construct starts. Most return the index after
// it, or noMatch.
type reducer struct {
	s         *statement // excludes the tokens blanked as attributes
	enclosing extract.Context
	// keepsLambdas preserves initializers with a block, which may define names. hasKeptLambda records that one was.
	keepsLambdas, hasKeptLambda bool
	depth                       int
}

// noMatch is an invalid token index, so any token lookup at it fails.
const noMatch = -2

// maxReducedDepth is the maximum nesting depth of parentheses and template headers in a reducible statement.
const maxReducedDepth = 64

// reparseReduced returns the best parse of s, whose first parse, failed, has a syntax error.
func (w *walker) reparseReduced(s *statement, failed outline.ParsedExcerpt) (*statement, outline.ParsedExcerpt, error) {
	enclosing := failed.Enclosing
	if enclosing.Construct != extract.InEnum && s.isOnlyMacros() {
		return s, clearSyntaxError(s, failed), nil
	}
	for _, keepsLambdas := range [...]bool{true, false} {
		r := reducer{s: s.stripAttributes(enclosing), enclosing: enclosing, keepsLambdas: keepsLambdas}
		if !r.reduceStatement() {
			if r.isNonDefinition() {
				return s, clearSyntaxError(s, failed), nil
			}
			break
		}
		reduced := s.applyBlanks(r.s)
		parsed, err := w.query.ParseExcerpt(reduced.writeExcerpt(enclosing), enclosing)
		if err != nil || !parsed.Facts.HasError {
			return reduced, parsed, err
		}
		if !r.hasKeptLambda {
			break
		}
	}
	return s, failed, nil
}

// clearSyntaxError returns the parse result for a statement that defines nothing. It keeps the facts of failed only if
// s has blocks, whose context they describe.
func clearSyntaxError(s *statement, failed outline.ParsedExcerpt) outline.ParsedExcerpt {
	cleared := extract.Facts{}
	if len(s.blocks) > 0 {
		cleared = *failed.Facts
		cleared.HasError = false
		cleared.Unparsed = nil
	}
	return outline.ParsedExcerpt{Excerpt: failed.Excerpt, Facts: &cleared, Enclosing: failed.Enclosing}
}

// stripAttributes returns a copy of s without the tokens that are certainly attributes, and with none blanked.
func (s *statement) stripAttributes(enclosing extract.Context) *statement {
	marked := *s
	marked.blanked = make([]blankReason, len(s.indexes))
	marked.blankAttributes(enclosing)
	rest := &statement{tokens: s.tokens, budget: s.budget, blocks: s.blocks, end: s.end, functionMacro: -1}
	for k, i := range s.indexes {
		if marked.blanked[k] == notBlanked {
			rest.indexes = append(rest.indexes, i)
		}
	}
	rest.blanked = make([]blankReason, len(rest.indexes))
	return rest
}

// applyBlanks returns a copy of s with the blanks and replacements of stripped, a result of stripAttributes.
func (s *statement) applyBlanks(stripped *statement) *statement {
	whole := *s
	whole.functionMacro = -1
	whole.lacksReturnType = stripped.lacksReturnType
	whole.replacements = stripped.replacements
	whole.blanked = slices.Repeat([]blankReason{blankAsAttribute}, len(s.indexes))
	for k, i := range stripped.indexes {
		whole.blanked[s.findIndex(i)] = stripped.blanked[k]
	}
	return &whole
}

// reduceStatement reduces r.s and reports whether it has the form of a declaration.
func (r *reducer) reduceStatement() bool {
	s := r.s
	if r.enclosing.Construct == extract.InData {
		return false
	}
	k := r.reduceTemplateHeaders(0)
	if s.is(k, "extern") && s.getShape(k+1) == lex.Literal {
		k += 2
	}
	switch {
	case r.enclosing.Construct == extract.InEnum:
		k = r.reduceNamedValue(k)
	case s.is(k, "using", "concept"):
		k = r.reduceNamedValue(k + 1)
	case s.is(k, "namespace"):
		k = r.reduceNamespace(k + 1)
	case s.is(k, "inline") && s.is(k+1, "namespace"):
		k = r.reduceNamespace(k + 2)
	default:
		k = r.reduceDeclaration(k)
	}
	isAtTerminator := k == len(s.indexes)-1 && lex.IsOneOf(s.getShape(k), ";,")
	return k == len(s.indexes) || isAtTerminator
}

// isNonDefinition reports whether the statement defines nothing, such as an expression or a macro call.
func (r *reducer) isNonDefinition() bool {
	s := r.s
	if slices.ContainsFunc(s.blocks, func(open int) bool { return s.tokens.Kind(open-1) == lex.Word }) {
		return r.enclosing.Construct == extract.InData // otherwise it may be the block of a class
	}
	k := 0
	if s.is(k, "template") && s.getShape(k+1) == '<' {
		k = s.skipAngles(k + 1)
	}
	for s.getClass(k) == specifierWord && !s.is(k, "typedef") {
		k++
	}
	switch {
	case r.enclosing.Construct == extract.InData,
		s.is(k, "static_assert", "_Static_assert", "return", "co_return", "throw"):
		return true
	case s.is(k, "template"): // an explicit instantiation
		return s.getShape(k+1) != '<'
	case s.is(k, "using"):
		return s.findToken(k, len(s.indexes), "=") == len(s.indexes)
	case s.is(k-1, "friend") && s.getClass(k) == taggedWord:
		return true
	// a bit field without a name
	case r.enclosing.Construct == extract.InClass && s.getShape(k+1) == ':' && s.isNumber(k+2):
		return true
	case s.getClass(k) != nameWord:
		return false
	case s.getShape(k+1) == '(':
		isCall := !r.isConstructor(k, k+1) && !r.opensDeclarator(k+1, false)
		return isCall && s.getShape(s.skipCall(k)) != lex.Word
	}
	return r.enclosing.Construct == extract.InBody && lex.IsOneOf(s.getShape(k+1), ".-+=[")
}

// isOnlyMacros reports whether s consists of macros without a semicolon, as at the end of a struct or a file.
func (s *statement) isOnlyMacros() bool {
	k := 0
	for s.isMacro(k) {
		k = s.skipCall(k)
	}
	return k == len(s.indexes)
}

// findToken returns the first index in [from, to) that is outside brackets and has one of shapes, or else to.
func (s *statement) findToken(from, to int, shapes string) int {
	for k := from; k < to && s.budget.TryCharge(1); {
		switch shape := s.getShape(k); {
		case lex.IsOneOf(shape, shapes):
			return k
		case lex.IsOneOf(shape, "([{"):
			k = s.matchBracket(k) + 1
		case shape == '<' && (s.getClass(k-1) != otherToken || s.is(k-1, "template")):
			k = max(s.skipAngles(k), k+1)
		default:
			k++
		}
	}
	return to
}

// forEachItem calls visit for each comma-separated item in [from, to).
func (s *statement) forEachItem(from, to int, visit func(from, to int)) {
	for from < to {
		comma := s.findToken(from, to, ",")
		visit(from, comma)
		from = comma + 1
	}
}

// reduceTemplateHeaders reduces each "template <...>", and blanks the requires clause after it.
func (r *reducer) reduceTemplateHeaders(k int) int {
	s := r.s
	for s.is(k, "template") && s.skipAngles(k+1) > k+1 {
		end := s.skipAngles(k + 1)
		s.forEachItem(k+2, end-1, r.reduceTemplateParameter)
		k = end
		if s.is(k, "requires") {
			k = s.skipConstraint(k + 1)
			s.blankRange(end, k, blankAsIgnored)
		}
	}
	return k
}

func (r *reducer) reduceTemplateParameter(from, to int) {
	s := r.s
	if s.is(from, "template") { // template <class> class C
		keyword := min(s.skipAngles(from+1), to)
		s.blankRange(from, keyword, blankAsIgnored)
		from = keyword
	}
	equals := s.findToken(from, to, "=")
	name := from + 1
	for s.getShape(name) == '.' {
		name++
	}
	if s.is(from, "class", "typename") && equals <= name+1 {
		s.replaceTokens(equals+1, to, placeholderName)
	} else {
		r.reduceParameter(from, to)
	}
}

// skipConstraint returns the token after "A<T> && (b) || requires (T t) { ... }".
func (s *statement) skipConstraint(k int) int {
	for {
		switch {
		case s.is(k, "requires"):
			k = s.skipCall(k)
			if s.getShape(k) == '{' {
				k = s.matchBracket(k) + 1
			}
		case s.getShape(k) == '(':
			k = s.matchBracket(k) + 1
		default:
			k = s.skipName(k)
		}
		switch {
		case s.is(k, "and", "or"):
			k++
		case lex.IsOneOf(s.getShape(k), "&|") && s.getShape(k+1) == s.getShape(k):
			k += len("&&")
		default:
			return k
		}
	}
}

// reduceNamedValue reduces an enumerator, or what follows "using" or "concept": a name, attributes and a value.
func (r *reducer) reduceNamedValue(name int) int {
	s := r.s
	if s.getClass(name) != nameWord {
		return noMatch
	}
	k := r.blankTrailingMacros(name + 1)
	if s.getShape(k) == '=' {
		return r.reduceValue(k+1, s.findToken(k, len(s.indexes), ";,"))
	}
	if r.enclosing.Construct != extract.InEnum {
		return noMatch
	}
	return k
}

// blankTrailingMacros blanks the macros from k on as attributes.
func (r *reducer) blankTrailingMacros(k int) int {
	for r.s.isMacro(k) {
		end := r.s.skipCall(k)
		r.s.blankRange(k, end, blankAsAttribute)
		k = end
	}
	return k
}

func (r *reducer) reduceValue(from, to int) int {
	s := r.s
	if from >= to {
		return noMatch
	}
	isList := r.depth == 0 && s.getShape(from) == '{' && s.matchBracket(from) == to-1
	if !isList && !r.tryKeepLambda(from, to) {
		s.replaceTokens(from, to, placeholderName)
	}
	return to
}

// tryKeepLambda reports whether the tokens [from, to) must be preserved because they may contain a lambda.
func (r *reducer) tryKeepLambda(from, to int) bool {
	for k := from; k < to && r.keepsLambdas; k++ {
		if r.s.getShape(k) == '{' {
			r.hasKeptLambda = true
			return true
		}
	}
	return false
}

func (r *reducer) reduceNamespace(k int) int {
	names, open := r.readCandidates(k, 0)
	if r.s.getShape(open) != '{' {
		return noMatch
	}
	r.keepOneName(names)
	return r.s.matchBracket(open) + 1
}

// reduceTypeDefinition reduces "struct NAME : BASES { }" and "enum NAME : BASE;". It returns k if there is none.
func (r *reducer) reduceTypeDefinition(k int) int {
	s := r.s
	keyword := k
	for s.getClass(keyword) == specifierWord || s.getClass(keyword) == qualifierWord {
		keyword++
	}
	if s.getClass(keyword) != taggedWord {
		return k
	}
	names, colon := r.readCandidates(s.skipTag(keyword), 0)
	if s.is(colon, "final") {
		colon++
	}
	open := s.findToken(colon, len(s.indexes), "{;")
	hasBases := s.getShape(colon) == ':'
	isEnum := s.is(keyword, "enum")
	isDefined := s.getShape(open) == '{' && (hasBases || open == colon)
	isDeclared := s.getShape(open) == ';' && len(names) == 1 && (hasBases && isEnum || open == colon)
	if !isDefined && !isDeclared {
		return k
	}
	r.keepOneName(names)
	if isEnum && (len(names) == 0 || !isCpp(s.tokens)) { // the parsers support few underlying types here
		s.blankRange(colon, open, blankAsIgnored)
	} else if hasBases {
		s.forEachItem(colon+1, open, r.reduceBaseClass)
	}
	if isDeclared {
		return open
	}
	return s.matchBracket(open) + 1
}

func (r *reducer) reduceBaseClass(from, to int) {
	for r.s.is(from, "public", "protected", "private", "virtual") {
		from++
	}
	r.s.replaceTokens(from, to, placeholderName)
}
