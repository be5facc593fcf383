package resolve

// An object literal has the members named by its keys and those of its spread operands. A summary lists only the keys
// of named objects, so definitions for the others are synthesized on demand.
//
// A key in a destructuring pattern, as in "const { a: b } = c", refers to a member of the destructured value.

import (
	"slices"
	"strings"

	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// synthesizeMember returns the definition of the member that word defines, creating it if the summary has none.
func (f *file) synthesizeMember(word token, container scope, initializer span) definition {
	if d := word.definition(); d.exists() && d.scope() == container {
		return d
	}
	created := definition{file: f, Details: &summary.Details{ScopeIndex: container.index}}
	created.Definition = &summary.Definition{
		Name: strings.Trim(word.name(), `"'`), Kind: summary.KindMember, Role: summary.Defines, Local: true,
		Start: word.start(), NameStart: word.start(), End: word.end(),
	}
	if !initializer.isEmpty() {
		created.Details.Initializer.Range = summary.Range{Start: initializer.first().start(),
			End: initializer.last().end()}
	}
	cached, _ := f.synthetic.LoadOrStore(word.index, created)
	return cached.(definition)
}

// opensObject reports whether t is the opening brace of an object literal.
func (t token) opensObject() bool {
	c := t.scope()
	if t.shape() != '{' || c.kind() != summary.TypeScope || c.span().first() != t {
		return false
	}
	// The members of a type literal have types and no values.
	for member := range t.getContents().walkTopLevel() {
		if d := member.definition(); d.exists() && d.scope() == c {
			return d.Role != summary.Declares && d.Details.Type.Text == ""
		}
	}
	return true
}

// opensPattern reports whether t is the opening bracket of a destructuring pattern.
func (t token) opensPattern() bool {
	before := t.previous()
	switch {
	case !t.hasShape("{["), t.shape() == '{' && t.scope().span().first() == t:
		return false
	case before.is("const", "let", "var"):
		return true
	case before.hasShape(":[,") && t.findOuterBracket().hasShape("{["):
		return t.findOuterBracket().opensPattern()
	}
	return t.shape() == '{' && before.hasShape("(,")
}

// isScriptKey reports whether word is a key, possibly shorthand, of an object literal or a pattern.
func isScriptKey(word token) bool {
	if !word.previous().hasShape("{,") || !word.next().hasShape(":,}=") {
		return false
	}
	open := word.findOuterBracket()
	return open.shape() == '{' && (open.opensObject() || open.opensPattern())
}

func (j script) bindObjectKey(s *solver, word token) binding {
	open, w := word.findOuterBracket(), newLookupKey(word)
	isShorthand := word.next().shape() != ':'
	if open.opensPattern() {
		member := s.lookupMember(j.inferDestructuredValue(s, open), w).endLookup()
		if d := word.definition(); isShorthand && d.exists() {
			return bindDefinitions(d).addSecondary(member)
		}
		return member
	}
	end := word
	if !isShorthand {
		end = findScriptExprEnd(word.advance(2))
	}
	property := bindDefinitions(defineProperty(word, newSpan(word, end)))
	if isShorthand {
		return s.lookupLexical(word.scope(), w).endLookup().addSecondary(property)
	}
	// The key is a definition, but may also refer to a member of the expected type.
	contextual := s.lookupMember(s.inferExpectedType(newSpan(open, open.matchBracket())), w)
	return property.addCandidates(contextual.definitions)
}

func defineProperty(key token, entry span) definition {
	initializer := entry
	if key.next().shape() == ':' {
		initializer = entry.sliceAfter(key.next())
	}
	return key.file.synthesizeMember(key, key.findOuterBracket().scope(), initializer)
}

// lookupProperty looks up w in the object literal object. A later entry overrides an earlier one.
func (script) lookupProperty(s *solver, object value, w lookupKey) binding {
	open := object.entries.first()
	entries := memoize(s, newTokenQuery("entries", open), func() []span { return open.getContents().split(",") })
	b := missingBinding
	for _, entry := range slices.Backward(entries) {
		first := entry.first()
		var found binding
		switch {
		case first.is("..."):
			// If the spread member is optional, an earlier entry may still apply.
			found = s.lookupMember(s.inferExpr(entry.sliceFrom(first.advance(3))).mapUnion(dropPrimitive), w)
			if d := found.getDefinition(); d.exists() && d.hasModifier("optional") {
				b = mergeBindings(b, found)
				continue
			}
		case first.next().hasShape(":,}") && strings.Trim(first.text(), `"'`) == w.name:
			found = bindDefinitions(defineProperty(first, entry))
		default:
			isInEntry := func(d definition) bool { return entry.contains(d.token()) }
			found = bindMatching(open.scope().lookupLocal(w.name), isInEntry)
		}
		if !found.isMissing() {
			found.subst = slices.Concat(found.subst, object.subst)
			return mergeBindings(b, found)
		}
	}
	if owner := open.scope().owner(); b.isMissing() && owner.exists() {
		return bindDefinitions(findAssignedMembers(open.file, owner.Name, w.name)...)
	}
	return b
}

// dropPrimitive maps a value that spreads no members, like the false of "...(a && b)", to null.
func dropPrimitive(v value) value {
	if v.kind == external && (v.name == "Boolean" || v.name == "Number") {
		return value{kind: null}
	}
	return v
}

// inferDestructuredValue returns the value that the pattern at open destructures.
func (j script) inferDestructuredValue(s *solver, open token) value {
	before, after := open.previous(), open.skipGroup()
	if after.is("?") {
		after = after.next()
	}
	outer := open.findOuterBracket()
	switch {
	case outer.shape() == '{' && before.shape() == ':' && outer.opensPattern():
		return s.inferBinding(s.bindWord(before.previous()))
	case outer.shape() == '[' && outer.opensPattern():
		return s.unpackValue(open.file, j.inferDestructuredValue(s, outer), 1+countPrecedingCommas(open))
	case after.is(":"):
		return s.resolveType(newSpan(after.next(), findScriptExprEnd(after.next())))
	case after.is("of"):
		iterated := s.inferExpr(newInnerSpan(after, outer.matchBracket()))
		return iterated.mapUnion(func(v value) value { return j.inferElement(s, open.file, v, 0) })
	case before.is("const", "let", "var") && after.isAssignment():
		return s.inferExpr(newSpan(after.next(), findScriptExprEnd(after.next())))
	case outer.shape() == '(' && open.scope().kind() == summary.FunctionScope:
		return s.inferLambdaParameter(open.scope(), countPrecedingCommas(open))
	}
	return value{}
}

// countPrecedingCommas returns the index of t's item in the enclosing brackets.
func countPrecedingCommas(t token) int { return newInnerSpan(t.findOuterBracket(), t).countCommas() }

// inferPatternBinding returns the value of name, if a destructuring pattern binds it.
func (j script) inferPatternBinding(s *solver, name token) (value, bool) {
	open := name.findOuterBracket()
	if !open.opensPattern() {
		return value{}, false
	}
	subject := j.inferDestructuredValue(s, open)
	switch {
	case name.previous().shape() == '.': // a rest element
		return subject, true
	case open.shape() == '[':
		return s.unpackValue(name.file, subject, 1+countPrecedingCommas(name)), true
	case name.previous().shape() == ':':
		name = name.advance(-2)
	}
	return s.inferMember(name.file, subject, strings.Trim(name.text(), `"'`)), true
}

// isJSXAttribute reports whether word is the a of "<B a={c}>".
func isJSXAttribute(word token) bool {
	return word.next().isAssignment() && !word.previous().is("extends") && findJSXTag(word).exists()
}

// findJSXTag returns the last word of the name of the tag that contains attribute.
func findJSXTag(attribute token) token {
	t := attribute.previous()
	for t.hasShape(`w"}=-`) {
		// After JSX text, the lexer includes the < in the text token.
		if t.isWord() && strings.HasSuffix(parseChain(t).first().previous().text(), "<") && !t.next().hasShape("=-") {
			return t
		}
		if t.shape() == '}' {
			t = t.matchBracket()
		}
		t = t.previous()
	}
	return token{}
}

// bindJSXAttribute binds an attribute of a component to a member of the component's first parameter.
func (script) bindJSXAttribute(s *solver, word token) binding {
	tag := findJSXTag(word)
	if !isCapitalized(tag.text()) && !tag.followsDot() {
		return bindExternal(word.text())
	}
	if component := s.inferOperand(tag); component.kind == function {
		return s.lookupMember(s.getParameterType(component, 0), newLookupKey(word))
	}
	return binding{}
}
