package resolve

import (
	"cmp"
	"path"
	"slices"

	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// Location is the start of a word in a file.
type Location struct {
	Path   string
	Offset int
}

// Definition is a definition in a file's summary.
type Definition struct {
	Path string
	*summary.Definition
	// Details is set in results, and ignored in arguments.
	Details *summary.Details
}

// Target is a symbol that words can resolve to.
type Target struct {
	// Key is the symbol's identity within one revision.
	Key  string
	Name string
	// External is the qualified name of a symbol outside the repository, such as "pickle.loads".
	External string
	// Definitions are those found during the lookup. A module or an external symbol has none.
	Definitions []Definition

	first definition
	// isInexact reports that External may not be the symbol's only name.
	isInexact bool
	// isPattern reports that the target matches every external symbol whose qualified name ends in External.
	isPattern bool
}

// Resolution is the result of resolving a word.
type Resolution struct {
	IsResolved bool
	// Targets holds the target of a resolved word, and rarely a second: an embedded field in Go also refers to its
	// type. For an unresolved word it holds the known candidates, if any.
	Targets []Target
}

// MatchStatus reports whether a word refers to a target.
type MatchStatus uint8

// The match statuses, in order of increasing certainty.
const (
	Excluded MatchStatus = iota
	Unresolved
	Resolved
)

func (d definition) toPublic() Definition {
	return Definition{Path: d.file.path, Definition: d.Definition, Details: d.Details}
}

// findDefinition returns the internal form of d, which may come from another summary of the same file.
func (r *Resolver) findDefinition(d Definition) definition {
	f := r.loadCoveringFile(d.Path, d.NameStart)
	if f == nil {
		return definition{}
	}
	candidate := definition{file: f, Definition: d.Definition}
	if listed := candidate.token().definition(); listed.exists() {
		return listed
	}
	// It may be a synthetic definition, which binding its word creates.
	first := r.solveBinding(candidate.token())
	for b := &first; b != nil; b = b.secondary {
		if synthetic := b.getDefinition(); synthetic.exists() && synthetic.token() == candidate.token() {
			return synthetic
		}
	}
	return definition{}
}

// groupTargets groups definitions by key.
func groupTargets(definitions []definition) (targets []Target) {
	positions := map[string]int{}
	for _, d := range definitions {
		key := d.getKey()
		if _, found := positions[key]; !found {
			positions[key] = len(targets)
			targets = append(targets, Target{Key: key, Name: d.word(), first: d})
		}
		t := &targets[positions[key]]
		if !slices.Contains(t.Definitions, d.toPublic()) {
			t.Definitions = append(t.Definitions, d.toPublic())
		}
	}
	return targets
}

func (b binding) listTargets() []Target {
	if len(b.definitions) > 0 || !b.isBound() {
		return groupTargets(b.definitions)
	}
	name := path.Base(getLastName(cmp.Or(b.external, b.value.name)))
	return []Target{{Key: b.getKey(), Name: name, External: b.external, isInexact: b.isInexact}}
}

// findWord returns the code word that starts at location, if its file is readable.
func (r *Resolver) findWord(location Location) token {
	f := r.loadCoveringFile(location.Path, location.Offset)
	if f == nil {
		return token{}
	}
	if word := f.findToken(location.Offset); word.isWord() && word.start() == location.Offset {
		return word
	}
	return token{}
}

func (r *Resolver) solveBinding(word token) (b binding) {
	if word.exists() {
		r.solve(func(s *solver) { b = s.bindWord(word) })
	}
	return b
}

// Resolve returns the resolution of the word at location.
func (r *Resolver) Resolve(location Location) Resolution {
	b := r.solveBinding(r.findWord(location))
	m := Resolution{IsResolved: b.isBound(), Targets: b.listTargets()}
	if b.secondary != nil && b.secondary.isBound() {
		m.Targets = append(m.Targets, b.secondary.listTargets()...)
	}
	return m
}

// FindTarget returns the symbol that d defines.
func (r *Resolver) FindTarget(d Definition) Target {
	found := r.findDefinition(d)
	if !found.exists() {
		return Target{Key: "unread " + d.Path, Name: d.Name, Definitions: []Definition{d}}
	}
	// The name of an import or an alias binds to another definition. The a of "{ a }" also binds to this one.
	if b := r.solveBinding(found.token()); b.isBound() && (b.secondary == nil || b.secondary.getDefinition() != found) {
		return b.listTargets()[0]
	}
	return groupTargets([]definition{found})[0]
}

// MatchTargets reports whether the word at location refers to any of targets. A word that is not code, or is in an
// unsupported language, is Unresolved.
func (r *Resolver) MatchTargets(location Location, targets ...Target) MatchStatus {
	// If a qualified name has targets in the repository, its external pattern contributes only resolved matches.
	hasInternal := slices.ContainsFunc(targets, func(t Target) bool { return t.first.exists() })
	targets = slices.DeleteFunc(slices.Clone(targets), func(t Target) bool { return !r.isReachable(t, location.Path) })
	if len(targets) == 0 {
		return Excluded
	}
	word := r.findWord(location)
	if !word.exists() {
		return Unresolved
	}
	best := Excluded
	b := r.solveBinding(word)
	for _, t := range targets {
		status := b.matchTarget(word, t)
		if b.secondary != nil {
			status = max(status, b.secondary.matchTarget(word, t))
		}
		if status == Resolved || !t.isPattern || !hasInternal {
			best = max(best, status)
		}
	}
	return best
}

// isReachable reports whether any word in path could refer to t. It parses nothing.
func (r *Resolver) isReachable(t Target, path string) bool {
	d := t.first
	if !d.exists() || d.file.path == path {
		return true
	}
	if !d.file.language.isReachable(d, path) {
		return false
	}
	family, err := r.families.GetUnsized(path, func() (string, error) {
		text, err := r.source.ReadFile(path)
		if err != nil || !SupportsLanguage(text.Program().Lang) {
			return "", err
		}
		return languagesByName[text.Program().Lang.Name].traits().family, nil
	})
	r.recordPanic(err)
	return family == "" || family == d.file.traits.family
}

func (b binding) matchTarget(word token, t Target) MatchStatus {
	switch b.status {
	case bound:
		switch {
		case b.getKey() == t.Key, t.isPattern && hasNameSuffix(b.external, t.External):
			return Resolved
		case b.external != "" && t.External != "" && (b.isInexact || t.isInexact) && getLastName(b.external) == t.Name:
			return Unresolved
		}
	case ambiguous:
		if slices.ContainsFunc(b.definitions, func(d definition) bool { return d.getKey() == t.Key }) {
			return Unresolved
		}
	case unresolved:
		if !t.first.exists() || word.mayReference(t.first) {
			return Unresolved
		}
	}
	return Excluded
}

// mayReference reports whether the unresolved word t could refer to d.
func (t token) mayReference(d definition) bool {
	isLocal := d.Kind.IsLocal() || d.isTypeParameter()
	if isLocal && parseNode(t).kind == memberNode {
		return false
	}
	isNamedByCallers := d.Kind == summary.KindArgument && d.file.traits.hasNamedArguments
	if isLocal && !isNamedByCallers && !d.scope().getEntry().Range.Contains(t.start()) {
		return false
	}
	return t.file.language.mayReference(t, d)
}

// ListCandidates returns the targets that the word at location may refer to.
func (r *Resolver) ListCandidates(location Location) []Target {
	word := r.findWord(location)
	if !word.exists() {
		return nil
	}
	if b := r.solveBinding(word); b.status != unresolved {
		return b.listTargets()
	}
	all := groupTargets(append(r.findDefinitions(word.text()), word.file.byName[word.text()]...))
	return slices.DeleteFunc(all, func(t Target) bool { return r.MatchTargets(location, t) == Excluded })
}

// ListDefinitions returns all definitions of t: its prototypes, bodies and overloads.
func (r *Resolver) ListDefinitions(t Target) []Definition {
	if !t.first.exists() {
		return t.Definitions
	}
	var found []Definition
	r.solve(func(s *solver) {
		paths := s.filterByWord(t.first.file.language.findDefiningFiles(s, t.first), t.Name)
		files := s.loadDefiningParts(paths, t.Name)
		if len(files) == 0 {
			files = []*file{t.first.file}
		}
		for _, f := range files {
			for _, d := range f.byName[t.Name] {
				isRedeclaration := f.traits.hasRedeclarations && s.bindWord(d.token()).isBoundToKey(t.Key)
				if s.loadCoveringFile(f.path, d.NameStart) == f && (d.getKey() == t.Key || isRedeclaration) {
					found = append(found, d.toPublic())
				}
			}
		}
	})
	if len(found) == 0 {
		return t.Definitions
	}
	return found
}
