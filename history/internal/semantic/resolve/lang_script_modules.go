package resolve

import (
	"bytes"
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/symhist/symhist/history/internal/semantic/project"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/summary"
)

func newScriptModule(file string) value {
	name := strings.TrimSuffix(strings.TrimSuffix(file, path.Ext(file)), "/index")
	return value{kind: module, name: name, paths: []string{file}}
}

func (script) getModule(_ *solver, f *file) value { return newScriptModule(f.path) }

func (script) getImportedName(_ *solver, _ *file, spec summary.Import) string {
	return cmp.Or(spec.Alias, spec.Name)
}

func (j script) resolveImport(s *solver, f *file, spec summary.Import) binding {
	if spec.Path == "" { // "import a = B.c"
		return s.lookupDotted(scope{file: f, index: spec.ScopeIndex}, spec.Name, f.newKey(""))
	}
	m := s.bindScriptModule(f.path, spec.Path)
	switch {
	case m.external != "" && (spec.Name == "" || spec.Name == "default"), !m.isBound():
		return m
	case m.external != "":
		return bindExternal(m.external + "." + spec.Name)
	case spec.Name != "":
		return s.lookupInModule(m.value, f.newKey(spec.Name))
	}
	return j.resolveModuleObject(s, m)
}

// resolveModuleObject returns the binding of the module m as a whole, which "module.exports = a" replaces with a.
func (script) resolveModuleObject(s *solver, m binding) binding {
	f := s.loadFile(m.value.paths[0])
	if f != nil && slices.ContainsFunc(f.summary.Exports, isCommonJSDefault) {
		return s.lookupInModule(m.value, f.newKey("default"))
	}
	return m
}

func isCommonJSDefault(spec summary.Export) bool {
	return spec.Alias == "default" && slices.Contains(spec.Modifiers, "commonjs")
}

func getExportName(spec summary.Export) string { return cmp.Or(spec.Alias, spec.Name) }

// isModuleExport reports whether spec is an export, rather than a shorthand property of an object.
func isModuleExport(spec summary.Export) bool { return !slices.Contains(spec.Modifiers, "shorthand") }

// resolveExport returns the binding that spec exports.
func (j script) resolveExport(s *solver, f *file, spec summary.Export) binding {
	if spec.Path != "" {
		return j.resolveImport(s, f, spec)
	}
	isInExport := func(d definition) bool { return spec.Range.Contains(d.NameStart) }
	local := filterSlice(f.byName[spec.Name], isInExport)
	if slices.Contains(spec.Modifiers, "member") || spec.Name == "exports" && len(local) > 0 {
		return bindDefinitions(local...)
	}
	return s.lookupLexical(scope{file: f, index: spec.ScopeIndex}, f.newKey(spec.Name))
}

// bindExportWord binds word if it only names an export, like a and b in "export { a as b }".
func (j script) bindExportWord(s *solver, word token) (binding, bool) {
	d := word.definition()
	if d.exists() && d.Role != summary.Declares || !word.previous().hasShape("{,.w") {
		return binding{}, false
	}
	for _, spec := range word.file.summary.Exports {
		isInExport := spec.Range.Contains(word.start())
		if d.exists() && !isInExport { // the b of "exports.b = a"
			isInExport = d.Start <= spec.Range.Start && spec.Range.End <= d.End && d.Kind == summary.KindVariable
		}
		// In "export default f(function a() { a(); })", the nested words do not name the export.
		isTopLevel := word.findOuterBracket() == word.file.toSpan(spec.Range).first().findOuterBracket()
		if isInExport && isTopLevel && isModuleExport(spec) && word.is(spec.Name, spec.Alias) {
			return j.resolveExport(s, word.file, spec), true
		}
	}
	return binding{}, false
}

func (j script) lookupInModule(s *solver, m value, w lookupKey) binding {
	return j.lookupExport(s, m, w, map[string]bool{})
}

// lookupExport looks up w in m. It skips the modules in seen, because wildcard re-exports may be cyclic.
func (j script) lookupExport(s *solver, m value, w lookupKey, seen map[string]bool) binding {
	if m.definition.exists() {
		return j.lookupInNamespace(m.definition, w)
	}
	if seen[m.paths[0]] || !s.mayExport(m.paths[0], w.name) {
		return missingBinding
	}
	seen[m.paths[0]] = true
	f := s.loadFile(m.paths[0])
	if f == nil {
		return binding{}
	}
	b := bindMatching(f.getFileScope().lookupLocal(w.name), func(d definition) bool {
		return d.hasModifier("export") && !d.hasModifier("default") ||
			strings.HasSuffix(f.path, ".d.ts") && d.hasModifier("declare")
	})
	if w.name == "default" {
		b = bindDefinitions(findScriptDefaults(f)...)
	}
	for _, spec := range f.summary.Exports {
		if getExportName(spec) == w.name && isModuleExport(spec) && !isInNamespace(f, spec) {
			b = mergeBindings(b, j.resolveExport(s, f, spec).endLookup())
		}
	}
	isCommonJS := func(spec summary.Export) bool { return slices.Contains(spec.Modifiers, "commonjs") }
	switch {
	case !b.isMissing():
		return b
	case w.name != "default":
		return j.lookupReexport(s, f, w, seen)
	case slices.ContainsFunc(f.summary.Exports, isCommonJS):
		return bindModule(m)
	}
	return missingBinding
}

