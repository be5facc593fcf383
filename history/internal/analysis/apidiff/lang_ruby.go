package apidiff

// A class or module may be reopened in any file, and is one item. Methods are named as in Ruby's documentation:
// Shop::Till#add for an instance method, and Shop::Till.open for a class method.

import (
	"slices"
	"strings"

	"github.com/symhist/symhist/history/internal/syntax/summary"
)

func newRubyLanguage() *language {
	return &language{
		name:      "ruby",
		separator: "::",
		getMemberSeparator: func(m member) string {
			switch {
			case m.Kind == summary.KindConstant:
				return "::"
			case m.hasModifier("static"):
				return "."
			}
			return "#"
		},
		collect:    collectRuby,
		describe:   describeRuby,
		typeExtent: globalExtent,
		isVisible: func(d definition, _ *Item) bool {
			return d.Public && (d.isFunction() || d.Kind == summary.KindConstant || d.hasModifier("get", "set"))
		},
		isUntyped: true,
		rules: []rule{
			changesCategory("function>variable", "variable>function", "constant>*", "*>constant"),
			becomesProtected,
			becomesReadOnly,
			rule(callRules{accepts: acceptAnyType}.changesParameters).restrict(func(old *Item) bool {
				return !old.hasModifier("alias")
			}),
			losesSupertype(hasSameBase),
		},
		additionRules:   []additionRule{addsConstructorArguments},
		survivesRemoval: survivesRubyRemoval,
	}
}

func collectRuby(a *api) {
	for _, f := range a.loadFiles(a.paths) {
		for d := range f.iterateDefinitions() {
			isTopLevel := d.Container == "" && (d.isFunction() || d.Kind == summary.KindConstant)
			if d.Public && (d.isType() && a.isFirstPart(d) || isTopLevel) {
				a.exportName(strings.ReplaceAll(d.Container, ".", "::"), d.Name, d)
			}
		}
	}
}

func describeRuby(it *Item) {
	name := it.definition.Name
	it.setTrait(protected, it.Details.Access == "protected")
	it.setTrait(constructor, name == "initialize")
	it.setTrait(opaque, it.hasModifier("alias"))
	isReader := it.hasModifier("get") || it.isFunction() && len(it.Details.Parameters) == 0
	if it.Owner != nil && isReader {
		it.setTrait(readOnly, !hasRubySetter(it.Owner, name) && it.hasModifier("get"))
	}
}

func hasRubySetter(owner *Item, name string) bool {
	return slices.ContainsFunc(owner.api.listDeclaredMembers(owner.definition), func(d definition) bool {
		return d.Public && (d.Name == name+"=" || d.Name == name && d.hasModifier("set"))
	})
}

// survivesRubyRemoval also accounts for attr_writer, which defines the method "name=".
func survivesRubyRemoval(old, newOwner *Item) bool {
	name, isSetter := strings.CutSuffix(old.definition.Name, "=")
	isOverride := func(d definition) bool {
		return slices.Contains(strings.Fields(strings.ReplaceAll(d.getSource(), "(", " ")), "super")
	}
	return isSetter && hasRubySetter(newOwner, name) ||
		newOverrideCheck(isOverride, "to_s", "inspect", "hash", "eql?", "==")(old, newOwner)
}
