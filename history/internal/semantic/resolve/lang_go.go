package resolve

import (
	gotoken "go/token"
	"path"
	"slices"
	"strings"

	"github.com/symhist/symhist/history/internal/semantic/project"
	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// golang implements Go's name rules. Packages are in lang_go_packages.go, and type inference in lang_go_values.go.
type golang struct{ defaultRules }

var goTraits = traits{
	family:              "go",
	selectors:           []string{"."},
	nulls:               []string{"nil"},
	stringType:          "string",
	listType:            goSlice,
	linesEndExpressions: true,
	prelude:             goPrelude,
	preludePath:         "prelude.go",
}

var goBuiltins = strings.Fields(`any bool byte comparable complex64 complex128 error float32 float64 int int8 int16
	int32 int64 rune string uint uint8 uint16 uint32 uint64 uintptr true false iota nil append cap clear close complex
	copy delete imag len make max min new panic print println real recover`)

func (golang) traits() *traits { return &goTraits }

// getKey gives one key to the platform-specific variants of a definition.
func (g golang) getKey(d definition) string {
	if d.Local || d.Name == "init" && d.Kind == summary.KindFunction {
		return g.defaultRules.getKey(d)
	}
	return getGoPackageKey(d.file) + " " + d.Container + "." + d.Name
}

func (g golang) findDefiningFiles(s *solver, d definition) []string {
	if d.Local {
		return g.defaultRules.findDefiningFiles(s, d)
	}
	return s.tree().ListGoFiles(path.Dir(d.file.path), true)
}

func (g golang) isReachable(d definition, to string) bool {
	return g.defaultRules.isReachable(d, to) && (gotoken.IsExported(d.Name) || path.Dir(to) == path.Dir(d.file.path))
}

func (golang) mayBeExternal(name string) bool {
	return gotoken.IsExported(name) || strings.HasSuffix(name, "_")
}

func (g golang) matchesKey(d definition, w lookupKey) bool {
	return g.defaultRules.matchesKey(d, w) &&
		(d.file == w.site.file || d.file.isPrelude || g.isReachable(d, w.site.file.path))
}

func (golang) mayReference(word token, d definition) bool {
	l := parseNode(word)
	if l.kind == memberNode {
		mayBePackage := parseNode(l.receiver).kind == nameNode && len(word.file.byName[l.receiver.text()]) == 0
		return d.isMember() || mayBePackage && path.Dir(d.file.path) != path.Dir(word.file.path)
	}
	return !d.isMember() || d.Kind == summary.KindMember && isGoKey(word)
}

func (golang) findAliases(*solver, string, string) []token { return nil }

func isGoPackageLevel(d definition) bool { return d.Kind != summary.KindMethod }

func (golang) lookupInScope(_ *solver, c scope, w lookupKey) (binding, bool) {
	if c.kind() != summary.FileScope {
		return binding{}, false
	}
	return bindMatching(c.lookupMatches(w), isGoPackageLevel), true
}

// lookupGlobal runs the lookups that read the fewest files first. In code that compiles, at most one of them matches,
// except that a package may shadow a predeclared name.
func (g golang) lookupGlobal(s *solver, f *file, w lookupKey) binding {
	isQualifier := w.site.next().shape() == '.'
	if b := s.lookupGoImport(f, w.name, true); isQualifier && !b.isMissing() {
		return b
	}
	paths := s.tree().ListGoFiles(path.Dir(f.path), project.IsGoTest(f.path))
	isInPackage := func(d definition) bool {
		return isGoPackageLevel(d) && getGoPackageKey(d.file) == getGoPackageKey(f)
	}
	if b := s.lookupTopLevel(s.prefilterGoFiles(paths, w.name), w, isInPackage); !b.isMissing() {
		return b
	}
	if slices.Contains(goBuiltins, w.name) {
		return bindExternal(w.name)
	}
	if b := s.lookupGoImport(f, w.name, false); isQualifier && !b.isMissing() {
		return b
	}
	return g.defaultRules.lookupGlobal(s, f, w)
}

func (g golang) bindSpecial(s *solver, word token) (binding, bool) {
	d := word.definition()
	switch {
	case d.exists() && d.hasModifier("embedded"):
		embeddedType := s.lookupReference(lookupKey{name: d.Name, usage: asType, site: word})
		return bindDefinitions(d).addSecondary(embeddedType), true
	case word.previous().is("package"):
		return bindModule(g.getModule(s, word.file)), true
	case !d.exists() && isGoKey(word):
		return g.bindLiteralKey(s, word), true
	}
	return binding{}, false
}

// isGoKey reports whether word is an entire key of a composite literal, like a in "T{a: 1}".
func isGoKey(word token) bool {
	if !word.previous().hasShape("{,") || !word.next().is(":") || word.next().is(":=") {
		return false
	}
	open := word.findOuterBracket()
	isInCase := word.scope().getEntry().Range.Start > open.start()
	return open.shape() == '{' && !isInCase
}

// bindLiteralKey binds a key, which is a field name in a struct and an expression in a map or an array.
func (g golang) bindLiteralKey(s *solver, word token) binding {
	w := newLookupKey(word)
	v := g.inferLiteral(s, word.findOuterBracket())
	switch underlying := g.getUnderlyingType(s, v); {
	case underlying.kind == named, underlying.kind == unnamed:
		return s.lookupMember(underlying, w)
	case isGoCollection(underlying):
		return s.lookupReference(w)
	case underlying.kind == external:
		// An external type is a struct or a map. It must be a struct if the key has no lexical binding.
		field, lexical := s.lookupMember(underlying, w), s.lookupLexical(word.scope(), w)
		if lexical.isAssumed {
			return field
		}
		return mergeBindings(field, lexical)
	}
	return binding{}
}

func (g golang) findExtraMembers(s *solver, v value, name string) (methods []definition) {
	d := v.definition
	if v.kind != named || d.Local || d.Kind == summary.KindInterface {
		return nil
	}
	paths := s.prefilterGoFiles(s.tree().ListGoFiles(path.Dir(d.file.path), true), name)
	for _, f := range s.loadFiles(s.filterByWord(paths, d.Name)) {
		methods = append(methods, filterSlice(f.getFileScope().lookupLocal(name), func(method definition) bool {
			isMethodOfType := method.Kind == summary.KindMethod && method.Container == d.Name
			return isMethodOfType && getGoPackageKey(f) == getGoPackageKey(d.file)
		})...)
	}
	return methods
}

// listSupertypes gives "type A B" the fields of B, but not its methods.
func (golang) listSupertypes(s *solver, v value) []ancestor {
	typeExpr := v.details().Type
	if v.kind != named || typeExpr.Text == "" {
		return s.listDeclaredSupertypes(v)
	}
	underlying := s.specializeType(s.resolveTypeExpr(v.file(), typeExpr), v)
	if isGoCollection(underlying) || underlying.kind == function ||
		underlying.kind == external && isGoBasic(underlying.name) {
		return nil
	}
	return []ancestor{{Type: underlying, IsUnderlying: true, CannotHide: true}}
}

func isGoBasic(name string) bool { return name != "error" && slices.Contains(goBuiltins, name) }

func (g golang) expandAlias(s *solver, d definition) (value, bool) {
	if !d.hasModifier("alias") {
		return value{}, false
	}
	return g.defaultRules.expandAlias(s, d)
}
