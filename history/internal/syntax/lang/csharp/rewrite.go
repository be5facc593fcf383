package csharp

import (
	"github.com/symhist/symhist/history/internal/syntax/extract"
	"github.com/symhist/symhist/history/internal/syntax/lex"
)

// rewriteCSharp masks C# syntax that is newer than the grammar.
func rewriteCSharp(t *lex.Tokens, text []byte) {
	for i, token := range t.List {
		switch token.Kind {
		case '[':
			if isEmptyCollection(t, i) {
				text[t.Start(i)] = '0'
				text[t.Start(i+1)] = '0'
			}
		case '?': // "a?.b = 1" and "a?[0] = 1"
			isAccess := t.Kind(i+1) == '.' && !startsWithDigit(t, i+2) || t.Kind(i+1) == '[' && t.IsAdjacent(i)
			if isAccess && t.IsAdjacent(i+1) && t.Kind(i-1) != '?' {
				extract.BlankTokens(t, text, i, i+1)
			}
		case '.': // "[first, .. var rest]"
			if t.Kind(i+1) == '.' && t.HasKind(i-1, "[,") && !t.HasKind(i+2, ",])") {
				extract.BlankTokens(t, text, i, i+2)
			}
		case lex.Word:
			rewriteWord(t, text, i)
		}
	}
}

func startsWithDigit(t *lex.Tokens, i int) bool {
	return len(t.Text(i)) > 0 && lex.IsOneOf(t.Text(i)[0], "0123456789")
}

// isEmptyCollection reports whether token i starts the value "[]", as opposed to a type such as "int[]".
func isEmptyCollection(t *lex.Tokens, i int) bool {
	if t.Kind(i+1) != ']' || !t.IsAdjacent(i+1) {
		return false
	}
	switch t.Kind(i - 1) {
	case '=', '(', ',', ':', '[', '{', '.':
		return true
	case '>':
		return t.Kind(i-2) == '='
	case '?':
		return t.Kind(i-2) == '?' || !t.IsAdjacent(i-1)
	case ')': // a cast, unless the parentheses contain a tuple type
		return t.HasKind(i-2, "]>") && t.HasKind(i+2, ";:")
	}
	return t.Is(i-1, "return", "in")
}

func rewriteWord(t *lex.Tokens, text []byte, i int) {
	switch string(t.Text(i)) {
	case "params": // which the grammar allows only before an array
		if t.Kind(i-1) != '@' {
			copy(text[t.Start(i):], "in    ")
		}
	case "allows":
		if t.Is(i+1, "ref") && t.Is(i+2, "struct") { // joined into one word, it parses as a type name
			extract.FillBytes(text, t.End(i), t.Start(i+2), '_')
		}
	case "ref", "out", "in", "scoped":
		isStructModifier := t.Is(i, "ref") && (t.Is(i+1, "partial", "unsafe") || t.Is(i+2, "struct"))
		if isStructModifier || isBeforeUntypedLambdaParameter(t, i) {
			extract.BlankTokens(t, text, i, i+1)
		}
	case "foreach":
		rewriteLoopType(t, text, i+1)
	case "operator":
		rewriteOperator(t, text, i)
	case "async", "partial", "required", "file":
		if t.HasKind(i+1, ",);.?:]}=&|") {
			extract.MaskKeyword(t, text, i)
		}
	}
}

// rewriteLoopType joins the type in "foreach (Func<Task> f in all)" into one word; open is the index of "(". The
// grammar would otherwise parse it as two comparisons.
func rewriteLoopType(t *lex.Tokens, text []byte, open int) {
	firstAngle := -1
	for i := open + 1; t.Kind(open) == '(' && i < t.GetMatch(open); i = t.SkipBrackets(i) {
		if t.Kind(i) == '<' && firstAngle < 0 {
			firstAngle = i
		}
		if !t.Is(i, "in") {
			continue
		}
		if firstAngle >= 0 && t.Kind(i-2) == '>' && !t.IsAdjacent(i-1) {
			extract.FillBytes(text, t.End(firstAngle-1), t.End(i-2), '_')
		}
		return
	}
}

// isBeforeUntypedLambdaParameter reports whether token i is the "out" of "(text, out result) =>".
func isBeforeUntypedLambdaParameter(t *lex.Tokens, i int) bool {
	open := int(t.List[i].Link)
	if t.Kind(open) != '(' || t.Kind(i+1) != lex.Word || !t.HasKind(i+2, ",)") {
		return false
	}
	after := t.SkipBrackets(open)
	return t.Kind(after) == '=' && t.Kind(after+1) == '>'
}

// rewriteOperator rewrites "operator +=" to "operator +".
func rewriteOperator(t *lex.Tokens, text []byte, keyword int) {
	first := keyword + 1
	if t.Is(first, "checked") {
		first++
	}
	last := first
	for t.HasKind(last, "+-*/%&|^<>") {
		last++
	}
	isComparison := last == first || last == first+1 && t.HasKind(first, "<>")
	if t.Kind(last) == '=' && !isComparison {
		extract.BlankTokens(t, text, last, last+1)
	}
}

// simplifyCSharp inserts an empty body into each type declared with a semicolon, such as "class Mark;".
func simplifyCSharp(text string) (substitutions []extract.Substitution) {
	t := lex.NewFile("a.cs", []byte(text)).Tokens()
	for i := 0; i < len(t.List); i++ {
		isConstraint := t.HasKind(i-1, ":,")
		if !t.Is(i, "class", "struct", "interface", "enum") || isConstraint || t.Is(i-1, "record") {
			continue
		}
		for i < len(t.List) && !t.HasKind(i, ";{") {
			i = t.SkipBrackets(i)
		}
		if t.Kind(i) == ';' {
			substitutions = append(substitutions, extract.NewInsertion(t.Start(i), "{}"))
		}
	}
	return substitutions
}
