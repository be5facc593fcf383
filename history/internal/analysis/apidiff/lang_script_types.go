package apidiff

// TypeScript is structurally typed. This file compares the simple forms: unions, arrays, functions, objects, and named
// types with arguments. Computed types, such as conditional and mapped types, are not supported: a change to one is
// assumed to be compatible, and is marked unclassified.

import (
	"slices"
	"strings"

	"github.com/symhist/symhist/history/internal/syntax/summary"
)

func isTopType(p parsedType) bool { return len(p) == 1 && matchesAny(p.getWord(0), "any", "unknown") }

func isComputedType(p parsedType) bool {
	return p.containsAny("extends", "infer", "keyof", "typeof", "in", "&")
}

// differsInComputedType reports whether before and after differ in a computed type.
func differsInComputedType(before, after *Item) bool {
	listTypes := func(it *Item) (all []parsedType) {
		for _, p := range slices.Concat(it.getParameters(), it.Details.TypeParameters) {
			all = append(all, it.parseType(p.Type))
		}
		return append(all, it.parseValueType(), it.parseResult())
	}
	if !before.api.language.isStructural {
		return false
	}
	from, to := listTypes(before), listTypes(after)
	hasUnmatched := func(types, others []parsedType) bool {
		return slices.ContainsFunc(types, func(p parsedType) bool {
			return isComputedType(p.expandAliases()) && !p.equalsAny(others)
		})
	}
	return hasUnmatched(from, to) || hasUnmatched(to, from)
}

// acceptsScriptArgument assumes that a parameter that became generic still accepts its old type.
func acceptsScriptArgument(before, after parsedType) bool {
	return isAssignable(before, after) || len(after) == 1 && after.isGeneric() && !before.isGeneric()
}

// isAssignable reports whether from is assignable to to. It is true if either type is omitted or computed.
func isAssignable(from, to parsedType) bool { return isAssignableToDepth(from, to, maxNesting) }

func isAssignableToDepth(from, to parsedType, depth int) bool {
	from, to = from.unwrap(), to.unwrap()
	switch {
	case len(from) == 0, len(to) == 0, depth == 0, isTopType(to), matchesAny(from.String(), "any", "never"),
		from.equals(to), isComputedType(from), isComputedType(to):
		return true
	}
	accepts := func(a, b parsedType) bool { return isAssignableToDepth(a, b, depth-1) }
	alternatives, allowed := from.splitUnion(), to.splitUnion()
	switch {
	case len(alternatives) > 1:
		return !slices.ContainsFunc(alternatives, func(variant parsedType) bool { return !accepts(variant, to) })
	case len(allowed) > 1 && slices.ContainsFunc(allowed, func(v parsedType) bool { return accepts(from, v) }),
		len(allowed) == 1 && hasAssignableShape(from, to, accepts):
		return true
	}
	if target := from.resolveAlias(); target != nil && accepts(target, to) {
		return true
	}
	target := to.resolveAlias()
	return target != nil && accepts(from, target)
}

// unwrap removes enclosing parentheses, a leading readonly, and the leading "|" of a union.
func (p parsedType) unwrap() parsedType {
	for {
		switch {
		case p.startsWith("|"), p.startsWith("readonly"):
			p = p[1:]
		case p.startsWith("(") && p.findCloser(0) == len(p)-1:
			p = p[1 : len(p)-1]
		default:
			return p
		}
	}
}

// splitUnion returns the members of a union. The "|" in "() => a | b" belongs to the result type.
func (p parsedType) splitUnion() []parsedType {
	if _, _, isFunction := p.splitFunction(); isFunction {
		return []parsedType{p}
	}
	return p.split("|")
}

func (p parsedType) splitFunction() (parameters []parsedType, result parsedType, ok bool) {
	end := p.findCloser(0)
	if !p.startsWith("(") || end < 0 || p.getWord(end+1)+p.getWord(end+2) != "=>" {
		return nil, nil, false
	}
	return p[1:end].split(","), p[end+3:], true
}

