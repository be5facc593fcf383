package apidiff

// A crate's API is what is reachable from its root through "pub mod" and "pub use". A type's members are in impl
// blocks, which may be in any module of the crate, even a private one. A trait implementation, explicit or derived, is
// one member: "impl Clone for Id" is Id::Clone.

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/symhist/symhist/history/internal/semantic/project"
	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// rustModule is a file, or an inline "mod a { }".
type rustModule struct {
	file  *file
	scope int
}

// rustCrates contains the modules of all crates.
type rustCrates struct {
	api *api
	// moduleByItem maps each "mod" item to its module.
	moduleByItem map[definition]rustModule
	isRead       map[rustModule]bool
	// isOnStack is the set of modules being exported, and visitCounts is how often each has been exported.
	isOnStack   map[rustModule]bool
	visitCounts map[rustModule]int
	macros      []definition
}

// collectRust omits unpublished crates, unless none is published.
func collectRust(a *api) {
	c := &rustCrates{
		api: a, moduleByItem: map[definition]rustModule{},
		isRead: map[rustModule]bool{}, isOnStack: map[rustModule]bool{}, visitCounts: map[rustModule]int{},
	}
	a.impls = map[definition][]rustImpl{}
	crates, directories := a.resolver.GetTree().ListCrates(a.revision.contains)
	if slices.ContainsFunc(crates, func(crate project.Crate) bool { return crate.IsPublished }) {
		crates = slices.DeleteFunc(crates, func(crate project.Crate) bool { return !crate.IsPublished })
	}
	for _, file := range a.paths {
		contains := func(directory string) bool { return directory == "." || strings.HasPrefix(file, directory+"/") }
		if !slices.ContainsFunc(directories, contains) {
			a.undeterminedReasons[file] = "it has no crate root, such as src/lib.rs"
		}
	}
	a.loadFiles(slices.DeleteFunc(slices.Clone(a.paths), func(file string) bool {
		return !slices.ContainsFunc(crates, func(crate project.Crate) bool {
			return strings.HasPrefix(file, strings.TrimSuffix(crate.Root, path.Base(crate.Root)))
		})
	}))
	macros := make([][]definition, len(crates))
	for n, library := range crates {
		c.macros = nil
		c.readModule(rustModule{file: a.loadFile(library.Root)}, path.Dir(library.Root))
		macros[n] = c.macros
	}
	for n, library := range crates {
		for _, macro := range macros[n] {
			a.exportName(library.Name, macro.Name, macro).setTrait(incidental, !macro.hasModifierText("#[macro_export"))
		}
		c.exportModule(library.Name, rustModule{file: a.loadFile(library.Root)}, map[string]bool{})
	}
	a.dropUnreachableImpls()
}

// isTestOnly reports whether attributes restrict an item to test builds.
func isTestOnly(attributes []string) bool {
	return containsText(attributes, "cfg(test)") || containsText(attributes, "cfg(all(test") ||
		containsText(attributes, ",test))]") && !containsText(attributes, "any(")
}

func isHiddenInRust(attributes []string) bool {
	return isTestOnly(attributes) || containsText(attributes, "[doc(hidden)]")
}

func (m rustModule) listItems() (items []definition) {
	for d := range m.file.iterateDefinitions() {
		if d.Details.ScopeIndex == m.scope && d.Details.Receiver.Text == "" {
			items = append(items, d)
		}
	}
	return items
}

var pathAttributeRegexp = compileLazily(`#\[path\s*=\s*"([^"]+)"`)

// readModule collects the submodules, impl blocks and exported macros of m. Its submodules are in directory.
func (c *rustCrates) readModule(m rustModule, directory string) {
	if m.file == nil || c.isRead[m] {
		return
	}
	c.isRead[m] = true
	c.api.readImpls(m)
	for _, d := range m.listItems() {
		switch {
		case d.Kind == summary.KindMacro && mayBeExported(d) && !isHiddenInRust(d.Details.Modifiers):
			c.macros = append(c.macros, d)
		case d.Kind == summary.KindNamespace && !isTestOnly(d.Details.Modifiers):
			inner, innerDirectory := c.openModule(d, directory)
			c.moduleByItem[d] = inner
			c.readModule(inner, innerDirectory)
		}
	}
}

// mayBeExported is also true for a macro defined inside another macro's call, which may add #[macro_export].
func mayBeExported(macro definition) bool {
	t := macro.file.text.Tokens()
	first := t.FindIndex(macro.Start)
	return macro.hasModifierText("#[macro_export") || t.Kind(first-1) == '{' && t.Kind(first-2) == '!'
}

