package apidiff

// Types are compared token by token after normalization. A type parameter is identified by its position, the parameters
// of a function type lose their names, and a qualified name is one token, equal to another if both resolve to the same
// type. So these types are equal:
//
//	func(r io.Reader) []T        in   func F[T any]
//	func(stdio.Reader) []E       in   func F[E any], after import stdio "io"

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// typeToken is one word or punctuation mark of a type.
type typeToken struct {
	word string
	// These are set for a name: its location, and the qualifier that precedes it.
	api       *api
	file      *file
	offset    int
	qualifier string
	// external is the qualified name of an external type that is implied, such as the error of Rust's io::Result.
	external string
	// parameterID identifies a type parameter by nesting level and index, regardless of its name.
	parameterID string
	// parseDefault, if set, parses the default argument of a type parameter.
	parseDefault func() parsedType
}

func (t typeToken) isName() bool { return t.file != nil }

// parsedType is a normalized type expression. It is empty if the type was omitted.
type parsedType []typeToken

// typeParser parses the types in the header of one definition.
type typeParser struct {
	api  *api
	file *file
	// bindings maps each type parameter to its type.
	bindings map[string]parsedType
}

// newTypeParser returns a parser for d. If from is not nil, d is that ancestor or one of its members.
func (a *api) newTypeParser(d definition, from *ancestor) typeParser {
	r := typeParser{api: a, file: d.file, bindings: map[string]parsedType{}}
	generics := listGenerics(d)
	for level, parameters := range slices.Backward(generics) {
		for n, p := range parameters {
			t := typeToken{word: p.Name, api: a, parameterID: strconv.Itoa(len(generics)-level) + "." + strconv.Itoa(n)}
			if !p.Default.IsEmpty() {
				t.parseDefault = func() parsedType {
					return a.newTypeParser(d, nil).parse(d.file.getTypeExpr(p.Default))
				}
			}
			r.bindings[p.Name] = parsedType{t}
		}
	}
	if from != nil {
		for name, argument := range from.arguments {
			if d == from.definition ||
				!slices.ContainsFunc(generics[0], func(p summary.Parameter) bool { return p.Name == name }) {
				r.bindings[name] = argument
			}
		}
	}
	if receiver := d.getScopeDetails().Receiver; receiver.Text != "" {
		r.bindings["Self"] = r.parse(receiver)
	}
	return r
}

// listGenerics returns the type parameters of d, then those of each enclosing type, innermost first.
func listGenerics(d definition) [][]summary.Parameter {
	levels := [][]summary.Parameter{listTypeParameters(d.Details)}
	if receiver := d.Details.Receiver.Text; receiver != "" && d.file.text.Lang.Name == "go" {
		var parameters []summary.Parameter
		_, list, _ := strings.Cut(receiver, "[")
		for name := range strings.FieldsFuncSeq(list, func(r rune) bool { return strings.ContainsRune(", ]", r) }) {
			parameters = append(parameters, summary.Parameter{Name: name})
		}
		return append(levels, parameters)
	}
	scopes := d.file.summary.Scopes
	for n := d.Details.ScopeIndex; n > 0; n = scopes[n].Parent {
		if scopes[n].Kind == summary.TypeScope {
			levels = append(levels, listTypeParameters(d.file.summary.GetScopeDetails(n)))
		}
	}
	return levels
}

// listTypeParameters omits lifetimes, and entries that only constrain another parameter.
func listTypeParameters(details *summary.Details) []summary.Parameter {
	return slices.DeleteFunc(listNonLifetimes(details),
		func(p summary.Parameter) bool { return p.Flags&summary.Constraint != 0 })
}

func listNonLifetimes(details *summary.Details) []summary.Parameter {
	isLifetime := func(p summary.Parameter) bool { return strings.HasPrefix(p.Name, "'") }
	return slices.DeleteFunc(slices.Clone(details.TypeParameters), isLifetime)
}

// parseType parses the type w in the item's header.
func (it *Item) parseType(w summary.TypeExpr) parsedType {
	return it.api.newTypeParser(it.definition, it.from).parse(w)
}

func (r typeParser) parse(w summary.TypeExpr) parsedType {
	p := r.tokenize(w)
	if normalize := r.api.language.normalizeType; normalize != nil {
		p = normalize(p)
	}
	// Drop the optional trailing separator of a list.
	return p.dropTokens(func(n int) bool {
		return matchesAny(p[n].word, ",", ";") && matchesAny(p.getWord(n+1), ")", ">", "]", "}")
	})
}

func (r typeParser) tokenize(w summary.TypeExpr) (p parsedType) {
	t := r.file.text.Tokens()
	indexes := findTokens(t, w)
	for n := 0; n < len(indexes); n++ {
		i := indexes[n]
		word, offset := string(t.Text(i)), int(t.List[i].Start)
		defined := r.file.findDefinition(offset)
		switch {
		case t.Kind(i) == lex.Literal:
			p = append(p, typeToken{word: `"` + strings.Trim(word, "\"'`") + `"`})
		case t.Kind(i) != lex.Word || !lex.IsSymbol(t.Text(i)):
			p = append(p, typeToken{word: word})
		case defined.exists() && defined.Kind == summary.KindArgument:
			// In Go's "a, b T", a is replaced by T.
			if shared := defined.Details.Type; t.Kind(i+1) == ',' && shared.Range.Start > offset {
				p = append(p, r.tokenize(shared)...)
			}
			if t.Kind(i+1) == ':' {
				n++
			}
		case r.bindings[word] != nil && !matchesAny(p.getWord(len(p)-1), ".", "'"):
			p = append(p, r.bindings[word]...)
		case r.api.language.synonyms[word] != "":
			for part := range strings.FieldsSeq(r.api.language.synonyms[word]) {
				p = append(p, typeToken{word: part})
			}
		case defined.exists() && defined.Kind != summary.KindType && !defined.hasModifier("embedded") &&
			!defined.isPrototype():
			p = append(p, typeToken{word: word})
		default:
			p = p.appendName(typeToken{word: word, api: r.api, file: r.file, offset: offset})
		}
	}
	return p
}

