package resolve

// A Rust module is a scope: a file, or the braces of "mod a { }". The item "mod a;" refers to a.rs or a/mod.rs. To find
// a file's parent, as "super" and "crate" require, the files that may contain such an item are read.

import (
	"path"
	"slices"
	"strings"

	"github.com/symhist/symhist/history/internal/syntax/summary"
)

func isRustModule(c scope) bool { return c.index == 0 || c.kind() == summary.NamespaceScope }

func findRustModuleScope(c scope) scope {
	for !isRustModule(c) {
		c = c.parent()
	}
	return c
}

// newRustModule returns the value of the module c, named by its full path.
func (s *solver) newRustModule(c scope) value {
	m := value{kind: module, name: s.tree().GetCrateName(c.file.path), body: c, paths: []string{c.file.path}}
	if items := s.findModItems(c); len(items) > 0 {
		m.definition = items[0]
		outer := memoize(s, newTokenQuery("module", m.definition.token()), func() string {
			return s.newRustModule(findRustModuleScope(m.definition.scope())).name
		})
		m.name = outer + "::" + m.definition.Name
	}
	return m
}

// findModItems returns the items that declare the module c. A file shared by several crates has several.
func (s *solver) findModItems(c scope) []definition {
	if c.index > 0 {
		return filterSlice([]definition{c.owner()}, definition.exists)
	}
	file := c.file.path
	return memoize(s, queryKey{kind: "mod items", name: file}, func() []definition {
		if s.tree().IsCrateRoot(file) {
			return nil
		}
		directory, name := path.Dir(file), strings.TrimSuffix(path.Base(file), ".rs")
		if name == "mod" {
			directory, name = path.Dir(directory), path.Base(directory)
		}
		// Each parent directory corresponds to one more enclosing "mod a { }".
		for ; ; directory = path.Dir(directory) {
			parents := filterSlice(s.tree().ListDirectory(directory), func(elem string) bool {
				return path.Base(elem) == "mod.rs" || s.tree().MayBeCrateRoot(elem)
			})
			if sibling := directory + ".rs"; s.tree().HasFile(sibling) {
				parents = append(parents, sibling)
			}
			if items := s.findModItemsInFiles(file, s.filterByWord(parents, name)); len(items) > 0 {
				return items
			}
			if directory == "." {
				return s.findModItemsInFiles(file, s.findPathAttributeFiles(file))
			}
		}
	})
}

func (s *solver) findModItemsInFiles(file string, parents []string) (items []definition) {
	for _, parent := range s.loadFiles(parents) {
		items = append(items, parent.filterDefinitions(func(d definition) bool {
			isModItem := d.Kind == summary.KindNamespace && d.Role == summary.Declares
			return isModItem && slices.Contains(s.findModFiles(d), file)
		})...)
	}
	return items
}

// findPathAttributeFiles returns the files that may name file in a #[path] attribute.
func (s *solver) findPathAttributeFiles(file string) []string {
	name := path.Base(file)
	stem := strings.TrimSuffix(name, ".rs")
	lastWord := stem[strings.LastIndexAny(stem, "-.")+1:]
	sources := filterSlice(s.searchWord("path"), func(elem string) bool { return path.Ext(elem) == ".rs" })
	return filterSlice(s.filterByWord(sources, lastWord), func(elem string) bool {
		return strings.Contains(string(s.readText(elem)), name+`"`)
	})
}

// parsePathAttributes returns the paths of #[path] and #[cfg_attr] on item, and whether one is unconditional.
func parsePathAttributes(item definition) (paths []string, isUnconditional bool) {
	for t := range newSpan(item.file.findToken(item.Start), item.token()).all() {
		if t.is("path") && t.next().isAssignment() {
			paths = append(paths, strings.Trim(t.advance(2).text(), `"`))
			isUnconditional = isUnconditional || t.previous().shape() == '['
		}
	}
	return paths, isUnconditional
}

