package outline

import (
	"bytes"
	"cmp"
	"maps"
	"slices"

	"github.com/symhist/symhist/history/internal/syntax/extract"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/summary"
	"github.com/symhist/symhist/history/internal/syntax/treesitter"
)

// SummaryBuilder accumulates a summary from the excerpts of a file, and finally links its parts.
type SummaryBuilder struct {
	file    *lex.File
	Summary summary.Summary
	// Hoisted maps the details index of a hoisted definition to the kind of its target scope.
	Hoisted map[int]summary.ScopeKind
}

func newSummaryBuilder(file *lex.File) *SummaryBuilder {
	whole := summary.Scope{Kind: summary.FileScope, Range: summary.Range{End: len(file.Text)}}
	initial := summary.Summary{Scopes: []summary.Scope{whole}, Details: []summary.Details{{}}}
	return &SummaryBuilder{file: file, Summary: initial, Hoisted: map[int]summary.ScopeKind{}}
}

// AddDetails adds details to the summary, and returns their index.
func (b *SummaryBuilder) AddDetails(details summary.Details) int {
	b.Summary.Details = append(b.Summary.Details, details)
	return len(b.Summary.Details) - 1
}

// excerptSummarizer turns the summary facts of one excerpt into parts of a summary.
type excerptSummarizer struct {
	query     *Query
	parsed    ParsedExcerpt
	converted map[*extract.RawDetails]int // so that a scope and its owner share their details
}

// summarizeExcerpt adds parsed to the summary. Its definitions are already in the outline, from index first on.
func (q *Query) summarizeExcerpt(parsed ParsedExcerpt, first int) {
	s := excerptSummarizer{query: q, parsed: parsed, converted: map[*extract.RawDetails]int{}}
	s.addMarkedNames()
	facts := &parsed.Facts.Summary
	for _, d := range q.Outline.Definitions[first:] {
		position, _ := parsed.Excerpt.MapToPosition(d.NameStart)
		name := treesitter.NewRangeNode(position, position+int32(len(d.Name)))
		if raw := facts.Details[extract.SkipSigils(parsed.Excerpt.Text, name)]; raw != nil {
			s.fillDetails(d.DetailsIndex, raw)
		}
	}

	fileSummary := &q.Summary.Summary
	fileSummary.Package = cmp.Or(fileSummary.Package, facts.PackageName)
	fileSummary.HasExportList = fileSummary.HasExportList || facts.HasExportList
	fileSummary.Imports = s.appendImports(fileSummary.Imports, facts.Imports)
	fileSummary.Exports = s.appendImports(fileSummary.Exports, facts.Exports)
	for _, scope := range facts.Scopes {
		index, isConverted := s.converted[scope.Details]
		if !isConverted {
			index = q.Summary.AddDetails(summary.Details{})
			s.fillDetails(index, scope.Details)
		}
		if covered := s.convertExtent(scope.Extent); q.OwnsOffset(covered.Start) {
			fileSummary.Scopes = append(fileSummary.Scopes,
				summary.Scope{Kind: scope.Kind, Range: covered, DetailsIndex: index})
		}
	}
}

// addMarkedNames adds the names that are marked as definitions but have no RawDefinition, such as locals.
func (s excerptSummarizer) addMarkedNames() {
	facts, e := s.parsed.Facts, s.parsed.Excerpt
	recorded := map[int32]bool{}
	for _, d := range facts.Definitions {
		name := treesitter.NewRangeNode(d.WordStart, d.WordStart+int32(len(d.Name)))
		recorded[extract.SkipSigils(e.Text, name)] = true
	}
	for _, start := range slices.Sorted(maps.Keys(facts.Marks)) { // sorted for deterministic details indexes
		m := facts.Marks[start]
		if m.Kind == summary.KindCall {
			s.addCall(treesitter.Extent{Start: start, End: m.End})
		}
		if m.Role == summary.Reference || recorded[start] {
			continue
		}
		enclosing := facts.FindRegion(start).Context.MergeOuter(s.parsed.Enclosing)
		s.query.Outline.Definitions = append(s.query.Outline.Definitions, summary.Definition{
			Name:         string(lex.ToUTF8(e.Text[start:m.End])),
			Kind:         m.Kind,
			Container:    enclosing.Container,
			Role:         m.Role,
			Local:        true,
			Start:        e.MapToOffset(start),
			NameStart:    e.MapToOffset(start),
			End:          e.mapContentEnd(m.End),
			DetailsIndex: s.query.Summary.AddDetails(summary.Details{}),
		})
	}
}

