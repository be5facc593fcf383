package resolve

// A name that no enclosing function or class defines is looked up in the file's explicit imports, its package, and its
// wildcard imports, in that order. A package may also contain Java types.

import (
	"slices"
	"strings"

	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// lookupInPackage looks up w among the repository's top-level definitions in packageName.
func (kotlin) lookupInPackage(s *solver, packageName string, w lookupKey) binding {
	isDefined := func(t *lex.Tokens, i int) bool {
		for first := i - 1; t.FindEnclosing(i) < 0 && hasAnyShape(t, first, "w.<>,?:*"); first-- {
			if t.Is(first, "class", "interface", "object", "typealias", "fun", "val", "var") {
				return true
			}
		}
		return t.FindEnclosing(i) < 0 && t.Kind(i-2) == ')'
	}
	all := w.filterMatches(collectDefinitions(s.findFiles("kotlin", "defines", w.name, isDefined), w.name))
	all = filterSlice(all, func(d definition) bool {
		return d.scope().index == 0 && d.file.summary.Package == packageName
	})
	if len(all) == 0 {
		return s.lookupJavaType(w.site.file, packageName, w.name)
	}
	isLocalType := func(d definition) bool { return d.file == w.site.file && d.isType() }
	return bindDefinitions(preferMatching(all, isLocalType)...)
}

func (k kotlin) lookupInModule(s *solver, m value, w lookupKey) binding {
	if b := k.lookupInPackage(s, m.name, w); !b.isMissing() {
		return b
	}
	full := joinDotted(m.name, w.name)
	if isCapitalized(w.name) || w.usage != asType && !w.site.next().is(".") {
		return bindExternal(full)
	}
	return bindModule(newJavaPackage(full))
}

// bindQualifiedName binds full, looking up its last component with usage.
func (kotlin) bindQualifiedName(s *solver, f *file, full string, usage usageKind) binding {
	q := queryKey{kind: "kotlin name", tokens: span{file: f, from: int(usage)}, name: full}
	return memoize(s, q, func() binding {
		names := strings.Split(full, ".")
		b := bindModule(newJavaPackage(names[0]))
		for n, name := range names[1:] {
			w := f.newKey(name).withUsage(asType)
			if n == len(names)-2 {
				w.usage = usage
			}
			v := s.inferBinding(b)
			b = s.lookupMember(v, w)
			if v.kind == named && w.usage == asCall { // a member of an object may be an extension
				b = bindMatching(s.lookupMember(v, w.withUsage(asImport)).definitions, definition.isFunction)
			}
		}
		b.isAssumed = false
		return b
	})
}

func (k kotlin) resolveImport(s *solver, f *file, spec summary.Import) binding {
	if spec.IsWildcard {
		return k.bindQualifiedName(s, f, spec.Path, asType)
	}
	return k.bindQualifiedName(s, f, joinDotted(spec.Path, spec.Name), asImport)
}

// lookupAtFileScope looks up w at the top level of f. For a call it merges all steps, as any may have the best
// overload.
func (k kotlin) lookupAtFileScope(s *solver, f *file, w lookupKey) binding {
	if w.usage == asLabel {
		return missingBinding
	}
	byName, byWildcard := missingBinding, missingBinding
	for _, spec := range f.summary.Imports {
		if !spec.IsWildcard && k.getImportedName(s, f, spec) == w.name {
			b := s.resolveImport(f, spec)
			if len(b.definitions) > 0 {
				b = bindDefinitions(w.withName(spec.Name).filterMatches(b.definitions)...)
			}
			byName = mergeBindings(byName, b)
		}
	}
	isOverloaded := w.usage == asCall && !isCapitalized(w.name)
	if !byName.isMissing() && !isOverloaded {
		return byName
	}
	b := mergeBindings(byName, k.lookupInPackage(s, f.summary.Package, w))
	if !b.isMissing() && !isOverloaded {
		return b
	}
	for _, spec := range f.summary.Imports {
		if !spec.IsWildcard {
			continue
		}
		switch container := s.inferBinding(s.resolveImport(f, spec)); container.kind {
		case module:
			byWildcard = mergeBindings(byWildcard, k.lookupInPackage(s, container.name, w))
		case named:
			byWildcard = mergeBindings(byWildcard, s.lookupOwnMember(ancestor{Type: container}, w))
		}
	}
	return mergeBindings(b, byWildcard)
}

func (kotlin) lookupGlobal(_ *solver, f *file, w lookupKey) binding {
	switch {
	case startsQualifiedType(w.site):
		return bindModule(newJavaPackage(w.name))
	case !isCapitalized(w.name) || len(f.byName[w.name]) > 0 || w.usage != asType && w.usage != asCall:
		return binding{}
	}
	b := bindExternal("kotlin." + w.name)
	b.isInexact = slices.ContainsFunc(f.summary.Imports, func(spec summary.Import) bool { return spec.IsWildcard })
	return b
}

// findExtensions returns the extensions named w that are visible at w's site.
func (k kotlin) findExtensions(s *solver, w lookupKey) []definition {
	if !w.site.exists() {
		return nil
	}
	all := k.lookupAtFileScope(s, w.site.file, w).definitions
	for c := range w.site.scope().walkScopes() {
		if c.kind() == summary.TypeScope {
			for _, a := range s.listAncestors(c.file, s.getScopeType(c)) {
				all = slices.Concat(all, a.Type.getMemberScope().lookupMatches(w))
			}
		} else if c.index > 0 {
			all = slices.Concat(all, c.lookupMatches(w))
		}
	}
	return filterSlice(all, definition.hasReceiver)
}
