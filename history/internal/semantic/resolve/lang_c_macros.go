package resolve

// Macros are not expanded, but their bodies are analyzed where that helps resolution. Given
//
//	#define OWNER(p, T, m) ((T *)((char *)(p) - offsetof(T, m)))
//	#define FIELDS struct loop *loop; int flags;
//
// link in "OWNER(q, struct job, link)" is a member of job, and the call returns a pointer to a job. A struct that lists
// FIELDS among its members has loop and flags. Macro parameters are treated like template parameters: the body is
// inferred once in terms of them, and each invocation substitutes its arguments.

import (
	"slices"

	"github.com/symhist/symhist/history/internal/syntax/summary"
)

func (d definition) isMacroParameter() bool {
	return d.Kind == summary.KindArgument && d.token().isInDirective()
}

func (d definition) isFunctionLike() bool {
	open := d.token().next()
	return open.shape() == '(' && open.isAdjacent()
}

// findDirective returns the preprocessor directive that contains t.
func (t token) findDirective() span {
	first, last := t, t
	for !first.startsLine() && first.previous().isInDirective() {
		first = first.previous()
	}
	for last.next().isInDirective() && !last.next().startsLine() {
		last = last.next()
	}
	return newSpan(first, last)
}

// isCMacroApplicable reports whether macro would expand at word.
func isCMacroApplicable(macro definition, word token) bool {
	if word.isInDirective() && !word.findDirective().first().next().is("define") { // #ifdef NAME
		return true
	}
	if macro.file.path == word.file.path && word.exists() {
		isInOwnBody := macro.NameStart < word.start() && word.start() < macro.End
		if isInOwnBody || word.start() < macro.Start && !word.isInDirective() {
			return false
		}
	}
	return !macro.isFunctionLike() || word.next().shape() == '('
}

// mergeCMacros merges b with the macros that may expand at w.
func mergeCMacros(s *solver, b binding, w lookupKey) binding {
	visible := findCVisible(s, w)
	macros := w.filterMatches(filterSlice(visible.definitions, definition.isMacro))
	if visible.isUncertain && len(macros) > 0 {
		return mergeBindings(b, bindDefinitions(macros...).markUnresolved())
	}
	return mergeBindings(b, bindCMacros(s, macros, w))
}

// bindCMacros binds w to macros, preferring those of w's own file, which override included ones.
func bindCMacros(s *solver, macros []definition, w lookupKey) binding {
	isLocal := func(d definition) bool { return d.file.path == w.site.file.path && d.End <= w.site.start() }
	var targets []definition
	for _, d := range preferMatching(macros, isLocal) {
		targets = append(targets, s.resolveDefinition(d)...)
	}
	return bindDefinitions(targets...)
}

// bindCMacroDefinition binds macro to a same-name non-macro definition in its file, if any. The macro is then a wrapper
// for that definition, or its replacement when a feature is disabled.
func bindCMacroDefinition(s *solver, macro definition) binding {
	for _, d := range findCGlobals(s, macro.file.path, macro.Name).definitions {
		if !d.isMacro() && !d.isTag() && d.scope().kind() != summary.TypeScope && !d.hasReceiver() {
			return s.bindWord(d.token())
		}
	}
	return bindDefinitions(macro)
}

// findCMacros returns the macros named by word in its file's include closure. It parses no other file.
func findCMacros(s *solver, word token) (macros []definition) {
	name, closure := word.text(), getCIncludeClosure(s.Resolver, word.file.path)
	for _, path := range s.searchWord(name) {
		if closure.paths[path] && scanCOccurrences(s.Resolver, path, name).hasMacro {
			macros = append(macros, filterSlice(findCGlobals(s, path, name).definitions, definition.isMacro)...)
		}
	}
	return macros
}

