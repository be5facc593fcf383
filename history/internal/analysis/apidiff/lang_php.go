package apidiff

// The rules follow PHP's own for compatible signatures, and Symfony's "Backward Compatibility Promise".

import (
	"slices"
	"strings"

	"github.com/symhist/symhist/history/internal/syntax/summary"
)

func newPHPLanguage() *language {
	return &language{
		name:               "php",
		separator:          `\`,
		getMemberSeparator: func(member) string { return "::" },
		collect:            func(a *api) { collectPublic(a, a.loadFiles(a.paths)) },
		describe:           describePHP,
		isVisible: func(d definition, owner *Item) bool {
			return isVisibleToSubtypes(d, owner) && !isMarkedInternal(d) && d.Kind != summary.KindVariable
		},
		allowsKeyword: allowAnyKeyword,
		rules: []rule{
			changesCategory(),
			becomesProtected,
			losesStatic,
			becomesStatic.restrict(func(before *Item) bool { return !before.isFunction() || before.canBeOverridden() }),
			becomesFinal,
			becomesAbstract,
			becomesReadOnly,
			callRules{accepts: isPHPSubtype, requiresExactOverride: true}.changesParameters,
			changesResult(swapArguments(isPHPSubtype)),
			changesResult(isPHPSubtype).restrict((*Item).mustBeImplemented),
			changesType(func(before, after parsedType) bool {
				return isPHPSubtype(before, after) && isPHPSubtype(after, before)
			}),
			losesSupertype(hasSameBase),
		},
		additionRules:   []additionRule{addsRequiredMember, addsConstructorArguments},
		survivesRemoval: newOverrideCheck(func(d definition) bool { return callsSuper(d, "parent::") }, "__destruct"),
	}
}

var phpTraits = map[string]traits{
	"protected": protected, "static": static, "final": final, "abstract": abstract,
	"readonly": readOnly, "private(set)": readOnly,
}

func describePHP(it *Item) {
	it.applyModifiers(phpTraits)
	it.setTrait(constructor, it.definition.Name == "__construct")
	it.setTrait(
		abstract,
		it.Kind == summary.KindInterface || it.hasModifier("trait") ||
			it.getDeclaringKind() == summary.KindInterface && it.isFunction(),
	)
	it.setTrait(final, it.Kind == summary.KindEnum ||
		it.isType() && strings.Contains(it.file.getText(it.Details.DocComment), "@final"))
	it.setTrait(readOnly, it.Kind == summary.KindMember && it.Owner != nil && it.Owner.hasTrait(readOnly))
}

// isPHPSubtype reports whether sub is known to be a subtype of super. An omitted type means mixed.
func isPHPSubtype(sub, super parsedType) bool {
	splitUnion := func(p parsedType) []parsedType {
		if p.startsWith("?") {
			return []parsedType{p[1:], {{word: "null"}}}
		}
		return p.split("|")
	}
	if len(super) == 0 || super.String() == "mixed" {
		return true
	}
	return len(sub) > 0 && !slices.ContainsFunc(splitUnion(sub), func(alternative parsedType) bool {
		return !slices.ContainsFunc(splitUnion(super), func(other parsedType) bool {
			return alternative.equals(other) ||
				matchesAny(alternative.String()+">"+other.String(), "array>iterable", "static>self", "int>float") ||
				hasSupertype(alternative, other)
		})
	})
}
