package resolve

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// rust implements Rust's name rules. Crates, modules, imports, macros, members, patterns and type inference are in
// lang_rust_*.go.
type rust struct{ defaultRules }

var rustTraits = traits{
	family:                  "rust",
	hasManifestNames:        true,
	selectors:               []string{".", "::"},
	stringType:              "str",
	listType:                "slice",
	hasAngleGenerics:        true,
	hasClosureBars:          true,
	typeArgumentPunctuation: "=+",
	prelude:                 rustPrelude,
	preludePath:             "prelude.rs",
}

// rustBuiltins lists the names that are in scope in every module without an import.
var rustBuiltins = strings.Fields(`bool char str f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize
	Option Some None Result Ok Err Box String Vec ToString ToOwned Copy Send Sized Sync Unpin Drop Fn FnMut FnOnce
	AsyncFn AsyncFnMut AsyncFnOnce Clone PartialEq PartialOrd Eq Ord AsRef AsMut Into From TryInto TryFrom Default
	Iterator Extend IntoIterator FromIterator DoubleEndedIterator ExactSizeIterator Future IntoFuture
	drop size_of size_of_val align_of align_of_val`)

func (rust) traits() *traits { return &rustTraits }

// getKey gives one key to the #[cfg] variants of an item in one module, and to both x in "A(x) | B(x)", but not to both
// x in "let x = 1; let x = 2;".
func (r rust) getKey(d definition) string {
	c := d.scope()
	switch {
	case d.Kind == summary.KindLabel, d.Kind == summary.KindMacro:
		return fmt.Sprintf("%s@%d", d.file.path, d.NameStart)
	case d.Kind.IsLocal():
		return fmt.Sprintf("%s@%d", r.defaultRules.getKey(d), d.Details.VisibleFrom)
	case d.Kind == summary.KindNamespace:
		return r.defaultRules.getKey(d) + "::"
	case c.kind() != summary.TypeScope || d.isTypeParameter():
		return r.defaultRules.getKey(d)
	case c.owner().exists():
		return c.owner().getKey() + "." + d.Name
	}
	header := c.details().Receiver.Text
	for _, trait := range c.details().Supertypes {
		header += " as " + trait.Type.Text
	}
	return fmt.Sprintf("%s:%d:<%s>::%s", d.file.path, c.parent().index, header, d.Name)
}

func (rust) classifyUsage(word token) usageKind {
	next := word.next()
	switch {
	case word.previous().shape() == '\'':
		return asLabel
	case next.shape() == '!' && next.next().getEntry().IsOpener():
		return asMacro
	case next.is("::") && next.advance(2).shape() != '<':
		return asType
	case next.is("::"):
		next = next.advance(2).skipGroup()
	}
	switch {
	case next.is("::"):
		return asType
	case next.shape() == '(':
		return asCall
	case isAfterDot(word):
		return asField
	case isInUseItem(word):
		return asImport
	}
	return asAnything
}

func isAfterDot(word token) bool { return parseNode(word).selector == "." }

func (rust) matchesKey(d definition, w lookupKey) bool {
	if isLifetime := d.token().previous().shape() == '\''; isLifetime || w.usage == asLabel {
		return isLifetime && w.usage == asLabel
	}
	switch w.usage {
	case asType:
		return d.isType() || d.Kind == summary.KindNamespace || d.Kind == summary.KindEnumerator
	case asMacro:
		return d.Kind == summary.KindMacro
	case asField:
		return d.Kind == summary.KindMember
	case asImport:
		return !d.Kind.IsLocal()
	default:
		return d.Kind != summary.KindNamespace && d.Kind != summary.KindMacro && d.Kind != summary.KindMember
	}
}

func (r rust) mayReference(word token, d definition) bool {
	l, w := parseNode(word), newLookupKey(word)
	switch {
	case word.previous().is("$"):
		return d.Kind == summary.KindArgument
	case word.previous().hasShape("(,") && word.next().hasShape(",)") && opensMacroCall(word.findOuterBracket()):
		return true // the macro may use it anywhere, even after a dot
	case isInAttribute(word):
		return d.hasKind(summary.KindInterface, summary.KindFunction, summary.KindMacro, summary.KindNamespace)
	case d.Kind == summary.KindMember:
		return w.usage == asField || isFieldPosition(word)
	case l.selector == ".":
		return w.usage == asCall && d.Kind == summary.KindMethod
	}
	isAccessible := l.kind == memberNode || !d.isMember() || d.hasKind(summary.KindEnumerator, summary.KindType)
	return r.matchesKey(d, w) && isAccessible
}

func isInAttribute(word token) bool {
	for open := word.findOuterBracket(); open.exists() && open.shape() != '{'; open = open.findOuterBracket() {
		if open.shape() == '[' && (open.previous().is("#") || open.advance(-2).is("#!")) {
			return true
		}
	}
	return false
}

func (r rust) bindSpecial(s *solver, word token) (binding, bool) {
	w, d := newLookupKey(word), word.definition()
	switch {
	case d.exists() && d.Kind.IsLocal():
		return r.addShorthandField(s, word, bindDefinitions(d)), true
	case d.exists():
		return binding{}, false
	case isInAttribute(word), isNamedMacroArgument(word), word.is("self") && w.usage != asType && w.usage != asImport:
		return binding{}, true
	case word.previous().is("$"):
		return s.bindMetavariable(word), true
	case word.previous().is("crate") && word.advance(-2).is("extern"):
		return s.bindCrateName(word.file, w.name), true
	case word.previous().is("as") && (isInUseItem(word) || word.advance(-3).is("crate")):
		return s.bindWord(word.advance(-2)), true
	case parseNode(word).kind != memberNode && !word.is("crate", "std", "core") && s.dependsOnCaller(word):
		return binding{}, true
	case isInUseItem(word):
		return s.bindUseWord(w), true
	case isFieldPosition(word) && word.next().is(":"):
		return r.lookupField(s, r.resolveLiteralType(s, word.findOuterBracket()), w), true
	case parseNode(word).kind == memberNode:
		return binding{}, false
	case word.previous().hasShape("<,") && word.next().isAssignment() && findTypeArgumentList(word).exists():
		return r.bindAssociatedType(s, w), true
	}
	return r.addShorthandField(s, word, s.lookupReference(w)), true
}

