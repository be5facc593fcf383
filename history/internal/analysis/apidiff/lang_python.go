package apidiff

// The rules follow PEP 8 and the typing guide for a library's public interface, and PEP 387 for breaking changes. Type
// annotations are not enforced on callers, so they are not compared.

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/summary"
)

func newPythonLanguage() *language {
	isOverride := func(d definition) bool { return d.hasModifierText("override") || callsSuper(d, "super().") }
	return &language{
		name:          "python",
		collect:       collectPython,
		describe:      describePython,
		listMembers:   listPythonMembers,
		isVisible:     func(d definition, _ *Item) bool { return d.Public && (d.isFunction() || !isDunder(d.Name)) },
		resolvesTypes: true,
		isUntyped:     true,
		allowsKeyword: allowsPythonKeyword,
		rules: []rule{
			// A variable may contain any value, and a class is called like a function.
			changesCategory("variable>*", "*>variable", "function>class", "type>*", "*>type"),
			losesStatic.restrict(isFunction),
			becomesAsync,
			losesAsync.restrict(isFunction),
			becomesReadOnly,
			gainsTrait(abstract, "it is now abstract").restrict(isFunction),
			callRules{accepts: acceptAnyType}.changesParameters,
			losesSupertype(hasSameBase, "object", "Generic", "Protocol", "ABC"),
		},
		additionRules: []additionRule{addsAbstractMethod, addsConstructorArguments, addsRequiredField},
		survivesRemoval: newOverrideCheck(isOverride, "__repr__", "__str__", "__eq__", "__ne__", "__hash__",
			"__init_subclass__", "__new__", "__setattr__", "__delattr__", "__del__", "__post_init__"),
	}
}

func isDunder(name string) bool {
	return strings.HasPrefix(name, "__") && strings.HasSuffix(name, "__")
}

func collectPython(a *api) {
	isPrivate := func(name string) bool { return strings.HasPrefix(name, "_") && !strings.HasPrefix(name, "__init__.") }
	paths := slices.DeleteFunc(slices.Clone(a.paths), func(file string) bool {
		isStubOfSource := strings.HasSuffix(file, ".pyi") && a.revision.contains(strings.TrimSuffix(file, "i"))
		return isStubOfSource || slices.ContainsFunc(strings.Split(file, "/"), isPrivate)
	})
	for _, f := range a.loadFiles(paths) {
		isInPackage := a.resolver.GetTree().IsPythonPackage(path.Dir(f.getPath()))
		if isInPackage || !bytes.HasPrefix(f.text.Text, []byte("#!")) {
			pythonModule{api: a, file: f, name: a.resolver.GetImportPath(f.getPath())}.collectNames()
		}
	}
}

type pythonModule struct {
	api  *api
	file *file
	name string
}

func (m pythonModule) collectNames() {
	isExported := map[string]bool{}
	exported, _ := m.api.resolver.ListExports(m.file.getPath())
	for _, binding := range exported {
		found := m.api.loadDefinitions(binding.Target)
		isExported[binding.Name] = true
		m.exportName(binding.Name, found, m.isPublicName(binding.Name, found))
	}
	// A name that __all__ omits can still be imported explicitly.
	for _, d := range m.file.byContainer[""] {
		if !isExported[d.Name] {
			isExported[d.Name] = true
			m.exportName(d.Name, []definition{d}, m.isListed(d.Name))
		}
	}
	for _, binding := range m.file.summary.Imports {
		if name := getImportedName(binding); binding.ScopeIndex == 0 && name != "" && !isExported[name] {
			isExported[name] = true
			m.exportName(name, nil, m.isPublicName(name, nil))
		}
	}
	m.exportDynamicNames(isExported)
}

func (m pythonModule) isListed(name string) bool {
	return slices.ContainsFunc(m.file.summary.Exports, func(e summary.Export) bool { return e.Name == name })
}

// isPublicName reports whether the importable name is intended as part of the module's API.
func (m pythonModule) isPublicName(name string, found []definition) bool {
	if m.file.summary.HasExportList {
		return len(found) > 0 || m.isListed(name)
	}
	if strings.HasPrefix(name, "_") && name != "__version__" {
		return false
	}
	topLevel := filterSlice(m.file.byName[name], func(d definition) bool { return d.Container == "" })
	if len(topLevel) > 0 {
		return !typeVariableRegexp().MatchString(topLevel[0].getInitializer())
	}
	isPackage := strings.HasPrefix(path.Base(m.file.getPath()), "__init__.")
	isDefinedInPackage := len(found) > 0 &&
		strings.HasPrefix(path.Dir(found[0].file.getPath())+"/", path.Dir(m.file.getPath())+"/")
	return isPackage && isDefinedInPackage ||
		slices.ContainsFunc(m.file.summary.Imports, func(imported summary.Import) bool {
			if getImportedName(imported) != name || imported.Name == "" || imported.ScopeIndex != 0 ||
				imported.Path == "__future__" {
				return false
			}
			// An import that a package's __init__ does not use is a re-export.
			return imported.Alias == imported.Name || isPackage && !m.isUsedAfterOffset(name, imported.Range.End)
		})
}

func (m pythonModule) isUsedAfterOffset(name string, offset int) bool {
	t := m.file.text.Tokens()
	for i := t.FindIndex(offset); i < len(t.List); i++ {
		if t.Is(i, name) && t.Kind(i-1) != '.' ||
			strings.Trim(string(t.Text(i)), `"'`) == name && t.Kind(i) == lex.Literal {
			return true
		}
	}
	return false
}

