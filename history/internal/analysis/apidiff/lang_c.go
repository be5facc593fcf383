package apidiff

// C and C++. The rules are those of KDE's "Binary Compatibility Issues With C++" that also break source, plus the
// values of constants. Struct layout is not compared, nor is the header that declares a name.

import (
	"slices"
	"strings"

	"github.com/symhist/symhist/history/internal/semantic/project"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/summary"
)

func newCLanguage() *language {
	return &language{
		name:        "c",
		separator:   "::",
		collect:     collectC,
		describe:    describeC,
		listMembers: listCMembers,
		isVisible: func(d definition, owner *Item) bool {
			return isVisibleToSubtypes(d, owner) && !d.hasModifier("= delete")
		},
		isInherited:   func(m member) bool { return !m.hasConstructorName() && !strings.HasPrefix(m.Name, "~") },
		normalizeType: normalizeCType,
		rules: []rule{
			// A macro may expand to anything, and a typedef may name any type.
			changesCategory("macro>*", "*>macro", "type>*", "*>type", "struct>class", "class>struct",
				"enumerator>variable", "enumerator>constant", "variable>enumerator", "constant>enumerator"),
			becomesProtected,
			losesStatic,
			becomesFinal,
			becomesAbstract,
			losesTrait(virtual, "it is no longer virtual").restrict(canBeSubtyped),
			losesTrait(constReceiver, "it is no longer const"),
			losesTrait(constant, "it is no longer constexpr"),
			gainsTrait(explicit, "it is now explicit"),
			rule(changesTypeParameterCount).restrict((*Item).isType),
			callRules{accepts: acceptsCArgument, requiresExactOverride: true}.changesParameters,
			changesResult(func(before, after parsedType) bool {
				return before.String() == "void" || before.equals(after)
			}),
			changesMacroParameters,
			changesType(parsedType.equals),
			losesSupertype(hasSameBase),
			rule(changesInteger).restrict(matchKinds(summary.KindEnumerator, summary.KindMacro)),
		},
		additionRules: []additionRule{addsRequiredMember, addsConstructorArguments},
		survivesRemoval: func(before, newOwner *Item) bool {
			isImplied := strings.HasPrefix(before.definition.Name, "~") || before.hasModifier("= default")
			return isImplied || newOverrideCheck(hasOverrideModifier)(before, newOwner)
		},
	}
}

func hasOverrideModifier(d definition) bool { return d.hasModifier("override") }

func collectC(a *api) {
	headers := project.ListPublicHeaders(a.paths)
	if len(headers) > 0 {
		a.paths = headers // a name in a header cannot resolve to a definition in a source file
	}
	files := a.loadFiles(a.paths)
	for _, f := range files {
		for d := range f.iterateDefinitions() {
			namespace, isTopLevel := findNamespace(d)
			isLinked := d.Public && !d.isPrototype() && d.Name != "main" &&
				(d.isFunction() || d.Kind == summary.KindVariable)
			isDeclared := len(headers) > 0 && d.Details.Access != "hidden" && !isIncludeGuard(d)
			if isTopLevel && (isLinked || isDeclared) && !isForwardDeclaration(a, d) {
				a.exportName(namespace, d.Name, d)
			}
			if isTopLevel && isDeclared && (d.Kind == summary.KindEnum || d.Details.Type.Text == "enum") {
				for _, enumerator := range findMacroEnumerators(d, files) {
					a.exportName(namespace, enumerator.Name, enumerator)
				}
			}
		}
	}
}

// findNamespace returns the namespace in which d is visible. isTopLevel is false for a member or a namespace.
func findNamespace(d definition) (name string, isTopLevel bool) {
	scope := d.getScope()
	if matchesAny(d.Kind, summary.KindNamespace, summary.KindMember, summary.KindMethod) ||
		d.Details.Receiver.Text != "" {
		return "", false
	}
	if scope.Kind == summary.NamespaceScope && scope.Owner != summary.NoIndex {
		owner := d.file.getDefinition(scope.Owner)
		name = strings.ReplaceAll(owner.getFullName(), ".", "::")
	}
	return name, scope.Kind == summary.FileScope || scope.Kind == summary.NamespaceScope
}

// isIncludeGuard reports whether d is a valueless macro that comes first in its file, after a test of its name.
func isIncludeGuard(d definition) bool {
	isFirst := d.Definition == &d.file.summary.Definitions[0]
	t := d.file.text.Tokens()
	i := t.FindIndex(d.NameStart)
	return isFirst && d.Kind == summary.KindMacro && len(d.BodyHashes) <= 1 && (t.Is(i-3, d.Name) || t.Is(i-4, d.Name))
}

// isForwardDeclaration reports whether d is like "struct a;" and a header also defines the type.
func isForwardDeclaration(a *api, d definition) bool {
	isComplete := func(other definition) bool {
		return other.getFullName() == d.getFullName() && other.Kind == d.Kind && !other.isPrototype()
	}
	return d.isType() && d.isPrototype() && slices.ContainsFunc(a.findTypes(d.Name), isComplete)
}

