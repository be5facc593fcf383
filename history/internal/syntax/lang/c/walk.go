package c

// C and C++ are parsed one statement at a time; declarations, members and enumerators count as statements. The walk
// splits a block into statements by tokens (split.go). Each statement that the query needs is parsed alone, with its
// blocks emptied, inside scaffolding for its enclosing construct (statement.go). The parse gives the context inside
// each of those blocks, and the walk then descends into them.
//
// A macro that breaks the parser therefore affects one statement, and a function header is parsed once for all file
// versions that share it.

import (
	"cmp"
	"slices"

	"github.com/symhist/symhist/history/internal/syntax/extract"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/outline"
	"github.com/symhist/symhist/history/internal/syntax/summary"
	"github.com/symhist/symhist/history/internal/syntax/treesitter"
)

// walker walks the tokens of one file in order, for one query.
type walker struct {
	query        *outline.Query
	tokens       *lex.Tokens
	splitter     statementScanner
	branches     branchTracker
	unchanged    statementCounts
	labeledCount int // number of targets labeled so far
	depth        int // nesting depth of blocks and windows
}

func newWalker(q *outline.Query) *walker {
	t := q.Tokens()
	return &walker{query: q, tokens: t, splitter: statementScanner{tokens: t, budget: q.Budget}}
}

// statementSplitter is the outline.StatementSplitter of C and C++.
type statementSplitter struct {
	// unchanged contains the statements that get a placeholder in the outline instead of being parsed.
	unchanged statementCounts
}

// Run implements outline.Splitter.
func (s statementSplitter) Run(q *outline.Query) error {
	w := newWalker(q)
	w.unchanged = s.unchanged
	if q.Outline != nil {
		collectMacros(q)
	}
	return w.walkFile(extract.Context{}, w.getFullRange())
}

func (w *walker) getFullRange() lex.TokenRange { return lex.TokenRange{To: len(w.tokens.List)} }

// walkFile reads all live tokens, and then the shadowed branches within branchBounds.
func (w *walker) walkFile(enclosing extract.Context, branchBounds lex.TokenRange) error {
	w.findBranches(branchBounds)
	if err := w.readBlock(w.getFullRange(), enclosing); err != nil {
		return err
	}
	for _, win := range w.branches.windows {
		if err := w.readWindow(win); err != nil {
			return err
		}
	}
	if w.query.Budget.IsExceeded() {
		return treesitter.ErrBudgetExceeded
	}
	return nil
}

// readBlock reads the statements of a file, or those between two braces.
func (w *walker) readBlock(block lex.TokenRange, enclosing extract.Context) error {
	if w.depth > outline.MaxBlockDepth {
		return outline.ErrTooDeep
	}
	w.depth++
	defer func() { w.depth-- }()

	var visited boundaries
	w.branches.visitBoundary(boundary{token: block.From, context: enclosing}, &visited)
	for first := w.splitter.findNextLive(block.From); first < block.To && w.needsRemainder(block, enclosing); {
		if w.isPastRange(first, enclosing) {
			break
		}
		tokens, kind := w.splitter.findStatement(first, block.To, enclosing)
		if w.query.Budget.IsExceeded() {
			return treesitter.ErrBudgetExceeded
		}
		w.labelByTokens(w.tokens.Start(first), enclosing)
		if kind == accessLabel {
			enclosing.Access = cmp.Or(parseAccessLabel(w.tokens, first), enclosing.Access)
		}
		if err := w.readStatement(tokens, kind, enclosing); err != nil {
			return err
		}
		w.branches.visitBoundary(boundary{token: tokens.To, context: enclosing}, &visited)
		first = w.splitter.findNextLive(tokens.To)
	}
	w.branches.visitBoundary(boundary{token: block.To, context: enclosing}, &visited)
	w.labelByTokens(w.tokens.Start(block.To), enclosing)
	return nil
}

// needsAllStatements reports whether every statement in enclosing may define something that the query lists.
func (w *walker) needsAllStatements(enclosing extract.Context) bool {
	if w.query.Summary != nil && !w.query.SkipsBodies {
		return true
	}
	isCodeOnly := enclosing.Construct == extract.InBody || enclosing.Construct == extract.InData
	return w.query.Outline != nil && !enclosing.Local && !isCodeOnly
}

// needsRemainder reports whether the query needs anything from the rest of block.
func (w *walker) needsRemainder(block lex.TokenRange, enclosing extract.Context) bool {
	if w.needsAllStatements(enclosing) || w.hasUnlabeledTarget(w.tokens.Start(block.To)) {
		return true
	}
	return w.branches.hasPending(block.To) || w.branches.hasAwaitingWindow(block.From)
}