// bindCDirectiveWord binds word if it is a part of a preprocessor directive that is not ordinary code.
func bindCDirectiveWord(s *solver, word token) (binding, bool) {
	line := word.findDirective()
	w := newLookupKey(word)
	switch keyword := line.first().next(); {
	case keyword == word, keyword.is("include", "include_next", "import", "error", "warning", "line"):
		return bindExternal(w.name), true
	case keyword.is("pragma"):
		return binding{}, true
	case !keyword.is("define"):
		visible := findCVisible(s, w)
		b := bindCMacros(s, filterSlice(visible.definitions, definition.isMacro), w)
		if visible.isUncertain {
			return b.markUnresolved(), true
		}
		return b.orElse(bindExternal(w.name)), true
	}
	if d := word.scope().lookupLocal(w.name); len(d) > 0 && d[0].isMacroParameter() {
		return bindDefinitions(d[0]), true
	}
	if word.isPasted() {
		return binding{}, true
	}
	if macro := line.first().advance(len("#d")).definition(); macro.exists() {
		for _, d := range listCMacroFields(s, macro) {
			if d.NameStart == word.start() {
				return bindDefinitions(d), true
			}
		}
	}
	isDeclaredHere := func(t token) bool { return t.is(w.name) && isCDeclaredName(t) }
	mayBeVariable := parseNode(word).kind != memberNode && w.usage != asType
	return binding{}, mayBeVariable && line.hasToken(isDeclaredHere)
}

// isPasted reports whether t, in a macro body, is an operand of ## or #.
func (t token) isPasted() bool { return t.previous().shape() == '#' || t.next().is("##") }

// isCDeclaredName reports whether word looks like name in "T *name;" or "T name = 1", in an unparsed macro body.
func isCDeclaredName(word token) bool {
	before := word.previous()
	for before.shape() == '*' || before.is("const") {
		before = before.previous()
	}
	isAfterName := before.isWord() && (!before.isKeyword() || before.isCPrimitive()) && !before.previous().is("define")
	isAfterType := isAfterName || before.shape() == '}' || before.matchBracket().previous().is("typeof", "__typeof__")
	return isAfterType && word.next().hasShape(";=,[:") && !word.next().is("==", "::")
}

// listCMacroFields returns the members that macro declares when it is expanded in a struct.
func listCMacroFields(s *solver, macro definition) []definition {
	return memoize(s, newTokenQuery("c declared", macro.token()), func() (members []definition) {
		body := macro.initializer()
		for _, statement := range body.split(";") {
			isTerminated := statement.last().next().shape() == ';' && body.contains(statement.last().next())
			if !isTerminated || statement.find("=", "->", ".", "#", "static", "extern", "typedef").exists() {
				continue
			}
			for t := range statement.walkTopLevel() {
				if t.is("(*") && t.matchBracket().next().shape() == '(' { // void (*name)(int);
					t = t.matchBracket().previous()
				} else if !isCDeclaredName(t) {
					continue
				}
				if t.isWord() && len(macro.body().lookupLocal(t.text())) == 0 {
					members = append(members, newCMacroField(macro, statement, t))
				}
			}
		}
		return members
	})
}

func newCMacroField(macro definition, statement span, name token) definition {
	first := statement.first()
	for first.isMacroLike() && (first.next().isCPrimitive() || first.next().isTagKeyword()) {
		first = first.next() // skip a nested member-list macro
	}
	extent := summary.Range{Start: first.start(), End: statement.last().end()}
	details := &summary.Details{Type: summary.TypeExpr{Text: newSpan(first, statement.last()).text(), Range: extent}}
	if statement.find(",").exists() {
		details.Type = summary.TypeExpr{}
	}
	return definition{file: macro.file, Details: details, Definition: &summary.Definition{
		Name: name.text(), Kind: summary.KindMember, Container: macro.Name, Role: summary.Defines, Public: true,
		Start: extent.Start, NameStart: name.start(), End: extent.End,
	}}
}

// expandCMemberMacros returns the members declared by the macro invocations in member position in body.
func expandCMemberMacros(s *solver, body span) []definition {
	return memoize(s, queryKey{kind: "c macro members", tokens: body}, func() (members []definition) {
		startsMember := true
		for t := range body.walkTopLevel() {
			after := t.next()
			if after.shape() == '(' {
				after = after.skipGroup()
			}
			isStandalone := after.startsLine() || after.hasShape(";}") || t.isInDirective()
			isCandidate := t.isMacroLike() && isStandalone && t.isInDirective() == body.first().isInDirective()
			if startsMember && isCandidate && !t.definition().exists() {
				for _, macro := range findCMacros(s, t) {
					members = append(members, listCMacroFields(s, macro)...)
					members = append(members, expandCMemberMacros(s, macro.initializer())...)
				}
				continue
			}
			startsMember = t.hasShape(";{:") || startsMember && (t.shape() == '(' || t.isInDirective())
		}
		return members
	})
}

