package outline

// A declaration that has a syntax error, or is misparsed, is retried in these ways until one succeeds.
//
//  1. Without any of its blocks. This confines the error to one of their declarations.
//  2. As several declarations, one for each line that could start one: a semicolon may be missing.
//  3. Without the annotations and modifiers before its keyword, or with "{}" for its last semicolon.
//  4. With all its blocks, since a few may not be empty.
//  5. As the parser's tree with errors, if that still defines the name that its tokens show.
//  6. Without its value.
//  7. By its tokens alone, which give its name and its kind.
//
// If it has no name either, and may be a definition, it is unparsed.

import (
	"bytes"
	"iter"
	"slices"

	"github.com/symhist/symhist/history/internal/syntax/extract"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/summary"
	"github.com/symhist/symhist/history/internal/syntax/treesitter"
)

func (r *splitReader) recoverDeclaration(first parseAttempt, outer blockContext) ([]*treesitter.Node, error) {
	declaration := first.plan.tokens
	headers := HeaderParser{Splitter: r.splitter, Declaration: declaration}
	header := headers.parseHeader(outer.scaffold)
	minimal := parsePlan{tokens: declaration, elided: r.findElidedBlocks(declaration, func(block) bool { return true })}
	skeleton, err := r.executePlan(minimal, outer)
	if err != nil {
		return nil, err
	}
	if skeleton.isErrorFree() && !r.isMisparsed(skeleton, header, outer) {
		r.recordUnmatched(minimal)
		return r.graftBlocks(skeleton, header, outer)
	}
	if parts := slices.Collect(r.splitter.splitBlock(declaration, outer.scaffold, true)); len(parts) > 1 {
		return r.readDeclarations(parts, outer)
	}
	r.recordUnmatched(minimal)
	for _, plan := range r.listFallbackPlans(minimal, header) {
		a, err := r.executePlan(plan, outer)
		if err != nil {
			return nil, err
		}
		if a.isErrorFree() && r.isAcceptable(a, header) {
			return r.graftWithPrefix(a, declaration, header, outer)
		}
	}
	if header.kind != "" && r.isAcceptable(skeleton, header) {
		return r.graftBlocks(skeleton, header, outer)
	}
	if value := headers.findValue(header); !value.IsEmpty() {
		elided := filterBlocks(minimal.elided, lex.TokenRange{From: declaration.From, To: value.From})
		a, err := r.executePlan(parsePlan{tokens: declaration, elided: elided, value: value}, outer)
		if err != nil {
			return nil, err
		}
		if a.isErrorFree() && r.isAcceptable(a, header) {
			r.tokenOnly = append(r.tokenOnly, r.getExtent(value))
			return r.graftBlocks(a, header, outer)
		}
	}
	if header.kind != "" {
		return r.recoverFromHeader(declaration, header, outer)
	}
	return r.recoverWithoutHeader(skeleton, headers, outer)
}

func (r *splitReader) listFallbackPlans(minimal parsePlan, header TokenHeader) (plans []parsePlan) {
	declaration := minimal.tokens
	for _, from := range []int{header.wordsStart, header.keyword} {
		if header.kind != "" && from > declaration.From {
			shorter := lex.TokenRange{From: from, To: declaration.To}
			plans = append(plans, parsePlan{tokens: shorter, elided: filterBlocks(minimal.elided, shorter)})
		}
	}
	if r.rules.ScaffoldsByKind[header.kind] != nil && r.tokens.Kind(declaration.To-1) == ';' {
		plans = append(plans, parsePlan{tokens: declaration, elided: minimal.elided, addsBraces: true})
	}
	if len(minimal.elided) > 0 && r.countBytes(declaration) <= maxCachedTextSize {
		plans = append(plans, parsePlan{tokens: declaration})
	}
	return plans
}

func filterBlocks(elided []block, tokens lex.TokenRange) []block {
	return slices.DeleteFunc(slices.Clone(elided), func(b block) bool { return !tokens.Contains(b.opener) })
}

// graftWithPrefix grafts a, and extends its first node over the leading tokens of whole that a omitted.
func (r *splitReader) graftWithPrefix(a parseAttempt, whole lex.TokenRange, header TokenHeader,
	outer blockContext) ([]*treesitter.Node, error) {
	nodes, err := r.graftBlocks(a, header, outer)
	if prefix := (lex.TokenRange{From: whole.From, To: a.plan.tokens.From}); len(nodes) > 0 && !prefix.IsEmpty() {
		r.tokenOnly = append(r.tokenOnly, r.getExtent(prefix))
		nodes[0].Start = r.getExtent(prefix).Start
	}
	return nodes, err
}

