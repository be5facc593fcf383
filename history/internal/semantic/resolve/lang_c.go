package resolve

// C and C++ share their rules, because a header may be in either language. The rules are in these files:
//
//	lang_c.go           symbol identity and special-case words
//	lang_c_includes.go  include resolution
//	lang_c_search.go    lookup in included files, without parsing them all
//	lang_c_prefilter.go prefilters that avoid those parses
//	lang_c_names.go     scopes and namespaces
//	lang_c_members.go   members and initializers
//	lang_c_values.go    types, pointers and expressions
//	lang_c_macros.go    macro arguments, and members declared by macros
//
// Conditional directives are not evaluated, so all branches of an #if are active.

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/summary"
)

type cFamily struct {
	defaultRules
	languageTraits *traits
}

var (
	plainC = cFamily{languageTraits: &traits{
		family: "c", selectors: []string{"->", "."}, nulls: []string{"NULL", "nullptr"}, stringType: "char",
		hasRedeclarations: true,
	}}
	cPlusPlus = cFamily{languageTraits: &traits{
		family: "c", selectors: []string{"->", ".", "::"}, nulls: []string{"NULL", "nullptr"}, stringType: "char",
		hasRedeclarations: true, hasAngleGenerics: true, hasImplicitThis: true, prelude: cppPrelude,
		preludePath: "prelude.hpp",
	}}
)

func (l cFamily) traits() *traits { return l.languageTraits }

func (f *file) isPlainC() bool { return f.traits == plainC.languageTraits }

// isCSource reports whether file is a translation unit rather than a header.
func isCSource(file string) bool {
	extension := strings.ToLower(path.Ext(strings.TrimSuffix(file, ".in")))
	return slices.Contains([]string{".c", ".cc", ".cpp", ".cxx", ".c++", ".ino"}, extension)
}

// getCLinkageScope returns the path within which a name of f without external linkage is unique. The headers of a
// directory share one, because their duplicate definitions are alternatives, such as for two platforms.
func getCLinkageScope(f *file) string {
	if isCSource(f.path) {
		return f.path
	}
	return path.Dir(f.path) + "/"
}

func (t token) isInDirective() bool { return t.getEntry().Flags&lex.InDirective != 0 }

func (t token) isTagKeyword() bool { return t.is("struct", "class", "union", "enum") }

// isTag reports whether d's name may follow a keyword such as struct. In C, it must.
func (d definition) isTag() bool { return d.isType() && d.Kind != summary.KindType }

func (d definition) isMacro() bool { return d.hasKind(summary.KindMacro) }

// hasExternalLinkage reports whether d is a function or variable that other files can redeclare.
func (d definition) hasExternalLinkage() bool {
	isStatic := d.hasModifier("static") || d.Details.Access == "hidden"
	return d.hasKind(summary.KindFunction, summary.KindVariable) && !isStatic && !d.isInternalConstant()
}

// isInternalConstant reports whether d is a non-extern constant in a C++ source, like "const int n = 1;".
func (d definition) isInternalConstant() bool {
	if d.Kind != summary.KindVariable || d.hasModifier("extern") || d.file.isPlainC() || !isCSource(d.file.path) {
		return false
	}
	typeExpr := d.Details.Type.Text
	afterPointers := typeExpr[strings.LastIndex(typeExpr, "*")+1:]
	return d.hasModifier("constexpr") || slices.Contains(strings.Fields(afterPointers), "const")
}

func (cFamily) getKey(d definition) string {
	switch {
	case d.Kind == summary.KindLabel:
		return fmt.Sprintf("%s:%d:%s:", d.file.path, d.NameStart, d.Name)
	case d.Kind == summary.KindNamespace && d.Details.Type.Text == "":
		return "c namespace " + joinCName(getCNamespace(d.scope()), d.Name)
	case d.hasExternalLinkage():
		return "c " + joinCName(getCNamespace(d.scope()), d.Name)
	}
	key := d.Container + "." + d.Name
	if d.isTag() {
		key = "tag " + key
	}
	// A definition in a function or an anonymous type is keyed by the start offset of that scope.
	for c := range d.scope().walkScopes() {
		isNamed := c.kind() == summary.NamespaceScope || c.kind() == summary.TypeScope && c.owner().exists()
		if c.index > 0 && (!isNamed || d.Kind.IsLocal() || d.isTypeParameter()) {
			return fmt.Sprintf("%s:%d:%s", d.file.path, c.getEntry().Range.Start, key)
		}
	}
	return getCLinkageScope(d.file) + ":" + key
}

func (cFamily) classifyUsage(word token) usageKind {
	next := word.next()
	if next.shape() == '<' {
		next = next.skipGroup()
	}
	switch {
	case word.previous().is("goto"):
		return asLabel
	case word.previous().isTagKeyword(), word.previous().is("namespace"), next.is("::"), startsCDeclarator(next):
		return asType
	case next.shape() == '(':
		return asCall
	}
	return asAnything
}

