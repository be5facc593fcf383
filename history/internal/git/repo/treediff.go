package repo

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/symhist/symhist/history/internal/git/oid"
)

// Two trees are compared by merging their sorted entry lists. Most entries are byte-identical, and are
// skipped without being parsed. A directory is entered only if its hash differs.
// This runs for every indexed commit, so it allocates only the changed paths.

// Change is a path whose entry differs between two trees. A zero hash means no entry.
//
// A Directory is reported only if its tree is missing from the repository, and then only the
// missing side's hash is set. Its path is empty or ends in a slash, and the comparison
// continues as if it were empty.
type Change struct {
	Path     string
	Kind     Kind
	Old, New Hash
}

// Differ compares trees by their raw bytes. It is not safe for concurrent use.
type Differ struct {
	Objects Objects
	// TreatAsMissing, if set, selects trees that count as missing even if they now exist.
	TreatAsMissing func(Hash) bool

	loaded []loadedTree // two for each depth, reused across comparisons

	// State of the current comparison.
	roots         hashPair
	visit         func(Change) error
	checkCanceled func() error
	path          []byte // of the directory that is being compared
	listedBytes   int
	// measurement, if set, receives the changed entries instead of visit.
	measurement *measurement
}

// loadedTree is a tree's content. With the zero hash, it is only a reusable buffer.
type loadedTree struct {
	hash    Hash
	content []byte
}

type hashPair struct{ before, after Hash }

// changedEntry is a name whose hash differs between two trees.
type changedEntry struct {
	name   []byte
	kind   Kind
	hashes hashPair
}

// Diff calls visit for every change between the trees from and to. A zero hash is the empty tree.
func (d *Differ) Diff(from, to Hash, visit func(Change)) error {
	return d.Walk(context.Background(), from, to, func(change Change) error {
		visit(change)
		return nil
	})
}

// Walk is like Diff, but stops with an error when visit returns one or ctx is canceled.
func (d *Differ) Walk(ctx context.Context, from, to Hash, visit func(Change) error) error {
	return d.walk(hashPair{before: from, after: to}, visit, ctx.Err)
}

func (d *Differ) walk(roots hashPair, visit func(Change) error, checkCanceled func() error) error {
	d.checkCanceled = checkCanceled
	d.roots = roots
	d.visit = visit
	d.path = d.path[:0]
	d.listedBytes = 0
	return d.compareTrees(d.roots, 0)
}

