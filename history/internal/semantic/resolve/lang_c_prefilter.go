package resolve

// These prefilters reject occurrences that cannot be definitions, without parsing. None may reject a definition.

import (
	"bytes"

	"github.com/symhist/symhist/history/internal/syntax/lex"
)

// cOccurrences lists the occurrences of a name in a file that may be definitions, based on adjacent bytes.
type cOccurrences struct {
	offsets []int
	// hasMacro reports that one of them follows "define".
	hasMacro bool
	// onlyOpensNamespace reports that the only occurrence is a top-level "namespace name {".
	onlyOpensNamespace bool
}

func scanCOccurrences(r *Resolver, path, name string) cOccurrences {
	return computeOnce(r, "mentions in "+path+"\n"+name, func() (found cOccurrences) {
		text := r.readText(path)
		for at := range scanOccurrences(text, name) {
			before, after := text[:at], bytes.TrimLeft(text[at+len(name):], " \t")
			lineBefore := bytes.TrimRight(before[lex.FindLineStart(text, at):], " \t")
			isMacro := bytes.HasSuffix(lineBefore, []byte("define"))
			if !isMacro && isCReference(before, lineBefore, after) {
				continue
			}
			found.hasMacro = found.hasMacro || isMacro
			found.onlyOpensNamespace = len(found.offsets) == 0 && string(lineBefore) == "namespace" &&
				bytes.HasPrefix(after, []byte("{")) && bytes.IndexByte(before, '{') < 0
			found.offsets = append(found.offsets, at)
		}
		return found
	})
}

// isCReference reports whether the bytes adjacent to a word rule out a namespace-scope definition.
func isCReference(before, lineBefore, after []byte) bool {
	startsWith := func(text []byte, set string) bool { return len(text) > 0 && bytes.ContainsAny(text[:1], set) }
	endsWith := func(text []byte, set string) bool { return startsWith(text[max(0, len(text)-1):], set) }
	switch {
	case bytes.HasPrefix(bytes.TrimLeft(lineBefore, " \t"), []byte("//")), endsWith(lineBefore, `.=!+?|["<-`):
		return true
	case bytes.HasSuffix(lineBefore, []byte("->")), bytes.HasSuffix(lineBefore, []byte("\treturn")):
		return true
	case bytes.HasPrefix(after, []byte("::")):
		return !bytes.Contains(lineBefore, []byte("namespace"))
	case startsWith(after, "("): // a call that starts a statement
		return len(lineBefore) == 0 && endsWith(before, " \t") && endsWith(bytes.TrimSpace(before), ";{")
	}
	return startsWith(after, `*&>.-+|?"`)
}

// mayBeCGlobal reports whether the surrounding tokens allow word to be a namespace-scope definition.
func mayBeCGlobal(word token) bool {
	if word.isInDirective() {
		return word.previous().is("define")
	}
	if followsCTagKeyword(word) && (word.next().hasShape("{:;=") || word.next().is("final")) {
		return true // even in a struct, because C hoists nested tags to the enclosing scope
	}
	next := word.next()
	mayFollowName := next.hasShape("(;,=[{})") || next.isInDirective() || next.is("asm") || next.isMacroLike()
	if !mayFollowName || word.previous().shape() == ':' && !next.hasShape(";,") {
		return false
	}
	if word.getEntry().Flags&lex.Shadowed != 0 {
		return true
	}
	open := word.findOuterBracket()
	for open.shape() == '(' { // (*name)(int)
		if !open.matchBracket().next().hasShape("([)") {
			return false
		}
		open = open.findOuterBracket()
	}
	return !open.exists() || open.shape() == '{' && mayContainCGlobals(open)
}

