package resolve

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// newPythonModule returns the module of file, which is a result of project.Tree.FindPythonModule.
func (s *solver) newPythonModule(file string) value {
	if file == "" {
		return value{}
	}
	return value{kind: module, name: s.tree().GetPythonModuleName(file), paths: []string{file}}
}

func (python) getModule(s *solver, f *file) value { return s.newPythonModule(f.path) }

// getPythonPackageDirectory returns the directory of m's submodules, if m is a package.
func getPythonPackageDirectory(m value) (directory string, found bool) {
	file := m.paths[0]
	return path.Dir(file), strings.HasSuffix(file, "/") || strings.HasPrefix(path.Base(file), "__init__.")
}

func (s *solver) lookupPythonSubmodule(m value, name string) binding {
	if directory, isPackage := getPythonPackageDirectory(m); isPackage {
		if file := s.tree().FindPythonModule(path.Join(directory, name)); file != "" {
			return bindModule(s.newPythonModule(file))
		}
	}
	return missingBinding
}

// bindModulePath binds the module path dotted, which is relative if it starts with dots.
func (python) bindModulePath(s *solver, f *file, dotted string) binding {
	rest := strings.TrimLeft(dotted, ".")
	names := strings.FieldsFunc(rest, func(r rune) bool { return r == '.' })
	var b binding
	if dots := len(dotted) - len(rest); dots > 0 {
		directory := path.Join(path.Dir(f.path), strings.Repeat("../", dots-1))
		b = bindModule(s.newPythonModule(s.tree().FindPythonModule(directory)))
	} else if len(names) > 0 {
		b = bindImport(s.tree().ResolvePythonImport(f.path, names[0]), s.newPythonModule)
		names = names[1:]
	}
	if b.external != "" {
		return bindExternal(dotted)
	}
	for _, name := range names {
		if b.value.kind == module {
			b = s.lookupPythonSubmodule(b.value, name)
		}
	}
	if b.value.kind != module {
		return binding{}
	}
	return b
}

func (p python) findAliases(s *solver, file, name string) []token {
	if len(s.prefilterFiles([]string{file}, name, hasAliasClause)) == 0 {
		return nil
	}
	return p.defaultRules.findAliases(s, file, name)
}

func (python) getImportedName(_ *solver, _ *file, spec summary.Import) string {
	first, _, _ := strings.Cut(spec.Path, ".")
	return cmp.Or(spec.Alias, spec.Name, first)
}

func (p python) resolveImport(s *solver, f *file, spec summary.Import) binding {
	if spec.Name == "" && spec.Alias == "" && !spec.IsWildcard { // "import a.b" binds a
		return p.bindModulePath(s, f, p.getImportedName(s, f, spec))
	}
	b := p.bindModulePath(s, f, spec.Path)
	switch {
	case spec.Name == "":
		return b
	case b.external != "":
		return bindExternal(b.external + "." + spec.Name)
	case b.value.kind == module && b.value.paths[0] == f.path: // "from . import a" in __init__.py
		return s.lookupPythonSubmodule(b.value, spec.Name)
	}
	return s.lookupMember(b.value, f.newKey(spec.Name))
}

// bindModuleWord binds word if it is a component of an import's module path.
func (p python) bindModuleWord(s *solver, word token) (binding, bool) {
	first := word
	for !first.startsLine() && (first.previous().shape() == '.' || first.shape() == '.' && first.isAdjacent()) {
		if first.previous().is("from") {
			break
		}
		first = first.previous()
	}
	keyword := first.previous()
	isPath := keyword.is("from") && (keyword.startsLine() || keyword.previous().hasShape(":;"))
	for _, spec := range word.file.importsByScope[word.scope().index] {
		isPath = isPath || spec.Name == "" && spec.Range.Contains(word.start()) && !keyword.is("as")
	}
	if !isPath || word.is("import", "as") {
		return binding{}, false
	}
	return p.bindModulePath(s, word.file, newSpan(first, word).text()), true
}

func (p python) lookupInModule(s *solver, m value, w lookupKey) binding {
	inner := s.lookupPythonSubmodule(m, w.name)
	if strings.HasSuffix(m.paths[0], "/") {
		return inner
	}
	f := s.loadFile(m.paths[0])
	if f == nil {
		return binding{}
	}
	if b, _ := p.lookupInScope(s, f.getFileScope(), f.newKey(w.name)); !b.isMissing() {
		return b
	}
	if !inner.isMissing() {
		return inner
	}
	return s.lookupInWildcards(f.getFileScope(), f.newKey(w.name))
}

// isWildcardExport reports whether "from m import *" imports name.
func (python) isWildcardExport(s *solver, m value, name string) bool {
	if m.kind != module || s.loadFile(m.paths[0]) == nil {
		return true
	}
	fileSummary := s.loadFile(m.paths[0]).summary
	if !fileSummary.HasExportList {
		return !strings.HasPrefix(name, "_")
	}
	mayList := func(elem summary.Export) bool { return elem.Name == name || elem.IsWildcard }
	return slices.ContainsFunc(fileSummary.Exports, mayList)
}

func (p python) listExports(s *solver, m value) ([]string, bool) {
	return p.collectExports(s, m, map[string]bool{})
}

func (p python) collectExports(s *solver, m value, seen map[string]bool) (names []string, isComplete bool) {
	if m.kind != module || seen[m.paths[0]] || s.loadFile(m.paths[0]) == nil {
		return nil, m.kind == module && seen[m.paths[0]]
	}
	seen[m.paths[0]] = true
	f := s.loadFile(m.paths[0])
	listed := f.summary.Exports
	if !f.summary.HasExportList {
		names, listed = f.getFileScope().listNames(), f.importsByScope[0]
	}
	isComplete = true
	for _, spec := range listed {
		if !spec.IsWildcard {
			names = append(names, p.getImportedName(s, f, spec))
			continue
		}
		container := s.lookupDotted(f.getFileScope(), spec.Path, f.newKey(""))
		if !f.summary.HasExportList {
			container = s.resolveImport(f, spec)
		}
		extra, isExtraComplete := p.collectExports(s, container.value, seen)
		names, isComplete = append(names, extra...), isComplete && isExtraComplete
	}
	return names, isComplete
}