// findModFiles returns the file of the item "mod a;". With #[cfg_attr] there may be several.
func (s *solver) findModFiles(item definition) (files []string) {
	var inline string
	for c := range item.scope().walkScopes() {
		if owner := c.owner(); c.kind() == summary.NamespaceScope && owner.exists() {
			explicit, _ := parsePathAttributes(owner)
			inline = path.Join(append(explicit, owner.Name)[0], inline)
		}
	}
	// The submodules of a crate root, a mod.rs or a #[path] file are its siblings. Others use a subdirectory.
	file := item.file.path
	bases := []string{strings.TrimSuffix(file, ".rs"), path.Dir(file)}
	if path.Base(file) == "mod.rs" || s.tree().IsCrateRoot(file) {
		bases = bases[1:]
	}
	addFirst := func(bases []string, names ...string) {
		for _, base := range bases {
			for _, name := range names {
				if found := path.Join(base, inline, name); s.tree().HasFile(found) && found != file {
					files = append(files, found)
					return
				}
			}
		}
	}
	explicit, isUnconditional := parsePathAttributes(item)
	for _, elem := range explicit {
		if inline == "" {
			addFirst([]string{path.Dir(file)}, elem)
		} else {
			addFirst(bases, elem)
		}
	}
	if !isUnconditional {
		addFirst(bases, item.Name+".rs", item.Name+"/mod.rs")
	}
	return files
}

// resolveModItems returns the union of the modules that items declare.
func (s *solver) resolveModItems(items []definition) value {
	var modules []value
	for _, item := range items {
		if body := item.body(); body.exists() {
			modules = append(modules, s.newRustModule(body))
			continue
		}
		paths := s.findModFiles(item)
		files := s.loadFiles(paths)
		if len(files) == 0 || len(files) < len(paths) {
			return value{}
		}
		for _, f := range files {
			modules = append(modules, s.newRustModule(f.getFileScope()))
		}
	}
	return newUnion(modules...)
}

func (s *solver) findParentModules(c scope) []scope {
	return mapSlice(s.findModItems(c), func(item definition) scope { return findRustModuleScope(item.scope()) })
}

// findCrateRoots returns the roots of the known crates that contain f.
func (s *solver) findCrateRoots(f *file) []scope {
	return memoize(s, queryKey{kind: "crate roots", name: f.path}, func() (roots []scope) {
		items := s.findModItems(f.getFileScope())
		if len(items) == 0 && s.tree().MayBeCrateRoot(f.path) {
			return []scope{f.getFileScope()}
		}
		for _, item := range items {
			for _, root := range s.findCrateRoots(item.file) {
				if !slices.Contains(roots, root) {
					roots = append(roots, root)
				}
			}
		}
		return roots
	})
}

// bindRustModules binds "crate", "self" or "super" to one of the modules in scopes.
func (s *solver) bindRustModules(scopes []scope) binding {
	switch modules := mapSlice(scopes, s.newRustModule); {
	case len(modules) == 0:
		return binding{}
	case len(modules) == 1 && modules[0].definition.exists():
		return bindDefinitions(modules[0].definition)
	default:
		return bindModule(newUnion(modules...))
	}
}

func (rust) getModule(s *solver, f *file) value { return s.newRustModule(f.getFileScope()) }

func (r rust) listExports(s *solver, m value) ([]string, bool) {
	return r.collectExports(s, m.body, map[scope]bool{})
}

func (r rust) collectExports(s *solver, c scope, seen map[scope]bool) (names []string, isComplete bool) {
	if seen[c] {
		return nil, true
	}
	seen[c] = true
	names, isComplete = c.listNames(), true
	for _, spec := range c.file.importsByScope[c.index] {
		if !spec.IsWildcard {
			names = append(names, r.getImportedName(s, c.file, spec))
			continue
		}
		switch container := s.inferBinding(s.resolveImport(c.file, spec)); container.kind {
		case module:
			extra, isExtraComplete := r.collectExports(s, container.body, seen)
			names, isComplete = append(names, extra...), isComplete && isExtraComplete
		case named:
			names = append(names, container.getMemberScope().listNames()...)
		default:
			isComplete = false
		}
	}
	return names, isComplete
}

// lookupCrate looks up name among the crates that f can refer to.
func (s *solver) lookupCrate(f *file, name string) binding {
	crate, found := s.tree().ResolveCrate(f.path, name)
	if !found {
		return missingBinding
	}
	return bindImport(crate, func(rootPath string) value {
		if root := s.loadFile(rootPath); root != nil {
			return s.newRustModule(root.getFileScope())
		}
		return value{}
	})
}
