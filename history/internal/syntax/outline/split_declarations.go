package outline

// Two merged declarations still parse, but half of a declaration does not. So the splitter ends a declaration only at a
// certain boundary. It splits eagerly only after a syntax error.

import (
	"bytes"
	"iter"

	"github.com/symhist/symhist/history/internal/syntax/lex"
)

// DeclarationSplitter finds the declarations of a block, and the blocks of a declaration.
type DeclarationSplitter struct {
	Tokens  *lex.Tokens
	Nesting *Nesting
	grammar *Grammar
	rules   *SplitRules
}

// scanState is the state of the scan of one declaration.
type scanState struct {
	first int
	// indent is the column of its first line or, if it starts mid-line, of the last declaration that started a line.
	indent int
	// prefixEnd is the index after its annotations and modifiers.
	prefixEnd int
	// hasValue is set once an equals sign has been seen.
	hasValue bool
	// openAngles counts the unclosed "<". A comma inside them may only separate type arguments.
	openAngles int
	scaffold   *Scaffold
	isEager    bool
}

// splitBlock yields the declarations of block. Each includes the hidden tokens that follow it.
func (sp DeclarationSplitter) splitBlock(block lex.TokenRange, f *Scaffold, isEager bool) iter.Seq[lex.TokenRange] {
	return func(yield func(lex.TokenRange) bool) {
		t := sp.Tokens
		state := scanState{scaffold: f, isEager: isEager}
		for first := sp.Nesting.SkipHidden(block.From); first < block.To; {
			state.first = first
			state.prefixEnd = sp.skipPrefix(first, block.To)
			state.hasValue = false
			if t.StartsLine(first) {
				state.indent = getIndent(t, first)
			}
			end := sp.findDeclarationEnd(state, block.To)
			if !yield(lex.TokenRange{From: first, To: end}) {
				return
			}
			first = end
		}
	}
}

func (sp DeclarationSplitter) findDeclarationEnd(state scanState, blockEnd int) int {
	for i := state.first; ; {
		last, next := sp.Nesting.FindEnd(i)-1, sp.Nesting.SkipGroup(i)
		if next >= blockEnd {
			return blockEnd
		}
		shape := sp.Tokens.List[i].Kind
		state.hasValue = state.hasValue || shape == '='
		state.countAngle(sp.Tokens, i)
		mayEnd := sp.Tokens.StartsLine(next) || lex.IsOneOf(shape, `;,{"`)
		if mayEnd && next > state.prefixEnd && sp.isBoundary(last, next, &state) {
			return next
		}
		i = next
	}
}

func (state *scanState) countAngle(t *lex.Tokens, i int) {
	switch {
	case t.Kind(i) == '<':
		state.openAngles++
	case t.Kind(i) == '>' && !t.HasKind(i-1, "=-"):
		state.openAngles = max(0, state.openAngles-1)
	}
}

// isBoundary reports whether a declaration ends at token last and another starts at token next.
func (sp DeclarationSplitter) isBoundary(last, next int, state *scanState) bool {
	t := sp.Tokens
	isOnNewLine := t.StartsLine(next)
	switch shape := t.Kind(last); {
	case state.scaffold.IsCommaSeparated && shape == ',':
		return state.openAngles == 0 || state.isEager && isOnNewLine && getIndent(t, next) <= state.indent
	case shape == ';' || sp.isInlineHTML(last):
		isBare := sp.rules.HasBareSemicolons && !isOnNewLine
		return !isBare && t.Kind(next) != ';' && !sp.isContinuation(next)
	case !sp.mayStartDeclaration(next) || sp.isPrimaryConstructor(last, next, state):
		return false
	case !isOnNewLine || getIndent(t, next) > state.indent:
		if state.isEager && isOnNewLine && sp.hasKeywordAfterPrefix(next) {
			return true
		}
		// This splits "class A { } class B { }", but not "a = new A() { } as B".
		followsBlock := shape == '}' && !state.hasValue && state.scaffold.HasMembers && !sp.rules.IsShell
		return followsBlock && sp.rules.Placeholder == "" && !sp.rules.HasBareSemicolons
	case state.isEager:
		return true
	case state.scaffold.IsCommaSeparated:
		return false
	case sp.rules.NeedsSemicolons:
		return shape == '}'
	case t.File.Lang.Syntax&lex.Indented != 0: // where only brackets and a backslash join lines
		return true
	}
	return !sp.needsNextLine(last)
}

// isInlineHTML reports whether token i is text outside <?php ?>.
func (sp DeclarationSplitter) isInlineHTML(i int) bool {
	if !sp.rules.HasInlineHTML || sp.Tokens.Kind(i) != lex.Literal {
		return false
	}
	return i == 0 || bytes.HasPrefix(sp.Tokens.Text(i), []byte("?>"))
}

// mayStartDeclaration reports whether token i can start a declaration and is unlikely to continue one.
func (sp DeclarationSplitter) mayStartDeclaration(i int) bool {
	switch sp.Tokens.Kind(i) {
	case lex.Word, '@':
		return !sp.isContinuation(i)
	case '#', '$':
		return true
	case '[':
		return sp.rules.NeedsSemicolons
	}
	return false
}

// isPrimaryConstructor reports whether a class header continues at next, as with Kotlin's "private constructor".
func (sp DeclarationSplitter) isPrimaryConstructor(last, next int, state *scanState) bool {
	t := sp.Tokens
	followsName := t.HasKind(last, "w>") && t.Is(state.prefixEnd, "class")
	return followsName && t.Is(sp.skipPrefix(next, len(t.List)), "constructor")
}

