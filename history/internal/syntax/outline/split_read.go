package outline

import (
	"cmp"
	"slices"

	"github.com/symhist/symhist/history/internal/syntax/extract"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/summary"
	"github.com/symhist/symhist/history/internal/syntax/treesitter"
)

// These limits affect only the number of parses, never results. Sizes are in bytes.
const (
	// minElidedBlockSize keeps small blocks in their declaration, because they may be part of a name or a pattern.
	minElidedBlockSize = 80
	// maxInlineCodeSize is the most function code that is parsed at once, if all of it is needed.
	maxInlineCodeSize = 4 << 10
	// maxExpansions is how many times a declaration is reparsed with one more level of blocks that have no scaffold.
	// After that, all required blocks are included at once.
	maxExpansions = 2
)

// splitReader builds the tree of one file, for one query.
type splitReader struct {
	query    *Query
	tokens   *lex.Tokens
	splitter DeclarationSplitter
	rules    *SplitRules
	filter   declarationFilter
	depth    int

	// unparsed are the ranges that may hide a definition. tokenOnly are those labeled only from their tokens.
	unparsed, tokenOnly []treesitter.Extent
}

// blockContext describes the block that encloses a declaration.
type blockContext struct {
	block    lex.TokenRange
	scaffold *Scaffold
	// isLocal is set if nothing in the block is visible outside a function.
	isLocal bool
	// isInMacro is set if the block need not be valid code.
	isInMacro bool
}

// Run implements Splitter.
func (rules *SplitRules) Run(q *Query) error {
	t := q.Tokens()
	sp := DeclarationSplitter{Tokens: t, Nesting: newNesting(t, rules), grammar: q.grammar, rules: rules}
	r := &splitReader{query: q, tokens: t, splitter: sp, rules: rules, filter: newDeclarationFilter(q, sp)}
	declarations, err := r.readBlock(blockContext{block: lex.TokenRange{To: len(t.List)}, scaffold: rules.File})
	if err != nil {
		return err
	}
	root := &treesitter.Node{TypeName: rules.RootType, Named: true, End: int32(len(q.File.Text))}
	root.SetChildren(declarations)
	r.recordUnterminatedSpan()

	found := extract.RunRules(q.newFileInput(), root)
	found.Unparsed = r.unparsed
	found.HasError = len(r.unparsed) > 0
	q.applyFacts(found)
	r.refineLabels()
	return nil
}

// readBlock returns the nodes of the declarations in outer.block that the query needs.
func (r *splitReader) readBlock(outer blockContext) ([]*treesitter.Node, error) {
	if r.depth > MaxBlockDepth {
		return nil, ErrTooDeep
	}
	r.depth++
	defer func() { r.depth-- }()

	var needed []lex.TokenRange
	count := 0
	for declaration := range r.splitter.splitBlock(outer.block, outer.scaffold, false) {
		count++
		if r.filter.includesDeclaration(r.splitter, declaration, outer.isLocal) {
			needed = append(needed, declaration)
		}
	}
	if !r.query.Budget.TryCharge(count) {
		return nil, treesitter.ErrBudgetExceeded
	}
	if count > 1 && len(needed) == count && r.canParseTogether(outer) {
		together, err := r.parseInitial(lex.TokenRange{From: needed[0].From, To: outer.block.To}, outer)
		if err != nil {
			return nil, err
		}
		if together.isErrorFree() {
			return r.graftBlocks(together, TokenHeader{}, outer)
		}
	}
	return r.readDeclarations(needed, outer)
}

func (r *splitReader) canParseTogether(outer blockContext) bool {
	return !outer.scaffold.HasMembers && r.countBytes(outer.block) <= maxCachedTextSize
}

func (r *splitReader) countBytes(tokens lex.TokenRange) int {
	return r.tokens.End(tokens.To-1) - r.tokens.Start(tokens.From)
}