// hasUnlabeledTarget reports whether a target before offset has no label yet.
func (w *walker) hasUnlabeledTarget(offset int) bool {
	targets := w.query.Targets
	return w.labeledCount < len(targets) && targets[w.labeledCount] < offset
}

// labelByTokens labels the remaining targets that precede the offset before, without a parse.
func (w *walker) labelByTokens(before int, enclosing extract.Context) {
	for w.hasUnlabeledTarget(before) {
		w.labelNextTarget(outline.Label{Scope: enclosing.Scope, Container: enclosing.Container})
	}
}

// labelByParse labels the targets that precede the offset before. They are in s but outside its blocks.
func (w *walker) labelByParse(before int, s *statement, parsed outline.ParsedExcerpt) {
	for w.hasUnlabeledTarget(before) {
		offset := w.query.Targets[w.labeledCount]
		label := parsed.GetLabel(offset)
		if s.isFunctionMacro(offset) {
			label.Role = summary.Reference
			label.Kind = ""
		}
		label.Unparsed = label.Role == summary.Reference && w.mayBeMissedName(offset, s, parsed)
		w.labelNextTarget(label)
	}
}

// mayBeMissedName reports whether the word at offset is in an unparsed range, in a position valid for a name.
func (w *walker) mayBeMissedName(offset int, s *statement, parsed outline.ParsedExcerpt) bool {
	if !parsed.Facts.HasError || parsed.Enclosing.Local || !mayDeclare(s, parsed.Enclosing) {
		return false
	}
	t := w.tokens
	word := t.FindIndex(offset)
	isInParentheses := t.Kind(t.FindEnclosing(word)) == '('
	if word == len(t.List) || !t.List[word].IsActive() || isInParentheses || !outline.MayBeDefinedName(t, word) {
		return false
	}
	position, _ := parsed.Excerpt.MapToPosition(offset)
	containsWord := func(x treesitter.Extent) bool { return x.Contains(position) }
	return !hasLocatedError(parsed.Facts) || slices.ContainsFunc(parsed.Facts.Unparsed, containsWord)
}

func mayDeclare(s *statement, enclosing extract.Context) bool {
	return enclosing.Construct != extract.InBody && enclosing.Construct != extract.InData && s.functionMacro < 0
}

// hasLocatedError reports whether the parser found a definition in the excerpt and also located the syntax error.
func hasLocatedError(f *extract.Facts) bool { return len(f.Definitions) > 0 && len(f.Unparsed) > 0 }

func (w *walker) labelNextTarget(label outline.Label) {
	q := w.query
	q.Labels[w.labeledCount] = refineLabel(w.tokens, q.Targets[w.labeledCount], label)
	w.labeledCount++
}

// readStatement parses a statement if the query needs it.
func (w *walker) readStatement(tokens lex.TokenRange, kind statementKind, enclosing extract.Context) error {
	if w.isOutsideRange(tokens) && !w.isRequiredUsing(tokens.From, enclosing) {
		return nil
	}
	if isExport(w.tokens, tokens.From, enclosing) {
		enclosing.Access = exportedAccess
	}
	switch kind {
	case accessLabel, opaqueStatement:
		return nil
	case moduleStatement:
		w.readModuleStatement(tokens, enclosing)
		return nil
	case exportBlock:
		return w.readBlock(lex.TokenRange{From: tokens.From + 2, To: tokens.To - 1}, enclosing)
	default:
	}
	start, end := w.tokens.Start(tokens.From), w.tokens.End(tokens.To-1)
	isNeeded := w.needsAllStatements(enclosing) && w.query.MayAffectName(start, end)
	if isNeeded && enclosing.Construct == extract.InFile && w.skipUnchanged(tokens, kind, enclosing) {
		return nil
	}
	hasBranch := w.branches.hasPending(tokens.To)
	if !isNeeded && !hasBranch && !w.hasUnlabeledTarget(end) {
		return nil
	}
	s := w.splitter.newStatement(tokens, kind)
	needsOnlyScope := enclosing.Construct == extract.InBody && !hasBranch && w.canLabelByTokens(end)
	if needsOnlyScope && !s.mayChangeScope() {
		return nil
	}
	return w.parseStatement(s, enclosing)
}

// canLabelByTokens reports whether the targets of a body before the offset end can be labeled without a parse.
func (w *walker) canLabelByTokens(end int) bool {
	q := w.query
	if q.ScopesOnly {
		return true
	}
	if q.Outline != nil {
		return false
	}
	for _, offset := range q.Targets[w.labeledCount:] {
		if offset >= end {
			break
		}
		if !isPlainMember(w.tokens, w.tokens.FindIndex(offset)) {
			return false
		}
	}
	return true
}