// inferCMacroCall returns the value of an invocation of macros whose argument list starts at open.
func inferCMacroCall(s *solver, macros []definition, open token) value {
	return mapToUnion(macros, func(macro definition) value {
		return substituteCMacroArguments(s, s.inferExpr(macro.initializer()), macro, open)
	})
}

// substituteCMacroArguments replaces the parameters of macro in v with the arguments that start at open.
func substituteCMacroArguments(s *solver, v value, macro definition, open token) value {
	var subst substitution
	arguments := open.getContents().split(",")
	for n, elem := range macro.Details.Parameters {
		for _, d := range macro.body().lookupLocal(elem.Name) {
			checker := inference{solver: s, isFree: func(other definition) bool { return other == d }}
			if !checker.hasFreeParameter(v) {
				continue
			}
			var argument value
			if n < len(arguments) {
				argument = s.inferExpr(arguments[n])
				if !argument.isKnown() && isCTypeLike(arguments[n]) || argument.isType {
					argument = s.resolveType(arguments[n])
				}
			}
			subst = subst.addArgument(d, argument)
		}
	}
	return s.substitute(v, subst)
}

func isCTypeLike(p span) bool {
	return p.first().isTagKeyword() || p.first().isCQualifier() || p.last().shape() == '*'
}

// cArgumentRole describes how a macro uses an argument.
type cArgumentRole struct {
	// selector is set if the argument is used as a member of owner.
	selector string
	owner    value
	// isText reports that the argument is only pasted or stringified.
	isText bool
}

// bindCMacroArgument binds word if a macro uses it as a member name or only as text.
func bindCMacroArgument(s *solver, word token) (binding, bool) {
	role := classifyCArgument(s, word)
	switch {
	case role.isText:
		return binding{}, true
	case role.selector != "":
		return lookupCSelector(s, role.owner, role.selector, newLookupKey(word)), true
	}
	return binding{}, false
}

func classifyCArgument(s *solver, word token) cArgumentRole {
	if !word.previous().hasShape("(,") || !word.next().hasShape(",).[") {
		return cArgumentRole{}
	}
	open := word.findOuterBracket()
	callee := open.previous()
	if open.shape() != '(' || !callee.isWord() || callee.isKeyword() || parseNode(callee).kind != nameNode {
		return cArgumentRole{}
	}
	arguments := open.getContents().split(",")
	position := slices.IndexFunc(arguments, func(elem span) bool { return elem.first() == word })
	if callee.is("offsetof", "__builtin_offsetof") && position == 1 {
		return cArgumentRole{selector: ".", owner: s.resolveType(arguments[0])}
	}
	// Lowercase macros are too rare in C++ sources to justify reading all their headers.
	shouldSearch := word.file.isPlainC() || !isCSource(word.file.path) || callee.isMacroLike()
	if position < 0 || !shouldSearch {
		return cArgumentRole{}
	}
	return memoize(s, newTokenQuery("c role", word), func() (role cArgumentRole) {
		for _, macro := range findCMacros(s, callee) {
			if role = classifyCParameter(s, macro, position); role.selector != "" || role.isText {
				role.owner = substituteCMacroArguments(s, role.owner, macro, open)
				break
			}
		}
		return role
	})
}

func classifyCParameter(s *solver, macro definition, position int) (role cArgumentRole) {
	parameters := macro.Details.Parameters
	if position >= len(parameters) || parameters[position].Name == "" {
		return role
	}
	isCode := false
	for t := range macro.initializer().all() {
		if !t.is(parameters[position].Name) {
			continue
		}
		use := cArgumentRole{isText: t.isPasted()}
		if l := parseNode(t); l.kind == memberNode && !use.isText {
			use = cArgumentRole{selector: l.selector, owner: s.inferOperand(l.receiver)}
		} else if !use.isText {
			use = classifyCArgument(s, t)
		}
		if use.selector != "" && (role.selector == "" || !role.owner.isKnown()) {
			role.selector, role.owner = use.selector, use.owner
		}
		role.isText = role.isText || use.isText
		isCode = isCode || !use.isText
	}
	role.isText = role.isText && !isCode
	return role
}