// isMisparsed reports whether an error-free tree lacks the function or class that the tokens clearly define. For
// example, Kotlin's grammar parses "brandnew fun f() {}" as an infix call.
func (r *splitReader) isMisparsed(a parseAttempt, header TokenHeader, outer blockContext) bool {
	t, name := r.tokens, header.name.From
	if outer.isLocal || r.rules.IsShell || header.kind != summary.KindFunction && header.kind != summary.KindClass {
		return false
	}
	if header.keyword != name-1 || !t.IsKeyword(header.keyword) || t.IsKeyword(name) || t.Is(name, "_") {
		return false
	}
	position, _ := a.excerpt.MapToPosition(t.Start(name))
	return t.Kind(name) == lex.Word && a.facts.Marks[position].Role == summary.Reference
}

// isAcceptable reports whether the tree of a defines the name in header, with a node that extends to the end.
func (r *splitReader) isAcceptable(a parseAttempt, header TokenHeader) bool {
	if a.excerpt == nil || header.name.IsEmpty() {
		return a.excerpt != nil
	}
	word := header.name.From
	if r.tokens.Kind(word) != lex.Word { // `a b`
		word++
	}
	name, _ := a.excerpt.MapToPosition(r.tokens.Start(word))
	if a.facts.Marks[name].Role == summary.Reference {
		return false
	}
	return slices.ContainsFunc(a.findContentNodes(), func(n *treesitter.Node) bool {
		return n.GetExtent().Contains(name) && !n.Is(treesitter.ErrorType) && n.End >= a.content.End-int32(len(";"))
	})
}

// recoverFromHeader builds a declaration from its tokens, when the parser cannot find even its name.
func (r *splitReader) recoverFromHeader(declaration lex.TokenRange, header TokenHeader,
	outer blockContext) ([]*treesitter.Node, error) {
	r.tokenOnly = append(r.tokenOnly, r.getExtent(declaration))
	definition := r.newKeywordNode(declaration, header)
	b, hasBody := r.splitter.findBlock(header.Body)
	if !hasBody {
		return []*treesitter.Node{definition}, nil
	}
	inside := blockContext{block: b.inside, scaffold: r.rules.ScaffoldsByKind[header.kind], isLocal: outer.isLocal}
	if inside.scaffold == nil {
		inside.scaffold = r.rules.Body
		inside.isLocal = true
	}
	members, err := r.readBlock(inside)
	definition.GetField("body").SetChildren(members)
	return []*treesitter.Node{definition}, err
}

// newKeywordNode returns the synthetic node of type extract.KeywordType for a declaration.
func (r *splitReader) newKeywordNode(declaration lex.TokenRange, header TokenHeader) *treesitter.Node {
	var children []*treesitter.Node
	add := func(field string, tokens lex.TokenRange) {
		if !tokens.IsEmpty() {
			x := r.getExtent(tokens)
			children = append(children, &treesitter.Node{Field: field, Named: true, Start: x.Start, End: x.End})
		}
	}
	add("container", header.container)
	add("name", header.name)
	if header.Body > 0 {
		body := lex.TokenRange{From: header.Body, To: min(declaration.To, r.splitter.Nesting.FindEnd(header.Body))}
		if b, ok := r.splitter.findBlock(header.Body); ok && !r.tokens.List[header.Body].IsOpener() {
			body = b.inside
		}
		add("body", body)
	} else {
		add("body", header.value)
	}
	whole := r.getExtent(lex.TokenRange{From: declaration.From, To: r.splitter.findLastVisible(declaration) + 1})
	n := &treesitter.Node{TypeName: extract.KeywordType, Field: string(header.kind), Named: true, Start: whole.Start,
		End: whole.End}
	n.SetChildren(children)
	return n
}

// recoverWithoutHeader handles a statement, or a possible definition whose name the tokens do not show.
func (r *splitReader) recoverWithoutHeader(skeleton parseAttempt, headers HeaderParser,
	outer blockContext) ([]*treesitter.Node, error) {
	declaration := skeleton.plan.tokens
	if outer.isInMacro { // such as "if #[cfg(a)] { }" in a macro, whose braces may contain items
		r.tokenOnly = append(r.tokenOnly, r.getExtent(declaration))
		var nodes []*treesitter.Node
		for _, b := range skeleton.plan.elided {
			outer.block = b.inside
			items, err := r.readBlock(outer)
			if err != nil {
				return nil, err
			}
			nodes = append(nodes, items...)
		}
		return nodes, nil
	}
	if skeleton.excerpt == nil {
		r.unparsed = append(r.unparsed, r.getExtent(declaration))
		return nil, nil
	}
	if !outer.isLocal && headers.mayBeDefinition() {
		for part := range skeleton.plan.iterKeptRanges() {
			r.unparsed = append(r.unparsed, r.getExtent(part))
		}
		// Its blocks are parsed, but a change in them may be a change to the unknown definition.
		if found, whole := r.query.Outline, r.getExtent(declaration); found != nil {
			found.UnparsedHash += hashRanges(r.query.File.Text, [][2]int{{int(whole.Start), int(whole.End)}})
		}
	}
	return r.graftBlocks(skeleton, TokenHeader{}, outer)
}