// isFieldPosition reports whether word may be the a of "K { a: 1 }" or "K { a }".
func isFieldPosition(word token) bool {
	before, open := word.previous(), word.findOuterBracket()
	for before.is("ref", "mut", "box", "#", "r") {
		before = before.previous()
	}
	isWhole := word.next().hasShape(",}") || word.next().is(":") && !word.next().is("::")
	if !isWhole || open.shape() != '{' || !before.hasShape("{,]") || !open.previous().hasShape("w>") {
		return false
	}
	c := open.scope()
	isBlock := c.span().first() == open || c.owner().exists() && c.span().last() == open.matchBracket()
	return !isBlock && !open.previous().isArrowHead() && !parseChain(open.previous()).first().advance(-2).is("->")
}

// addShorthandField adds the field as the secondary binding of the a in "K { a }".
func (r rust) addShorthandField(s *solver, word token, variable binding) binding {
	if !isFieldPosition(word) || word.next().is(":") || !hasCapital(skipTurbofish(word.findOuterBracket().previous())) {
		return variable
	}
	field := r.lookupField(s, r.resolveLiteralType(s, word.findOuterBracket()), newLookupKey(word))
	if field.isMissing() {
		return variable
	}
	return variable.endLookup().addSecondary(field)
}

// skipTurbofish returns the K of "K" or "K::<T>", given the last token.
func skipTurbofish(last token) token {
	if l := parseNode(last); l.kind == typeArgumentsNode {
		return l.receiver
	}
	return last
}

func hasCapital(word token) bool {
	initial, _ := utf8.DecodeRune(word.bytes())
	return word.isWord() && unicode.IsUpper(initial)
}

// bindAssociatedType binds the Item of "Iterator<Item = B>".
func (rust) bindAssociatedType(s *solver, w lookupKey) binding {
	return s.lookupInherited(s.resolveNamedType(findTypeArgumentList(w.site).previous(), nil), w.withUsage(asType))
}

// lookupInScope stops at the first module, because a module does not see the names of its parent.
func (r rust) lookupInScope(s *solver, c scope, w lookupKey) (binding, bool) {
	switch {
	case c.file.isPrelude:
		return bindMatching(c.lookupLocal(w.name), definition.isTypeParameter), true
	case w.name == "Self":
		return r.bindSelf(s, c), true
	case w.name == "crate":
		return s.bindRustModules(s.findCrateRoots(c.file)), true
	case w.name == "self", w.name == "super":
		return s.lookupInModule(s.newRustModule(findRustModuleScope(c)), w), true
	case w.site.advance(-2).is("::"):
		return s.lookupFromRoot(w), true
	case c == w.site.scope() && s.findMacroBinder(w.site).exists():
		return binding{}, true
	}
	if b := lookupRustLocal(c, w); !b.isMissing() || c.kind() == summary.TypeScope {
		return b, true
	}
	search := rustSearch{solver: s, key: w, seen: map[scope]bool{c: true}, startsUse: isInUseItem(w.site)}
	if b := search.searchNamedItems(c, true); !b.isMissing() {
		return b, true
	}
	// In a "use", a glob cannot shadow a crate. This lookup order also avoids cycles between globs.
	crate := missingBinding
	if w.usage == asType || w.usage == asImport {
		crate = s.lookupCrate(c.file, w.name)
	}
	b := missingBinding
	if crate.isMissing() || !search.startsUse {
		b = search.searchGlobs(c, true)
	}
	switch {
	case b.status > missing && !b.isAssumed, !isRustModule(c):
		return b, true
	case !crate.isMissing():
		return crate, true
	case w.usage == asMacro:
		return s.lookupOuterMacro(c, w), true
	case slices.Contains(rustBuiltins, w.name) && b.status != unresolved:
		return bindExternal(w.name), true
	case w.usage == asImport && b.isMissing():
		return s.lookupOuterMacro(c, w), true
	}
	return b.endLookup(), true
}

// lookupRustLocal looks up w among the position-dependent names of c. The last one shadows the others.
func lookupRustLocal(c scope, w lookupKey) binding {
	if c.kind() == summary.TypeScope {
		isGeneric := func(d definition) bool { return d.Local && d.Start == d.NameStart && !d.body().exists() }
		return bindMatching(c.lookupMatches(w), isGeneric)
	}
	for _, d := range slices.Backward(c.lookupMatches(w)) {
		isVariable := d.Kind.IsLocal() && d.Details.VisibleFrom <= w.site.start() && isInSameItem(w.site, c)
		isBefore := d.NameStart < w.site.start()
		if isVariable && (d.Kind != summary.KindLabel || isBefore) || d.Kind == summary.KindMacro && isBefore {
			return bindDefinitions(d)
		}
	}
	return missingBinding
}

// isInSameItem reports whether no named item lies between word and the scope enclosing.
func isInSameItem(word token, enclosing scope) bool {
	for c := range word.scope().walkScopes() {
		if c == enclosing || c.owner().exists() {
			return c == enclosing
		}
	}
	return false
}