var (
	typeVariableRegexp = compileLazily(`^(\w+\.)?(TypeVar|ParamSpec|TypeVarTuple)\(`)
	quotedNameRegexp   = compileLazily(`["']([\pL_][\pL\pN_]*)["']`)
	dottedNameRegexp   = compileLazily(`^[\pL_][\pL\pN_.]*$`)
)

func (m pythonModule) exportName(name string, found []definition, isPublic bool) {
	if len(found) == 1 && found[0].Details.Access == "main" {
		return
	}
	it := &Item{}
	it.setTrait(incidental, !isPublic)
	if len(found) > 0 {
		it.definition = selectDefinition(found)
		if target := m.api.resolvePythonAlias(it.definition); target.exists() {
			it.alias, it.definition = it.definition, target
		}
		m.api.exportItem(m.name, name, it)
		return
	}
	for _, binding := range slices.Concat(m.file.summary.Imports, m.file.summary.Exports) {
		if getImportedName(binding) == name {
			it.definition = m.file.newPlaceholder(name, externalKind, binding.Range)
			it.traits |= opaque
			m.api.exportItem(m.name, name, it)
			return
		}
	}
}

// resolvePythonAlias returns the function or class b if d has the form "a = b".
func (a *api) resolvePythonAlias(d definition) definition {
	if d.isFunction() || d.isType() || !dottedNameRegexp().MatchString(d.getInitializer()) {
		return definition{}
	}
	found, _ := a.resolveName(d.file, d.Details.Initializer.Range.End-len(trimQualifier(d.getInitializer())))
	if len(found) == 0 || !selectDefinition(found).isFunction() && !selectDefinition(found).isType() {
		return definition{}
	}
	return selectDefinition(found)
}

// exportDynamicNames exports the names quoted in a module's __getattr__, which are usually deprecated aliases.
func (m pythonModule) exportDynamicNames(isExported map[string]bool) {
	for _, getter := range m.file.byName["__getattr__"] {
		source := string(m.file.text.Text[getter.Start:getter.End])
		for _, match := range quotedNameRegexp().FindAllStringSubmatchIndex(source, -1) {
			name := source[match[2]:match[3]]
			if getter.Container != "" || isExported[name] {
				continue
			}
			isExported[name] = true
			nameRange := summary.Range{Start: getter.Start + match[2], End: getter.Start + match[3]}
			d := m.file.newPlaceholder(name, summary.KindVariable, nameRange)
			d.Deprecated = strings.Contains(source, "Deprecat")
			m.api.exportItem(m.name, name, &Item{definition: d, traits: opaque | incidental})
		}
	}
}

// listPythonMembers returns one binding for each name.
func listPythonMembers(a *api, owner *Item) (members []member) {
	isSeen := map[string]bool{}
	all := listVisibleMembers(a, owner)
	for _, isStub := range []bool{false, true} {
		for _, m := range all {
			if !isSeen[m.Name] && m.isPrototype() == isStub {
				isSeen[m.Name] = true
				members = append(members, m)
			}
		}
	}
	return members
}

func describePython(it *Item) {
	isDecorated := func(d definition, name string) bool {
		return slices.ContainsFunc(d.Details.Modifiers, func(m string) bool { return strings.HasSuffix(m, name) })
	}
	it.setTrait(async, it.hasModifier("async"))
	it.setTrait(static, it.hasModifier("@staticmethod", "@classmethod"))
	it.setTrait(abstract, isDecorated(it.definition, "abstractmethod"))
	it.setTrait(property, isDecorated(it.definition, "property"))
	it.setTrait(constructor, it.definition.Name == "__init__")
	hasSetter := slices.ContainsFunc(it.file.byName[it.definition.Name], func(d definition) bool {
		return d.Container == it.Container && isDecorated(d, ".setter")
	})
	it.setTrait(readOnly, it.hasModifier("@property") && !hasSetter)
}

// allowsPythonKeyword is false for a method that only the interpreter calls, and for a private parameter name.
func allowsPythonKeyword(function *Item, p summary.Parameter) bool {
	name := function.definition.Name
	return !strings.HasPrefix(p.Name, "_") && (!isDunder(name) || matchesAny(name, "__init__", "__new__", "__call__"))
}

func addsAbstractMethod(added, _ *Item) string {
	isProtocolMember := !added.IsInherited() &&
		slices.ContainsFunc(added.Owner.Details.Supertypes, func(s summary.Supertype) bool {
			return strings.HasPrefix(trimQualifier(strings.Split(s.Type.Text, "[")[0]), "Protocol")
		})
	return selectReason(added.hasTrait(abstract) || isProtocolMember, "implementers must now provide it")
}

// addsRequiredField is the rule for a class whose constructor is generated from its fields.
func addsRequiredField(added, oldOwner *Item) string {
	isTuple := slices.ContainsFunc(oldOwner.Details.Supertypes,
		func(s summary.Supertype) bool { return trimQualifier(s.Type.Text) == "NamedTuple" })
	isField := added.Kind == summary.KindMember && added.Details.Type.Text != "" &&
		!strings.Contains(added.Details.Type.Text, "ClassVar")
	isRequired := isField && added.getInitializer() == "" && !added.IsInherited()
	return selectReason(isRequired && (isTuple || oldOwner.hasModifierText("dataclass")),
		"it has no default, so the constructor now requires it")
}