func (d *Differ) compareTrees(trees hashPair, depth int) error {
	if err := d.checkCanceled(); err != nil {
		return err
	}
	if trees.before == trees.after {
		return nil
	}
	if depth > maxDepth {
		return fmt.Errorf("the tree is %w: more than %d directories deep", ErrLimit, maxDepth)
	}
	cursor, err := d.loadTrees(trees, depth)
	if err != nil {
		return err
	}
	for cursor.skipEqualEntries() {
		entry, err := cursor.nextEntry()
		if err != nil {
			return err
		}
		switch {
		case entry.hashes.before == entry.hashes.after: // only the mode differs
		case d.measurement != nil:
			err = d.measurement.add(d, entry, depth)
		default:
			err = d.reportChange(entry, depth)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// loadTrees reads both trees, and reports a Directory change if either is missing.
func (d *Differ) loadTrees(trees hashPair, depth int) (treeCursor, error) {
	if 2*depth == len(d.loaded) {
		d.loaded = append(d.loaded, loadedTree{}, loadedTree{})
	}
	oldSlot, newSlot := &d.loaded[2*depth], &d.loaded[2*depth+1]
	if newSlot.hash == trees.before { // the usual case when a commit is compared after its parent
		*oldSlot, *newSlot = *newSlot, *oldSlot
	}
	before, oldIsMissing, err := d.loadTree(trees.before, oldSlot)
	if err != nil {
		return treeCursor{}, err
	}
	after, newIsMissing, err := d.loadTree(trees.after, newSlot)
	if err != nil {
		return treeCursor{}, err
	}
	if oldIsMissing || newIsMissing {
		missing := Change{Path: string(d.path), Kind: Directory}
		if oldIsMissing {
			missing.Old = trees.before
		}
		if newIsMissing {
			missing.New = trees.after
		}
		if err := d.visit(missing); err != nil {
			return treeCursor{}, err
		}
	}
	format := cmp.Or(trees.before, trees.after).Format()
	return treeCursor{trees: trees, format: format, before: before, after: after}, nil
}

func (d *Differ) loadTree(tree Hash, slot *loadedTree) (content []byte, isMissing bool, err error) {
	if d.TreatAsMissing != nil && d.TreatAsMissing(tree) {
		return nil, true, nil
	}
	if slot.hash == tree && !tree.IsZero() {
		return slot.content, false, nil
	}
	slot.hash = Hash{}
	content, err = d.Objects.read(plumbing.TreeObject, tree, slot.content)
	if errors.Is(err, ErrMissing) {
		return nil, true, nil
	}
	if err != nil {
		return nil, false, err
	}
	*slot = loadedTree{hash: tree, content: content}
	return content, false, nil
}

// reportChange reports a changed entry or, for a directory, the changes in it.
func (d *Differ) reportChange(entry changedEntry, depth int) error {
	parentLength := len(d.path)
	d.path = append(d.path, entry.name...)
	defer func() { d.path = d.path[:parentLength] }()
	if err := d.checkLimits(); err != nil {
		return err
	}
	if entry.kind == Directory {
		d.path = append(d.path, '/')
		return d.compareTrees(entry.hashes, depth+1)
	}
	return d.visit(Change{Path: string(d.path), Kind: entry.kind, Old: entry.hashes.before, New: entry.hashes.after})
}

// treeCursor is the remaining content of two trees.
type treeCursor struct {
	trees         hashPair
	format        oid.Format
	before, after []byte
}

// skipEqualEntries skips the leading entries that both trees share, and reports whether any entry remains.
func (c *treeCursor) skipEqualEntries() bool {
	equalLength := measureEqualBlocks(c.before, c.after)
	if len(c.before) == len(c.after) && bytes.Equal(c.before[equalLength:], c.after[equalLength:]) {
		return false
	}
	offset := 0
	for {
		end := offset + measureFirstEntry(c.before[offset:], c.format)
		if end == offset || end > equalLength && !bytes.HasPrefix(c.after[offset:], c.before[offset:end]) {
			break
		}
		offset = end
	}
	c.before = c.before[offset:]
	c.after = c.after[offset:]
	return true
}

// measureEqualBlocks returns the common prefix length in whole blocks. A block compares almost as fast as an entry.
func measureEqualBlocks(a, b []byte) (length int) {
	const blockSize = 256
	limit := min(len(a), len(b)) - blockSize
	for length <= limit && bytes.Equal(a[length:][:blockSize], b[length:][:blockSize]) {
		length += blockSize
	}
	return length
}

// nextEntry consumes the entry that sorts first, from both trees if both have it.
func (c *treeCursor) nextEntry() (changedEntry, error) {
	before, hasOld := parseFirstEntry(c.before, c.format)
	after, hasNew := parseFirstEntry(c.after, c.format)
	if !hasOld && len(c.before) > 0 {
		return changedEntry{}, newMalformedTreeError(c.trees.before)
	}
	if !hasNew && len(c.after) > 0 {
		return changedEntry{}, newMalformedTreeError(c.trees.after)
	}
	consumesOld, consumesNew := hasOld, hasNew
	if hasOld && hasNew {
		order := compareEntries(&before, &after)
		consumesOld = order <= 0
		consumesNew = order >= 0
	}
	var entry changedEntry
	if consumesOld {
		entry = changedEntry{name: before.name, kind: before.kind, hashes: hashPair{before: before.hash}}
		c.before = c.before[before.length:]
	}
	if consumesNew {
		entry.name = after.name
		entry.kind = after.kind
		entry.hashes.after = after.hash
		c.after = c.after[after.length:]
	}
	return entry, nil
}

// compareEntries sorts as git does, where a directory's name ends in a slash:
// the file "a.c" comes before the directory "a". Entries of different kinds are never equal.
func compareEntries(a, b *rawEntry) int {
	shared := min(len(a.name), len(b.name))
	return cmp.Or(
		bytes.Compare(a.name[:shared], b.name[:shared]),
		cmp.Compare(a.getSortByte(shared), b.getSortByte(shared)),
		cmp.Compare(len(a.name), len(b.name)),
		cmp.Compare(a.kind, b.kind),
	)
}

func (e *rawEntry) getSortByte(index int) byte {
	switch {
	case index < len(e.name):
		return e.name[index]
	case e.kind == Directory:
		return '/'
	}
	return 0
}
