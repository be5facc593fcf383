// Package tablegen is the outline.Grammar of TableGen.
//
// TableGen needs no tree-sitter grammar. Each statement starts with a reserved word, so one pass over the tokens finds
// them all, and a malformed statement ends where the next one starts.
//
//	class Op<int n> : Base { int size = n; }    a class, its argument n, and its member size
//	multiclass Both<int n> { def _a : Op<n>; }  a macro, its argument n, and its constant _a
//	def Add : Op<2>;                            a constant; so is the name after defm
//
// A concatenated name, as in "def R#i", is known only after evaluation, and defines nothing.
package tablegen

import (
	"sync"

	"github.com/symhist/symhist/history/internal/syntax/extract"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/outline"
	"github.com/symhist/symhist/history/internal/syntax/summary"
	"github.com/symhist/symhist/history/internal/syntax/treesitter"
)

// LoadGrammar returns the grammar of TableGen, which it builds on first use.
var LoadGrammar = sync.OnceValue(func() *outline.Grammar {
	return &outline.Grammar{
		Splitter:     outline.TokenParser(readStatements),
		SummaryRules: map[string]extract.Rule{},
		IsPublic:     func(*summary.Definition, []string, extract.Context) bool { return true },
	}
})

// statementReader reads the tokens of one file.
type statementReader struct {
	reader *extract.Reader
	tokens *lex.Tokens
	// loop is the range of the last foreach statement. A nested foreach without braces has the same end.
	loop lex.TokenRange
	// recordBraces holds the braces that open a record's body, which is a scope already.
	recordBraces map[int]bool
}

func readStatements(r *extract.Reader, t *lex.Tokens) {
	g := statementReader{reader: r, tokens: t, recordBraces: map[int]bool{}}
	for i := 0; i < len(t.List); i++ {
		r.CloseRegions(t.List[i].Start)
		switch {
		case t.Kind(i) == '[' && t.Kind(i+1) == '{' && t.IsAdjacent(i+1): // [{ code of another language }]
			i = t.SkipBrackets(i) - 1
		case t.Kind(i) == '!':
			g.readOperator(i + 1)
		case g.isDirective(i) && t.Is(i+1, "define"):
			r.DefineName(g.getWordNode(i+2), summary.KindMacro, extract.NewTokenNode(t, i, i+3), nil)
		case g.startsStatement(i):
			g.readStatement(i)
		}
	}
}

func (g *statementReader) isDirective(i int) bool {
	t := g.tokens
	return t.Kind(i) == '#' && t.StartsLine(i) && t.Is(i+1, "define", "ifdef", "ifndef", "else", "endif")
}

func (g *statementReader) startsStatement(i int) bool {
	t := g.tokens
	isKeyword := t.Is(i, "class", "multiclass", "def", "defm", "defset", "deftype", "defvar", "foreach", "include")
	return isKeyword && !t.HasKind(i-1, "!$")
}

// getWordNode returns the node for token i, or nil if it is not a word.
func (g *statementReader) getWordNode(i int) *treesitter.Node {
	if g.tokens.Kind(i) != lex.Word {
		return nil
	}
	return extract.NewTokenNode(g.tokens, i, i+1)
}

// findDelimiter returns the first token at or after from whose kind is in kinds, outside all brackets and angle
// brackets. If there is none, it returns the token that ends the statement.
func (g *statementReader) findDelimiter(from int, kinds string) int {
	t := g.tokens
	angles := 0
	for i := from; i < len(t.List); i = t.SkipBrackets(i) {
		switch kind := t.Kind(i); {
		case angles <= 0 && lex.IsOneOf(kind, kinds), kind == ';', t.List[i].IsCloser(), g.startsStatement(i):
			return i
		case kind == '<':
			angles++
		case kind == '>':
			angles--
		}
	}
	return len(t.List)
}

