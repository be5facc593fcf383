package resolve

// Macros are not expanded. Their arguments are treated as ordinary code, but the names that they bind are not in the
// summary, so those are unresolved. An unqualified name in a macro body binds at the call site, so it is resolved only
// if no other module can invoke the macro.

import (
	"slices"
	"strings"

	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// findMacroBody returns the opening bracket of the "macro_rules! m { }" that contains word, if any.
func findMacroBody(word token) token {
	for open := word.findOuterBracket(); open.exists(); open = open.findOuterBracket() {
		if open.advance(-2).is("!") && open.advance(-3).is("macro_rules") {
			return open
		}
	}
	return token{}
}

// dependsOnCaller reports whether the unqualified word is in a macro body, and may bind differently at a call site than
// at the macro's definition.
func (s *solver) dependsOnCaller(word token) bool {
	open := findMacroBody(word)
	if !open.exists() {
		return false
	}
	macro := open.previous().definition()
	if !macro.exists() || word.is("Self", "self", "super") || !s.isModulePrivate(macro) {
		return true
	}
	return open.getContents().hasToken(func(t token) bool {
		isDefined := t.previous().is("fn", "struct", "enum", "union", "trait", "type", "const", "static", "mod") ||
			t.previous().hasShape("<,") && findTypeArgumentList(t).advance(-2).is("fn", "$")
		return t.is("mod", "impl") || t.is(word.text()) && (isDefined || isInUseItem(t)) || t.is("::*")
	})
}

func (s *solver) isModulePrivate(macro definition) bool {
	c, f := macro.scope(), macro.file
	if hasAttribute(macro.Details.Modifiers, "macro_export") || isRustModule(c) && s.findMacroScope(c) != c {
		return false
	}
	isReexported := func(spec summary.Import) bool {
		return getLastName(spec.Path) == macro.Name || spec.Name == macro.Name
	}
	isLaterModule := func(d summary.Definition) bool {
		return d.Kind == summary.KindNamespace && d.Start > macro.Start && c.getEntry().Range.Contains(d.Start)
	}
	return !slices.ContainsFunc(f.importsByScope[c.index], isReexported) &&
		!slices.ContainsFunc(f.summary.Definitions, isLaterModule)
}

// bindMetavariable binds the a of "$a".
func (s *solver) bindMetavariable(word token) binding {
	if word.is("crate") {
		return s.bindRustModules(s.findCrateRoots(word.file))
	}
	return bindDefinitions(word.scope().lookupLocal(word.text())...)
}

func opensMacroCall(open token) bool {
	name := open.advance(-2)
	return open.previous().is("!") && name.isWord() && !name.isPrefixKeyword()
}

// isNamedMacroArgument reports whether word is the a of `m!("{a}", a = 1)`.
func isNamedMacroArgument(word token) bool {
	return word.previous().is(",") && word.next().isAssignment() && opensMacroCall(word.findOuterBracket())
}

// findMacroBinder returns the token that binds word inside the enclosing macro invocation, if any.
func (s *solver) findMacroBinder(word token) (binder token) {
	var call token
	isInScope := func(open token) bool { return open.exists() && open.start() >= word.scope().getEntry().Range.Start }
	for open := word.findOuterBracket(); isInScope(open); open = open.findOuterBracket() {
		if opensMacroCall(open) || open.previous().isArrowHead() && findMacroBody(word) == open.findOuterBracket() {
			call = open
		}
	}
	if !call.exists() || hasCapital(word) || word.next().is("::", "!") {
		return token{}
	}
	name := word.text()
	binders := memoize(s, queryKey{kind: "binders", tokens: call.getContents(), name: name}, func() (found []token) {
		for t := range call.getContents().all() {
			if t.is(name) && (isNamedMacroArgument(t) || mayBind(t, call)) {
				found = append(found, t)
			}
		}
		return found
	})
	isInString := word.previous().shape() == lex.Literal
	for _, t := range binders {
		isNamed := isNamedMacroArgument(t)
		if isNamed && isInString || !isNamed && t.index <= word.index {
			binder = t
		}
	}
	return binder
}

// mayBind reports whether word, in the macro arguments that start at call, looks like a pattern binding.
func mayBind(word, call token) bool {
	if parseNode(word).kind != nameNode || word.next().is("::", "!", "(", ".") {
		return false
	}
	for t := word; t.exists() && t != call; t = t.findOuterBracket() {
		if findPatternIntroducer(t).exists() || isBeforeArrow(t) {
			return true
		}
	}
	isParameter := word.next().is(":") && word.findOuterBracket().is("(")
	return isParameter || word.previous().is("fn")
}

// isBeforeArrow reports whether t may be in the pattern of "A(x) => " or of "A(x) if ".
func isBeforeArrow(t token) bool {
	for ; t.exists() && !t.getEntry().IsCloser() && !t.hasShape(",;"); t = t.skipGroup() {
		if t.is("=>", "if") {
			return true
		}
	}
	return false
}

// inferMacroLocal returns the value of word, bound by binder in macro arguments, if binder is certainly in scope.
func (r rust) inferMacroLocal(s *solver, word, binder token) value {
	introducer := findPatternIntroducer(binder)
	if !binder.findOuterBracket().getContents().contains(word) {
		return value{}
	}
	isInClosure := introducer.is("|") && !newInnerSpan(findClosingBar(introducer), word).find(",", ";").exists()
	isLetStatement := introducer.is("let") && introducer.previous().hasShape("{};")
	if isInClosure || isLetStatement && newInnerSpan(introducer, word).find(";").exists() {
		return r.inferPattern(s, binder)
	}
	return value{}
}

// findModuleMacros returns the module-level macros called name.
func (s *solver) findModuleMacros(name string) []definition {
	isModuleLevel := func(d definition) bool { return d.Kind == summary.KindMacro && isRustModule(d.scope()) }
	return filterSlice(s.findRustItems(name), isModuleLevel)
}

func hasAttribute(modifiers []string, name string) bool {
	return slices.ContainsFunc(modifiers, func(elem string) bool {
		return strings.HasPrefix(strings.TrimLeft(elem, "#!["), name)
	})
}

// lookupExportedMacro looks up a #[macro_export] macro, which belongs to the crate root wherever it is defined.
func (s *solver) lookupExportedMacro(m value, w lookupKey) binding {
	if m.definition.exists() {
		return missingBinding
	}
	return bindMatching(s.findModuleMacros(w.name), func(d definition) bool {
		return hasAttribute(d.Details.Modifiers, "macro_export") && slices.Contains(s.findCrateRoots(d.file), m.body)
	})
}

// lookupOuterMacro looks up a macro that the module c neither defines nor imports. It may be in textual scope from an
// enclosing module, or come from a "#[macro_use] extern crate".
func (s *solver) lookupOuterMacro(c scope, w lookupKey) binding {
	all := s.findModuleMacros(w.name)
	externalMacro := bindInexact(w.name, value{})
	if len(all) == 0 && w.usage == asMacro {
		return externalMacro
	}
	current := s.newRustModule(c)
	isInTextualScope := func(d definition) bool {
		return strings.HasPrefix(current.name+"::", s.newRustModule(s.findMacroScope(d.scope())).name+"::")
	}
	b := bindMatching(all, isInTextualScope)
	for _, root := range s.findCrateRoots(c.file) {
		for _, spec := range root.file.importsByScope[0] {
			if b.isMissing() && isExternCrate(spec) && hasAttribute(spec.Modifiers, "macro_use") {
				b = s.lookupExportedMacro(s.inferBinding(s.resolveImport(root.file, spec)), w)
			}
		}
	}
	mayBeVisible := func(d definition) bool {
		return len(s.findCrateRoots(d.file)) == 0 || hasAttribute(d.Details.Modifiers, "macro_export")
	}
	if b.isMissing() && w.usage == asMacro && len(s.findCrateRoots(c.file)) > 0 &&
		!slices.ContainsFunc(all, mayBeVisible) {
		return externalMacro
	}
	return b.endLookup()
}

// findMacroScope returns the outermost module that sees the macros of c. #[macro_use] exposes them to the parent.
func (s *solver) findMacroScope(c scope) scope {
	for range maxAncestors {
		items := s.findModItems(c)
		if len(items) == 0 ||
			!hasAttribute(slices.Concat(items[0].Details.Modifiers, c.details().Modifiers), "macro_use") {
			break
		}
		c = findRustModuleScope(items[0].scope())
	}
	return c
}

// inferMacroCall returns the value of an invocation of a standard library macro.
func (r rust) inferMacroCall(s *solver, name, open token) value {
	if s.bindWord(name).external == "" && !name.is("try") {
		return value{}
	}
	switch name.text() {
	case "vec":
		return r.inferCollection(s, "Vec", open.getContents())
	case "format":
		return newExternalType("String")
	case "try":
		return unwrapValue(s.inferExpr(open.getContents()))
	}
	return value{}
}
