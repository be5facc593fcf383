package resolve

import "github.com/symhist/symhist/history/internal/syntax/summary"

// constructInstance returns the value of "new v()". In JavaScript, v may be a constructor function.
func constructInstance(v value) value {
	if !v.isType && v.kind == function && v.definition.exists() && !isTypeScript(v.file()) {
		return value{kind: named, definition: v.definition}
	}
	return instantiateIfType(v)
}

// inferThis returns the value of "this" at word. An arrow function inherits it from the enclosing code.
func (j script) inferThis(s *solver, word token) value {
	for c := range word.scope().walkScopes() {
		switch {
		case c.kind() == summary.TypeScope && c.owner().hasKind(summary.KindClass):
			return j.inferThisInClass(s, c, word)
		case c.kind() != summary.FunctionScope, c.isArrow():
			continue
		case c.span().first().is("static") && !c.owner().exists(): // a static block
			continue
		}
		if parameters := c.details().Parameters; len(parameters) > 0 && parameters[0].Flags&summary.Self != 0 {
			return s.resolveTypeExpr(c.file, parameters[0].Type)
		}
		container, owner := c.parent(), c.owner()
		switch receiver := container.details().Receiver; {
		case container.kind() == summary.TypeScope && receiver.Text != "":
			return s.inferExpr(c.file.toSpan(receiver.Range))
		case container.kind() == summary.TypeScope && container.span().first().opensObject():
			return value{kind: literal, entries: container.span()}
		case container.kind() == summary.TypeScope && owner.exists() && !owner.hasReceiver():
			return j.inferThisInClass(s, container, word)
		case owner.exists() && isCapitalized(owner.Name) && owner.Kind == summary.KindFunction:
			return constructInstance(newFunctionValue([]definition{owner}))
		}
		return value{}
	}
	return value{}
}

// isArrow reports whether c is "(a) => b", rather than a function whose result type contains an arrow.
func (c scope) isArrow() bool {
	tokens := c.span()
	header := tokens.sliceBefore(tokens.find("("))
	hasName := tokens.find("(").exists() && header.length() > 0 && !header.last().is("async") && !tokens.first().is("<")
	return tokens.find("=>").exists() && (!hasName || header.find("=>").exists())
}

func (script) inferThisInClass(s *solver, class scope, word token) value {
	self := s.getScopeType(class)
	body := class.span().last().matchBracket()
	for t := range body.getContents().walkTopLevel() {
		if t.index > word.index {
			break
		}
		if d := t.definition(); d.exists() && d.scope() == class {
			self.isType = d.hasModifier("static")
		} else if t.is("static") {
			self.isType = true
		}
	}
	return self
}