// openModule returns the module of the "mod" item d, and the directory of its submodules.
func (c *rustCrates) openModule(d definition, directory string) (rustModule, string) {
	subdirectory := path.Join(directory, d.Name)
	if scope := d.findBodyScope(); scope >= 0 {
		return rustModule{file: d.file, scope: scope}, subdirectory
	}
	if match := pathAttributeRegexp().FindStringSubmatch(strings.Join(d.Details.Modifiers, " ")); match != nil {
		if d.Details.ScopeIndex == 0 {
			directory = path.Dir(d.file.getPath())
		}
		file := path.Join(directory, match[1])
		return rustModule{file: c.api.loadFile(file)}, path.Dir(file)
	}
	f := cmp.Or(c.api.loadFile(subdirectory+".rs"), c.api.loadFile(subdirectory+"/mod.rs"))
	return rustModule{file: f}, subdirectory
}

// maxVisits limits the paths under which one module is exported, since cyclic re-exports give infinitely many.
const maxVisits = 16

// exportModule exports the public items of m under name. Names in isShadowed are hidden from "pub use a::*".
func (c *rustCrates) exportModule(name string, m rustModule, isShadowed map[string]bool) {
	if m.file == nil || c.isOnStack[m] || m.scope == 0 && isHiddenInRust(m.file.summary.GetScopeDetails(0).Modifiers) {
		return
	}
	if c.visitCounts[m]++; c.visitCounts[m] > maxVisits {
		c.api.loader.reader.Report.AddWarning(
			"%s: the module is exported under more than %d paths, and the rest are omitted",
			m.file.getPath(),
			maxVisits,
		)
		return
	}
	c.isOnStack[m] = true
	defer delete(c.isOnStack, m)

	var explicitNames []string
	exportItem := func(itemName string, d definition) {
		explicitNames = append(explicitNames, itemName)
		if !isShadowed[itemName] {
			c.exportItem(name, itemName, d)
		}
	}
	for _, d := range m.listItems() {
		if d.Public && d.Kind != summary.KindMacro && !isHiddenInRust(d.Details.Modifiers) {
			exportItem(d.Name, d)
		}
	}
	var wildcards []summary.Export
	for _, use := range m.file.summary.Exports {
		itemName := cmp.Or(use.Alias, use.Name, trimQualifier(use.Path))
		switch {
		case use.ScopeIndex != m.scope || isHiddenInRust(use.Modifiers) || itemName == "_":
		case use.IsWildcard:
			wildcards = append(wildcards, use)
		default:
			for _, d := range c.resolveUse(m.file, use, itemName) {
				exportItem(itemName, d)
			}
		}
	}
	for _, itemName := range explicitNames {
		isShadowed[itemName] = true
	}
	for _, use := range wildcards {
		c.exportWildcard(name, m.file, use, isShadowed)
	}
}

func (c *rustCrates) exportItem(module, name string, d definition) {
	switch d.Kind {
	case summary.KindNamespace:
		c.exportModule(module+"::"+name, c.moduleByItem[d], map[string]bool{})
	case externalKind:
		c.api.exportExternal(module, d)
	default:
		c.api.exportName(module, name, d)
	}
}

// resolveUse returns the targets of a "pub use", or a placeholder if they are external or macro-generated.
func (c *rustCrates) resolveUse(f *file, use summary.Export, alias string) []definition {
	t := f.text.Tokens()
	name := cmp.Or(use.Name, trimQualifier(use.Path))
	i := t.FindIndex(use.Range.End - 1)
	for i > 0 && (!t.Is(i, name) || t.Is(i-1, "as")) && !t.Is(i, "use") {
		i--
	}
	found, _ := c.api.resolveName(f, int(t.List[i].Start))
	if len(found) == 0 {
		placeholder := f.newPlaceholder(alias, externalKind, use.Range)
		placeholder.Deprecated = containsText(use.Modifiers, "#[deprecated")
		placeholder.Details.Modifiers = use.Modifiers
		return []definition{placeholder}
	}
	return slices.DeleteFunc(found,
		func(d definition) bool { return isHiddenInRust(d.Details.Modifiers) && d.Kind != summary.KindNamespace })
}

