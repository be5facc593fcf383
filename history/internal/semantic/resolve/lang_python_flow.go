package resolve

// A variable has the values of the assignments that reach its use. Control flow is derived from indentation: a
// statement dominates a later one if no line between them is indented less than the first.
//
//	a = File()        does not reach the last line
//	a = Pipe()        dominates it
//	if slow:
//	    a = Socket()  may run
//	a.close()         Pipe's or Socket's
//
// An isinstance test narrows the type where it is known to be true. Elsewhere after the test, the tested type is an
// additional alternative.

import (
	"slices"

	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// findPythonStatementStart returns the first token of the line on which the statement that contains t starts.
func findPythonStatementStart(t token) token {
	for t.findOuterBracket().exists() {
		t = t.findOuterBracket()
	}
	for t.previous().exists() && !t.startsLine() || t.getEntry().IsCloser() && t.matchBracket().exists() {
		if t.getEntry().IsCloser() && t.matchBracket().exists() {
			t = t.matchBracket()
		} else {
			t = t.previous()
		}
	}
	return t
}

func (t token) getColumn() int {
	return t.start() - lex.FindLineStart(t.file.tokens.File.Text, t.start())
}

// listStatementStarts returns the first token of each line after first, up to last.
func listStatementStarts(first, last token) (starts []token) {
	for t := range newSpan(first, last).walkTopLevel() {
		if t != first && t.startsLine() {
			starts = append(starts, t)
		}
	}
	return starts
}

// staysIndented reports whether every line after statement, up to that of use, is indented to at least column.
func staysIndented(statement, use token, column int) bool {
	isLess := func(start token) bool { return start.getColumn() < column }
	return !slices.ContainsFunc(listStatementStarts(statement, findPythonStatementStart(use)), isLess)
}

func (p python) narrowType(s *solver, use span, v value) value {
	word := use.first()
	since := 0 // the token index from which type tests apply
	if b := s.bindWord(word); b.getDefinition().exists() && parseNode(word).kind == nameNode && len(b.definitions) > 1 {
		reaching := findReachingAssignments(b.definitions, word)
		since = reaching[0].token().index
		v = p.inferReachingValue(s, b.definitions, reaching, v)
	}
	return p.applyTypeTests(s, parseChain(word), since, v)
}

// inferReachingValue returns the union of the values of assignments. For an annotated variable, the declared type
// replaces each value that is not an instance of a repository class.
func (p python) inferReachingValue(s *solver, all, assignments []definition, declared value) value {
	if !declared.isKnown() || !slices.ContainsFunc(all, isAnnotated) {
		return p.inferVariable(s, assignments)
	}
	return mapToUnion(assignments, func(d definition) value {
		if v := p.inferVariable(s, []definition{d}); v.kind == named {
			return v
		}
		return declared
	})
}

// findReachingAssignments returns, in order, the assignments in all that may be the last one before use.
func findReachingAssignments(all []definition, use token) []definition {
	function := use.scope().findScope(summary.FunctionScope)
	if all[0].file != use.file || function != all[0].scope().findScope(summary.FunctionScope) {
		return all
	}
	useStart := findPythonStatementStart(use)
	for n, d := range slices.Backward(all) {
		statement := findPythonStatementStart(d.token())
		column := statement.getColumn()
		if statement.is("for", "with", "except", "async") {
			column++ // the assignment applies only to the body
		}
		isConditional := statement.is("if", "elif", "else", "while", "try", "case")
		if statement.index >= useStart.index || isConditional {
			continue
		}
		if d.Kind != summary.KindArgument && !staysIndented(statement, use, column) {
			continue
		}
		isEnclosingLoop := func(start token) bool {
			return start.is("for", "while", "async") && staysIndented(start, use, start.getColumn()+1)
		}
		if slices.ContainsFunc(listStatementStarts(statement, useStart), isEnclosingLoop) {
			return all[n:]
		}
		mayReach := func(elem definition) bool { return elem == d || elem.token().index < useStart.index }
		return filterSlice(all[n:], mayReach)
	}
	return all
}

// applyTypeTests narrows v by the isinstance calls on the same expression that precede use in its function.
func (p python) applyTypeTests(s *solver, use span, since int, v value) value {
	function := use.first().scope().findScope(summary.FunctionScope)
	if !function.exists() || use.isEmpty() {
		return v
	}
	for _, test := range s.findOccurrences(function, "isinstance") {
		arguments := test.next().getContents().split(",")
		isBetween := since <= test.index && test.next().matchBracket().index < use.from
		if !isBetween || len(arguments) != 2 || !arguments[0].hasSameText(use) {
			continue
		}
		types := s.inferExpr(arguments[1])
		if types.kind == tuple {
			types = newUnion(types.parts...)
		}
		types = types.mapUnion(value.toInstance)
		switch {
		case isPythonTestTrue(test, use.first()):
			v = s.narrowToTypes(use.file, v, types)
		case types.kind == named || types.kind == union:
			v = newUnion(v, types)
		}
	}
	return v
}

func (p span) hasSameText(other span) bool {
	return p.length() == other.length() && p.text() == other.text()
}

// isPythonTestTrue reports whether the call at test is known to have returned true at use.
func isPythonTestTrue(test, use token) bool {
	statement, after := findPythonStatementStart(test), test.next().skipGroup()
	if statement == findPythonStatementStart(use) {
		isInside := test.findOuterBracket().exists() && test.findOuterBracket().matchBracket().index < use.index
		isConjunct := after.is("and") && !newInnerSpan(after, use).find("or", "else", ",").exists()
		return isConjunct && !test.previous().is("not") && !isInside
	}
	if test.findOuterBracket().exists() || newSpan(statement, findPythonStatementEnd(statement)).find("or").exists() {
		return false
	}
	switch {
	case test.previous().is("not"):
		// "if not isinstance(a, A): return" narrows a in the rest of the block.
		body := filterSlice(listStatementStarts(statement, findPythonStatementStart(use)), func(start token) bool {
			return staysIndented(statement, start, statement.getColumn()+1)
		})
		exits := len(body) > 0 && body[len(body)-1].is("return", "raise", "continue", "break") &&
			body[len(body)-1].getColumn() == body[0].getColumn() && body[len(body)-1] != findPythonStatementStart(use)
		return statement.is("if") && statement.advance(2) == test && after.is(":") && exits &&
			staysIndented(statement, use, statement.getColumn())
	case statement.is("assert"):
		return staysIndented(statement, use, statement.getColumn())
	}
	return statement.is("if", "elif", "while") && staysIndented(statement, use, statement.getColumn()+1)
}
