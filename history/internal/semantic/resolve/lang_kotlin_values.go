package resolve

import (
	"slices"

	"github.com/symhist/symhist/history/internal/syntax/summary"
)

const kotlinPrelude = `
class Any {
  val complete_: Int
  fun toString(): String
  fun hashCode(): Int
  fun equals(other: Any): Boolean
}
class List<E> {
  val element_: E
  val indexed_: E
}
`

func (kotlin) getModelName(external string) string {
	switch name := getLastName(external); name {
	case "MutableList", "Array", "Set", "MutableSet", "Collection", "Iterable":
		return "List"
	default:
		return name
	}
}

func (k kotlin) lookupMember(s *solver, v value, w lookupKey) (binding, bool) {
	switch {
	case v.kind == module:
		return k.lookupInModule(s, v, w), true // depends on the referencing file, so it bypasses the cache
	case v.kind == union || !v.isKnown():
		return binding{}, false
	case v.isType && w.name == "Companion":
		return binding{status: bound, value: v}, true
	}
	b := k.lookupInherited(s, v, w)
	if w.usage == asType || w.usage == asImport {
		return b, true
	}
	// The property a may be a Java getter getA().
	if b.isMissing() && slices.ContainsFunc(s.listAncestors(w.site.file, v), isJavaType) {
		b = binding{}
	}
	return s.applyExtensions(b, v, k.findExtensions(s, w)), true
}

func isJavaType(a ancestor) bool {
	return a.Type.kind == named && a.Type.file().traits == &javaTraits
}

// lookupInherited ignores the argument count of a call that has a trailing lambda.
func (kotlin) lookupInherited(s *solver, v value, w lookupKey) binding {
	if open := w.site.findArgumentList(); open.exists() && open.skipGroup().is("{") &&
		parseNode(w.site).kind == memberNode {
		w.site = token{file: w.site.file, index: -1}
	}
	return s.lookupInherited(v, w)
}

// lookupOwnMember distinguishes companion members from instance members, and skips parameters and extensions.
func (kotlin) lookupOwnMember(s *solver, v value, w lookupKey) (binding, bool) {
	if v.kind != named || v.file().traits != &kotlinTraits {
		return binding{}, false
	}
	isUnqualified := w.site.exists() && parseNode(w.site).kind != memberNode
	allowsBoth := isUnqualified || w.usage == asImport || w.site.advance(-2).is("::") ||
		v.definition.hasModifier("object")
	b := bindMatching(w.filterMatches(s.findOwnMembers(ancestor{Type: v}, w.name)), func(d definition) bool {
		isStatic := d.hasModifier("static") || d.Kind == summary.KindEnumerator
		isExtension := d.hasReceiver() && !isUnqualified && w.usage != asImport
		return d.Kind != summary.KindArgument && !isExtension && (allowsBoth || d.isType() || isStatic == w.isStatic)
	})
	b.subst = s.buildSubstitution(v, b.getDefinition())
	return b, true
}

func (kotlin) listSupertypes(s *solver, v value) []ancestor {
	direct := s.listDeclaredSupertypes(v)
	if v.kind == unnamed && !v.body.span().first().is("object") { // the body of an enum entry
		direct = append(direct, ancestor{Type: s.getScopeType(v.body.parent())})
	}
	return append(direct, ancestor{Type: newExternalType("kotlin.Any"), CannotHide: true})
}

func (kotlin) parseNode(last token) (chainNode, bool) {
	switch {
	case last.is("!") && last.previous().is("!!"):
		return chainNode{kind: assertionNode, tokens: newSpan(last.previous(), last), receiver: last.advance(-2)}, true
	case last.isWord() && last.previous().is("@") && last.previous().isAdjacent() && last.advance(-2).isWord():
		return chainNode{kind: customNode, tokens: newSpan(last.advance(-2), last)}, true // "this@K"
	case last.isWord() && last.advance(-2).is("::") &&
		(!last.advance(-2).isAdjacent() || !last.advance(-3).endsOperand()):
		return chainNode{kind: nameNode, tokens: newSpan(last, last)}, true
	}
	return chainNode{}, false
}

func (k kotlin) inferNode(s *solver, l chainNode) (value, bool) {
	word := l.tokens.first()
	if l.kind != nameNode || !word.is("this", "super") {
		return value{}, false
	}
	for c := range word.scope().walkScopes() {
		if receiver, mayHaveReceiver := k.inferReceiver(s, c); mayHaveReceiver {
			return receiver, true
		}
		if c.kind() == summary.TypeScope {
			self := s.getScopeType(c)
			self.isSuper = word.is("super")
			self.isType = self.isType || isInCompanion(word, c)
			return self, true
		}
	}
	return value{}, true
}

// isInCompanion reports whether word is in the companion object of class, which has no scope of its own.
func isInCompanion(word token, class scope) bool {
	member := word.findChildScope(class).owner()
	return member.exists() && member.hasModifier("static")
}

// narrowType returns unknown for a variable that its function type-checks or casts, as it may be smart-cast.
func (kotlin) narrowType(_ *solver, use span, v value) value {
	word := use.last()
	var function scope
	for c := range word.scope().walkScopes() {
		if c.kind() == summary.FunctionScope {
			function = c
		}
	}
	if v.kind != named && v.kind != external && v.kind != parameter || v.isType || !function.exists() {
		return v
	}
	name := word.text()
	for t := range function.span().sliceBefore(word).all() {
		isSubject := t.findOuterBracket().previous().is("when")
		if t.is(name) && (t.next().is("is", "as") || t.next().is("!") && t.advance(2).is("is") || isSubject) {
			return value{}
		}
	}
	return v
}

func (kotlin) inferExpr(s *solver, p span) (value, bool) {
	if as := p.find("as"); as.exists() && parseChain(as.previous()) == p.sliceBefore(as) {
		return s.resolveType(p.sliceAfter(as)), true
	}
	if elvis := p.find("?:"); elvis.exists() && elvis.advance(2).is("return", "throw", "continue", "break") {
		return s.inferExpr(p.sliceBefore(elvis)), true
	}
	return value{}, false
}

func (kotlin) resolveType(s *solver, p span) (value, bool) {
	switch {
	case p.first().is("out", "in", "?") && p.length() > 1:
		return s.resolveType(p.dropFirst()), true
	case p.last().is("?"):
		return s.resolveType(p.sliceBefore(p.last())), true
	}
	return value{}, false
}

func (kotlin) inferResult(s *solver, function value) (value, bool) {
	details := function.details()
	if len(details.Results) > 0 {
		return value{}, false
	}
	return s.inferExpr(function.file().toSpan(details.Initializer.Range)), true
}

func (kotlin) inferExternalCall(_ *solver, callee value, _ []span) value {
	if callee.isType && isCapitalized(getLastName(callee.name)) {
		return callee.toInstance()
	}
	return value{}
}
