package repo

import (
	"fmt"
	"strings"
)

// ReadShallowBoundary returns the commits at which a shallow clone's history is truncated.
func (r *Repo) ReadShallowBoundary() (map[Hash]bool, error) {
	if r.storageRefs != nil {
		return r.storageRefs.readShallowBoundary()
	}
	path := r.getPathOrDefault("GIT_SHALLOW_FILE", r.CommonDir, "shallow")
	listing, _, err := readIfPresent(path)
	if err != nil {
		return nil, err
	}
	boundary := map[Hash]bool{}
	for hex := range strings.FieldsSeq(string(listing)) {
		hash, ok := ParseHash(hex)
		if !ok {
			return nil, fmt.Errorf("corrupt repository: %s contains the invalid hash %q", path, hex)
		}
		boundary[hash] = true
	}
	return boundary, nil
}