// startsCDeclarator reports whether only pointer operators and qualifiers separate t from a declared name.
func startsCDeclarator(t token) bool {
	for t.hasShape("*&") || t.is("const", "volatile", "restrict") {
		t = t.next()
	}
	d := t.definition()
	return d.exists() && d.Kind != summary.KindEnumerator && d.Kind != summary.KindLabel
}

func (cFamily) matchesKey(d definition, w lookupKey) bool {
	isTagged := w.site.previous().isTagKeyword()
	switch {
	case d.Kind == summary.KindLabel || w.usage == asLabel:
		return d.Kind == summary.KindLabel && w.usage == asLabel
	case d.isMacro():
		return isCMacroApplicable(d, w.site)
	case d.isConstructor():
		return false
	case d.isMacroParameter():
		return true
	case d.isTag():
		return isTagged || !w.site.file.isPlainC()
	case isTagged:
		return false
	}
	return w.usage != asType || d.isType() || d.Kind == summary.KindNamespace
}

// isConstructor reports whether d is a constructor or a destructor.
func (d definition) isConstructor() bool {
	return d.Kind == summary.KindMethod && d.word() == getLastName(d.Container)
}

func (cFamily) bindSpecial(s *solver, word token) (binding, bool) {
	if d := word.definition(); d.exists() {
		return bindCDefinition(s, d), true
	}
	if word.isInDirective() {
		if b, isSpecial := bindCDirectiveWord(s, word); isSpecial {
			return b, true
		}
	}
	if parseNode(word).kind == memberNode {
		return binding{}, false
	}
	if b, isSpecial := bindCMemberInitializer(s, word); isSpecial {
		return b, true
	}
	return bindCMacroArgument(s, word)
}

// bindCDefinition binds the name of d. A redeclaration binds to the primary declaration, whose key it shares.
func bindCDefinition(s *solver, d definition) binding {
	w := lookupKey{name: d.Name, site: d.token()}
	switch {
	case d.isConstructor():
		if class := findCOwnerClass(s, d); class.kind == named {
			return bindDefinitions(class.definition)
		}
	case d.isTag() && d.Role == summary.Declares:
		return completeCType(s, bindDefinitions(d), w)
	case d.hasReceiver() && !d.isType() && d.token().text() == d.Name: // int K::f() {
		if b := s.lookupReference(w); b.external == "" {
			return b
		}
	case d.isMacro():
		return bindCMacroDefinition(s, d)
	case d.isInternalConstant():
		return bindCRedeclaration(d, findCVisible(s, w).definitions, func(other definition) bool {
			return other.hasModifier("extern")
		})
	case d.hasExternalLinkage() && d.file.isPlainC():
		inFile := findCGlobals(s, d.file.path, d.Name).definitions
		return bindCRedeclaration(d, inFile, func(other definition) bool { return other.hasModifier("static") })
	}
	return bindDefinitions(d)
}

// bindCRedeclaration binds d to the first of others that determines its linkage, or else to d itself.
func bindCRedeclaration(d definition, others []definition, setsLinkage func(definition) bool) binding {
	for _, other := range others {
		isSameEntity := other.Kind == d.Kind && getCNamespace(other.scope()) == getCNamespace(d.scope())
		if isSameEntity && setsLinkage(other) {
			return bindDefinitions(other)
		}
	}
	return bindDefinitions(d)
}

// findCOwnerClass returns the class that the function d belongs to, whether defined inline or out of line.
func findCOwnerClass(s *solver, d definition) value {
	if d.hasReceiver() {
		return s.resolveTypeExpr(d.file, d.Details.Receiver)
	}
	return s.getScopeType(d.scope().findScope(summary.TypeScope))
}

func (cFamily) mayReference(word token, d definition) bool {
	if selector := parseNode(word).selector; (selector == "." || selector == "->") && !d.isMember() && !d.isMacro() {
		return false
	}
	inDifferentUnits := word.file.path != d.file.path && isCSource(word.file.path) && isCSource(d.file.path)
	if !inDifferentUnits || d.hasExternalLinkage() || d.isType() {
		return true
	}
	return mayIncludeCFile(word.file, d.file) || mayIncludeCFile(d.file, word.file)
}

func (cFamily) findDefiningFiles(s *solver, d definition) []string {
	switch {
	case d.Local && !d.hasExternalLinkage():
		return nil
	case !d.hasExternalLinkage() && !d.isTag() && isCSource(d.file.path):
		return []string{d.file.path}
	}
	return s.searchWord(d.word())
}

// findAliases returns nil, because a using declaration preserves the name.
func (cFamily) findAliases(*solver, string, string) []token { return nil }