// findMacroEnumerators returns the enumerators that a macro generates from its first argument, such as SHOP_URL in
// "enum { OPTION(URL, 1) }" after "#define OPTION(name, n) SHOP_##name = n".
func findMacroEnumerators(enum definition, headers []*file) (enumerators []definition) {
	f, t := enum.file, enum.file.text.Tokens()
	for i := t.FindIndex(enum.Start); i+2 < len(t.List) && int(t.List[i].Start) < enum.End; i++ {
		isCall := t.Kind(i) == lex.Word && t.Kind(i+1) == '(' && t.Kind(i+2) == lex.Word
		if !isCall || t.Kind(int(t.List[i].Link)) != '{' || f.findDefinition(int(t.List[i+2].Start)).exists() {
			continue
		}
		macro, prefix := findEnumeratorMacro(string(t.Text(i)), slices.Concat([]*file{f}, headers))
		if !macro.exists() {
			continue
		}
		closer := max(i, int(t.List[i+1].Link))
		call := summary.Range{Start: int(t.List[i].Start), End: int(t.List[closer].End)}
		d := f.newPlaceholder(prefix+string(t.Text(i+2)), summary.KindEnumerator, call)
		d.NameStart = int(t.List[i+2].Start)
		d.Deprecated = strings.Contains(strings.ToLower(macro.getInitializer()), "deprecated")
		d.Details.Modifiers = []string{"deprecated " + d.Signature} // supplies the message if d is deprecated
		enumerators = append(enumerators, d)
	}
	return enumerators
}

// findEnumeratorMacro finds a macro called name that starts with its first parameter, or pastes it to a prefix.
func findEnumeratorMacro(name string, files []*file) (macro definition, prefix string) {
	for _, f := range files {
		for _, d := range f.byName[name] {
			if d.Kind != summary.KindMacro || len(d.Details.Parameters) == 0 {
				continue
			}
			words := strings.Fields(strings.NewReplacer("##", " ## ", "=", " ", `\`, " ").Replace(d.getInitializer()))
			switch slices.Index(words, d.Details.Parameters[0].Name) {
			case 0:
				return d, ""
			case 2:
				if words[1] == "##" {
					return d, words[0]
				}
			}
		}
	}
	return definition{}, ""
}

// listCMembers gives a typedef the members of the struct that it names, and omits unscoped enumerators.
func listCMembers(a *api, owner *Item) []member {
	if !owner.isType() || owner.isPrototype() {
		return nil
	}
	hasSameNameType := slices.ContainsFunc(owner.file.byName[owner.definition.Name], func(d definition) bool {
		return d.isType() && d.Kind != summary.KindType && !d.isPrototype()
	})
	if owner.Kind == summary.KindType && hasSameNameType {
		return nil
	}
	return slices.DeleteFunc(listVisibleMembers(a, owner), func(m member) bool {
		return m.getScope().Kind != summary.TypeScope || m.hasModifier("friend")
	})
}

var cModifiers = map[string]traits{
	"protected": protected, "final": final, "virtual": virtual, "override": virtual, "= 0": abstract,
	"explicit": explicit, "constexpr": constant,
}

func describeC(it *Item) {
	it.applyModifiers(cModifiers)
	it.setTrait(static, it.Owner != nil && it.hasModifier("static"))
	it.setTrait(constReceiver, it.isFunction() && it.hasModifier("const"))
	it.setTrait(constructor, it.hasConstructorName())
	isPure := func(d definition) bool { return d.hasModifier("= 0") }
	it.setTrait(abstract, it.isType() && slices.ContainsFunc(it.file.byContainer[it.getFullName()], isPure))
}

// normalizeCType drops the "struct" of "struct a", and a top-level const, which does not affect callers.
func normalizeCType(p parsedType) parsedType {
	isValue := !p.containsAny("*", "&", "[")
	return p.dropTokens(func(n int) bool {
		isTopLevelConst := p.getWord(n) == "const" && (isValue || n == len(p)-1)
		return isTopLevelConst ||
			matchesAny(p.getWord(n), "struct", "union", "enum", "class", "typename", "restrict", "register")
	})
}

// acceptsCArgument allows a parameter to gain const, and a value parameter to become a const reference.
func acceptsCArgument(before, after parsedType) bool {
	stripConst := func(p parsedType) parsedType {
		isReadOnlyReference := p.containsAny("const") && p.getWord(len(p)-1) == "&"
		return p.dropTokens(func(n int) bool { return p.getWord(n) == "const" || isReadOnlyReference && n == len(p)-1 })
	}
	isStillConst := after.containsAny("const") || !before.containsAny("const") || !after.containsAny("*", "&")
	return before.equals(after) || isStillConst && stripConst(before).equals(stripConst(after))
}

func changesMacroParameters(before, after *Item) string {
	takesArguments := func(it *Item) bool { return it.isFunction() || len(it.Details.Parameters) > 0 }
	if before.Kind != summary.KindMacro && after.Kind != summary.KindMacro || !takesArguments(before) ||
		!takesArguments(after) {
		return ""
	}
	return callRules{accepts: acceptAnyType}.compareParameters(before, after)
}
