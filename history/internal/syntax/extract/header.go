package extract

import (
	"bytes"
	"math"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// DefinitionParts is the extents of a RawDefinition as token ranges of the file, including pruned tokens.
type DefinitionParts struct {
	Tokens                               *lex.Tokens
	Whole, QualifiedName, Body, Excluded lex.TokenRange
	IsStatic                             bool // as in RawDefinition
	// IsAttributeMacro, if set, reports whether token belongs to an attribute macro.
	IsAttributeMacro func(token int) bool
}

// CompleteDefinition fills in the fields of d that come from its tokens, and returns the comment that precedes it.
func (g *Extractor) CompleteDefinition(d *summary.Definition, parts DefinitionParts,
	enclosing Context) (comment []byte) {
	t := parts.Tokens
	if g.FindAttributesStart != nil {
		parts.Whole.From = g.FindAttributesStart(t, parts.Whole.From)
	}
	d.Start = int(t.List[parts.Whole.From].Start)
	d.End = t.End(parts.Whole.To - 1)

	bodyLength := max(0, parts.Body.To-parts.Body.From)
	d.BodyHashes = t.AppendCanonical(make([]uint64, 0, bodyLength), parts.Body.From, parts.Body.From+bodyLength)

	h := parseHeader(g, parts, d.Kind)
	d.SignatureHashes = h.signatureHashes
	d.ModifierHashes = h.modifierHashes
	d.ModifierWords = h.modifiers
	d.ParameterTypesHash = hashParameterTypes(g, parts, d.Kind)
	d.Signature = formatTruncated(t, h.displayTokens, maxSignatureLength)
	d.Public = g.IsPublic(d, h.modifiers, enclosing)
	comment = findLeadingComment(t, parts.Whole.From)
	d.Deprecated = slices.ContainsFunc(h.modifiers, isDeprecationModifier) || hasDeprecationNote(comment, parts)
	return comment
}

// header is the classified tokens before a definition's body. In "@Test public int f(int a)", the signature hashes
// cover "int (int a)", the modifiers are "@Test" and "public", and all but "@Test" is displayed.
type header struct {
	signatureHashes []uint64
	modifiers       []string
	modifierHashes  []uint64
	displayTokens   []int // the tokens of the signature
}

func parseHeader(g *Extractor, parts DefinitionParts, kind summary.Kind) header {
	t := parts.Tokens
	var h header
	if parts.IsStatic {
		h.modifiers = []string{"static"}
		h.modifierHashes = []uint64{xxhash.Sum64String("static")}
	}
	end := parts.findHeaderEnd()
	// All tokens of a macro are in a directive. A directive in any other header is not part of the definition.
	ownFlags := t.List[parts.Whole.From].Flags & inactiveFlags
	for i := parts.Whole.From; i < end; {
		item := lex.TokenRange{From: i, To: i + 1}
		annotationEnd := parts.findAnnotationEnd(g, i)
		switch {
		case t.List[i].Flags&inactiveFlags != ownFlags:
		case parts.Excluded.Contains(i):
			if kind == summary.KindMethod { // Go's receiver
				h.addDisplayTokens(item)
			}
		case parts.QualifiedName.Contains(i):
			h.addDisplayTokens(item)
		case annotationEnd > i:
			item.To = annotationEnd
			h.addModifier(t, item)
		case parts.isOptionalParenthesis(g, i):
			h.addDisplayTokens(item)
		case parts.isModifier(g, i):
			if t.Is(i, g.ModifiersWithArgument...) && t.Kind(i+1) == '(' {
				item.To = t.SkipBrackets(i + 1)
			}
			if t.Kind(i+1) == '-' && t.Is(i+2, g.Modifiers...) { // non-sealed
				item.To = i + 3
			}
			h.addModifier(t, item)
			h.addDisplayTokens(item)
		default:
			// Treat a bracketed group as one item, so that a parameter's "final" is not attributed to the function.
			brackets := lex.TokenRange{From: i, To: t.SkipBrackets(i)}
			if t.List[i].IsOpener() && !brackets.Contains(parts.QualifiedName.From) {
				item.To = min(brackets.To, end)
			}
			h.signatureHashes = t.AppendCanonical(h.signatureHashes, item.From, item.To)
			h.addDisplayTokens(item)
		}
		i = item.To
	}
	return h
}

func (p DefinitionParts) isModifier(g *Extractor, i int) bool {
	return p.Tokens.Is(i, g.Modifiers...) && (i < p.QualifiedName.From || !g.ModifiersPrecedeName)
}

// isOptionalParenthesis reports whether token i is one of the optional parentheses directly after the name.
func (p DefinitionParts) isOptionalParenthesis(g *Extractor, i int) bool {
	open := p.QualifiedName.To
	return g.HasOptionalParentheses && p.Tokens.Kind(open) == '(' && (i == open || i == p.Tokens.GetMatch(open))
}

func (h *header) addDisplayTokens(tokens lex.TokenRange) {
	for i := tokens.From; i < tokens.To; i++ {
		h.displayTokens = append(h.displayTokens, i)
	}
}

func (h *header) addModifier(t *lex.Tokens, tokens lex.TokenRange) {
	h.modifierHashes = t.AppendCanonical(h.modifierHashes, tokens.From, tokens.To)
	h.modifiers = append(h.modifiers, string(t.File.Text[t.Start(tokens.From):t.End(tokens.To-1)]))
}

// HasModifier reports whether modifiers contains any of words.
func HasModifier(modifiers []string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(modifiers, word) })
}