func (r *splitReader) readDeclarations(declarations []lex.TokenRange, outer blockContext) ([]*treesitter.Node, error) {
	var nodes []*treesitter.Node
	for _, declaration := range declarations {
		declarationNodes, err := r.readDeclaration(declaration, outer)
		if err != nil {
			return nil, err
		}
		nodes = append(nodes, declarationNodes...)
	}
	return nodes, nil
}

func (r *splitReader) readDeclaration(declaration lex.TokenRange, outer blockContext) ([]*treesitter.Node, error) {
	headers := HeaderParser{Splitter: r.splitter, Declaration: declaration}
	if r.rules.FindInlineItems != nil && !outer.isLocal {
		if opener, ok := r.rules.FindInlineItems(headers); ok {
			return r.readInlineItems(declaration, opener, outer)
		}
	}
	first, err := r.parseInitial(declaration, outer)
	if err != nil {
		return nil, err
	}
	if header := headers.parseByKeyword(); first.isErrorFree() && !r.isMisparsed(first, header, outer) {
		return r.graftBlocks(first, header, outer)
	}
	return r.recoverDeclaration(first, outer)
}

// readInlineItems reads the items of a construct such as Rust's "m! { fn f() {} }" as part of the enclosing block.
func (r *splitReader) readInlineItems(declaration lex.TokenRange, opener int,
	outer blockContext) ([]*treesitter.Node, error) {
	r.query.Budget.ChargeWork(declaration.To - declaration.From)
	r.recordUnmatched(parsePlan{tokens: lex.TokenRange{From: opener, To: opener + 1}})
	r.tokenOnly = append(r.tokenOnly, r.getExtent(lex.TokenRange{From: declaration.From, To: opener}))
	outer.block = lex.TokenRange{From: opener + 1, To: r.splitter.Nesting.FindContentEnd(opener)}
	outer.isInMacro = r.tokens.Kind(opener-1) == '!' || outer.isInMacro
	return r.readBlock(outer)
}

// parseAttempt is a parsePlan and the result of parsing it.
type parseAttempt struct {
	plan    parsePlan
	excerpt *Excerpt          // nil if the nesting is too deep to parse
	content treesitter.Extent // the part of the excerpt that is not scaffolding
	facts   *extract.Facts
}

func (a parseAttempt) isErrorFree() bool { return a.excerpt != nil && !a.facts.HasError }

// parseInitial parses declaration with its larger blocks elided, except for required blocks of function code.
func (r *splitReader) parseInitial(declaration lex.TokenRange, outer blockContext) (parseAttempt, error) {
	keepsCode := outer.isLocal && r.countBytes(declaration) <= maxInlineCodeSize
	shouldElide := func(b block) bool {
		isLarge := r.countBytes(b.inside) >= minElidedBlockSize || r.rules.Placeholder != ""
		isKept := keepsCode && r.filter.includesRange(b.inside, true)
		return isLarge && !isKept && !r.splitter.Nesting.isUnmatched(b.opener)
	}
	return r.executePlan(parsePlan{tokens: declaration, elided: r.findElidedBlocks(declaration, shouldElide)}, outer)
}

// findElidedBlocks returns the outermost blocks to elide, ignoring those whose opener Grammar.Rewrite changed.
func (r *splitReader) findElidedBlocks(tokens lex.TokenRange, shouldElide func(block) bool) []block {
	text, rewritten := r.query.File.Text, r.query.getParserText()
	return r.splitter.findElidedBlocks(tokens, func(b block) bool {
		offset := r.tokens.Start(b.opener)
		return text[offset] == rewritten[offset] && shouldElide(b)
	})
}

