package outline

import (
	"bytes"
	"sort"

	"github.com/symhist/symhist/history/internal/syntax/extract"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/summary"
	"github.com/symhist/symhist/history/internal/syntax/treesitter"
)

// CollectDefinitions adds an excerpt's definitions to the outline. adjust, if set, corrects the parts of each one, and
// returns empty parts to omit it.
func (q *Query) CollectDefinitions(parsed ParsedExcerpt,
	adjust func(*extract.RawDefinition, extract.DefinitionParts) extract.DefinitionParts) {
	e := parsed.Excerpt
	first := len(q.Outline.Definitions)
	q.Outline.HasSyntaxError = q.Outline.HasSyntaxError || parsed.Facts.HasError
	for _, unparsed := range parsed.Facts.Unparsed {
		end := min(e.mapEndToOffset(unparsed.End), len(q.File.Text)) // scaffolding may follow the file's last byte
		q.Outline.Unparsed = append(q.Outline.Unparsed, [2]int{min(e.MapToOffset(unparsed.Start), end-1), end})
	}
	for _, d := range parsed.Facts.Definitions {
		enclosing := d.Context.MergeOuter(parsed.Enclosing)
		nameStart := e.MapToOffset(d.WordStart)
		if enclosing.Local && !q.HasTarget(nameStart, nameStart+len(d.Name)) {
			continue
		}
		parts := newDefinitionParts(d, e, q.Tokens())
		if adjust != nil {
			parts = adjust(d, parts)
		}
		if parts.Whole.IsEmpty() {
			continue
		}
		q.AddDefinition(summary.Definition{
			Name:      d.Name,
			Kind:      d.Kind,
			Container: enclosing.Container,
			Role:      d.Role,
			Local:     enclosing.Local,
			NameStart: nameStart,
		}, parts, enclosing)
	}
	if q.Summary != nil {
		q.summarizeExcerpt(parsed, first)
	}
}

func newDefinitionParts(d *extract.RawDefinition, e *Excerpt, t *lex.Tokens) extract.DefinitionParts {
	findToken := func(position int32) int { return t.FindIndex(e.MapToOffset(position)) }
	findTokens := func(x treesitter.Extent) lex.TokenRange {
		end := e.mapEndToOffset(x.End)
		endIndex := sort.Search(len(t.List), func(i int) bool { return int(t.List[i].Start) >= end })
		return lex.TokenRange{From: findToken(x.Start), To: endIndex}
	}
	parts := extract.DefinitionParts{Tokens: t, Whole: findTokens(d.Whole), QualifiedName: findTokens(d.QualifiedName),
		IsStatic: d.IsStatic}
	if d.Body.IsEmpty() {
		parts.Body = lex.TokenRange{From: parts.Whole.To, To: parts.Whole.To}
	} else {
		parts.Body = findTokens(d.Body)
		parts.Whole.To = max(parts.Whole.To, parts.Body.To)
	}
	if !d.Excluded.IsEmpty() {
		parts.Excluded = lex.TokenRange{From: findToken(d.Excluded.Start), To: findToken(d.Excluded.End)}
	}
	return parts
}

// AddDefinition completes a definition from its tokens, and adds it to the outline.
func (q *Query) AddDefinition(d summary.Definition, parts extract.DefinitionParts, enclosing extract.Context) {
	comment := q.grammar.CompleteDefinition(&d, parts, enclosing)
	if q.Summary != nil {
		details := summary.Details{Modifiers: d.ModifierWords, Access: enclosing.Access}
		if len(bytes.TrimSpace(comment)) > 0 {
			end := d.Start + q.Shift
			details.DocComment = summary.Range{Start: end - len(comment), End: end}
		}
		d.DetailsIndex = q.Summary.AddDetails(details)
	}
	q.Outline.Definitions = append(q.Outline.Definitions, d)
}