// followsCTagKeyword reports whether only attributes separate word from a keyword such as struct or namespace.
func followsCTagKeyword(word token) bool {
	for t := word.previous(); t.exists(); t = t.previous() {
		switch {
		case t.isTagKeyword(), t.is("namespace"):
			return true
		case t.hasShape(")]") && t.matchBracket().exists():
			t = t.matchBracket()
		case t.shape() == ':' && t.previous().is("::"): // namespace a::b, class K::Inner
			t = t.advance(-len("::"))
		case !t.isMacroLike() && !t.is("alignas"):
			return false
		}
	}
	return false
}

// mayContainCGlobals reports whether open may start a namespace, an enum or a block such as extern "C".
func mayContainCGlobals(open token) bool {
	return open.previous().shape() == lex.Literal || followsCKeyword(open, "namespace", "enum", "export")
}

// followsCKeyword reports whether the header before open has one of keywords, with no parameter list after it.
func followsCKeyword(open token, keywords ...string) bool {
	for t := open.previous(); t.exists() && !t.hasShape(";{}"); t = t.previous() {
		switch {
		case t.is(keywords...):
			return true
		case t.shape() == ')' && t.matchBracket().exists():
			t = t.matchBracket()
			if !t.previous().isMacroLike() {
				return false
			}
		}
	}
	return false
}

// isMacroLike reports whether t follows the naming of macros and attributes: "EXPORT", "__user", "_In_".
func (t token) isMacroLike() bool {
	word := t.bytes()
	if !t.isWord() || len(word) < len("AB") || isDigit(word[0]) {
		return false
	}
	const prefixLength = len("Py") // a project prefix, as in PyAPI_FUNC
	hasLowercase := func(text []byte) bool { return bytes.ContainsAny(text, "abcdefghijklmnopqrstuvwxyz") }
	isPrefixed := bytes.IndexByte(word, '_') > 0 && !hasLowercase(word[prefixLength:])
	return word[0] == '_' || isPrefixed || !hasLowercase(word)
}

// mayBeCDefinition reports whether the adjacent tokens allow word to be a definition in any scope.
func mayBeCDefinition(word token) bool {
	before, next := word.previous(), word.next()
	switch {
	case word.isInDirective():
		return before.is("define") || word.findOuterBracket().advance(-2).is("define")
	case word.is("operator"), before.isInDirective(), next.isInDirective(), word.getEntry().Flags&lex.Shadowed != 0:
		return true
	case before.previous().is("->"), before.shape() == '.' && before.previous().shape() != '.', next.is("::", "=="):
		return false
	case next.shape() == ':', followsCTagKeyword(word) && !next.hasShape("*&"):
		return true
	case !next.hasShape("(;,=[{})]>") && !next.isMacroLike() && !next.is("asm"):
		return false
	}
	return mayDelimitCName(before, next)
}

// mayDelimitCName reports whether a declared name can occur between before and next.
func mayDelimitCName(before, next token) bool {
	open := next.previous().findOuterBracket()
	switch before.shape() {
	case lex.Word:
		return !before.is("return", "case", "goto", "else", "sizeof", "do")
	case '{':
		return mayContainCGlobals(open) // the first enumerator
	case ',':
		return open.shape() != '(' || open.previous().is("for", "if", "switch")
	case '(':
		return next.shape() == ')' && next.next().hasShape("([")
	case '[':
		return next.shape() == '=' || before.previous().is("auto", "&")
	case ')':
		return !before.matchBracket().previous().is("if", "while", "for")
	case '}':
		return next.shape() != '('
	}
	return before.hasShape("*&>].")
}

// mayBeCMember reports whether word, within typeSpan, is outside all method bodies.
func mayBeCMember(word token, typeSpan span) bool {
	for open := word.findOuterBracket(); open.exists() && typeSpan.contains(open); open = open.findOuterBracket() {
		if open.shape() == '(' && !open.matchBracket().next().hasShape("([)") {
			return false
		}
		isOutermost := !typeSpan.contains(open.findOuterBracket())
		if open.shape() == '{' && !isOutermost && !followsCKeyword(open, "struct", "union", "class", "enum") {
			return false
		}
	}
	return true
}
