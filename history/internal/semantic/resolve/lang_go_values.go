package resolve

import (
	"slices"
	"strings"

	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// The external type names of Go's built-in collections. A map's type arguments are its key and element types.
const (
	goSlice   = "[]"
	goMap     = "map"
	goChannel = "chan"
)

func isGoCollection(v value) bool {
	return v.kind == external && (v.name == goSlice || v.name == goMap || v.name == goChannel)
}

// goPrelude declares "slices.Clone" as slices_Clone.
const goPrelude = `package prelude
func append[S any](s S, more ...any) S
func min[T any](first T, more ...any) T
func max[T any](first T, more ...any) T
func cmp_Or[T any](first T, more ...any) T
func maps_Clone[M any](m M) M
func maps_Keys[K, V any](m map[K]V) iter_Seq[K]
func maps_Values[K, V any](m map[K]V) iter_Seq[V]
func maps_All[K, V any](m map[K]V) iter_Seq2[K, V]
func slices_Clone[S any](s S) S
func slices_Clip[S any](s S) S
func slices_Compact[S any](s S) S
func slices_CompactFunc[S any](s S, f any) S
func slices_Concat[S any](s S, more ...any) S
func slices_Delete[S any](s S, i, j int) S
func slices_DeleteFunc[S any](s S, f any) S
func slices_Insert[S any](s S, i int, more ...any) S
func slices_MinFunc[E any](s []E, f any) E
func slices_MaxFunc[E any](s []E, f any) E
func slices_All[E any](s []E) iter_Seq2[int, E]
func slices_Backward[E any](s []E) iter_Seq2[int, E]
func slices_Values[E any](s []E) iter_Seq[E]
func slices_Collect[E any](s iter_Seq[E]) []E
func slices_Sorted[E any](s iter_Seq[E]) []E
func slices_SortedFunc[E any](s iter_Seq[E], f any) []E
func sync_OnceValue[T any](f func() T) func() T
func sync_OnceValues[A, B any](f func() (A, B)) func() (A, B)
type sync_atomic_Pointer[T any] interface { Load() *T; Swap(other *T) *T }
`

var goModelName = strings.NewReplacer(".", "_", "/", "_")

func (golang) getModelName(external string) string { return goModelName.Replace(external) }

func (golang) resolveType(s *solver, p span) (value, bool) {
	first := p.first()
	switch {
	case first.hasShape("*~"):
		return s.resolveType(p.dropFirst()), true
	case first.is("["):
		closer := first.matchBracket()
		return newExternalType(goSlice, s.resolveType(p.sliceAfter(closer))), closer.exists()
	case first.is("map") && first.next().matchBracket().exists():
		return newExternalType(goMap, s.resolveType(first.next().getContents()),
			s.resolveType(p.sliceAfter(first.next().matchBracket()))), true
	case first.is("<-"):
		return s.resolveType(p.dropFirst().dropFirst()), true
	case first.is("chan") && first.next().is("<-"):
		return newExternalType(goChannel, s.resolveType(p.sliceFrom(first.advance(3)))), true
	case first.is("chan"):
		return newExternalType(goChannel, s.resolveType(p.dropFirst())), true
	case first.is("struct", "interface"):
		return resolveTypeLiteral(first.next()), true
	case first.is("func") && p.findFunction().exists():
		return value{kind: function, body: p.findFunction()}, true
	}
	return value{}, false
}

// getUnderlyingType follows "type A B" to a struct, an interface, or a type not defined in the repository.
func (golang) getUnderlyingType(s *solver, v value) value {
	for range maxAncestors {
		switch {
		case v.kind == parameter && len(s.resolveBounds(v.definition)) == 1:
			v = s.resolveBounds(v.definition)[0].Type
		case v.kind == named && v.definition.Details.Type.Text != "":
			v = s.specializeType(s.resolveTypeExpr(v.file(), v.definition.Details.Type), v)
		default:
			return v
		}
	}
	return value{}
}

// parseNode parses "x.(T)" and "T{}".
func (golang) parseNode(last token) (chainNode, bool) {
	if !last.hasShape(")}") || !last.matchBracket().exists() {
		return chainNode{}, false
	}
	open := last.matchBracket()
	if last.shape() == ')' && open.previous().shape() == '.' {
		return chainNode{kind: customNode, tokens: newSpan(open, last), receiver: open.advance(-2)}, true
	}
	if last.shape() == '}' {
		return chainNode{kind: customNode, tokens: newSpan(findGoLiteralStart(open), last)}, true
	}
	return chainNode{}, false
}

// findGoLiteralStart returns the first token of the type before the literal's brace open, or open if it is elided.
func findGoLiteralStart(open token) token {
	first := open
	switch last := open.previous(); {
	case last.shape() == '}' && last.matchBracket().previous().is("struct", "interface"):
		first = last.matchBracket().previous()
	case last.hasShape("w]"):
		first = last
		if last.shape() == ']' {
			first = last.matchBracket().previous()
		}
		if first.previous().shape() == '.' {
			first = first.advance(-2)
		}
	}
	for first.exists() {
		before := first.previous()
		for before.is("*", "chan") {
			before = before.previous()
		}
		if before.shape() != ']' || !before.matchBracket().exists() || first.startsLine() {
			return first
		}
		first = before.matchBracket()
		if first.previous().is("map") {
			first = first.previous()
		}
	}
	return open
}

// inferLiteral returns the value of the composite literal at open. A nested literal may elide its type.
func (g golang) inferLiteral(s *solver, open token) value {
	return memoize(s, newTokenQuery("literal", open), func() value {
		first := findGoLiteralStart(open)
		if first.previous().shape() == ')' && !first.startsLine() { // its elements are functions
			return newExternalType(goMap)
		}
		if first != open {
			return s.resolveType(newSpan(first, open.previous()))
		}
		if open.findOuterBracket().shape() != '{' {
			return value{}
		}
		outer := g.getUnderlyingType(s, g.inferLiteral(s, open.findOuterBracket()))
		switch {
		case !isGoCollection(outer):
			return newOpaqueValue(outer.isFullyExternal())
		case outer.name == goMap && open.previous().shape() == ':':
			return outer.getPart(1)
		}
		return outer.getPart(0)
	})
}

func newOpaqueValue(isExternal bool) value {
	if isExternal {
		return opaqueExternal
	}
	return value{}
}

func (g golang) inferNode(s *solver, l chainNode) (value, bool) {
	first, last := l.tokens.first(), l.tokens.last()
	switch {
	case l.kind == customNode && last.shape() == ')':
		return s.resolveType(first.getContents()), true
	case l.kind == customNode:
		if body := last.scope(); body.kind() == summary.FunctionScope && body.span().last() == last {
			return value{kind: function, body: body}, true
		}
		return g.inferLiteral(s, last.matchBracket()), true
	case l.kind == callNode && l.receiver.is("new", "make") && s.bindWord(l.receiver).external == l.receiver.text():
		if arguments := first.getContents().split(","); len(arguments) > 0 {
			return s.resolveType(arguments[0]), true
		}
	}
	return value{}, false
}

func (g golang) inferExpr(s *solver, p span) (value, bool) {
	first := p.first()
	switch {
	case parseChain(p.last()) == p:
		return value{}, false
	case first.is("[", "map") && p.last().shape() == ')': // a conversion
		return s.resolveType(p.sliceBefore(p.last().matchBracket())), true
	case first.is("<-"):
		return g.inferElement(s, p.file, s.inferExpr(p.dropFirst().dropFirst()), 0), true
	case first.is("!"), p.find("==", "!=", "&&", "||").exists():
		return opaqueExternal, true
	case first.hasShape("&*-+^"):
		return s.inferExpr(p.dropFirst()), true
	}
	operator := p.find("+", "-", "*", "/", "%", "&", "|", "^", "<", ">")
	if !operator.exists() {
		return value{}, true
	}
	// Both operands have the same type, unless one is an untyped constant or a shift count.
	left := s.inferExpr(p.sliceBefore(operator))
	switch {
	case operator.is("<<", ">>"):
		return left, true
	case p.sliceAfter(operator).find("<", ">").exists() || operator.hasShape("<>"):
		return value{}, true
	case left.kind == external:
		return s.inferExpr(p.sliceAfter(operator)), true
	}
	return left, true
}

// inferBinding handles the comma-ok form "v, ok := m[k]", whose right side is not a tuple.
func (golang) inferBinding(s *solver, b binding) (value, bool) {
	d := b.getDefinition()
	initializer := d.Details.Initializer
	if d.Details.Type.Text != "" || initializer.TuplePosition == 0 || initializer.IsIterated {
		return value{}, false
	}
	v := s.inferExpr(d.file.toSpan(initializer.Range))
	switch {
	case v.kind == tuple:
		return v.getPart(initializer.TuplePosition - 1), true
	case initializer.TuplePosition == 1 || !v.isKnown():
		return v, true
	}
	return opaqueExternal, true
}

// narrowType gives the v of "switch v := x.(type)" the type of its case, if the case lists only one.
func (golang) narrowType(s *solver, use span, v value) value {
	d := s.bindWord(use.first()).getDefinition()
	if !d.exists() || d.file != use.file {
		return v
	}
	if dot := d.initializer().last().next(); dot.shape() != '.' || !dot.advance(2).is("type") {
		return v
	}
	for c := range use.first().scope().walkScopes() {
		if clause := c.span(); c.parent() == d.scope() && clause.first().is("case") {
			listed := newInnerSpan(clause.first(), clause.find(":"))
			if len(listed.split(",")) == 1 && !listed.first().is("nil") {
				return s.resolveType(listed)
			}
		}
	}
	return v
}

// inferElement returns a key or an index for the first range variable, and an element for the second.
func (g golang) inferElement(s *solver, _ *file, v value, position int) value {
	v = g.getUnderlyingType(s, v)
	n := max(position, 1) - 1
	switch {
	case v.kind == function:
		if yield := g.getUnderlyingType(s, s.getParameterType(v, 0)); yield.kind == function {
			return s.getParameterType(yield, n)
		}
	case v.kind != external:
	case v.name == goSlice && n == 0:
		return opaqueExternal
	case v.name == goSlice:
		return v.getPart(0)
	case slices.Contains([]string{goMap, goChannel, "iter_Seq", "iter_Seq2"}, g.getModelName(v.name)):
		return v.getPart(n)
	}
	return newOpaqueValue(v.isFullyExternal())
}

func (g golang) inferIndex(s *solver, v value, index span) value {
	mayBeInternalType := func(p span) bool { return !s.inferExpr(p).isFullyExternal() }
	switch {
	case v.isType, v.kind == function:
		return s.applyTypeArguments(v, s.resolveTypeList(index))
	case index.find(":").exists():
		return v
	case v.isInexact && slices.ContainsFunc(index.split(","), mayBeInternalType): // it may be a generic function
		return value{}
	}
	return g.inferElement(s, index.file, v, 2)
}

func (g golang) findCallTarget(s *solver, _ *file, v value) value { return g.getUnderlyingType(s, v) }
