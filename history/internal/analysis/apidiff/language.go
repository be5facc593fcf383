package apidiff

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// language contains the rules for one language. The fields name, collect, describe and rules are required.
type language struct {
	// name is the lexer's name. Languages that share definitions, such as C and C++, use the name of the first.
	name string
	// separator joins the parts of a qualified name. The default is ".".
	separator string
	// getMemberSeparator, if set, returns the separator between the name of m and that of its owner.
	getMemberSeparator func(m member) string

	// Visibility.

	// collect exports each top-level definition that external code can name.
	collect func(a *api)
	// describe sets an item's traits.
	describe func(it *Item)
	// listMembers returns the members that external code can use. The default uses the fields below.
	listMembers func(a *api, owner *Item) []member
	typeExtent  typeExtent
	// isVisible reports whether external code can use a member. The default accepts public members.
	isVisible func(d definition, owner *Item) bool
	// isInherited reports whether m, which a supertype provides, is in the API of its subtypes. The default is true.
	isInherited func(m member) bool

	// Type comparison.

	// resolvesTypes means that a name that the resolver cannot find is not a repository type.
	resolvesTypes bool
	// isUntyped means that declared types are not enforced on callers.
	isUntyped bool
	// infersTypes means that annotating a previously inferred type is not a change.
	infersTypes bool
	// isStructural means that types are compared structurally, and type parameters also match by name.
	isStructural bool
	// hasCanonicalNames means that two external types differ if their qualified names do.
	hasCanonicalNames bool
	// synonyms maps a word to its canonical spelling.
	synonyms map[string]string
	// normalizeType, if set, removes the parts of a type that do not affect its users.
	normalizeType func(p parsedType) parsedType

	// Breaking changes.

	// allowsKeyword, if set, reports whether a caller can pass the ordinary parameter p by name.
	allowsKeyword func(function *Item, p summary.Parameter) bool
	// rules are applied in order to a name that exists in both revisions.
	rules []rule
	// additionRules are applied to a new member of a type that exists in both revisions.
	additionRules []additionRule
	// survivesRemoval, if set, reports whether a removed member only overrode an external one.
	survivesRemoval func(old, newOwner *Item) bool
}

// languagesByName maps lexer names to languages.
var languagesByName = sync.OnceValue(func() map[string]*language {
	byName := map[string]*language{}
	for _, lang := range []*language{
		newCLanguage(), newCSharpLanguage(), newGoLanguage(), newJavaLanguage(), newKotlinLanguage(),
		newPHPLanguage(), newPythonLanguage(), newRubyLanguage(), newRustLanguage(), newScriptLanguage(),
	} {
		byName[lang.name] = applyDefaults(lang)
	}
	byName["cpp"] = byName["c"]
	byName["typescript"] = byName["javascript"]
	return byName
})

func applyDefaults(lang *language) *language {
	lang.separator = cmp.Or(lang.separator, ".")
	if lang.getMemberSeparator == nil {
		lang.getMemberSeparator = func(member) string { return lang.separator }
	}
	if lang.listMembers == nil {
		lang.listMembers = listVisibleMembers
	}
	if lang.isVisible == nil {
		lang.isVisible = func(d definition, _ *Item) bool { return d.Public }
	}
	if lang.isInherited == nil {
		lang.isInherited = func(member) bool { return true }
	}
	return lang
}

// findLanguage returns the language of a source file or manifest, or nil if it has no API rules.
func findLanguage(file string) *language {
	if isPackageManifest(file) {
		return languagesByName()[languageByManifest[path.Base(file)]]
	}
	if lang := lex.DetectByPath(file); lang != nil {
		return languagesByName()[lang.Name]
	}
	return nil
}

func (l *language) joinNames(outer, name string) string {
	if outer == "" || name == "" {
		return outer + name
	}
	return outer + l.separator + name
}

// collectPublic implements collect for a language with open namespaces and per-definition visibility.
func collectPublic(a *api, files []*file) {
	for _, f := range files {
		for d := range f.iterateDefinitions() {
			isTopLevel := d.getScope().Kind == summary.FileScope || d.getScope().Kind == summary.NamespaceScope
			if isTopLevel && d.Kind != summary.KindNamespace && a.language.isVisible(d, nil) && a.isFirstPart(d) {
				namespace := strings.ReplaceAll(d.Container, ".", a.language.separator)
				a.exportName(a.language.joinNames(f.summary.Package, namespace), d.Name, d)
			}
		}
	}
}

// isFirstPart is false if another part of the partial type d has already been exported.
func (a *api) isFirstPart(d definition) bool {
	isExported := func(part definition) bool { return len(a.namesByDefinition[part]) > 0 }
	return !d.isType() || !slices.ContainsFunc(a.listParts(d), isExported)
}