func isInNamespace(f *file, spec summary.Export) bool {
	return scope{file: f, index: spec.ScopeIndex}.findScope(summary.NamespaceScope).exists()
}

// findScriptDefaults returns the definitions in f that are declared as its default export.
func findScriptDefaults(f *file) []definition {
	return f.filterDefinitions(func(d definition) bool {
		return d.Details.ScopeIndex == 0 && (d.hasModifier("default") || d.Name == "default")
	})
}

// lookupReexport looks up w in the modules that f re-exports entirely.
func (j script) lookupReexport(s *solver, f *file, w lookupKey, seen map[string]bool) binding {
	var results []binding
	for _, spec := range f.summary.Exports {
		if (!spec.IsWildcard || spec.Alias != "") && !isCommonJSDefault(spec) {
			continue
		}
		if container := s.inferBinding(j.resolveExport(s, f, spec)); container.kind == module {
			results = append(results, j.lookupExport(s, container, w, seen))
		} else {
			results = append(results, s.lookupMember(container, w))
		}
	}
	return mergeWildcards(results)
}

// mayExport is a prefilter that rejects a file that neither contains name nor re-exports an entire module.
func (s *solver) mayExport(file, name string) bool {
	text := s.readText(file)
	return text == nil || name == "default" || bytes.Contains(text, []byte(name)) || scriptReexport.Match(text)
}

var (
	scriptReexport    = regexp.MustCompile(`\*\s*from|require`)
	scriptModuleWords = regexp.MustCompile(`(?m)^(import|export)\b`)
)

// mayDefineGlobal is a prefilter that rejects a file that is clearly a module or does not define name.
func (s *solver) mayDefineGlobal(file, name string) bool {
	if !project.IsScript(file) {
		return false
	}
	text := s.readText(file)
	isModule := scriptModuleWords.Match(text) && !bytes.Contains(text, []byte("declare global"))
	keywords := []string{"var", "let", "const", "function", "class", "interface", "type", "enum", "namespace", ","}
	return !isModule && followsKeyword(text, name, keywords...)
}

func (j script) listExports(s *solver, m value) ([]string, bool) {
	return j.collectExports(s, m, map[string]bool{})
}

func (j script) collectExports(s *solver, m value, seen map[string]bool) (names []string, isComplete bool) {
	if m.kind != module || len(m.paths) == 0 || s.loadFile(m.paths[0]) == nil {
		return nil, false
	}
	f := s.loadFile(m.paths[0])
	if seen[f.path] {
		return nil, true
	}
	seen[f.path] = true
	names, isComplete = f.getFileScope().listNames(), true
	if len(findScriptDefaults(f)) > 0 {
		names = append(names, "default")
	}
	for _, spec := range f.summary.Exports {
		if !spec.IsWildcard || spec.Alias != "" {
			names = append(names, getExportName(spec))
			continue
		}
		extra, isExtraComplete := j.collectExports(s, s.inferBinding(j.resolveExport(s, f, spec)), seen)
		names, isComplete = append(names, extra...), isComplete && isExtraComplete
	}
	return names, isComplete
}

// findAliases also returns the names that importers give to the default export, if that is called name.
func (script) findAliases(s *solver, file, name string) []token {
	mayBeRenamed := func(t *lex.Tokens, word int) bool { return mayBeDefined(t, word) || t.Kind(word-2) == ')' }
	if len(s.prefilterFiles([]string{file}, name, mayBeRenamed)) == 0 || s.loadFile(file) == nil {
		return nil
	}
	f := s.loadFile(file)
	words := slices.DeleteFunc(f.findAliases(name), func(word token) bool { return word.is("default") })
	isDefault := slices.ContainsFunc(findScriptDefaults(f), func(d definition) bool { return d.Name == name }) ||
		slices.ContainsFunc(f.summary.Exports, func(spec summary.Export) bool {
			return spec.Name == name && spec.Alias == "default"
		})
	if !isDefault {
		return words
	}
	base := path.Base(newScriptModule(file).name)
	for _, importer := range s.loadFiles(s.searchWord(findLongestWord(base))) {
		for _, word := range slices.Concat(importer.findAliases("default"), importer.findAliases("")) {
			if !word.is("default", name) {
				words = append(words, word)
			}
		}
	}
	return words
}

func findLongestWord(text string) (longest string) {
	for _, word := range strings.FieldsFunc(text, func(r rune) bool { return r == '-' || r == '.' }) {
		if len(word) > len(longest) {
			longest = word
		}
	}
	return longest
}

// bindScriptModule binds specifier, imported by the file from.
func (s *solver) bindScriptModule(from, specifier string) binding {
	return memoize(s, queryKey{kind: "script module", name: from + "\n" + specifier}, func() binding {
		return bindImport(s.tree().ResolveScriptImport(from, specifier), newScriptModule)
	})
}