func (g *statementReader) readStatement(keyword int) {
	switch t := g.tokens; string(t.Text(keyword)) {
	case "class":
		g.readRecord(keyword, summary.KindClass)
	case "multiclass":
		g.readRecord(keyword, summary.KindMacro)
	case "def", "defm":
		g.readRecord(keyword, summary.KindConstant)
	case "defset":
		equals := g.findDelimiter(keyword+1, "=")
		g.reader.DefineName(g.getWordNode(equals-1), summary.KindVariable, extract.NewTokenNode(t, keyword, equals),
			nil)
	case "deftype", "defvar":
		g.readAlias(keyword)
	case "foreach":
		g.readLoop(keyword)
	case "include":
		path := g.reader.GetUnquotedText(extract.NewTokenNode(t, keyword+1, keyword+2))
		g.reader.AddImport(extract.NewTokenNode(t, keyword, keyword+2), summary.Import{Path: path, IsWildcard: true})
	}
}

// readRecord reads a class, a multiclass, a def or a defm: a name, arguments, parents and a body.
func (g *statementReader) readRecord(keyword int, kind summary.Kind) {
	r, t := g.reader, g.tokens
	headerEnd := g.findDelimiter(keyword+1, "{")
	end := t.SkipBrackets(min(headerEnd, len(t.List)-1))
	if !t.HasKind(headerEnd, "{;") {
		end = headerEnd
		g.recordSyntaxError(keyword, end)
	}
	whole := extract.NewTokenNode(t, keyword, end)
	name := g.getWordNode(keyword + 1)
	if keyword+1 >= end || t.Kind(keyword+2) == '#' || t.Is(keyword+1, "NAME") {
		name = nil
	}
	if kind == summary.KindClass && t.Kind(keyword+2) == ';' {
		r.DeclareName(name, kind, whole)
		return
	}
	// Most defs consist only of their parent list, so it counts as their body.
	colon := g.findDelimiter(keyword+1, ":{")
	body := extract.NewTokenNode(t, headerEnd, end)
	if kind == summary.KindConstant {
		body = extract.NewTokenNode(t, colon, end)
	}
	r.DefineName(name, kind, whole, body)
	if name == nil {
		r.EnterMembers(whole.Start, whole.End, "", "")
	} else {
		r.EnterMembers(name.End, whole.End, r.GetText(name), "")
	}
	record := g.addScope(summary.TypeScope, whole, name)
	g.recordBraces[headerEnd] = true
	if kind != summary.KindConstant && t.Kind(keyword+2) == '<' {
		g.readArguments(keyword+2, record)
	}
	for separator := colon; t.HasKind(separator, ":,"); separator = g.findDelimiter(separator+1, ",{") {
		record.AddSupertype(summary.Extends, g.getWordNode(separator+1))
	}
	if kind != summary.KindMacro && t.Kind(headerEnd) == '{' {
		g.readFields(lex.TokenRange{From: headerEnd + 1, To: end - 1})
	}
}

func (g *statementReader) recordSyntaxError(from, to int) {
	facts := g.reader.Facts
	facts.HasError = true
	facts.Unparsed = append(facts.Unparsed, extract.NewTokenNode(g.tokens, from, to).GetExtent())
}

func (g *statementReader) readArguments(angle int, owner *extract.RawDetails) {
	for separator := angle; g.tokens.HasKind(separator, "<,"); {
		end := g.findDelimiter(separator+1, ",>")
		name, declaredType, value := g.splitDeclaration(separator+1, g.findDelimiter(separator+1, "=,>"), end)
		g.reader.MarkArgument(name)
		if g.reader.Input.ForSummary {
			owner.Parameters = append(owner.Parameters, g.reader.DescribeParameter(name, declaredType, value, 0))
		}
		separator = end
	}
}

// splitDeclaration splits "bits<2> name = value". If there is no value, equals is the same as end.
func (g *statementReader) splitDeclaration(first, equals, end int) (name, declaredType, value *treesitter.Node) {
	declaredType = extract.NewTokenNode(g.tokens, first, equals-1)
	if declaredType == nil {
		return nil, nil, nil
	}
	return g.getWordNode(equals - 1), declaredType, extract.NewTokenNode(g.tokens, equals+1, end)
}

