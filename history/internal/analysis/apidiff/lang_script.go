package apidiff

// JavaScript and TypeScript. The rules follow semver-ts.org: a function may accept more and return less.

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/symhist/symhist/history/internal/semantic/project"
	"github.com/symhist/symhist/history/internal/syntax/summary"
)

func newScriptLanguage() *language {
	isJavaScript := func(it *Item) bool { return it.file.text.Lang.Name == "javascript" }
	isOverride := func(d definition) bool { return d.hasModifier("override") || callsSuper(d, "super.") }
	return &language{
		name:          "javascript",
		collect:       collectScripts,
		describe:      describeScript,
		listMembers:   listScriptMembers,
		isVisible:     func(d definition, _ *Item) bool { return d.Public && !isMarkedInternal(d) && !isBrand(d) },
		resolvesTypes: true,
		infersTypes:   true,
		isStructural:  true,
		rules: []rule{
			// A variable may contain any value, and an alias may name any type.
			changesCategory("variable>*", "*>variable", "constant>*", "*>constant", "type>interface", "interface>type",
				"type>class", "interface>class", "type>enum", "function>class"),
			becomesProtected,
			becomesStatic,
			losesStatic,
			becomesReadOnly.restrict(func(before *Item) bool { return before.Owner != nil }),
			becomesAbstract.restrict(func(before *Item) bool {
				return before.Kind == summary.KindClass || before.hasOwnerKind(summary.KindClass)
			}),
			losesTrait(optional, "it is now required"),
			becomesAsync.restrict(func(before *Item) bool { return !before.parseResult().containsAny("Promise") }),
			rule(changesTypeParameterCount).restrict(func(before *Item) bool {
				return before.isType() || len(before.Details.TypeParameters) > 0
			}),
			tightensBounds(func(before, after parsedType) bool {
				return len(before) > 0 && isAssignable(before, after) || isTopType(after)
			}),
			callRules{accepts: acceptsScriptArgument, allowsExtraArguments: isJavaScript}.changesParameters,
			changesResult(func(before, after parsedType) bool {
				return before.startsWith("void") || isAssignable(after, before)
			}),
			changesType(swapArguments(isAssignable)).restrict(isReadOnly),
			changesType(isAssignable).restrict(func(before *Item) bool { return !isReadOnly(before) }),
			losesSupertype(hasSameBase).restrict(matchKinds(summary.KindClass)),
			rule(changesInteger).restrict(matchKinds(summary.KindEnumerator)),
		},
		additionRules:   []additionRule{addsRequiredMember, addsConstructorArguments},
		survivesRemoval: newOverrideCheck(isOverride, "toString", "constructor"),
	}
}

// collectScripts omits private packages, unless all packages are private.
func collectScripts(a *api) {
	packages := a.resolver.GetTree().ListScriptPackages(a.paths)
	hasPublic := slices.ContainsFunc(packages, func(p project.ScriptPackage) bool { return !p.IsPrivate })
	for _, p := range packages {
		if hasPublic && p.IsPrivate {
			continue
		}
		entries := p.ListEntryPoints()
		a.loadFiles(p.Files) // load in parallel, since the resolver requests files one at a time
		itemCount := len(a.items)
		for _, name := range slices.Sorted(maps.Keys(entries)) {
			a.exportScript(name, entries[name], 0)
		}
		if len(a.items) == itemCount && a.isScriptLibrary(p) {
			for _, file := range p.Files {
				a.undeterminedReasons[file] = "no export of its package was found"
			}
		}
	}
}

// isScriptLibrary reports whether p is intended to be imported. Scripts outside any named package are assumed to be the
// assets of a project in another language, if there is one.
func (a *api) isScriptLibrary(p project.ScriptPackage) bool {
	if p.Name == "" {
		return !p.IsPrivate && a.isOnlyLanguage()
	}
	return !p.IsPrivate && !p.IsProgram
}

// isBrand reports whether the key of d is a package-defined symbol, which serves only as a nominal type brand.
func isBrand(d definition) bool {
	return strings.HasPrefix(d.Name, "[") && !strings.HasPrefix(d.Name, "[Symbol.")
}