// findTokens returns the token indexes of w. Its range may contain others, such as the name in "int (*name)[2]".
func findTokens(t *lex.Tokens, w summary.TypeExpr) (indexes []int) {
	rest := strings.ReplaceAll(w.Text, " ", "")
	for i := t.FindIndex(w.Range.Start); rest != "" && i < len(t.List) && int(t.List[i].Start) < w.Range.End; i++ {
		text := strings.Join(strings.Fields(string(lex.ToUTF8(t.Text(i)))), "")
		after, isInType := strings.CutPrefix(rest, text)
		if isInType {
			indexes = append(indexes, i)
			rest = after
		}
	}
	return indexes
}

// appendName appends name, and merges a trailing "a." or "a::" of p into its qualifier.
func (p parsedType) appendName(name typeToken) parsedType {
	last := len(p) - 1
	separatorLength := 0
	switch {
	case p.getWord(last) == ":" && p.getWord(last-1) == ":":
		separatorLength = 2
	case matchesAny(p.getWord(last), ".", `\`) && p.getWord(last-1) != ".":
		separatorLength = 1
	}
	outer := last - separatorLength
	switch {
	case separatorLength > 0 && outer >= 0 && p[outer].isName():
		name.qualifier = p[outer].qualifier + p[outer].word + strings.Repeat(p.getWord(last), separatorLength)
		return append(p[:outer], name)
	case separatorLength > 0 && (outer < 0 || p.getWord(last) == `\`): // an absolute name
		return append(p[:outer+1], name)
	}
	return append(p, name)
}

// getWord returns the word at index n, or "" if n is out of range.
func (p parsedType) getWord(n int) string {
	if n < 0 || n >= len(p) {
		return ""
	}
	return p[n].word
}

func (p parsedType) startsWith(word string) bool { return p.getWord(0) == word }

func (p parsedType) containsAny(words ...string) bool {
	return slices.ContainsFunc(p, func(t typeToken) bool { return matchesAny(t.word, words...) })
}

func (p parsedType) isGeneric() bool {
	return slices.ContainsFunc(p, func(t typeToken) bool { return t.parameterID != "" })
}

func (p parsedType) dropTokens(isDropped func(n int) bool) (rest parsedType) {
	for n, t := range p {
		if !isDropped(n) {
			rest = append(rest, t)
		}
	}
	return rest
}

// findBaseName returns the name of the type without modifiers or arguments: List in "*a.List[T]".
func (p parsedType) findBaseName() (typeToken, bool) {
	n := slices.IndexFunc(p, func(t typeToken) bool {
		return t.parameterID != "" ||
			t.isName() && !matchesAny(t.word, "mut", "dyn", "const", "struct", "class", "public", "virtual")
	})
	if n < 0 {
		return typeToken{}, false
	}
	return p[n], p[n].isName()
}

// getDepthDelta returns 1 if token n opens a bracket, -1 if it closes one, and otherwise 0.
func (p parsedType) getDepthDelta(n int) int {
	switch word := p.getWord(n); {
	case matchesAny(word, "(", "[", "{"), word == "<" && p.getWord(n+1) != "-":
		return 1
	case matchesAny(word, ")", "]", "}"), word == ">" && !matchesAny(p.getWord(n-1), "-", "="):
		return -1
	}
	return 0
}

// split splits p at each of separators that is outside brackets. It omits empty parts.
func (p parsedType) split(separators ...string) (parts []parsedType) {
	start, depth := 0, 0
	for n := range p {
		depth += p.getDepthDelta(n)
		if depth == 0 && matchesAny(p[n].word, separators...) {
			parts = append(parts, p[start:n])
			start = n + 1
		}
	}
	return slices.DeleteFunc(append(parts, p[start:]), func(part parsedType) bool { return len(part) == 0 })
}

// getArguments returns the A and B of "K<A, B>".
func (p parsedType) getArguments() []parsedType {
	open := slices.IndexFunc(p, func(t typeToken) bool { return matchesAny(t.word, "<", "[") })
	if open <= 0 || p.getDepthDelta(len(p)-1) >= 0 || open == len(p)-1 {
		return nil
	}
	return p[open+1 : len(p)-1].split(",")
}

// String formats p approximately as in the source.
func (p parsedType) String() string {
	var text strings.Builder
	isWord := func(n int) bool { return n >= 0 && strings.ContainsFunc(p[n].word, unicode.IsLetter) }
	for n, t := range p {
		previous := p.getWord(n - 1)
		isSpaced := matchesAny(previous, ",", ";", "|", "+") || matchesAny(t.word, "|", "+")
		followsWord := isWord(n-1) || matchesAny(previous, ")", ">") || matchesAny(t.word, "extends", "super")
		if n > 0 && (isSpaced || isWord(n) && followsWord) {
			text.WriteByte(' ')
		}
		text.WriteString(t.qualifier + t.word)
	}
	return cmp.Or(text.String(), "nothing")
}
