package resolve

// JavaScript and TypeScript share one set of rules; "script" in a name refers to both. Modules, objects, types, type
// inference and narrowing are in lang_script_*.go.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/symhist/symhist/history/internal/syntax/summary"
)

type script struct{ defaultRules }

var scriptTraits = traits{
	family:           "script",
	selectors:        []string{"?.", "."},
	self:             []string{"this"},
	super:            []string{"super"},
	nulls:            []string{"null", "undefined"},
	stringType:       "String",
	listType:         "Array",
	hasAngleGenerics: true,
	hasPrivateNames:  true,
	isDynamic:        true,
	prelude:          scriptPrelude,
	preludePath:      "prelude.ts",
}

func (script) traits() *traits { return &scriptTraits }

func isTypeScript(f *file) bool { return f.tokens.File.Lang.Name == "typescript" }

// getKey distinguishes static from instance members, and gives one key to all assignments to "a.b".
func (j script) getKey(d definition) string {
	if receiver := d.Details.Receiver.Text; receiver != "" && receiver != "this" {
		return fmt.Sprintf("%s:%s.%s", d.file.path, receiver, d.Name)
	}
	if d.hasModifier("static") {
		return j.defaultRules.getKey(d) + " static"
	}
	return j.defaultRules.getKey(d)
}

func (j script) isReachable(d definition, path string) bool {
	return j.defaultRules.isReachable(d, path) && (path == d.file.path || !strings.HasPrefix(d.getLookupName(), "#"))
}

func (j script) matchesKey(d definition, w lookupKey) bool {
	if d.scope().owner().hasKind(summary.KindClass) && !d.isTypeParameter() {
		return d.hasModifier("static") == w.isStatic
	}
	isImported := d.hasModifier("import") || d.Kind == summary.KindConstant && w.site.next().shape() == '.'
	return j.defaultRules.matchesKey(d, w) || w.usage == asType && isImported
}

func (script) mayReference(word token, d definition) bool {
	if parseNode(word).kind == memberNode || isScriptKey(word) {
		return d.isMember() || d.hasReceiver() || !d.Local && d.Public
	}
	return !d.isMember() && (d.file == word.file || !d.Local)
}

func (j script) bindSpecial(s *solver, word token) (binding, bool) {
	if b, found := j.bindExportWord(s, word); found {
		return b, true
	}
	if spec, found := word.findImport(); found {
		return s.resolveImport(word.file, spec), true
	}
	if isScriptKey(word) {
		return j.bindObjectKey(s, word), true
	}
	d := word.definition()
	switch {
	case d.exists() && (d.hasReceiver() || d.hasModifier("assigned")):
		// An assignment is a definition only if there is no other.
		b := s.lookupReference(newLookupKey(word))
		if b.isBound() || isTypeScript(d.file) {
			return b, true
		}
		return bindDefinitions(d).addSecondary(b), true
	case !d.exists() && isJSXAttribute(word):
		return j.bindJSXAttribute(s, word), true
	}
	return binding{}, false
}

func (j script) lookupInScope(s *solver, c scope, w lookupKey) (binding, bool) {
	owner := c.owner()
	local := filterSlice(c.lookupLocal(w.name), func(d definition) bool {
		if c.kind() != summary.TypeScope {
			return !d.hasReceiver() && !d.hasModifier("import") && j.matchesKey(d, w)
		}
		isInConstructor := d.hasModifier("parameter") && w.site.exists() && d.token().scope().span().contains(w.site)
		return d.isTypeParameter() || d.Kind == summary.KindEnumerator || isInConstructor
	})
	if b := bindMatching(local, func(d definition) bool { return !d.hasModifier("assigned") }); !b.isMissing() {
		return b, true
	}
	if b := s.lookupInImports(c, w); !b.isMissing() {
		return b, true
	}
	if c.kind() == summary.NamespaceScope && owner.exists() {
		return j.lookupInNamespace(owner, w), true
	}
	if c.index == 0 {
		return bindDefinitions(local...), true
	}
	return missingBinding, true
}

