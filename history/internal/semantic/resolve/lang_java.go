package resolve

import (
	"slices"

	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// java implements Java's name rules. Packages are in lang_java_packages.go, and inference in lang_java_values.go.
type java struct{ defaultRules }

var javaTraits = traits{
	family:           "jvm",
	selectors:        []string{"::", "."},
	self:             []string{"this"},
	super:            []string{"super"},
	nulls:            []string{"null"},
	stringType:       "java.lang.String",
	listType:         "Array",
	hasAngleGenerics: true,
	hasImplicitThis:  true,
	hasNominalTypes:  true,
	prelude:          javaPrelude,
	preludePath:      "Prelude.java",
}

func (java) traits() *traits { return &javaTraits }

func isJavaConstructor(d definition) bool {
	return d.Kind == summary.KindMethod && len(d.Details.Results) == 0
}

// getKey distinguishes a method from a same-name field, and gives a constructor the key of its class.
func (j java) getKey(d definition) string {
	switch class := d.scope().owner(); {
	case isJavaConstructor(d) && class.exists():
		return j.getKey(class)
	case d.Kind == summary.KindMethod:
		return j.defaultRules.getKey(d) + "()"
	}
	return j.defaultRules.getKey(d)
}

func (j java) isReachable(d definition, path string) bool {
	isPrivate := d.hasModifier("private") && !isJavaConstructor(d)
	return j.defaultRules.isReachable(d, path) && (!isPrivate || path == d.file.path)
}

func (j java) classifyUsage(word token) usageKind {
	first, next := word, word.next()
	for first.previous().shape() == '.' && first.advance(-2).isWord() {
		first = first.advance(-2)
	}
	switch {
	case word.previous().previous().is("::"):
		return asCall
	case first.previous().is("new", "@", "extends", "implements", "instanceof", "throws"):
		return asType
	case next.isWord() && !next.is("instanceof", "when") && !next.isKeyword(), next.is(".") && next.next().is("class"):
		return asType
	case next.findClosingAngle().exists(), next.is("[") && next.next().is("]"), endsJavaTypeArgument(word):
		return asType
	case first.previous().is("(") && next.is(")") && isJavaCast(first.previous()):
		return asType
	}
	return j.defaultRules.classifyUsage(word)
}

// endsJavaTypeArgument reports whether word ends one of the type arguments in "A<B, C>".
func endsJavaTypeArgument(word token) bool {
	t := word.next()
	for steps := 0; steps < maxTypeArgumentTokens && t.hasShape("w,.?<") && word.next().hasShape(",>"); steps++ {
		t = t.skipGroup()
	}
	open := t.findOpeningAngle()
	return open.exists() && open.index < word.index && isCapitalized(open.previous().text())
}

// isJavaCast reports whether open is the parenthesis of the cast "(A) b".
func isJavaCast(open token) bool {
	next := open.skipGroup()
	followsWord := open.previous().isWord() && !open.previous().is("return", "throw", "yield")
	return open.is("(") && !followsWord && next.hasShape(`w"(!~`) && !next.is("instanceof", "!=")
}

// isRecordComponent reports whether d is a field with an implicit accessor method.
func isRecordComponent(d definition) bool {
	class := d.scope().owner()
	if d.Kind != summary.KindMember || !class.exists() || !class.hasModifier("record") || d.hasModifier("static") {
		return false
	}
	isAccessor := func(other definition) bool {
		return other.Kind == summary.KindMethod && len(other.Details.Parameters) == 0
	}
	return !slices.ContainsFunc(d.scope().lookupLocal(d.Name), isAccessor)
}

func (j java) matchesKey(d definition, w lookupKey) bool {
	if isJavaConstructor(d) || !j.isReachable(d, w.site.file.path) {
		return false
	}
	if w.usage == asCall {
		return d.Kind == summary.KindMethod || isRecordComponent(d)
	}
	return d.Kind != summary.KindMethod && j.defaultRules.matchesKey(d, w)
}

func (j java) mayReference(word token, d definition) bool {
	mayBeAnnotationElement := word.next().isAssignment() && d.Kind == summary.KindMethod
	return isJavaConstructor(d) || mayBeAnnotationElement || j.matchesKey(d, newLookupKey(word))
}

func (java) findAliases(*solver, string, string) []token { return nil }

func (j java) bindSpecial(s *solver, word token) (binding, bool) {
	if word.definition().exists() {
		return binding{}, false
	}
	first := parseChain(word).first()
	switch keyword := first.previous(); {
	case keyword.is("package"):
		return bindModule(newJavaPackage(newSpan(first, word).text())), true
	case keyword.is("import"), keyword.is("static") && keyword.previous().is("import"):
		return j.bindImportWord(s, newSpan(first, word)), true
	case keyword.is("new") && keyword.previous().is("."): // outer.new Inner()
		return s.lookupMember(s.inferOperand(keyword.advance(-2)), newLookupKey(word)), true
	case first != word:
	case word.next().isAssignment() && word.findOuterBracket().shape() == '(':
		return bindJavaAnnotationElement(s, word)
	case word.next().is(":", ",", "->") && word.previous().is("case", ","):
		return bindJavaCaseLabel(s, word)
	}
	return binding{}, false
}

// bindJavaAnnotationElement binds the a of "@A(a = 1)".
func bindJavaAnnotationElement(s *solver, word token) (binding, bool) {
	name := word.findOuterBracket().previous()
	if !name.isWord() || parseChain(name).first().previous().shape() != '@' {
		return binding{}, false
	}
	return s.lookupMember(s.resolveNamedType(name, nil), lookupKey{name: word.text(), usage: asCall, site: word}), true
}

// bindJavaCaseLabel binds the A of "case A:". In a switch on an enum it is that enum's constant, whatever is in scope.
func bindJavaCaseLabel(s *solver, word token) (binding, bool) {
	label := word.previous()
	for label.is(",") && label.previous().isWord() {
		label = label.advance(-2)
	}
	subject := word.findOuterBracket().previous().matchBracket()
	if !label.is("case") || !subject.previous().is("switch") {
		return binding{}, false
	}
	v, w := s.inferExpr(subject.getContents()), newLookupKey(word)
	if v.kind != named {
		// A constant of an external enum is not in scope. A numeric or string constant is, and has such a type.
		b := s.lookupLexical(word.scope(), w)
		if name := s.inferBinding(b).name; name == javaTraits.stringType || slices.Contains(javaPrimitives, name) {
			return b, true
		}
	}
	return s.lookupMember(v, w), true
}

// lookupInScope searches a file scope: its own types first, then its single-name imports.
func (j java) lookupInScope(s *solver, c scope, w lookupKey) (binding, bool) {
	if c.kind() != summary.FileScope {
		return binding{}, false
	}
	if b := lookupVisible(c, w); !b.isMissing() || w.usage == asLabel {
		return b, true
	}
	b := missingBinding
	for _, spec := range c.file.summary.Imports {
		isStatic := slices.Contains(spec.Modifiers, "static")
		if spec.Name == w.name && (isStatic || w.usage != asCall) {
			single := s.lookupMember(s.inferBinding(j.bindQualifiedName(s, c.file, spec.Path)), w)
			single.isAssumed = false
			b = mergeBindings(b, single)
		}
	}
	return b, true
}

var javaObject = newExternalType("java.lang.Object")

func (java) listSupertypes(s *solver, v value) []ancestor {
	direct := s.listDeclaredSupertypes(v)
	switch owner := v.getMemberScope().owner(); {
	case !owner.exists():
	case owner.Kind == summary.KindEnumerator:
		direct = append(direct, ancestor{Type: s.getScopeType(owner.scope())})
	case owner.Kind == summary.KindEnum:
		direct = append(direct, ancestor{Type: newExternalType("java.lang.Enum", v.toInstance()), CannotHide: true})
	}
	return append(direct, ancestor{Type: javaObject, CannotHide: true})
}

func (j java) resolveBounds(s *solver, parameter definition) []ancestor {
	return append(j.defaultRules.resolveBounds(s, parameter), ancestor{Type: javaObject, CannotHide: true})
}
