package apidiff

// The rules follow .NET's "Change rules for compatibility".

import (
	"slices"
	"strings"

	"github.com/symhist/symhist/history/internal/syntax/summary"
)

func newCSharpLanguage() *language {
	return &language{
		name:        "csharp",
		collect:     func(a *api) { collectPublic(a, a.loadFiles(a.paths)) },
		describe:    describeCSharp,
		listMembers: listMembersWithConstructor,
		typeExtent:  globalExtent,
		isVisible:   isVisibleToSubtypes,
		isInherited: isNotConstructor,
		synonyms: map[string]string{
			"String": "string", "string": "string", "Object": "object", "object": "object", "Boolean": "bool",
			"bool": "bool", "Int32": "int", "int": "int", "Int64": "long", "long": "long",
		},
		normalizeType: dropNullableAnnotations,
		allowsKeyword: allowAnyKeyword,
		rules: []rule{
			changesCategory(),
			becomesProtected,
			becomesStatic.restrict(func(before *Item) bool { return !before.isType() }),
			losesStatic.restrict(func(before *Item) bool { return !before.isType() }),
			gainsTrait(final, "it is now sealed").restrict(canBeSubtyped),
			becomesAbstract,
			losesTrait(virtual, "it is no longer virtual").restrict((*Item).canBeOverridden),
			becomesReadOnly,
			gainsTrait(initOnly, "it can now be set only while its object is made").restrict(func(before *Item) bool {
				return !before.hasTrait(readOnly)
			}),
			gainsTrait(explicit, "it is now required"),
			changesTypeParameterCount,
			tightensBounds(func(before, after parsedType) bool {
				isNew := func(bound parsedType) bool { return !bound.equalsAny(before.split(",")) }
				return !slices.ContainsFunc(after.split(","), isNew)
			}),
			callRules{accepts: parsedType.equals, requiresExactOverride: true}.changesParameters,
			changesResult(parsedType.equals),
			changesType(parsedType.equals),
			losesSupertype(parsedType.equals),
			rule(changesInteger).restrict(func(before *Item) bool {
				return before.Kind == summary.KindEnumerator || before.hasModifier("const")
			}),
		},
		additionRules: []additionRule{
			addsRequiredMember,
			func(added, _ *Item) string {
				return selectReason(added.hasTrait(explicit), "whoever makes its object must now set it")
			},
		},
		survivesRemoval: newOverrideCheck(hasOverrideModifier, "ToString", "GetHashCode"),
	}
}

var csharpTraits = map[string]traits{
	"protected": protected,
	"static":    static,
	"const":     static | readOnly,
	"sealed":    final,
	"abstract":  abstract | virtual,
	"virtual":   virtual,
	"override":  virtual,
	"init":      initOnly,
	"required":  explicit,
}

func describeCSharp(it *Item) {
	it.applyModifiers(csharpTraits)
	switch {
	case it.isType():
		for _, part := range it.api.listParts(it.definition) {
			it.setTrait(final, part.hasModifier("sealed", "static"))
			it.setTrait(abstract, part.hasModifier("abstract"))
		}
		it.traits &^= virtual
		it.setTrait(abstract, it.Kind == summary.KindInterface)
		it.setTrait(final, it.Kind == summary.KindStruct || it.Kind == summary.KindEnum)
		it.setTrait(closed, it.Kind == summary.KindClass && hasOnlyHiddenConstructors(it))
	case it.hasModifier("get", "set", "init") && !it.isFunction():
		it.setTrait(property, true)
		it.setTrait(readOnly, !it.hasModifier("set", "init", "protected set"))
	default:
		it.describeConstructor()
		it.setTrait(readOnly, it.hasModifier("readonly") && !it.isFunction())
	}
	hasBody := it.isFunction() && !it.isPrototype() || strings.Contains(it.getSource(), "=>")
	it.setTrait(abstract, it.getDeclaringKind() == summary.KindInterface && !it.isType() && !it.hasTrait(static) &&
		!hasBody)
}

// dropNullableAnnotations drops each "?", except after a known value type, where it makes a different type.
func dropNullableAnnotations(p parsedType) parsedType {
	valueTypes := strings.Fields("bool byte char decimal double float int long short uint ulong DateTime Guid TimeSpan")
	return p.dropTokens(func(n int) bool { return p.getWord(n) == "?" && !matchesAny(p.getWord(n-1), valueTypes...) })
}