// findHeaderEnd returns the index after the header, excluding punctuation that ends it or introduces the body.
func (p DefinitionParts) findHeaderEnd() int {
	end := p.Whole.To
	if !p.Body.IsEmpty() {
		end = p.Body.From
	}
	for end > p.QualifiedName.To {
		last := p.Tokens.Kind(end - 1)
		endsArrow := last == '>' && p.Tokens.Kind(end-2) == '='
		if !lex.IsOneOf(last, ";=:,") && !endsArrow {
			break
		}
		end--
	}
	return end
}

// findAnnotationEnd returns the end of the annotation, attribute or decorator at token i, or i if there is none.
func (p DefinitionParts) findAnnotationEnd(g *Extractor, i int) int {
	t := p.Tokens
	switch shape := t.Kind(i); {
	case p.IsAttributeMacro != nil && p.IsAttributeMacro(i):
		return i + 1
	case shape == '@' && i+1 < p.QualifiedName.From && !t.Is(i+1, "interface"):
		return p.findDecoratorEnd(i)
	case g.FindAttributeEnd != nil:
		return g.FindAttributeEnd(p, i)
	}
	return i
}

// FindHashAttributeEnd implements Extractor.FindAttributeEnd for the "#[name]" syntax.
func FindHashAttributeEnd(header DefinitionParts, i int) int {
	if header.Tokens.Kind(i) == '#' && header.Tokens.Kind(i+1) == '[' {
		return header.Tokens.SkipBrackets(i + 1)
	}
	return i
}

// findDecoratorEnd returns the end of "@name", "@get:a.b" or "@name(...)".
func (p DefinitionParts) findDecoratorEnd(atSign int) int {
	end := atSign + 2
	for end+1 < p.QualifiedName.From && p.Tokens.HasKind(end, ".:") {
		end += 2
	}
	if p.Tokens.Kind(end) == '(' {
		return p.Tokens.SkipBrackets(end)
	}
	return end
}

// maxSignatureLength is in bytes. A longer signature is truncated for display, but its hashes cover all of it.
const maxSignatureLength = 1000

// FormatTokens formats the tokens at indexes on one line, with conventional spacing.
func FormatTokens(t *lex.Tokens, indexes []int) string {
	return formatTruncated(t, indexes, math.MaxInt)
}

func formatTruncated(t *lex.Tokens, indexes []int, maxLength int) string {
	var line []byte
	for n, i := range indexes {
		if len(line) > maxLength {
			return string(lex.ToUTF8(line)) + " …"
		}
		shape := t.Kind(i)
		if shape == ',' && t.Kind(i+1) == ')' {
			continue
		}
		if len(line) > 0 {
			wasJoined := indexes[n-1] == i-1 && t.IsAdjacent(i)
			adjoinsBracket := lex.IsOneOf(line[len(line)-1], "([") || lex.IsOneOf(shape, ")],")
			if !wasJoined && !adjoinsBracket {
				line = append(line, ' ')
			}
		}
		text := t.Text(i)
		if shape == lex.Literal { // which may span lines
			text = bytes.Join(bytes.Fields(text), []byte(" "))
		}
		line = append(line, text...)
	}
	return string(lex.ToUTF8(line))
}

// inactiveFlags are the flags of the tokens that are not lex.Token.IsActive.
const inactiveFlags = lex.InDirective | lex.Shadowed