// getElement returns the T of "T[]" or "Array<T>", or nil.
func (p parsedType) getElement() parsedType {
	switch {
	case len(p) > 2 && p.getWord(len(p)-2)+p.getWord(len(p)-1) == "[]":
		return p[:len(p)-2]
	case matchesAny(p.getWord(0), "Array", "ReadonlyArray") && len(p.getArguments()) == 1:
		return p.getArguments()[0]
	}
	return nil
}

// hasAssignableShape compares two non-union types structurally.
func hasAssignableShape(from, to parsedType, accepts compatibleFunc) bool {
	fromParameters, fromResult, isFunction := from.splitFunction()
	toParameters, toResult, isToFunction := to.splitFunction()
	switch {
	case isFunction && isToFunction:
		for n, parameter := range fromParameters {
			isOptional := matchesAny(parameter.getWord(0), "?", ".")
			if n >= len(toParameters) && !isOptional ||
				n < len(toParameters) && !accepts(trimMarkers(toParameters[n]), trimMarkers(parameter)) {
				return false
			}
		}
		return toResult.String() == "void" || accepts(fromResult, toResult)
	case from.getElement() != nil && to.getElement() != nil:
		return accepts(from.getElement(), to.getElement())
	case from.startsWith("{") && to.startsWith("{"):
		return hasAssignableMembers(from, to, accepts)
	case from.isNamed() && to.isNamed() && hasSameBase(from, to):
		first, second := from.getArguments(), to.getArguments()
		shared := min(len(first), len(second))
		return slices.EqualFunc(first[:shared], second[:shared], accepts)
	}
	return matchesAny(widenLiteral(from)+">"+to.String(), "string>string", "number>number", "boolean>boolean",
		"undefined>void") || isFunction && to.String() == "Function" || from.isNamed() && hasSupertype(from, to)
}

// trimMarkers removes the optional and rest markers from a parameter's type.
func trimMarkers(parameter parsedType) parsedType {
	for matchesAny(parameter.getWord(0), "?", ":", ".") {
		parameter = parameter[1:]
	}
	return parameter
}

func widenLiteral(literal parsedType) string {
	switch word := literal.getWord(0); {
	case strings.HasPrefix(word, `"`):
		return "string"
	case matchesAny(word, "true", "false"):
		return "boolean"
	case word != "" && strings.ContainsRune("-0123456789", rune(word[0])):
		return "number"
	}
	return literal.String()
}

// objectMember is "name?: type" in an object type.
type objectMember struct {
	isOptional bool
	typ        parsedType
}

// parseObjectMembers finds members by the colon after each name, since only a newline may separate two.
func (p parsedType) parseObjectMembers() map[string]objectMember {
	members := map[string]objectMember{}
	name, start, depth := "", 0, 0
	finishMember := func(end int) {
		if name != "" {
			parts := append(p[start:end].split(",", ";"), nil)
			members[name] = objectMember{isOptional: p.getWord(start-2) == "?", typ: parts[0]}
		}
	}
	for n := range p {
		depth += p.getDepthDelta(n)
		if depth != 1 || p[n].word != ":" || n < 2 {
			continue
		}
		key := n - 1
		if p[key].word == "?" {
			key--
		}
		finishMember(max(key, start))
		name, start = p[key].word, n+1
	}
	finishMember(max(len(p)-1, start))
	return members
}

func hasAssignableMembers(from, to parsedType, accepts compatibleFunc) bool {
	fromMembers := from.parseObjectMembers()
	for name, required := range to.parseObjectMembers() {
		actual, isPresent := fromMembers[name]
		if !required.isOptional && (!isPresent || actual.isOptional) || !accepts(actual.typ, required.typ) {
			return false
		}
	}
	return true
}

func hasSupertype(sub, super parsedType) bool {
	name, isNamed := sub.findBaseName()
	if !isNamed {
		return false
	}
	d, _ := name.api.resolveType(name)
	return d.exists() && slices.ContainsFunc(name.api.listAncestors(d), func(supertype *ancestor) bool {
		return supertype.relation != summary.Embeds && hasSameBase(supertype.declared, super)
	})
}