func (g *statementReader) readFields(body lex.TokenRange) {
	t := g.tokens
	for first := body.From; first < body.To; {
		if g.isDirective(first) {
			first += 2
			if !t.Is(first-1, "else", "endif") {
				first++
			}
			continue
		}
		end := g.findDelimiter(first+1, ";")
		if !t.Is(first, "let", "assert", "dump") && !g.startsStatement(first) {
			name, declaredType, value := g.splitDeclaration(first, g.findDelimiter(first+1, "="), end)
			g.reader.DefineMember(name, extract.NewTokenNode(t, first, end), value)
			g.describeName(name).DeclaredType = extract.NewRawType(declaredType)
		}
		first = end + 1
	}
}

// readAlias reads a deftype or a defvar. A defvar inside braces is local, and visible only after its statement.
func (g *statementReader) readAlias(keyword int) {
	r, t := g.reader, g.tokens
	end := g.findDelimiter(keyword+1, ";")
	name, whole, value := g.getWordNode(keyword+1), extract.NewTokenNode(t, keyword, end),
		extract.NewTokenNode(t, keyword+3, end)
	switch brace := int(t.List[keyword].Link); {
	case t.Kind(keyword+2) != '=':
		g.recordSyntaxError(keyword, end)
	case t.Is(keyword, "deftype"):
		r.DefineName(name, summary.KindType, whole, value)
	case brace < 0:
		r.DefineName(name, summary.KindConstant, whole, value)
	default:
		r.MarkLocal(name)
		if !g.recordBraces[brace] {
			g.addScope(summary.BlockScope, extract.NewTokenNode(t, keyword, t.SkipBrackets(brace)), nil)
		}
		g.describeName(name).VisibleFrom = whole.End
	}
}

func (g *statementReader) readLoop(keyword int) {
	t := g.tokens
	endsWithLast := g.loop.Contains(keyword) && t.List[keyword].Link == t.List[g.loop.From].Link
	if !endsWithLast {
		g.loop = lex.TokenRange{From: keyword, To: g.findLoopEnd(keyword)}
	}
	g.reader.MarkLocal(g.getWordNode(keyword + 1))
	g.addScope(summary.BlockScope, extract.NewTokenNode(t, keyword, g.loop.To), nil)
}

// findLoopEnd returns the token after a foreach, whose body may be one statement without braces.
func (g *statementReader) findLoopEnd(keyword int) int {
	t := g.tokens
	for i := keyword; i < len(t.List); {
		next := t.SkipBrackets(i)
		continues := t.Is(next, "in", "then", "else") || t.HasKind(next, ",>;#")
		switch {
		case t.List[i].IsCloser():
			return i
		case t.HasKind(i, "{;") && !continues:
			return next
		}
		i = next
	}
	return len(t.List)
}

// readOperator marks the variables of "!foreach(x, list, f)", "!foldl(start, list, sum, x, f)" and the like.
func (g *statementReader) readOperator(operator int) {
	t := g.tokens
	first := operator + 2
	var variables []int
	switch {
	case t.Kind(operator+1) != '(':
		return
	case t.Is(operator, "foreach", "filter", "sort"):
		variables = []int{first}
	case t.Is(operator, "foldl"):
		sum := g.findDelimiter(g.findDelimiter(first, ",")+1, ",") + 1
		variables = []int{sum, sum + 2}
	default:
		return
	}
	g.addScope(summary.BlockScope, extract.NewTokenNode(t, operator, t.SkipBrackets(operator+1)), nil)
	for _, i := range variables {
		if t.Kind(i+1) == ',' {
			g.reader.MarkLocal(g.getWordNode(i))
		}
	}
}

func (g *statementReader) describeName(name *treesitter.Node) *extract.RawDetails {
	if !g.reader.Input.ForSummary {
		return &extract.RawDetails{}
	}
	return g.reader.DescribeName(name)
}

func (g *statementReader) addScope(kind summary.ScopeKind, n, owner *treesitter.Node) *extract.RawDetails {
	if !g.reader.Input.ForSummary {
		return &extract.RawDetails{}
	}
	return g.reader.AddScope(kind, n, owner)
}
