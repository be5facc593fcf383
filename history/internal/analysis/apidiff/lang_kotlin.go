package apidiff

// The rules follow the backward compatibility guidelines for Kotlin library authors, for source compatibility.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/symhist/symhist/history/internal/syntax/summary"
)

func newKotlinLanguage() *language {
	return &language{
		name:        "kotlin",
		collect:     func(a *api) { collectPublic(a, a.loadFiles(a.paths)) },
		describe:    describeKotlin,
		listMembers: listKotlinMembers,
		isVisible:   isVisibleToSubtypes,
		isInherited: func(m member) bool {
			return m.Name != "constructor" && !m.hasModifier("static") && !m.isType()
		},
		infersTypes:   true,
		allowsKeyword: allowAnyKeyword,
		rules: []rule{
			changesCategory("variable>constant", "*>type"),
			becomesProtected,
			becomesStatic,
			losesStatic,
			becomesFinal,
			becomesAbstract,
			becomesClosed,
			becomesReadOnly,
			gainsTrait(async, "it is now suspend"),
			changesReceiver,
			changesTypeParameterCount,
			tightensBounds(isSameOrNullable),
			callRules{accepts: isSameOrNullable, requiresExactOverride: true}.changesParameters,
			changesResult(allowInferred(swapArguments(isSameOrNullable))),
			changesType(swapArguments(isSameOrNullable)),
			losesSupertype(hasSameBase, "Any"),
			rule(changesInteger).restrict(func(before *Item) bool { return before.hasModifier("const") }),
		},
		additionRules:   []additionRule{addsRequiredMember},
		survivesRemoval: newOverrideCheck(hasOverrideModifier, "toString", "hashCode", "equals"),
	}
}

var kotlinTraits = map[string]traits{
	"protected": protected, "static": static, "abstract": abstract, "sealed": closed | abstract, "suspend": async,
}

func describeKotlin(it *Item) {
	it.applyModifiers(kotlinTraits)
	isInInterface := it.getDeclaringKind() == summary.KindInterface && !it.isType() && !it.hasTrait(static)
	isOpen := it.hasModifier("open", "abstract", "sealed", "override") || it.Kind == summary.KindInterface ||
		isInInterface
	it.setTrait(final, !isOpen || it.hasModifier("final"))
	it.setTrait(constructor, it.definition.Name == "constructor")
	hasBody := len(it.BodyHashes) > 0 || !it.isFunction() && strings.Contains(it.getSource(), "get(")
	it.setTrait(abstract, it.Kind == summary.KindInterface || isInInterface && !hasBody)
	it.setTrait(readOnly, it.getCategory() == "variable" &&
		(!it.hasModifier("var") || it.hasModifier("private set", "internal set")))
}

// listKotlinMembers adds the primary constructor, which is part of the class header.
func listKotlinMembers(a *api, owner *Item) []member {
	members := listVisibleMembers(a, owner)
	isSecondary := func(d definition) bool { return d.Name == "constructor" }
	hasPrimary := len(owner.Details.Parameters) > 0 ||
		!slices.ContainsFunc(a.listDeclaredMembers(owner.definition), isSecondary)
	isHidden := owner.hasModifier("object", "companion", "sealed", "private constructor", "internal constructor")
	if owner.Kind == summary.KindClass && hasPrimary && !isHidden {
		return append(members, newImplicitConstructor(owner, "constructor"))
	}
	return members
}

// isSameOrNullable reports whether to is from, or its nullable form.
func isSameOrNullable(from, to parsedType) bool {
	return from.equals(to) || to.getWord(len(to)-1) == "?" && from.equals(to[:len(to)-1])
}

// changesReceiver is the rule for the receiver type of an extension.
func changesReceiver(before, after *Item) string {
	from, to := before.parseType(before.Details.Receiver), after.parseType(after.Details.Receiver)
	return selectReason(!isSameOrNullable(from, to), fmt.Sprintf("it extended %s, and now extends %s", from, to))
}
