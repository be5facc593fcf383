package repo

import (
	"errors"
	"fmt"
)

// A tree may reference the same subtree many times: nine small trees, each with ten entries for the next,
// contain a billion paths. Listing those would exhaust memory. So a comparison that grows large is first
// measured in full, which is fast since each pair of trees is visited once.

// ErrLimit is returned for a tree that is too deep or has too many paths.
var ErrLimit = errors.New("over a limit")

// Limits on one comparison of trees.
const (
	maxDepth     = 2048
	maxPaths     = 5_000_000
	maxPathBytes = 512 << 20
)

const (
	// measureThreshold is the number of bytes of listed changes after which the comparison is measured.
	// Few real commits reach it, so few incur a second comparison.
	measureThreshold = 16 << 20
	// bytesPerChange is the approximate size of a Change, excluding its path.
	bytesPerChange = 64
)

// checkLimits accounts for the path that is about to be listed.
func (d *Differ) checkLimits() error {
	wasBelowThreshold := d.listedBytes <= measureThreshold
	d.listedBytes += bytesPerChange + len(d.path)
	if !wasBelowThreshold || d.listedBytes <= measureThreshold {
		return nil
	}
	measurer := Differ{
		Objects:        d.Objects,
		TreatAsMissing: d.TreatAsMissing,
		measurement:    &measurement{cache: map[hashPair]diffSize{}},
	}
	return measurer.walk(d.roots, func(Change) error { return nil }, d.checkCanceled)
}

// diffSize is the number of changed paths under a pair of trees, and their total length.
type diffSize struct{ paths, bytes int64 }

type measurement struct {
	cache map[hashPair]diffSize
	total diffSize // so far, of the directory that is being compared
}

func (m *measurement) add(d *Differ, entry changedEntry, depth int) error {
	size, err := m.measureEntry(d, entry, depth)
	if err != nil {
		return err
	}
	nameAndSlash := int64(len(entry.name) + 1)
	m.total.paths += size.paths
	m.total.bytes += size.bytes + size.paths*nameAndSlash
	if m.total.paths > maxPaths || m.total.bytes > maxPathBytes {
		return fmt.Errorf("the tree is %w: more than 5 million paths, or 512 MiB of their names", ErrLimit)
	}
	return nil
}

func (m *measurement) measureEntry(d *Differ, entry changedEntry, depth int) (diffSize, error) {
	if entry.kind != Directory {
		return diffSize{paths: 1}, nil
	}
	if size, isCached := m.cache[entry.hashes]; isCached {
		return size, nil
	}
	parentTotal := m.total
	m.total = diffSize{}
	if err := d.compareTrees(entry.hashes, depth+1); err != nil {
		return diffSize{}, err
	}
	size := m.total
	size.paths = max(size.paths, 1) // an empty directory costs a visit too
	m.cache[entry.hashes] = size
	m.total = parentTotal
	return size, nil
}