// parseStatement parses s and descends into its blocks.
func (w *walker) parseStatement(s *statement, enclosing extract.Context) error {
	parsed, err := w.query.ParseExcerpt(s.buildExcerpt(enclosing), enclosing)
	if err == nil && parsed.Facts.HasError && s.kind == regularStatement {
		s, parsed, err = w.reparseReduced(s, parsed)
	}
	if err != nil {
		return err
	}
	if w.query.Outline != nil {
		w.collectDefinitions(s, parsed)
	}
	for _, open := range s.blocks {
		w.labelByParse(w.tokens.Start(open), s, parsed)
		block := lex.TokenRange{From: open + 1, To: s.findCloser(open)}
		if w.isOutsideRange(block) {
			continue
		}
		if err := w.readBlock(block, w.findBlockContext(open, s, parsed)); err != nil {
			return err
		}
	}
	w.labelByParse(w.tokens.End(s.end-1), s, parsed)
	return nil
}

func (w *walker) collectDefinitions(s *statement, parsed outline.ParsedExcerpt) {
	q := w.query
	first := len(q.Outline.Definitions)
	q.CollectDefinitions(parsed, func(d *extract.RawDefinition, parts extract.DefinitionParts) extract.DefinitionParts {
		if s.isFunctionMacro(parsed.Excerpt.MapToOffset(d.WordStart)) {
			return extract.DefinitionParts{}
		}
		parts.IsAttributeMacro = s.isAttribute
		if d.Whole.Start == parsed.Excerpt.ContentStart { // include leading macros hidden from the parser
			parts.Whole.From = s.indexes[0]
		}
		for parts.Body.IsEmpty() && s.isAttribute(parts.Whole.To) { // and those after an enumerator
			parts.Whole.To++
		}
		return parts
	})
	w.recordUnlocatedError(s, parsed)
	if q.Summary != nil {
		for _, d := range q.Outline.Definitions[first:] {
			details := &q.Summary.Summary.Details[d.DetailsIndex]
			details.Modifiers = joinAttributes(details.Modifiers)
		}
	}
}

// recordUnlocatedError marks the whole header of a declaration with a syntax error as unparsed, unless the parser found
// a name and located the error. Otherwise any word in it may be a missed name.
func (w *walker) recordUnlocatedError(s *statement, parsed outline.ParsedExcerpt) {
	if !parsed.Facts.HasError || hasLocatedError(parsed.Facts) || !mayDeclare(s, parsed.Enclosing) {
		return
	}
	last := s.end - 1
	if len(s.blocks) > 0 {
		last = s.blocks[0]
	}
	found := w.query.Outline
	found.Unparsed = append(found.Unparsed, [2]int{w.tokens.Start(s.indexes[0]), w.tokens.End(last)})
}

// findBlockContext returns the context inside the block of s that starts at the brace open.
func (w *walker) findBlockContext(open int, s *statement, parsed outline.ParsedExcerpt) extract.Context {
	enclosing := parsed.Enclosing
	if isRequirement := opensRequirements(w.tokens, open); isRequirement || s.isBlanked(open) {
		inside := extract.Context{Scope: enclosing.Scope, Container: enclosing.Container, Construct: extract.InBody,
			Local: true}
		if isRequirement {
			inside.Construct = extract.InData // both contain only expressions
		}
		return inside
	}
	position, _ := parsed.Excerpt.MapToPosition(w.tokens.Start(open))
	innermost := parsed.Facts.FindRegion(position)
	inside := innermost.Context.MergeOuter(enclosing)
	if innermost.Extent.Start == position {
		return inside
	}
	// No region starts at the brace, so the parser did not recognize the block. Fall back to the preceding tokens.
	h := w.splitter.parseBlockHeader(s.indexes[0], open)
	switch {
	case h.keyword == "enum":
		inside.Construct = extract.InEnum
	case h.keyword == "namespace":
		inside.Construct = extract.InFile
		inside.Container = extract.JoinNames(enclosing.Container, h.name)
	case h.keyword != "":
		inside.Container = enclosing.Container
		inside.EnterClass(h.name)
	case w.tokens.Kind(open-1) == '=' || enclosing.Construct == extract.InData:
		inside.Construct = extract.InData
	case enclosing.Construct == extract.InBody:
		inside.Construct = extract.InBody
	default: // a function
		inside.Construct = extract.InBody
		inside.Scope = cmp.Or(inside.Scope, h.name)
		inside.Local = true
	}
	return inside
}
