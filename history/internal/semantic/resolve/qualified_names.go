package resolve

import (
	"bytes"
	"maps"
	"slices"
	"strings"
)

// loadFiles returns the readable files among paths.
func (r *Resolver) loadFiles(paths []string) (files []*file) {
	for _, path := range paths {
		if f := r.loadFile(path); f != nil {
			files = append(files, f)
		}
	}
	return files
}

// loadDefiningParts is like loadFiles, but for a file parsed in parts it returns the parts that define name.
func (r *Resolver) loadDefiningParts(paths []string, name string) (files []*file) {
	for _, path := range paths {
		if parts, isInParts := r.findDefiningParts(path, name); isInParts {
			files = append(files, parts...)
		} else if f := r.loadFile(path); f != nil {
			files = append(files, f)
		}
	}
	return files
}

func (r *Resolver) findDefinitions(name string) []definition {
	paths := r.prefilterFiles(r.searchWord(name), name, mayBeDefined)
	return collectDefinitions(r.loadDefiningParts(paths, name), name)
}

var separatorNormalizer = strings.NewReplacer("::", ".", `\`, ".", "->", ".", "#", ".")

// hasNameSuffix reports whether full ends in the components of suffix: "a/b.C.d" ends in "C.d" and in "b.C.d". A suffix
// with an import path, such as "a/b.C.d", must match all of full.
func hasNameSuffix(full, suffix string) bool {
	full, suffix = separatorNormalizer.Replace(full), separatorNormalizer.Replace(suffix)
	rest, found := strings.CutSuffix(full, suffix)
	if !found || rest == "" {
		return found
	}
	return !strings.Contains(suffix, "/") && strings.ContainsAny(rest[len(rest)-1:], "./")
}

// LookupName returns the targets of name in qualifier, which is a type, package, module or import path. The last target
// is a pattern for the external symbols of that name. An empty qualifier matches all non-local definitions of name.
func (r *Resolver) LookupName(qualifier, name string) (targets []Target) {
	r.solve(func(s *solver) {
		found := s.findQualified(qualifier, name, mayBeDefined)
		if len(found) == 0 && qualifier != "" {
			found = s.findInherited(qualifier, name)
		}
		targets = groupTargets(found)
	})
	return append(targets, NewExternalTarget(qualifier, name))
}

// NewExternalTarget returns the last target of LookupName, without reading any file.
func NewExternalTarget(qualifier, name string) Target {
	full := strings.TrimPrefix(qualifier+"."+name, ".")
	return Target{Key: "pattern " + full, Name: name, External: full, isPattern: true}
}

// findQualified returns the definitions that are declared or re-exported as name in qualifier.
func (s *solver) findQualified(qualifier, name string, passes prefilter) (found []definition) {
	// A type, package or module name occurs in the file or in its path. An import path may occur in neither.
	isUnrelated := func(path string) bool {
		last := getLastName(qualifier)
		return !strings.Contains(qualifier, "/") && !strings.Contains(path, last) && !s.mayBeInModule(path, last)
	}
	related := slices.DeleteFunc(slices.Clone(s.searchWord(name)), isUnrelated)
	for _, f := range s.loadDefiningParts(s.prefilterFiles(related, name, passes), name) {
		m := f.language.getModule(s, f)
		for _, d := range f.byName[name] {
			isNamed := func(module string) bool {
				return hasNameSuffix(strings.Trim(module+"."+d.Container, "."), qualifier)
			}
			isLocal := d.Kind.IsLocal() || d.isTypeParameter()
			if !isLocal && (qualifier == "" || isNamed(m.name) || isNamed(f.summary.Package)) {
				found = append(found, s.resolveDefinition(d)...)
			}
		}
		if qualifier != "" && hasNameSuffix(m.name, qualifier) {
			if b := s.lookupInModule(m, f.newKey(name)); b.isBound() {
				found = append(found, b.definitions...)
			}
		}
	}
	return found
}

// mayBeInModule reports whether path contains word, or may get its module name from a manifest, as a crate does.
func (s *solver) mayBeInModule(path, word string) bool {
	text, err := s.source.ReadFile(path)
	if err != nil || !SupportsLanguage(text.Program().Lang) {
		return false
	}
	isNamedElsewhere := languagesByName[text.Program().Lang.Name].traits().hasManifestNames
	return isNamedElsewhere || !isASCII(word) || bytes.Contains(text.Text, []byte(word))
}

// resolveDefinition returns the definitions that the name of d binds to, which differ from d for an alias.
func (s *solver) resolveDefinition(d definition) []definition {
	if b := s.bindWord(d.token()); b.isBound() {
		return b.definitions
	}
	return []definition{d}
}

// findInherited returns the members called name that the types named by qualifier inherit.
func (s *solver) findInherited(qualifier, name string) (found []definition) {
	last := getLastName(qualifier)
	outer := strings.TrimRight(strings.TrimSuffix(qualifier, last), `.:\`)
	for _, d := range filterSlice(s.findQualified(outer, last, mayBeDefinedType), definition.isType) {
		for _, b := range s.findMembers(d, name) {
			found = append(found, b.definitions...)
		}
	}
	return found
}

// ListAliases returns the other names under which files import or re-export targets.
func (r *Resolver) ListAliases(targets ...Target) []string {
	aliases := map[string]bool{}
	var pending []string
	for _, t := range targets {
		isLocal := t.first.exists() && t.first.Kind.IsLocal()
		if !isLocal && !slices.Contains(pending, t.Name) {
			pending = append(pending, t.Name)
		}
	}
	original := slices.Clone(pending)
	for n := 0; n < len(pending); n++ {
		for _, alias := range r.findDirectAliases(pending[n], targets) {
			if !aliases[alias] && !slices.Contains(original, alias) {
				aliases[alias] = true
				pending = append(pending, alias)
			}
		}
	}
	return slices.Sorted(maps.Keys(aliases))
}

// findDirectAliases returns the words that directly rename name, where it refers to one of targets.
func (r *Resolver) findDirectAliases(name string, targets []Target) (aliases []string) {
	var words []token
	r.solve(func(s *solver) {
		for _, path := range s.searchWord(name) {
			if !slices.ContainsFunc(targets, func(t Target) bool { return s.isReachable(t, path) }) {
				continue
			}
			if text, err := s.source.ReadFile(path); err == nil && SupportsLanguage(text.Program().Lang) {
				words = append(words, languagesByName[text.Program().Lang.Name].findAliases(s, path, name)...)
			}
		}
	})
	for _, word := range words {
		if r.MatchTargets(Location{Path: word.file.path, Offset: word.start()}, targets...) == Resolved {
			aliases = append(aliases, word.text())
		}
	}
	return aliases
}

// findAliases returns the words to which the imports and exports of f rename name.
func (f *file) findAliases(name string) (words []token) {
	if f == nil {
		return nil
	}
	for _, spec := range slices.Concat(f.summary.Imports, f.summary.Exports) {
		if spec.Alias == "" || spec.Alias == name || spec.Name != name && getLastName(spec.Path) != name {
			continue
		}
		for t := range f.toSpan(spec.Range).all() {
			if t.is(spec.Alias) {
				words = append(words, t)
			}
		}
	}
	return words
}
