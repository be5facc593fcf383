package resolve

import "github.com/symhist/symhist/history/internal/syntax/lex"

const csharpPrelude = `
class Object { int complete_; string ToString(); int GetHashCode(); bool Equals(object o); Type GetType(); }
class Array<E> { E element_; E indexed_; }
interface IEnumerable<E> { E element_; }
class List<E> { E element_; E indexed_; }
class Task<T> { T Result; Task<T> ConfigureAwait(bool b); }
`

func (csharp) getModelName(external string) string {
	switch name := getLastName(external); name {
	case "IList", "IReadOnlyList", "Span", "ReadOnlySpan", "ImmutableArray":
		return "List"
	case "ICollection", "IReadOnlyCollection", "HashSet", "Queue", "Stack":
		return "IEnumerable"
	case "ValueTask":
		return "Task"
	default:
		return name
	}
}

// findPartialTypes returns all declarations of the type d: several if it is partial.
func (csharp) findPartialTypes(s *solver, d definition) []definition {
	if !d.hasModifier("partial") {
		return []definition{d}
	}
	return filterSlice(s.findCSharpTypes(d.Name), func(other definition) bool { return other.getKey() == d.getKey() })
}

func (c csharp) findExtraMembers(s *solver, v value, name string) (found []definition) {
	if v.kind != named {
		return nil
	}
	for _, part := range c.findPartialTypes(s, v.definition) {
		if part != v.definition {
			found = append(found, filterSlice(part.body().lookupLocal(name), definition.isMember)...)
		}
	}
	return found
}

func (c csharp) listSupertypes(s *solver, v value) (direct []ancestor) {
	if v.kind != named {
		return nil
	}
	for _, part := range c.findPartialTypes(s, v.definition) {
		v.definition = part
		direct = append(direct, s.listDeclaredSupertypes(v)...)
	}
	return append(direct, ancestor{Type: newExternalType("System.Object"), CannotHide: true})
}

func (c csharp) lookupMember(s *solver, v value, w lookupKey) (binding, bool) {
	switch {
	case v.kind == module:
		return c.lookupInModule(s, v, w), true // depends on the referencing file, so it bypasses the cache
	case v.kind == union || w.usage == asType || !v.isKnown():
		return binding{}, false
	}
	isExtension := func(t *lex.Tokens, i int) bool {
		header := t.FindEnclosing(i) - 1
		for hasAnyShape(t, header, "w<>,.:?[]()") && !t.Is(header, "extension") {
			header--
		}
		for t.Kind(i+1) != '(' && hasAnyShape(t, i+1, "w<>,") {
			i++
		}
		return t.Is(header, "extension") || t.Is(i+2, "this") || t.Kind(i+2) == '['
	}
	all := collectDefinitions(s.findFiles("csharp", "extends", w.name, isExtension), w.name)
	extensions := filterSlice(w.filterMatches(all), func(d definition) bool {
		isStatic := d.hasModifier("static") && !takesSelf(d)
		return d.hasReceiver() && isStatic == v.isType
	})
	return s.applyExtensions(s.lookupInherited(v, w), v, extensions), true
}

func (csharp) parseNode(last token) (chainNode, bool) {
	switch open := last.matchBracket(); {
	case last.is("!") && last.isAdjacent() && last.previous().hasShape("w)]") && !last.previous().isPrefixKeyword():
		return chainNode{kind: assertionNode, tokens: newSpan(last, last), receiver: last.previous()}, true
	case last.is("}") && parseChain(open.previous()).first().previous().is("new"):
		return chainNode{kind: customNode, tokens: newSpan(open, last), receiver: open.previous()}, true
	}
	return chainNode{}, false
}

func (csharp) inferNode(s *solver, l chainNode) (value, bool) {
	if l.kind != customNode {
		return value{}, false
	}
	return s.inferOperand(l.receiver).toInstance(), true
}

func (csharp) inferExpr(s *solver, p span) (value, bool) {
	first := p.first()
	switch {
	case first.is("new") && !p.find("[").exists():
		return s.inferExpr(p.dropFirst()), true
	case first.is("await"):
		if task := s.inferExpr(p.dropFirst()); task.kind == external && (csharp{}).getModelName(task.name) == "Task" {
			return task.getPart(0), true
		}
		return value{}, true
	case first.is("(") && p.contains(first.skipGroup()) && parseChain(p.last()) == p.sliceAfter(first.matchBracket()):
		return s.resolveType(first.getContents()), true
	}
	if as := p.find("as"); as.exists() && parseChain(as.previous()) == p.sliceBefore(as) {
		return s.resolveType(p.sliceAfter(as)), true
	}
	return value{}, false
}

func (csharp) resolveType(s *solver, p span) (value, bool) {
	switch {
	case p.first().is("ref", "out", "in", "scoped", "readonly"):
		return s.resolveType(p.dropFirst()), true
	case p.last().is("?"):
		return s.resolveType(p.sliceBefore(p.last())), true
	case p.length() == 1 && p.first().is(csharpKeywordTypes...):
		return newExternalType(p.text()), true
	case p.length() == 1 && p.first().is("dynamic", "var"):
		return value{}, true
	}
	return value{}, false
}

// expandAlias returns false: a delegate has kind "type" but is not an alias.
func (csharp) expandAlias(*solver, definition) (value, bool) { return value{}, false }

// inferExternalCall infers only constructor calls: an extension or a type argument may yield a repository type.
func (csharp) inferExternalCall(_ *solver, callee value, _ []span) value {
	return instantiateIfType(callee)
}
