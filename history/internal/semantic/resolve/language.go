package resolve

import (
	"github.com/symhist/symhist/history/internal/semantic/project"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// languagesByName maps the lexer's language names to their rules.
var languagesByName = map[string]language{
	"c":          plainC,
	"cpp":        cPlusPlus,
	"csharp":     csharp{},
	"go":         golang{},
	"java":       java{},
	"javascript": script{},
	"kotlin":     kotlin{},
	"php":        php{},
	"python":     python{},
	"rust":       rust{},
	"tablegen":   tablegen{},
	"typescript": script{},
}

// SupportsLanguage reports whether names in lang can be resolved.
func SupportsLanguage(lang *lex.Language) bool {
	return lang != nil && languagesByName[lang.Name] != nil
}

// traits holds the declarative properties of a language.
type traits struct {
	// family is shared by languages whose files can refer to each other's names.
	family string
	// selectors are the member access operators, longest first. The last one joins qualified names.
	selectors []string
	// self and super are the keywords for a method's receiver, and for the receiver as its supertype.
	self, super []string
	nulls       []string
	// stringType and listType name the external types of "a" and of T[].
	stringType, listType string
	// hasAngleGenerics reports that type arguments are enclosed in <> rather than [].
	hasAngleGenerics bool
	// typeArgumentPunctuation lists the punctuation allowed in type arguments, in addition to the common set.
	typeArgumentPunctuation string
	// findProject, if set, returns the directory of the project that contains file.
	findProject func(t *project.Tree, file string) string
	// hasClosureBars reports that closure parameters are enclosed in a pair of "|".
	hasClosureBars bool
	// hasPrivateNames reports that #a is a name, distinct from a.
	hasPrivateNames bool
	// definesAfterDots reports that the b of "a.b(" may be a definition, such as of an extension.
	definesAfterDots bool
	// hasManifestNames reports that a module's name may occur in neither its file nor that file's path.
	hasManifestNames bool
	// hasNamedArguments reports that a call in another file can refer to a parameter.
	hasNamedArguments bool
	// linesEndExpressions reports that a bracket at the start of a line does not call or index the previous line.
	linesEndExpressions bool
	// hasImplicitThis reports that a method can refer to the members of its type without a receiver.
	hasImplicitThis bool
	// hasNominalTypes reports that assignability requires inheritance: there are no implicit conversions.
	hasNominalTypes bool
	// hasRedeclarations reports that a definition, such as "K::f", may have a different key from its declaration.
	hasRedeclarations bool
	// isDynamic reports that a value may have members that its declared type lacks.
	isDynamic bool
	// prelude is source code that models the standard collections (prelude.go). preludePath selects its language.
	prelude, preludePath string
}

// language holds the language-specific rules. Each implementation embeds defaultRules and adds at least traits. A
// method that returns false as its last result defers to the shared implementation.
type language interface {
	traits() *traits
	nameRules
	moduleRules
	valueRules
}

// nameRules define how words bind to definitions.
type nameRules interface {
	// getKey returns the identity of d.
	getKey(d definition) string
	// bindSpecial binds a word that is neither an unqualified name nor a member access, such as a key in a literal.
	bindSpecial(s *solver, word token) (binding, bool)
	// classifyUsage derives from the adjacent tokens what kind of symbol word refers to.
	classifyUsage(word token) usageKind
	// matchesKey reports whether d is of the kind that w requires.
	matchesKey(d definition, w lookupKey) bool
	// lookupInScope looks up the unqualified name w in c, a scope that encloses its site.
	lookupInScope(s *solver, c scope, w lookupKey) (binding, bool)
	// findDefiningFiles returns the files that may contain more definitions with d's key, such as a prototype's body.
	findDefiningFiles(s *solver, d definition) []string
	// isReachable reports whether any word in path could refer to d, without reading the file.
	isReachable(d definition, path string) bool
	// mayBeExternal reports whether an external type could have a member called name.
	mayBeExternal(name string) bool
	// mayReference reports whether the unresolved word could refer to d.
	mayReference(word token, d definition) bool
}

// moduleRules define how imports resolve to files.
type moduleRules interface {
	// getImportedName returns the name that spec declares, if any. It is not called for a wildcard.
	getImportedName(s *solver, f *file, spec summary.Import) string
	// resolveImport returns the binding of spec. For a wildcard, that is the module or type whose members it imports.
	resolveImport(s *solver, f *file, spec summary.Import) binding
	// findAliases returns the words in path, or in its importers, that may be aliases of name.
	findAliases(s *solver, path, name string) []token
	// lookupGlobal looks up a name that f neither defines nor imports explicitly.
	lookupGlobal(s *solver, f *file, w lookupKey) binding
	lookupInModule(s *solver, m value, w lookupKey) binding
	// isWildcardExport reports whether a wildcard import of m imports name, provided that m defines it.
	isWildcardExport(s *solver, m value, name string) bool
	// getModule returns the module that f is or belongs to, named by its import path.
	getModule(s *solver, f *file) value
	// listExports returns the names that lookupInModule may find in m, and whether the list is complete.
	listExports(s *solver, m value) ([]string, bool)
}

// valueRules define type inference for expressions and type expressions.
type valueRules interface {
	// parseNode parses the chain node that ends at last, if its syntax is specific to the language.
	parseNode(last token) (chainNode, bool)
	// inferNode returns the value of the chain node l.
	inferNode(s *solver, l chainNode) (value, bool)
	inferExpr(s *solver, p span) (value, bool)
	resolveType(s *solver, p span) (value, bool)
	// inferBinding returns the value of b, which is bound to definitions.
	inferBinding(s *solver, b binding) (value, bool)
	// narrowType returns v narrowed by the type tests that apply at use.
	narrowType(s *solver, use span, v value) value
	// expandAlias returns the aliased type, if d is a type alias.
	expandAlias(s *solver, d definition) (value, bool)
	// listSupertypes returns the direct supertypes of v.
	listSupertypes(s *solver, v value) []ancestor
	// resolveBounds returns the upper bounds of the type parameter.
	resolveBounds(s *solver, parameter definition) []ancestor
	// findExtraMembers returns the members of v called name that are declared outside its body.
	findExtraMembers(s *solver, v value, name string) []definition
	// lookupMember looks up the member w of v, overriding the shared lookup.
	lookupMember(s *solver, v value, w lookupKey) (binding, bool)
	// lookupOwnMember looks up w in v without its supertypes, overriding the shared lookup.
	lookupOwnMember(s *solver, v value, w lookupKey) (binding, bool)
	// inferElement returns the value of the loop variable at position in a loop over v.
	inferElement(s *solver, f *file, v value, position int) value
	// inferIndex returns the value of v[index].
	inferIndex(s *solver, v value, index span) value
	// findCallTarget returns the function that a call of v invokes, where v is not itself a function.
	findCallTarget(s *solver, f *file, v value) value
	// findConstructor returns the function that receives the arguments when the type v is called.
	findConstructor(s *solver, v value) value
	// getTypeParameters returns the type parameters of a named type, or those that each call of a function infers.
	getTypeParameters(s *solver, v value) []definition
	// inferResult returns the result type of function in terms of its own type parameters.
	inferResult(s *solver, function value) (value, bool)
	// inferExternalCall returns the result of calling an external function that the prelude does not model.
	inferExternalCall(s *solver, callee value, arguments []span) value
	// getModelName returns the prelude's name for the external name.
	getModelName(external string) string
}
