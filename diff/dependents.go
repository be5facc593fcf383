package diff

import "strings"

// pairDependents pairs definitions with too little evidence of their own, by their expected new identity: the members
// of a renamed or moved class, and the prototype of a renamed function.
func (p *definitionPairing) pairDependents() {
	renames := p.buildRenameMap()
	// By signature first, so that overloads are matched correctly.
	for _, identify := range []func(*definition) identity{keyByNameAndSignature, keyByName} {
		unmatched := p.matching.getUnmatched()
		candidatesByID := map[identity][]int{}
		for _, after := range unmatched.after {
			id := identify(&p.after[after])
			candidatesByID[id] = append(candidatesByID[id], after)
		}
		for _, before := range unmatched.before {
			id := renames.mapIdentity(identify(&p.before[before]))
			if found := candidatesByID[id]; len(found) > 0 {
				p.matching.pair(before, found[0])
				candidatesByID[id] = found[1:]
			}
		}
	}
}

// containerLocation is a container in a file.
type containerLocation struct{ path, container string }

// qualifiedName is a name in a container, in any file.
type qualifiedName struct{ container, name string }

// renameMap contains the moves and renames implied by the pairs so far.
type renameMap struct {
	locations map[containerLocation]containerLocation // the new location of the members of each type and namespace
	names     map[qualifiedName]string                // the new name of every other renamed definition
}

func (p *definitionPairing) buildRenameMap() renameMap {
	found := renameMap{locations: map[containerLocation]containerLocation{}, names: map[qualifiedName]string{}}
	for n, match := range p.matching.newByOld {
		if match == None {
			continue
		}
		before, after := &p.before[n], &p.after[match]
		switch {
		case before.family.kind == typeKind, before.family.kind == namespaceKind:
			found.locations[before.getMemberLocation()] = after.getMemberLocation()
		case before.Name != after.Name:
			found.names[qualifiedName{container: before.Container, name: before.Name}] = after.Name
		}
	}
	return found
}

// mapIdentity returns the expected new identity of the old definition id.
func (l renameMap) mapIdentity(id identity) identity {
	if name, ok := l.names[qualifiedName{container: id.container, name: id.name}]; ok && id.family.isPrototype {
		id.name = name
	}
	if location, ok := l.locations[containerLocation{path: id.path, container: id.container}]; ok {
		isConstructor := id.name == trimQualifier(id.container)
		if isConstructor {
			id.name = trimQualifier(location.container)
		}
		id.path = location.path
		id.container = location.container
	}
	return id
}

func (d *definition) getMemberLocation() containerLocation {
	if d.Container == "" {
		return containerLocation{path: d.Path, container: d.Name}
	}
	return containerLocation{path: d.Path, container: d.Container + "." + d.Name}
}

// trimQualifier returns the "C" of the container "a.b.C".
func trimQualifier(container string) string {
	return container[strings.LastIndexByte(container, '.')+1:]
}