func (r *splitReader) executePlan(plan parsePlan, outer blockContext) (parseAttempt, error) {
	q, f := r.query, outer.scaffold
	if f.SelectOverride != nil {
		f = cmp.Or(f.SelectOverride(r.tokens, plan.tokens, outer.block), f)
	}
	a := parseAttempt{plan: plan}
	a.excerpt, a.content = writeExcerpt(r.splitter, q.getParserText(), plan, f)
	if a.excerpt == nil {
		return a, nil
	}
	var err error
	input := extract.Input{Extractor: &q.grammar.Extractor, Text: string(a.excerpt.Text), KeepsTree: true}
	a.facts, err = q.cache.getOrParse(input, q.Budget)
	return a, err
}

// elidedBlock is a block that was omitted from a parse attempt, with the context that the attempt's tree gives it.
type elidedBlock struct {
	block block
	// inside has no scaffold if the block can only be parsed within its declaration.
	inside   blockContext
	isNeeded bool
}

// describeElided determines the scaffold of each elided block from its parent node.
func (r *splitReader) describeElided(a parseAttempt, header TokenHeader, outer blockContext) []elidedBlock {
	elided := make([]elidedBlock, len(a.plan.elided))
	finder := blockNodeFinder{hasPlaceholder: r.rules.Placeholder != ""}
	roots := []*treesitter.Node{a.facts.Root}
	for n, b := range a.plan.elided {
		anchor, _ := a.excerpt.MapToPosition(r.getAnchor(b))
		parent := finder.findAnchorNode(roots, anchor).GetParent()
		isLocal := outer.isLocal || a.facts.FindRegion(anchor+1).Context.Local
		inside := blockContext{block: b.inside, scaffold: r.selectScaffold(parent, b, header), isLocal: isLocal}
		isCodeOnly := parent != nil && r.rules.CodeOnlyTypes[parent.TypeName]
		elided[n] = elidedBlock{block: b, inside: inside,
			isNeeded: r.filter.includesRange(b.inside, isLocal || isCodeOnly)}
	}
	return elided
}

// getAnchor returns the offset that locates the parent node of b: that of its placeholder, or else of its opener.
func (r *splitReader) getAnchor(b block) int {
	if r.rules.Placeholder != "" {
		return r.tokens.Start(b.inside.From)
	}
	return r.tokens.Start(b.opener)
}

func (r *splitReader) selectScaffold(parent *treesitter.Node, b block, header TokenHeader) *Scaffold {
	var byKind *Scaffold
	if b.opener == header.Body {
		byKind = r.rules.ScaffoldsByKind[header.kind]
	}
	if parent == nil || parent.Is(treesitter.ErrorType) {
		return cmp.Or(byKind, r.rules.Body)
	}
	if header.kind == summary.KindEnum && byKind != nil { // an emptied enum body may parse as a class body
		return byKind
	}
	return r.rules.Scaffolds[parent.TypeName]
}

// expandBlocks reparses a declaration including the required blocks that have no scaffold. It returns the last
// acceptable attempt.
func (r *splitReader) expandBlocks(a parseAttempt, header TokenHeader,
	outer blockContext) (parseAttempt, []elidedBlock, error) {
	for round := 0; ; round++ {
		elided := r.describeElided(a, header, outer)
		plan := a.plan
		plan.elided = nil
		isExpanded := false
		for _, each := range elided {
			if !each.isNeeded || each.inside.scaffold != nil || r.splitter.Nesting.isUnmatched(each.block.opener) {
				plan.elided = append(plan.elided, each.block)
				continue
			}
			isExpanded = true
			plan.elided = append(plan.elided, r.findElidedBlocks(each.block.inside, func(b block) bool {
				isKept := round >= maxExpansions && r.filter.includesRange(b.inside, each.inside.isLocal)
				return r.countBytes(b.inside) >= minElidedBlockSize && !isKept
			})...)
		}
		if !isExpanded {
			return a, elided, nil
		}
		expanded, err := r.executePlan(plan, outer)
		if err != nil || !expanded.isErrorFree() && !r.isAcceptable(expanded, header) {
			return a, elided, err
		}
		a = expanded
	}
}