func isMarkedInternal(d definition) bool {
	return strings.Contains(d.file.getText(d.Details.DocComment), "@internal")
}

// exportScript exports the exports of file under name: the package name, extended by any "export * as name".
func (a *api) exportScript(name, file string, depth int) {
	f := a.loadFile(file)
	if f == nil || depth > 2 || depth == 0 && bytes.HasPrefix(f.text.Text, []byte("#!")) {
		return
	}
	exported, _ := a.resolver.ListExports(file)
	for _, export := range exported {
		found := dropRedundant(a.loadDefinitions(export.Target))
		switch {
		case export.Module != "":
			a.exportScript(name+"."+export.Name, export.Module, depth+1)
		case len(found) == 0:
			a.exportExternal(name, f.newPlaceholder(export.Name, externalKind, findExportRange(f, export.Name)))
		}
		for _, d := range found {
			if export.Module == "" && !isMarkedInternal(d) && !isInternalExport(f, export.Name) {
				a.exportName(name, export.Name, d)
			}
		}
	}
	for _, export := range f.summary.Exports {
		isFromPackage := export.IsWildcard && export.Alias == "" && export.Path != "" &&
			!strings.HasPrefix(export.Path, ".")
		if isFromPackage && a.resolver.GetTree().ResolveScriptImport(file, export.Path).Origin != project.Local {
			a.exportExternal(name, f.newPlaceholder(export.Path+".*", externalKind, export.Range))
		}
	}
}

// findExportRange returns the range at which f exports name, or the start of f if a wildcard exports it.
func findExportRange(f *file, name string) summary.Range {
	for _, export := range f.summary.Exports {
		if getImportedName(export) == name {
			return export.Range
		}
	}
	return summary.Range{End: min(1, len(f.text.Text))}
}

// isInternalExport reports whether the comment above the statement that exports name contains @internal.
func isInternalExport(f *file, name string) bool {
	t := f.text.Tokens()
	i := t.FindIndex(findExportRange(f, name).Start)
	for i > 0 && !t.Is(i, "export") {
		i--
	}
	return i > 0 && bytes.Contains(f.text.Text[t.List[i-1].End:t.List[i].Start], []byte("@internal"))
}

// dropRedundant drops the implementation that follows a function's overload signatures, the later parts of a merged
// interface, and the second of a getter and setter pair.
func dropRedundant(all []definition) (kept []definition) {
	for _, d := range all {
		isCovered := slices.ContainsFunc(kept, func(earlier definition) bool {
			isSame := earlier.Name == d.Name && earlier.Kind == d.Kind &&
				earlier.hasModifier("static") == d.hasModifier("static")
			return isSame && (!d.isFunction() || !d.isPrototype() || d.hasModifier("get", "set"))
		})
		if !isCovered {
			kept = append(kept, d)
		}
	}
	return kept
}

func listScriptMembers(a *api, owner *Item) []member {
	all := listVisibleMembers(a, owner)
	definitions := make([]definition, len(all))
	for n, m := range all {
		definitions[n] = m.definition
	}
	kept := dropRedundant(definitions)
	return slices.DeleteFunc(all, func(m member) bool { return !slices.Contains(kept, m.definition) })
}

var scriptModifiers = map[string]traits{
	"protected": protected, "static": static, "abstract": abstract, "async": async, "readonly": readOnly,
	"optional": optional, "get": property, "set": property,
}

func describeScript(it *Item) {
	it.applyModifiers(scriptModifiers)
	it.setTrait(constructor, it.definition.Name == "constructor")
	it.setTrait(abstract, it.Kind == summary.KindInterface || it.Kind == summary.KindType ||
		it.hasOwnerKind(summary.KindInterface, summary.KindType) && !it.hasTrait(optional))
	hasSetter := slices.ContainsFunc(it.file.byName[it.definition.Name], func(d definition) bool {
		return d.Container == it.Container && d.hasModifier("set")
	})
	it.setTrait(readOnly, it.hasTrait(property) && !hasSetter)
}

func isReadOnly(it *Item) bool { return it.hasTrait(readOnly) || it.Kind == summary.KindConstant }
