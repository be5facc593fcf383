package indexer

import (
	"hash/maphash"

	"github.com/symhist/symhist/store"
)

// pathTable numbers paths in order of first appearance. It is the only per-path state of a walk, so it stores 128-bit
// digests instead of names. The collision probability among a billion paths is below 10^-20, and the seeds are random
// in each run, so a collision cannot be crafted.
type pathTable struct {
	seeds [2]maphash.Seed
	ids   map[pathDigest]store.PathID
}

type pathDigest [2]uint64

// readPathTable loads the paths of ix.
func readPathTable(ix *store.Index) (*pathTable, error) {
	names, err := ix.ListPaths()
	if err != nil {
		return nil, err
	}
	p := &pathTable{
		seeds: [2]maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed()},
		ids:   make(map[pathDigest]store.PathID, len(names)),
	}
	for id, name := range names {
		p.ids[p.computeDigest(name)] = store.PathID(id)
	}
	return p, nil
}

func (p *pathTable) computeDigest(name string) pathDigest {
	return pathDigest{maphash.String(p.seeds[0], name), maphash.String(p.seeds[1], name)}
}

// assignIDs sets the path ID of each change, and returns the paths that had none.
func (p *pathTable) assignIDs(changes []*change) (newPaths []string) {
	for _, ch := range changes {
		digest := p.computeDigest(ch.file.Path)
		id, isKnown := p.ids[digest]
		if !isKnown {
			id = store.PathID(len(p.ids))
			p.ids[digest] = id
			newPaths = append(newPaths, ch.file.Path)
		}
		ch.path = id
	}
	return newPaths
}
