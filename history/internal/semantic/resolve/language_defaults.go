package resolve

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// defaultRules implements the rules that apply to most languages.
type defaultRules struct{}

// getKey gives one key to all definitions of a name in one scope.
func (defaultRules) getKey(d definition) string {
	key := fmt.Sprintf("%s:%d:%s", d.file.path, d.Details.ScopeIndex, d.getLookupName())
	if d.Kind == summary.KindLabel {
		return key + ":"
	}
	return key
}

func (defaultRules) bindSpecial(*solver, token) (binding, bool) { return binding{}, false }

func (defaultRules) classifyUsage(word token) usageKind {
	switch {
	case word.previous().is("goto", "break", "continue") && !word.startsLine():
		return asLabel
	case word.findArgumentList().exists():
		return asCall
	}
	return asAnything
}

func (defaultRules) matchesKey(d definition, w lookupKey) bool {
	if w.usage == asType {
		return d.isType() || d.Kind == summary.KindNamespace
	}
	return (d.Kind == summary.KindLabel) == (w.usage == asLabel)
}

func (defaultRules) lookupInScope(*solver, scope, lookupKey) (binding, bool) { return binding{}, false }

func (defaultRules) findDefiningFiles(_ *solver, d definition) []string { return []string{d.file.path} }

func (defaultRules) isReachable(d definition, path string) bool {
	isNamedByCallers := d.Kind == summary.KindArgument && d.file.traits.hasNamedArguments
	return d.file.path == path || isNamedByCallers || !d.Kind.IsLocal() && !d.isTypeParameter()
}

func (defaultRules) mayBeExternal(string) bool { return true }

func (defaultRules) mayReference(token, definition) bool { return true }

func (defaultRules) getImportedName(_ *solver, _ *file, spec summary.Import) string {
	return cmp.Or(spec.Alias, spec.Name, getLastName(spec.Path))
}

func (defaultRules) resolveImport(*solver, *file, summary.Import) binding { return binding{} }

func (defaultRules) findAliases(s *solver, path, name string) []token {
	return s.loadFile(path).findAliases(name)
}

func (defaultRules) lookupGlobal(s *solver, f *file, w lookupKey) binding {
	return s.lookupInWildcards(f.getFileScope(), w)
}

func (defaultRules) lookupInModule(*solver, value, lookupKey) binding { return binding{} }

func (defaultRules) isWildcardExport(*solver, value, string) bool { return true }

func (defaultRules) getModule(_ *solver, f *file) value {
	return value{kind: module, name: f.summary.Package, paths: []string{f.path}}
}

func (defaultRules) listExports(s *solver, m value) (names []string, isComplete bool) {
	files := s.loadFiles(m.paths)
	for _, f := range files {
		names = append(names, f.getFileScope().listNames()...)
	}
	return names, len(files) == len(m.paths)
}

func (defaultRules) parseNode(token) (chainNode, bool) { return chainNode{}, false }

func (defaultRules) inferNode(*solver, chainNode) (value, bool) { return value{}, false }

func (defaultRules) inferExpr(*solver, span) (value, bool) { return value{}, false }

func (defaultRules) resolveType(*solver, span) (value, bool) { return value{}, false }

func (defaultRules) inferBinding(*solver, binding) (value, bool) { return value{}, false }

func (defaultRules) narrowType(_ *solver, _ span, v value) value { return v }

func (defaultRules) expandAlias(s *solver, d definition) (value, bool) {
	if d.Kind != summary.KindType || d.Details.Type.Text == "" {
		return value{}, false
	}
	return s.resolveTypeExpr(d.file, d.Details.Type), true
}

func (defaultRules) listSupertypes(s *solver, v value) []ancestor { return s.listDeclaredSupertypes(v) }

func (defaultRules) resolveBounds(s *solver, parameter definition) []ancestor {
	return s.resolveBounds(parameter)
}

func (defaultRules) findExtraMembers(*solver, value, string) []definition { return nil }

func (defaultRules) lookupMember(*solver, value, lookupKey) (binding, bool) { return binding{}, false }

func (defaultRules) lookupOwnMember(*solver, value, lookupKey) (binding, bool) {
	return binding{}, false
}

func (defaultRules) inferElement(s *solver, f *file, v value, position int) value {
	return s.unpackValue(f, s.inferMember(f, v, elementMember), position)
}

func (defaultRules) inferIndex(s *solver, v value, index span) value {
	if position, err := strconv.Atoi(index.text()); v.kind == tuple && err == nil {
		return v.getPart(position)
	}
	return s.inferMember(index.file, v, indexedMember)
}

func (defaultRules) findCallTarget(s *solver, f *file, v value) value {
	return s.inferMember(f, v, calledMember)
}

// findConstructor returns the methods that are named after the type v.
func (defaultRules) findConstructor(s *solver, v value) value {
	if v.kind != named {
		return value{}
	}
	found := filterSlice(v.getMemberScope().lookupLocal(v.definition.Name), definition.isFunction)
	return s.specializeType(newFunctionValue(found), v)
}

func (defaultRules) getTypeParameters(_ *solver, v value) []definition {
	return listTypeParameters(v.getMemberScope())
}

func (defaultRules) inferResult(*solver, value) (value, bool) { return value{}, false }

// inferExternalCall assumes an external result if callee and all arguments are external. Otherwise callee may be a
// generic function that returns a repository type.
func (defaultRules) inferExternalCall(s *solver, callee value, arguments []span) value {
	mayBeInternal := func(argument span) bool { return !s.inferExpr(argument).isFullyExternal() }
	if !callee.isFullyExternal() || slices.ContainsFunc(arguments, mayBeInternal) {
		return value{}
	}
	return opaqueExternal
}

func (defaultRules) getModelName(external string) string { return getLastName(external) }
