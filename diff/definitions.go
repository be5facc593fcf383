package diff

// Pairing definitions
//
// A definition is identified by its name, its location (file and container), and its body. Each step pairs what the
// previous steps left unmatched, and only within a family: a function never becomes a variable.
//
//  1. The same name, file and container. Overloads are matched by parameter types, and then by similarity.
//  2. The same name elsewhere, if more than the name is similar (moves.go).
//  3. A pair is undone if the name now only forwards to a new function that has the old body (wrappers.go),
//     or if the name was reassigned from one function to another (reassignment.go).
//  4. Another name, if the bodies are similar. Shorter bodies need more additional evidence (renames.go).
//  5. Members are matched through their class, and prototypes through their function (dependents.go).
//
// For example:
//
//	old, in a.c                   new
//	open(path) {A}                a.c: open(path, mode) {A'}      step 1: signature, body
//	close(f) {B}                  b.c: close(f) {B}               step 2: moved
//	sum(items) {C}                a.c: total(items) {C}           step 4: renamed
//	sum(items);                   a.c: total(items);              step 5: renamed
//	width() { return 0; }         a.c: isOpen() { return 0; }     too little evidence: removed, and added

// Definition is a function, type, variable or similar. Those of one file must be contiguous and in order.
type Definition struct {
	Name, Kind, Container, Path string
	// Language partitions definitions: those in different languages are never paired.
	Language                      string
	Prototype, Public, Deprecated bool
	// Signature, Modifiers and Body are token hashes. None of them includes the name.
	Signature, Modifiers, Body []uint64
	// ParameterTypes is a hash of a function's parameter types in order, or 0 if they are unknown.
	ParameterTypes uint64
	// NameToken is the token hash of Name.
	NameToken uint64
}

// DefinitionPair contains the indexes of an old and a new definition. Either may be None.
type DefinitionPair struct {
	Old, New int
	// Wrapped is, for a new wrapper that has the former name of a renamed definition, the index of that old definition.
	// Otherwise it is None.
	Wrapped int
}

// PairDefinitions pairs the definitions of the changed files one to one: by name and location first, then by name
// elsewhere, then by body. Every definition is in one pair: first the new ones in order, then the removed.
//
// The truncations are the parts that were too large to compare exhaustively.
func PairDefinitions(before, after []Definition) ([]DefinitionPair, []Truncation) {
	p := definitionPairing{
		before:           wrapDefinitions(before),
		after:            wrapDefinitions(after),
		matching:         newMatching(len(before), len(after)),
		wrappedByWrapper: map[int]int{},
	}
	p.pairUnmoved()
	p.pairMoved()
	p.pairReassigned()
	p.pairWrapped()
	p.pairRenamed()
	p.pairDependents()
	return p.buildPairs(), sortTruncations(p.truncations)
}

type definitionPairing struct {
	before, after    []definition
	matching         matching
	wrappedByWrapper map[int]int // the old definition whose name each new wrapper has
	truncations      []Truncation
}

// definition is a Definition with the data that pairing derives from it.
type definition struct {
	*Definition
	family family
	// features is computed lazily, and most definitions never need it.
	features *features
	// neighbors is set only for rename candidates.
	neighbors neighbors
}

// family contains the properties of a definition that no change can alter.
type family struct {
	language, kind string
	isPrototype    bool
}

// The family kinds that cover several definition kinds, or that have special rules.
const (
	functionKind  = "function"
	typeKind      = "type"
	variableKind  = "variable"
	namespaceKind = "namespace"
	macroKind     = "macro"
)

func wrapDefinitions(definitions []Definition) []definition {
	all := make([]definition, len(definitions))
	for n := range definitions {
		d := &definitions[n]
		all[n].Definition = d
		all[n].family = family{language: d.Language, kind: getFamilyKind(d.Kind), isPrototype: d.Prototype}
	}
	return all
}

func getFamilyKind(kind string) string {
	switch kind {
	case "method":
		return functionKind
	case "class", "struct", "union", "interface", "enum":
		return typeKind
	case "member", "constant":
		return variableKind
	}
	return kind
}

// identity is the key that a step requires two definitions to share. Unused fields are zero.
type identity struct {
	family                family
	path, container, name string
	signature, body       uint64
}

func keyByName(d *definition) identity {
	return identity{family: d.family, path: d.Path, container: d.Container, name: d.Name}
}

func keyByNameAndSignature(d *definition) identity {
	id := keyByName(d)
	id.signature = hashSequence(d.Signature)
	return id
}

func keyByNameAndParameterTypes(d *definition) identity {
	id := keyByName(d)
	id.signature = d.ParameterTypes
	return id
}

func keyByNameSignatureAndBody(d *definition) identity {
	id := keyByNameAndSignature(d)
	id.body = hashSequence(d.Body)
	return id
}

// splitGroup splits g into one group for each identity that occurs on both sides.
func (p *definitionPairing) splitGroup(g group, identify func(*definition) identity) []group {
	return splitByKey(g, p.before, p.after, func(d *definition) (identity, bool) { return identify(d), true })
}

// pairUnmoved pairs the definitions with the same name, file and container.
func (p *definitionPairing) pairUnmoved() {
	for _, identify := range []func(*definition) identity{keyByNameSignatureAndBody, keyByNameAndSignature} {
		for _, g := range p.splitGroup(p.matching.getUnmatched(), identify) {
			p.matching.pairInOrder(g)
		}
	}
	// Callers select an overload by its parameter types, even if another overload now has its body.
	for _, identify := range []func(*definition) identity{keyByNameAndParameterTypes, keyByName} {
		for _, g := range p.splitGroup(p.matching.getUnmatched(), identify) {
			p.pairBest(g, func(_, _ *definition, r similarity) float64 { return r.body + r.signature })
		}
	}
}

// pairBest greedily pairs the definitions of g that rule accepts, highest score first.
func (p *definitionPairing) pairBest(g group, rule scoreFunc) {
	if g.isTooLarge() {
		p.recordTruncation(g)
	}
	p.matching.pairBest(g, func(oldIndex, newIndex int, bestScore float64) float64 {
		return rule.computeScore(&p.before[g.before[oldIndex]], &p.after[g.after[newIndex]], bestScore)
	})
}

func (p *definitionPairing) recordTruncation(g group) {
	p.truncations = append(p.truncations, Truncation{Kind: p.before[g.before[0]].family.kind})
}

func (p *definitionPairing) buildPairs() []DefinitionPair {
	removed := listUnmatched(p.matching.newByOld)
	pairs := make([]DefinitionPair, 0, len(p.after)+len(removed))
	for after, before := range p.matching.oldByNew {
		pair := DefinitionPair{Old: before, New: after, Wrapped: None}
		if wrapped, ok := p.wrappedByWrapper[after]; ok && before == None {
			pair.Wrapped = wrapped
		}
		pairs = append(pairs, pair)
	}
	for _, before := range removed {
		pairs = append(pairs, DefinitionPair{Old: before, New: None, Wrapped: None})
	}
	return pairs
}