// graftBlocks returns the nodes of a, with the nodes of its required blocks inserted.
func (r *splitReader) graftBlocks(a parseAttempt, header TokenHeader, outer blockContext) ([]*treesitter.Node, error) {
	a, elided, err := r.expandBlocks(a, header, outer)
	if err != nil {
		return nil, err
	}
	if !a.isErrorFree() {
		r.recordSyntaxErrors(a, outer)
	}
	nodes := a.copyContentNodes()
	finder := blockNodeFinder{hasPlaceholder: r.rules.Placeholder != ""}
	for _, each := range elided {
		var inner []*treesitter.Node
		switch {
		case each.isNeeded && each.inside.scaffold == nil:
			r.recordTokenOnly(each.block.inside, each.inside)
		case each.isNeeded:
			if inner, err = r.readBlock(each.inside); err != nil {
				return nil, err
			}
		}
		nodes = finder.insertContent(nodes, int32(r.getAnchor(each.block)), inner)
	}
	r.includeHereDocuments(nodes, a.plan.tokens)
	return nodes, nil
}

// includeHereDocuments extends the value of "A = <<B" to the end of B's body.
func (r *splitReader) includeHereDocuments(nodes []*treesitter.Node, declaration lex.TokenRange) {
	if len(r.splitter.Nesting.heredocBodies) == 0 || len(nodes) == 0 {
		return
	}
	end := nodes[len(nodes)-1].End
	if r.splitter.Nesting.heredocBodies[r.tokens.FindIndex(int(end))] == 0 {
		return
	}
	for n := nodes[len(nodes)-1]; n != nil && n.First != nil && n.End == end; n = n.GetLastNamed() {
		n.End = int32(r.tokens.End(declaration.To - 1))
	}
}

func (r *splitReader) getExtent(tokens lex.TokenRange) treesitter.Extent {
	return treesitter.Extent{Start: int32(r.tokens.Start(tokens.From)), End: int32(r.tokens.End(tokens.To - 1))}
}

// refineLabels labels the words outside any tree from their tokens, and flags those that may be missed definitions.
func (r *splitReader) refineLabels() {
	q := r.query
	for first, bodyEnd := range r.splitter.Nesting.heredocBodies {
		r.tokenOnly = append(r.tokenOnly, r.getExtent(lex.TokenRange{From: first, To: bodyEnd}))
	}
	forEachTarget := func(ranges []treesitter.Extent, visit func(offset int, label *Label)) {
		for _, x := range ranges {
			n, _ := slices.BinarySearch(q.Targets, int(x.Start))
			for ; n < len(q.Targets) && q.Targets[n] < int(x.End); n++ {
				visit(q.Targets[n], &q.Labels[n])
			}
		}
	}
	forEachTarget(r.tokenOnly, func(offset int, label *Label) {
		if label.Role == summary.Reference && label.Kind == "" && r.isCall(r.tokens.FindIndex(offset)) {
			label.Kind = summary.KindCall
		}
	})
	forEachTarget(r.unparsed, func(offset int, label *Label) {
		label.Unparsed = label.Role == summary.Reference && MayBeDefinedName(r.tokens, r.tokens.FindIndex(offset))
	})
}

// MayBeDefinedName reports whether word is in a position where some language puts a defined name: after a keyword or a
// type, or before parameters, a body, a type or a value.
func MayBeDefinedName(t *lex.Tokens, word int) bool {
	followsWord := t.HasKind(word-1, "w>]*&$?") && t.IsOnSameLine(word)
	return followsWord || t.HasKind(word+1, "({<:=,")
}

func (r *splitReader) isCall(word int) bool {
	t := r.tokens
	if t.Kind(word) != lex.Word || t.IsKeyword(word) {
		return false
	}
	return t.Kind(word+1) == '(' || r.rules.IsCall != nil && r.rules.IsCall(t, word)
}