func (c *rustCrates) exportWildcard(module string, f *file, use summary.Export, isShadowed map[string]bool) {
	for _, d := range c.resolveUse(f, use, trimQualifier(use.Path)+"::*") {
		switch d.Kind {
		case summary.KindNamespace:
			c.exportModule(module, c.moduleByItem[d], isShadowed)
		case summary.KindEnum:
			for _, variant := range d.file.byContainer[d.getFullName()] {
				if variant.Kind == summary.KindEnumerator {
					c.api.exportName(module, variant.Name, variant)
				}
			}
		default:
			c.exportItem(module, d.Name, d)
		}
	}
}

// rustImpl is an impl block.
type rustImpl struct {
	file  *file
	scope int
	// isForExternalType is set if the block is indexed under its trait or another type that it mentions.
	isForExternalType bool
}

// readImpls indexes each impl block of m under the first repository type or trait that its header names.
func (a *api) readImpls(m rustModule) {
	for n, scope := range m.file.summary.Scopes {
		details := m.file.summary.GetScopeDetails(n)
		if scope.Parent != m.scope || details.Receiver.Text == "" || isHiddenInRust(details.Modifiers) {
			continue
		}
		header := definition{file: m.file, Definition: &summary.Definition{}, Details: details}
		parser := a.newTypeParser(header, nil)
		names := parser.parse(details.Receiver)
		receiver, _ := names.findBaseName()
		for _, trait := range details.Supertypes {
			names = slices.Concat(parsedType{receiver}, parser.parse(trait.Type), names)
		}
		for _, name := range names {
			if !name.isName() || matchesAny(name.word, "mut", "dyn") {
				continue
			}
			found, _ := a.resolveName(name.file, name.offset)
			if local := filterSlice(found, func(d definition) bool { return d.file == m.file }); len(local) > 0 {
				found = local // one of several platform-specific definitions
			}
			impl := rustImpl{file: m.file, scope: n, isForExternalType: name.offset != receiver.offset}
			for _, d := range found {
				a.impls[d] = append(a.impls[d], impl)
			}
			if len(found) > 0 {
				break
			}
		}
	}
}

func listRustMembers(a *api, owner *Item) (members []member) {
	for _, d := range owner.listNestedDefinitions() {
		if d.Public && !isHiddenInRust(d.Details.Modifiers) {
			members = append(members, member{definition: d})
		}
	}
	if matchesAny(owner.Kind, summary.KindStruct, summary.KindEnum, summary.KindUnion) {
		for _, derived := range owner.Details.Supertypes {
			d := owner.file.newPlaceholder(trimQualifier(derived.Type.Text), summary.KindInterface, derived.Type.Range)
			d.Container, d.Signature = owner.getFullName(), "#[derive("+derived.Type.Text+")]"
			members = append(members, member{definition: d, traits: implementation | implicit})
		}
	}
	for _, impl := range a.impls[owner.definition] {
		members = append(members, impl.listMembers()...)
	}
	return members
}

// listNestedDefinitions returns the definitions between the item's braces.
func (it *Item) listNestedDefinitions() []definition {
	return slices.DeleteFunc(slices.Clone(it.file.byContainer[it.getFullName()]), func(d definition) bool {
		return d.NameStart < it.Start || d.NameStart >= it.End
	})
}

func (impl rustImpl) listMembers() (members []member) {
	scope := impl.file.summary.Scopes[impl.scope]
	if scope.Owner != summary.NoIndex {
		d := impl.file.getDefinition(scope.Owner)
		if d.hasModifier("!") || d.Name == "Drop" { // users cannot depend on these
			return nil
		}
		m := member{definition: d, traits: implementation}
		if impl.isForExternalType {
			m.name = trimQualifier(d.Container)
		}
		return []member{m}
	}
	for d := range impl.file.iterateDefinitions() {
		if d.Details.ScopeIndex == impl.scope && d.Public && !isHiddenInRust(d.Details.Modifiers) {
			members = append(members, member{definition: d})
		}
	}
	return members
}

// dropUnreachableImpls marks as incidental each implementation that names a non-public trait or type.
func (a *api) dropUnreachableImpls() {
	for _, it := range a.items {
		if !it.hasTrait(implementation) || it.hasTrait(implicit) {
			continue
		}
		for _, trait := range it.Details.Supertypes {
			it.setTrait(incidental, slices.ContainsFunc(it.parseType(trait.Type), a.isUnreachable))
		}
	}
}

// isUnreachable reports whether name resolves to a repository type that is not in the API.
func (a *api) isUnreachable(name typeToken) bool {
	if !name.isName() {
		return false
	}
	d, _ := a.resolveType(name)
	return d.exists() && len(a.namesByDefinition[d]) == 0 && !d.isAlias()
}