func (s excerptSummarizer) addCall(word treesitter.Extent) {
	if offset := s.convertExtent(word).Start; s.query.OwnsOffset(offset) {
		summary := &s.query.Summary.Summary
		summary.CallOffsets = append(summary.CallOffsets, offset)
	}
}

func (s excerptSummarizer) fillDetails(index int, from *extract.RawDetails) {
	s.converted[from] = index
	details := &s.query.Summary.Summary.Details[index]
	details.Modifiers = append(details.Modifiers, from.Modifiers...)
	details.Type = s.convertType(from.DeclaredType)
	details.Receiver = s.convertType(from.Receiver)
	details.TypeParameters = s.convertParameters(from.TypeParameters)
	details.Parameters = s.convertParameters(from.Parameters)
	details.Initializer = summary.Initializer{
		Range:         s.convertExtent(from.Value),
		TuplePosition: from.TuplePosition,
		Member:        from.ValueMember,
		IsIterated:    from.IsIterated,
		Iota:          from.Iota,
	}
	for _, thrown := range from.Throws {
		details.Throws = append(details.Throws, s.convertType(thrown))
	}
	for _, result := range from.Results {
		details.Results = append(details.Results, s.convertType(result))
	}
	for _, raw := range from.Supertypes {
		supertype := summary.Supertype{Relation: raw.Relation, Type: s.convertType(raw.TypeExpr),
			IsPrivate: raw.IsPrivate}
		details.Supertypes = append(details.Supertypes, supertype)
	}
	if from.VisibleFrom > 0 {
		details.VisibleFrom = s.parsed.Excerpt.mapEndToOffset(from.VisibleFrom) + s.query.Shift
	}
	if from.HoistTo != "" {
		s.query.Summary.Hoisted[index] = from.HoistTo
	}
}

func (s excerptSummarizer) convertParameters(rawParameters []extract.RawParameter) (parameters []summary.Parameter) {
	for _, raw := range rawParameters {
		p := summary.Parameter{
			Name:    raw.Name,
			Type:    s.convertType(raw.DeclaredType),
			Default: s.convertExtent(raw.DefaultValue),
			Flags:   raw.Flags,
		}
		if !p.Default.IsEmpty() {
			p.Flags |= summary.Optional
		}
		parameters = append(parameters, p)
	}
	return parameters
}

func (s excerptSummarizer) appendImports(imports []summary.Import, rawImports []extract.RawImport) []summary.Import {
	for _, raw := range rawImports {
		raw.Imported.Range = s.convertExtent(raw.Extent)
		if s.query.OwnsOffset(raw.Imported.Range.Start) {
			imports = append(imports, raw.Imported)
		}
	}
	return imports
}

func (s excerptSummarizer) convertExtent(x treesitter.Extent) summary.Range {
	if x.IsEmpty() {
		return summary.Range{}
	}
	e, shift := s.parsed.Excerpt, s.query.Shift
	return summary.Range{Start: e.MapToOffset(x.Start) + shift, End: e.mapEndToOffset(x.End) + shift}
}