// isContinuation reports whether token i is a keyword, such as "else", that continues a declaration.
func (sp DeclarationSplitter) isContinuation(i int) bool {
	t := sp.Tokens
	isName := t.HasKind(i+1, "=.") && !t.Is(i, "get", "end")
	return sp.rules.ContinuationWords.ContainsToken(t, i) && !isName
}

// needsNextLine reports whether last, the final token of a line, requires more, as an operator or "if (a)" does.
func (sp DeclarationSplitter) needsNextLine(last int) bool {
	t := sp.Tokens
	switch shape := t.Kind(last); shape {
	case lex.Word:
		return sp.rules.NonFinalWords.ContainsToken(t, last)
	case ')':
		return sp.rules.Placeholder == "" && t.Is(t.GetMatch(last)-1, "if", "for", "while")
	case '>':
		return t.IsAdjacent(last) && t.HasKind(last-1, "=-")
	case '+', '-':
		return t.Kind(last-1) != shape
	case '?', '!':
		return !t.IsAdjacent(last)
	case '*':
		return t.Kind(last-1) != '.' && !t.Is(last-1, "import")
	case '.':
		return t.Kind(last-1) != '.' && !sp.rules.IsShell
	case '|', '&':
		return true
	default:
		return lex.IsOneOf(shape, ",=:</%^") && !sp.rules.IsShell
	}
}

// maxPrefixItems bounds the scan over annotations and modifiers. Beyond it, a declaration may be split in two and is
// then recovered from its keyword.
const maxPrefixItems = 200

// skipPrefix returns the index after the annotations and modifiers that start at i.
func (sp DeclarationSplitter) skipPrefix(i, limit int) int {
	t := sp.Tokens
	for range maxPrefixItems {
		next := sp.skipAnnotation(i)
		if next == i && sp.isPrefixWord(i) {
			next = i + 1
			takesArgument := t.Is(i, sp.grammar.ModifiersWithArgument...) || sp.rules.PrefixWords.ContainsToken(t, i)
			if takesArgument && t.Kind(next) == '(' {
				next = sp.Nesting.FindEnd(next)
			}
		}
		if next == i || next >= limit {
			break
		}
		i = sp.Nesting.SkipHidden(next)
	}
	return i
}

func (sp DeclarationSplitter) isPrefixWord(i int) bool {
	t := sp.Tokens
	return t.Kind(i) == lex.Word && (t.Is(i, sp.grammar.Modifiers...) || sp.rules.PrefixWords.ContainsToken(t, i))
}

// skipAnnotation returns the token after "@a.b(c)", "#[a]" or "[A]" at i, or i if there is none.
func (sp DeclarationSplitter) skipAnnotation(i int) int {
	t := sp.Tokens
	switch {
	case t.Kind(i) == '#' && t.Kind(i+1) == '[':
		return sp.Nesting.FindEnd(i + 1)
	case t.Kind(i) == '[' && sp.rules.TypePrecedesName && !sp.rules.HasInlineHTML:
		return sp.Nesting.FindEnd(i)
	case t.Kind(i) != '@' || sp.rules.HasHereDocuments || t.Is(i+1, "interface"):
		return i
	}
	end := sp.Nesting.FindEnd(i + 1)
	for t.IsAdjacent(end) && t.HasKind(end, "w.:([<>") {
		end = sp.Nesting.FindEnd(end)
	}
	if t.Kind(end) == '(' && sp.rules.NeedsSemicolons {
		end = sp.Nesting.FindEnd(end)
	}
	return end
}

func (sp DeclarationSplitter) hasKeywordAfterPrefix(first int) bool {
	t := sp.Tokens
	keyword := sp.skipPrefix(first, len(t.List))
	return sp.rules.Keywords[string(t.Text(keyword))] != "" && t.Kind(keyword+1) == lex.Word
}

// block is the content of a declaration between braces or equivalent delimiters.
type block struct {
	opener int
	inside lex.TokenRange
}

// findBlock returns the block that token opener opens, or false if there is none or it is empty.
func (sp DeclarationSplitter) findBlock(opener int) (block, bool) {
	if sp.Nesting.ends[opener] == 0 {
		return block{}, false
	}
	find := FindBraceBlock
	if sp.rules.FindBlock != nil {
		find = sp.rules.FindBlock
	}
	inside, ok := find(sp.Nesting, opener)
	return block{opener: opener, inside: inside}, ok && !inside.IsEmpty()
}

// findElidedBlocks returns the outermost blocks in tokens for which shouldElide is true.
func (sp DeclarationSplitter) findElidedBlocks(tokens lex.TokenRange, shouldElide func(block) bool) (blocks []block) {
	for i := tokens.From; i < tokens.To; {
		b, ok := sp.findBlock(i)
		if ok && b.inside.To <= tokens.To && shouldElide(b) {
			blocks = append(blocks, b)
			i = b.inside.To - 1
		}
		i = sp.Nesting.SkipHidden(i + 1)
	}
	return blocks
}

// findLastVisible returns the last token of declaration that is visible to the parser.
func (sp DeclarationSplitter) findLastVisible(declaration lex.TokenRange) (last int) {
	for i := declaration.From; i < declaration.To; i = sp.Nesting.SkipGroup(i) {
		last = min(sp.Nesting.FindEnd(i), declaration.To) - 1
	}
	return last
}