// iterKeptRanges yields the token ranges of the plan between its elided blocks.
func (p parsePlan) iterKeptRanges() iter.Seq[lex.TokenRange] {
	return func(yield func(lex.TokenRange) bool) {
		from := p.tokens.From
		for _, b := range p.elided {
			if from < b.inside.From && !yield(lex.TokenRange{From: from, To: b.inside.From}) {
				return
			}
			from = b.inside.To
		}
		if from < p.tokens.To {
			yield(lex.TokenRange{From: from, To: p.tokens.To})
		}
	}
}

// recordUnmatched marks each unmatched delimiter in plan as unparsed, because the end of its block is uncertain.
func (r *splitReader) recordUnmatched(plan parsePlan) {
	unmatched := r.splitter.Nesting.unmatched
	for part := range plan.iterKeptRanges() {
		n, _ := slices.BinarySearch(unmatched, part.From)
		for ; n < len(unmatched) && unmatched[n] < part.To; n++ {
			r.unparsed = append(r.unparsed, r.getExtent(lex.TokenRange{From: unmatched[n], To: unmatched[n] + 1}))
		}
	}
}

// recordSyntaxErrors marks as unparsed the definitions that may be missing from a tree with errors.
func (r *splitReader) recordSyntaxErrors(a parseAttempt, outer blockContext) {
	for part := range a.plan.iterKeptRanges() {
		r.tokenOnly = append(r.tokenOnly, r.getExtent(part))
		for name := range r.findKeywordNames(part) {
			position, _ := a.excerpt.MapToPosition(r.tokens.Start(name))
			isLocal := outer.isLocal || a.facts.FindRegion(position).Context.Local
			if !isLocal && !outer.isInMacro && a.facts.Marks[position].Role == summary.Reference {
				r.unparsed = append(r.unparsed, r.getExtent(lex.TokenRange{From: name, To: name + 1}))
			}
		}
	}
}

// recordTokenOnly is recordSyntaxErrors for tokens that are in no tree.
func (r *splitReader) recordTokenOnly(tokens lex.TokenRange, outer blockContext) {
	r.tokenOnly = append(r.tokenOnly, r.getExtent(tokens))
	if !outer.isLocal {
		r.unparsed = append(r.unparsed, r.getExtent(tokens))
	}
}

// findKeywordNames yields each word that follows a function or type keyword, such as f in "def f".
func (r *splitReader) findKeywordNames(tokens lex.TokenRange) iter.Seq[int] {
	return func(yield func(int) bool) {
		t := r.tokens
		for i := tokens.From; i+2 < tokens.To; i++ {
			kind := r.rules.Keywords[string(t.Text(i))]
			hasName := t.Kind(i+1) == lex.Word && !t.StartsLine(i+1) && t.HasKind(i+2, "({<:")
			isKeyword := kind != "" && kind != extract.ExtensionKind && !t.HasKind(i-1, ".:<,*$")
			if isKeyword && hasName && !t.IsKeyword(i+1) && !yield(i+1) {
				return
			}
		}
	}
}

// recordUnterminatedSpan marks an unterminated comment or string as unparsed, because it may hide code.
func (r *splitReader) recordUnterminatedSpan() {
	file := r.query.File
	spans := file.Spans()
	if len(spans) == 0 || int(spans[len(spans)-1].End) < len(file.Text) {
		return
	}
	last := spans[len(spans)-1]
	text := file.Text[last.Start:]
	isOpenComment := bytes.HasPrefix(text, []byte("/*")) && !bytes.Contains(text, []byte("*/"))
	isOpenString := last.Role == lex.String && bytes.HasSuffix(text, []byte("\n")) &&
		!r.splitter.isInlineHTML(len(r.tokens.List)-1) && len(r.splitter.Nesting.heredocOpeners) == 0
	if isOpenComment || isOpenString {
		r.unparsed = append(r.unparsed, treesitter.Extent{Start: last.Start, End: last.End})
	}
}