// lookupInNamespace looks up w in all declarations of namespace in its file.
func (script) lookupInNamespace(namespace definition, w lookupKey) binding {
	var found []definition
	for _, part := range namespace.scope().lookupLocal(namespace.Name) {
		if part.Kind == summary.KindNamespace {
			found = append(found, part.body().lookupMatches(w)...)
		}
	}
	return bindDefinitions(found...)
}

var scriptGlobals = strings.Fields(`Array ArrayBuffer BigInt Boolean Buffer Date Error Function Infinity JSON Map Math
	NaN Number Object Promise Proxy RangeError Reflect RegExp Set String Symbol TypeError URL Uint8Array WeakMap WeakRef
	WeakSet arguments clearInterval clearTimeout console document eval exports fetch global globalThis isFinite isNaN
	module navigator parseFloat parseInt process require setInterval setTimeout undefined window __dirname __filename
	Awaited Exclude Extract Iterable IterableIterator NonNullable Omit Parameters Partial Pick PromiseLike Readonly
	ReadonlyArray ReadonlyMap ReadonlySet Record Required ReturnType InstanceType`)

// lookupGlobal searches the definitions of non-module scripts and "declare global" blocks. Any other name is assumed to
// come from the host environment.
func (script) lookupGlobal(s *solver, f *file, w lookupKey) binding {
	if w.usage == asLabel || w.site.exists() && w.site.isKeyword() && !w.site.followsDot() {
		return missingBinding
	}
	if slices.Contains(scriptGlobals, w.name) {
		return bindExternal(w.name)
	}
	found := memoize(s, queryKey{kind: "script global", name: w.name}, func() (found []definition) {
		for _, path := range s.searchWord(w.name) {
			if s.mayDefineGlobal(path, w.name) && s.loadFile(path) != nil {
				found = append(found, filterSlice(s.loadFile(path).byName[w.name], isScriptGlobal)...)
			}
		}
		return found
	})
	// A module rarely refers to a non-module script's global, and that script may not be loaded.
	isInJavaScript := func(d definition) bool { return !isTypeScript(d.file) }
	b := bindDefinitions(w.filterMatches(found)...)
	switch {
	case b.isMissing() && slices.ContainsFunc(f.byName[w.name], definition.isTypeParameter):
		return binding{} // its scope may be wider than the summary records
	case b.isMissing():
		return bindExternal(w.name)
	case isScriptModule(f) && slices.ContainsFunc(b.definitions, isInJavaScript):
		return b.markUnresolved()
	}
	return b
}

func isScriptGlobal(d definition) bool {
	if d.Details.ScopeIndex == 0 {
		return !isScriptModule(d.file) && !d.hasReceiver()
	}
	return slices.Contains(d.scope().details().Modifiers, "global")
}

func isScriptModule(f *file) bool {
	isExported := func(d summary.Definition) bool {
		details := &f.summary.Details[d.DetailsIndex]
		return details.ScopeIndex == 0 && slices.Contains(details.Modifiers, "export")
	}
	return len(f.importsByScope[0])+len(f.summary.Exports) > 0 || slices.ContainsFunc(f.summary.Definitions, isExported)
}

// findExtraMembers returns the members of v from declaration merging and from assignments.
func (j script) findExtraMembers(s *solver, v value, name string) (found []definition) {
	d := v.definition
	if v.kind != named {
		return nil
	}
	for _, part := range d.scope().lookupLocal(d.Name) {
		if part != d && part.isType() {
			found = append(found, part.body().lookupLocal(name)...)
		}
	}
	found = append(found, findAssignedMembers(d.file, d.Name+".prototype", name)...)
	if len(found) > 0 || isTypeScript(d.file) || len(d.body().lookupLocal(name)) > 0 && !d.isFunction() {
		return found
	}
	return j.findThisAssignments(s, d, name)
}

// findAssignedMembers returns the definitions made in f by "receiver.name = ..." and "receiver = { name: ... }".
func findAssignedMembers(f *file, receiver, name string) []definition {
	return filterSlice(f.byName[name], func(d definition) bool {
		return d.Details.Receiver.Text == receiver || d.scope().details().Receiver.Text == receiver
	})
}

