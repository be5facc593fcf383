package resolve

import (
	"slices"
	"strings"

	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// python implements Python's name rules. Modules, types and flow analysis are in lang_python_*.go.
type python struct{ defaultRules }

var pythonTraits = traits{
	family:              "python",
	selectors:           []string{"."},
	nulls:               []string{"None"},
	stringType:          "str",
	listType:            "Sequence",
	hasNamedArguments:   true,
	linesEndExpressions: true,
	isDynamic:           true,
	prelude:             pythonPrelude,
	preludePath:         "prelude.py",
}

func (python) traits() *traits { return &pythonTraits }

var pythonBuiltins = strings.Fields(`abs aiter all anext any ascii bin bool breakpoint bytearray bytes callable chr
	classmethod compile complex delattr dict dir divmod enumerate eval exec filter float format frozenset getattr
	globals hasattr hash help hex id input int isinstance issubclass iter len list locals map max memoryview
	min next object oct open ord pow print property range repr reversed round set setattr slice sorted staticmethod
	str sum super tuple type vars zip __import__ __name__ __file__ __doc__ Ellipsis NotImplemented BaseException
	Exception GeneratorExit KeyboardInterrupt StopAsyncIteration StopIteration SystemExit Warning`)

// getKey gives one key to a definition, its stub declaration, and its variants in the branches of an "if".
func (p python) getKey(d definition) string {
	name := d.Name
	for c := d.scope(); c.index != 0; c = c.parent() {
		if c.kind() != summary.TypeScope || !c.owner().exists() {
			return p.defaultRules.getKey(d)
		}
		name = c.owner().Name + "." + name
	}
	return getPythonSourcePath(d.file.path) + " " + name
}

// getPythonSourcePath returns the source path for a stub's path, and any other path unchanged.
func getPythonSourcePath(path string) string {
	if stem, isStub := strings.CutSuffix(path, ".pyi"); isStub {
		return stem + ".py"
	}
	return path
}

func (python) findDefiningFiles(s *solver, d definition) []string {
	source := getPythonSourcePath(d.file.path)
	return slices.DeleteFunc([]string{source, source + "i"}, func(path string) bool { return !s.tree().HasFile(path) })
}

func (python) classifyUsage(token) usageKind { return asAnything }

// matchesKey accepts every definition, even for a type, because a variable may be a type alias.
func (python) matchesKey(definition, lookupKey) bool { return true }

// isAttribute reports whether d is the a of "self.a = 1".
func isAttribute(d definition) bool { return d.token().followsDot() }

func isPythonKeywordArgument(word token) bool {
	isKeyed := word.previous().hasShape("(,") && word.next().isAssignment()
	return isKeyed && word.findOuterBracket().shape() == '(' && !word.definition().exists()
}

func (python) mayReference(word token, d definition) bool {
	switch {
	case isPythonKeywordArgument(word):
		return d.Kind == summary.KindArgument || d.Kind == summary.KindMember && !isAttribute(d)
	case parseNode(word).kind == memberNode:
		return d.isMember() || d.Details.ScopeIndex == 0
	}
	return d.Details.ScopeIndex == 0 || d.file == word.file && d.scope().getEntry().Range.Contains(word.start())
}

func (p python) bindSpecial(s *solver, word token) (binding, bool) {
	switch d := word.definition(); {
	case d.exists() && isAttribute(d):
		return s.lookupMember(s.getScopeType(d.scope().findScope(summary.TypeScope)), newLookupKey(word)), true
	case d.exists() && d.scope().kind() == summary.TypeScope && !d.isTypeParameter():
		return p.bindClassAttribute(s, d), true
	case isPythonKeywordArgument(word):
		return p.bindKeywordArgument(s, word), true
	}
	return p.bindModuleWord(s, word)
}

// bindClassAttribute binds d, defined in a class body. If a supertype also defines the name, the two are one attribute
// at run time but distinct definitions, so the inherited ones become an ambiguous secondary binding.
func (python) bindClassAttribute(s *solver, d definition) binding {
	inherited := s.lookupMember(s.getScopeType(d.scope()).toSuper(), newLookupKey(d.token()))
	return bindDefinitions(d).addCandidates(inherited.definitions)
}

// bindKeywordArgument binds the a of "f(a=1)" to a parameter, or to a field of a class without a constructor.
func (p python) bindKeywordArgument(s *solver, word token) binding {
	w, b := newLookupKey(word), missingBinding
	for _, callee := range s.inferOperand(word.findOuterBracket().previous()).listAlternatives() {
		if callee.kind == external {
			b = mergeBindings(b, bindInexact(w.name, value{}))
			continue
		}
		target := s.toFunction(word.file, callee)
		if callee.isType {
			target = p.findConstructor(s, callee)
		}
		if target.kind == overloads {
			target = target.getPart(0)
		}
		switch {
		case target.kind == function && target.definition.exists():
			// The implementation follows its overloads.
			all := target.definition.scope().lookupLocal(target.definition.Name)
			b = mergeBindings(b, lookupPythonParameter(all[len(all)-1], w.name))
		case callee.isType && callee.kind == named:
			b = mergeBindings(b, s.lookupMember(callee, w).endLookup())
		default:
			return binding{}
		}
	}
	return b
}

func lookupPythonParameter(function definition, name string) binding {
	return bindMatching(function.body().lookupLocal(name), func(d definition) bool {
		p, _, found := d.findParameter()
		return found && p.Flags&(summary.Variadic|summary.PositionalOnly) == 0
	}).endLookup()
}

// isInPythonHeader reports whether word is in the parameter list or base list of the function or class c.
func (c scope) isInPythonHeader(word token) bool {
	if word.file != c.file || c.kind() != summary.FunctionScope && c.kind() != summary.TypeScope {
		return false
	}
	return word.exists() && word.index < c.span().find(":").index
}

func (p python) lookupInScope(s *solver, c scope, w lookupKey) (binding, bool) {
	local := filterSlice(c.lookupLocal(w.name), func(d definition) bool {
		return d.isTypeParameter() || !isAttribute(d) && p.isVisible(d, w.site)
	})
	imported := s.lookupInImports(c, w)
	if imported.isMissing() || c.kind() == summary.TypeScope && !p.isInClassBody(c, w.site) {
		return bindDefinitions(local...), true
	}
	// In "try: import a; except ImportError: a = None", only the import is usable.
	local = filterSlice(local, func(d definition) bool { return d.initializer().text() != "None" })
	return mergeBindings(bindDefinitions(local...), imported), true
}

func (p python) isVisible(d definition, word token) bool {
	c := d.scope()
	switch {
	case word.file != d.file || !word.exists():
		return true
	case c.isInPythonHeader(word):
		return false
	case c.kind() == summary.TypeScope: // a class body runs in order, and is not in scope in its methods
		return p.isInClassBody(c, word) && d.End <= word.start()
	case c.kind() == summary.BlockScope: // the last a of "[a for a in a]" is the outer one
		return !d.Details.Initializer.Range.Contains(word.start())
	}
	return true
}

// isInClassBody reports whether word is evaluated directly in the body of class.
func (python) isInClassBody(class scope, word token) bool {
	for c := range word.scope().walkScopes() {
		if c == class {
			return true
		}
		if c.kind() != summary.BlockScope && !c.isInPythonHeader(word) {
			return false
		}
	}
	return false
}

func (p python) lookupGlobal(s *solver, f *file, w lookupKey) binding {
	b := p.defaultRules.lookupGlobal(s, f, w)
	isException := strings.HasSuffix(w.name, "Error") || strings.HasSuffix(w.name, "Warning")
	if (b.isMissing() || b.isAssumed) && slices.Contains(pythonBuiltins, w.name) || b.isMissing() && isException {
		return bindExternal(w.name)
	}
	return b
}

// lookupOwnMember skips "self.a = 1" if a supertype defines a, because it assigns the inherited attribute.
func (python) lookupOwnMember(s *solver, v value, w lookupKey) (binding, bool) {
	if v.kind != named {
		return binding{}, false
	}
	declared := v.getMemberScope().lookupLocal(w.name)
	declares := func(d definition) bool { return !isAttribute(d) || d.Details.Type.Text != "" }
	if len(declared) == 0 || slices.ContainsFunc(declared, declares) {
		return binding{}, false
	}
	definesName := func(a ancestor) bool {
		return a.Type.kind == named && len(a.Type.getMemberScope().lookupLocal(w.name)) > 0
	}
	return missingBinding, slices.ContainsFunc(s.listAncestors(v.file(), v)[1:], definesName)
}

// listSupertypes omits marker bases such as Generic.
func (python) listSupertypes(s *solver, v value) []ancestor {
	markers := []string{"Generic", "Protocol", "ABC"}
	var direct []ancestor
	for n, a := range s.listDeclaredSupertypes(v) {
		isMarker := a.Type.kind == external && slices.Contains(markers, getLastName(a.Type.name))
		if !isMarker && v.details().Supertypes[n].Type.Text != "object" {
			direct = append(direct, a)
		}
	}
	return direct
}
