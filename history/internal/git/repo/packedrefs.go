package repo

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"sync"
)

// The packed-refs file has a line "HASH NAME" for each ref. The line of an
// annotated tag may be followed by a line "^HASH" with the peeled object.

type packedRef struct {
	name   string
	hash   Hash
	peeled Hash // the same as hash, if the file gives no other
}

func (p packedRef) toRef() *Ref {
	switch {
	case !isValidRefName(p.name):
		return &Ref{Name: p.name, Err: errBadRefName}
	case p.hash.IsZero():
		return &Ref{Name: p.name, Err: errors.New("its hash in packed-refs is all zeros")}
	}
	return &Ref{Name: p.name, Hash: p.peeled}
}

// packedRefsCache avoids reparsing unchanged content. The file is still read each time, so it is never stale.
type packedRefsCache struct {
	mu      sync.Mutex
	content []byte
	refs    []packedRef
}

func (r *Repo) readPackedRefs() ([]packedRef, error) {
	path := filepath.Join(r.CommonDir, "packed-refs")
	content, _, err := readIfPresent(path)
	if err != nil {
		return nil, err
	}
	cache := r.packedRefs
	cache.mu.Lock()
	defer cache.mu.Unlock()
	if bytes.Equal(content, cache.content) {
		return cache.refs, nil
	}
	refs, err := parsePackedRefs(string(content))
	if err != nil {
		return nil, fmt.Errorf("corrupt repository: %s: %w", path, err)
	}
	cache.content = content
	cache.refs = refs
	return refs, nil
}

func (r *Repo) lookupPackedRef(name string) (hash Hash, found bool, err error) {
	if !strings.HasPrefix(name, "refs/") {
		return Hash{}, false, nil
	}
	refs, err := r.readPackedRefs()
	for n := range refs {
		if refs[n].name == name {
			return refs[n].hash, true, nil
		}
	}
	return Hash{}, false, err
}

func parsePackedRefs(content string) ([]packedRef, error) {
	refs := make([]packedRef, 0, strings.Count(content, "\n"))
	lineNumber := 0
	for line := range strings.Lines(content) {
		lineNumber++
		line, isTerminated := strings.CutSuffix(line, "\n")
		if !isTerminated {
			return nil, fmt.Errorf("line %d is truncated", lineNumber)
		}
		if lineNumber == 1 && strings.HasPrefix(line, "# pack-refs with:") {
			continue
		}
		hex, name, _ := strings.Cut(line, " ")
		hex, isPeeled := strings.CutPrefix(hex, "^")
		hash, isHash := ParseHash(hex)
		switch {
		case isHash && !isPeeled && name != "":
			refs = append(refs, packedRef{name: name, hash: hash, peeled: hash})
		case isHash && isPeeled && len(refs) > 0:
			refs[len(refs)-1].peeled = hash
		default:
			return nil, fmt.Errorf("line %d is malformed", lineNumber)
		}
	}
	return refs, nil
}