// findThisAssignments returns the members that "this.name = ..." defines in a JavaScript class or constructor function.
// It returns nil if a supertype has the member.
func (j script) findThisAssignments(s *solver, class definition, name string) (found []definition) {
	if !class.body().exists() {
		return nil
	}
	for _, word := range s.findOccurrences(class.file.getFileScope(), strings.TrimPrefix(name, "#")) {
		if l := parseNode(word); l.receiver.is("this") && word.next().isAssignment() {
			if self := j.inferThis(s, l.receiver); self.kind == named && self.definition == class && !self.isType {
				value := newSpan(word.advance(2), findScriptExprEnd(word.advance(2)))
				found = append(found, class.file.synthesizeMember(word, class.body(), value))
			}
		}
	}
	inherited := value{kind: named, definition: class, isSuper: true}
	if len(found) > 0 && s.lookupMember(inherited, class.file.newKey(name)).getDefinition().exists() {
		return nil
	}
	return found
}

func (j script) lookupMember(s *solver, v value, w lookupKey) (binding, bool) {
	d := v.definition
	isStatic := v.kind == function || v.kind == overloads || v.kind == named && v.isType
	if v.kind == overloads {
		d = v.parts[0].definition
	}
	if isStatic && d.exists() {
		if b := bindDefinitions(findAssignedMembers(d.file, d.Name, w.name)...); !b.isMissing() {
			return b, true
		}
		if b := j.lookupInNamespace(d, w); !b.isMissing() {
			return b, true
		}
	}
	switch {
	case isStatic && w.name == "prototype" && d.exists():
		b := bindExternal("prototype")
		b.value = value{kind: named, definition: d}
		return b, true
	case v.kind == function, v.kind == overloads:
		if slices.Contains([]string{"call", "apply", "bind", "name", "length", "toString"}, w.name) {
			return binding{status: bound, external: "Function." + w.name}, true
		}
	case v.kind == external && v.isType && slices.Contains([]string{"window", "globalThis", "global"}, v.name):
		b := j.lookupGlobal(s, w.site.file, w)
		if !slices.Contains(scriptGlobals, w.name) {
			b.value = value{} // any file may assign any value to it
		}
		return b, true
	case v.kind == tuple:
		return s.lookupMember(newExternalType("Array", newUnion(v.parts...)), w), true
	}
	return binding{}, false
}

func (j script) lookupOwnMember(s *solver, v value, w lookupKey) (binding, bool) {
	switch {
	case v.kind == literal:
		return j.lookupProperty(s, v, w), true
	case v.kind == external:
		return lookupUtilityMember(s, v, w)
	case v.kind == named && v.definition.isFunction():
		return bindDefinitions(j.findExtraMembers(s, v, w.name)...), true
	case v.hasTypeBody():
		if clause := findScriptTypeBody(v).find("["); clause.advance(2).is("in") {
			return lookupMappedMember(s, v, clause, w), true
		}
	}
	return binding{}, false
}

// hasTypeBody reports whether v is a repository type that has a list of members.
func (v value) hasTypeBody() bool {
	return (v.kind == named || v.kind == unnamed) && v.getMemberScope().exists()
}

func findScriptTypeBody(v value) span { return v.getMemberScope().span().find("{").getContents() }

// listSupertypes adds the supertypes of merged declarations.
func (script) listSupertypes(s *solver, v value) (direct []ancestor) {
	parts := []value{v}
	if d := v.definition; d.exists() {
		for _, other := range filterSlice(d.scope().lookupLocal(d.Name), definition.isType) {
			if other != d {
				parts = append(parts, value{kind: named, definition: other, parts: v.parts})
			}
		}
	}
	for _, part := range parts {
		for n, a := range s.listDeclaredSupertypes(part) {
			typeExpr := part.details().Supertypes[n]
			if !a.Type.isKnown() && part.definition.hasKind(summary.KindClass) {
				a.Type = s.inferExpr(part.file().toSpan(typeExpr.Type.Range)).toInstance()
			}
			direct = append(direct, a)
		}
	}
	return direct
}
