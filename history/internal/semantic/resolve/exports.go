package resolve

import "slices"

// Member is a name that a module exports.
type Member struct {
	Name string
	Target
	// Module is the path of one file of the module that Name refers to, if it refers to a module.
	Module string
}

func (b binding) toMember(name string) Member {
	m := Member{Name: name, Target: b.listTargets()[0]}
	if len(b.definitions) == 0 && b.value.kind == module && len(b.value.paths) > 0 {
		m.Module = b.value.paths[0]
	}
	return m
}

// GetImportPath returns the import path of the package or module that contains path.
func (r *Resolver) GetImportPath(path string) (name string) {
	if f := r.loadFile(path); f != nil {
		r.solve(func(s *solver) { name = f.language.getModule(s, f).name })
	}
	return name
}

// ListExports returns, sorted by name, the importable members of the package or module that contains path, regardless
// of visibility. isComplete reports whether the list is known to be exhaustive.
func (r *Resolver) ListExports(path string) (members []Member, isComplete bool) {
	f := r.loadFile(path)
	if f == nil {
		return nil, false
	}
	var m value
	var names []string
	r.solve(func(s *solver) {
		m = f.language.getModule(s, f)
		names, isComplete = f.language.listExports(s, m)
	})
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		var b binding
		r.solve(func(s *solver) { b = s.lookupInModule(m, f.newKey(name)) })
		switch {
		case b.isAssumed:
		case b.isBound(), b.status == ambiguous:
			members = append(members, b.toMember(name))
		case !b.isMissing():
			isComplete = false
		}
	}
	return members, isComplete
}