func (s excerptSummarizer) convertType(p extract.RawType) summary.TypeExpr {
	if len(p) == 0 {
		return summary.TypeExpr{}
	}
	t, e := s.query.Tokens(), s.parsed.Excerpt
	var indexes []int
	for _, x := range p {
		end := e.mapEndToOffset(x.End)
		for i := t.FindIndex(e.MapToOffset(x.Start)); t.Start(i) < min(end, len(t.File.Text)); i++ {
			indexes = append(indexes, i)
		}
	}
	whole := treesitter.Extent{Start: p[0].Start, End: p[len(p)-1].End}
	return summary.TypeExpr{Text: extract.FormatTokens(t, indexes), Range: s.convertExtent(whole)}
}

// finalizeSummary completes the summary with the definitions in found.
func (b *SummaryBuilder) finalizeSummary(found *Outline) *summary.Summary {
	s := &b.Summary
	s.Definitions = found.Definitions
	s.UnparsedLines = found.ListUnparsedLines(b.file)
	slices.Sort(s.CallOffsets)
	s.CallOffsets = slices.Compact(s.CallOffsets)
	b.linkScopes()
	for n := range s.Definitions {
		b.assignScope(n)
	}
	for _, list := range [][]summary.Import{s.Imports, s.Exports} {
		slices.SortStableFunc(list, func(a, b summary.Import) int { return a.Range.Start - b.Range.Start })
		for n := range list {
			list[n].ScopeIndex = s.FindScope(list[n].Range.Start)
		}
	}
	return s
}

func (b *SummaryBuilder) linkScopes() {
	s := &b.Summary
	slices.SortStableFunc(s.Scopes[1:], func(a, b summary.Scope) int {
		return cmp.Or(a.Range.Start-b.Range.Start, b.Range.End-a.Range.End)
	})
	owners := map[int]int{}
	for n, d := range s.Definitions {
		owners[d.DetailsIndex] = n
	}
	for n := range s.Scopes {
		scope := &s.Scopes[n]
		scope.Parent = s.FindOpenAncestor(n-1, scope.Range.Start)
		scope.Owner = summary.NoIndex
		if owner, found := owners[scope.DetailsIndex]; found {
			scope.Owner = owner
		}
	}
}

// assignScope sets the scope in which the definition at the given index is visible.
func (b *SummaryBuilder) assignScope(definition int) {
	s := &b.Summary
	d := &s.Definitions[definition]
	kind, isHoisted := b.Hoisted[d.DetailsIndex]
	n := s.FindScope(d.NameStart)
	for n > 0 && (s.Scopes[n].Owner == definition || isHoisted && s.Scopes[n].Kind != kind) {
		n = s.Scopes[n].Parent
	}
	details := &s.Details[d.DetailsIndex]
	details.ScopeIndex = n
	details.VisibleFrom = max(details.VisibleFrom, s.Scopes[n].Range.Start)
}

// ListUnparsedLines returns the distinct 1-based lines of file on which an unparsed range starts.
func (o *Outline) ListUnparsedLines(file *lex.File) (lines []int) {
	starts := make([]int, len(o.Unparsed))
	for n, unparsed := range o.Unparsed {
		starts[n] = min(unparsed[0], len(file.Text))
	}
	slices.Sort(starts)
	line, counted := 1, 0
	for _, start := range starts {
		line += bytes.Count(file.Text[counted:start], []byte("\n"))
		counted = start
		lines = append(lines, line)
	}
	return slices.Compact(lines)
}

// NewEmptySummary returns a summary that has only the scope of file.
func NewEmptySummary(file *lex.File) *summary.Summary {
	return newSummaryBuilder(file).finalizeSummary(&Outline{})
}

// BuildSummary runs q and returns the file's summary, which is empty on error.
func (q *Query) BuildSummary() (*summary.Summary, error) {
	q.Summary = newSummaryBuilder(q.File)
	found, err := q.BuildOutline()
	if err != nil {
		return NewEmptySummary(q.File), err
	}
	return q.Summary.finalizeSummary(found), nil
}
