package lex

import (
	"bytes"
	"slices"
	"strings"
)

func newRustRules() []*region {
	rawPrefixes := []string{"r", "br", "cr"}
	texts := listRules(
		newRawString("#", `"`).withPrefixes(rawPrefixes...).withReader(readHashedRaw),
		newRawString(`"`, `"`).withPrefixes(rawPrefixes...),
		newMultilineString(`"`).withPrefixes("b", "c", ""),
	)
	return slices.Concat(listRules(slashComment, nestedStarComment, character.withPrefixes("b", "")), texts,
		newFormatMacros(texts))
}

// newFormatMacros returns the calls in which a string captures names, as in println!("{name:>width$}").
// Only one argument is the format, so each argument has a region, which a comma replaces with the next.
func newFormatMacros(texts []*region) []*region {
	brackets := listRules(newInterpolation("("), newInterpolation("["), newInterpolation("{"))
	argument := func(next ...*region) *region {
		inner := slices.Concat(next, brackets)
		return &region{role: Code, open: ",", close: ")", hasCode: true, replaces: true, inner: inner}
	}
	var formats []*region
	for _, text := range texts {
		formats = append(formats, text.withInner(newAtom("{{", String), newRustField()).withGuard(isNotNamedValue))
	}
	format := argument(append(listRules(argument()), formats...)...)
	secondIsFormat := argument(format)
	call := func(first *region, macros string) *region {
		return first.withChange(func(r *region) {
			r.open = "!("
			r.guard = requirePrecedingWord(macros)
			r.replaces = false
		})
	}
	return listRules(
		call(format, "format format_args print println eprint eprintln panic unreachable todo unimplemented "+
			"anyhow bail eyre format_err format_ident"),
		call(secondIsFormat, "write writeln assert debug_assert ensure"),
		call(argument(secondIsFormat), "assert_eq assert_ne debug_assert_eq debug_assert_ne"),
		// Any number of fields may precede the format of a logger.
		call(argument(formats...), "trace debug info warn error log event"),
	)
}

func requirePrecedingWord(list string) guard {
	words := strings.Fields(list)
	return func(l *line, pos int) bool { return slices.Contains(words, string(getPrecedingWord(l.text, pos))) }
}

// isNotNamedValue rejects the strings that are named values, as in info!(target: "a", path = "/{id}", "done").
func isNotNamedValue(l *line, pos int) bool { return !IsOneOf(l.peekPrecedingNonSpace(pos), ":=") }

// newRustField returns the region for {name:format}. Only the name, and a width or precision written name$, are code.
func newRustField() *region {
	name := newAtom("{", Code).withReader(func(l *line, pos int, o *opening) bool {
		o.start = o.end
		return readName(l, pos, o) && IsOneOf(l.peek(o.end), ":} ")
	})
	count := newAtom("$", Code).withReader(func(l *line, pos int, o *opening) bool {
		o.start = pos - len(getPrecedingWord(l.text, pos))
		return isNameStart(l.peek(o.start))
	})
	return newRawString("{", "}").withGuard(opensRustField).withReader(readNothing).withInner(name, count)
}

func opensRustField(l *line, pos int) bool {
	if isCharacter := bytes.HasSuffix(l.text[:pos], []byte(`\u`)); isCharacter {
		return false
	}
	inside := l.text[pos+1:]
	end := bytes.IndexAny(inside, `{}"`)
	return end >= 0 && inside[end] == '}'
}
