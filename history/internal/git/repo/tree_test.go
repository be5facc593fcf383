package repo

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/storage/memory"

	"github.com/symhist/symhist/history/internal/git/oid"
)

func storeObject(storage *memory.Storage, kind plumbing.ObjectType, content []byte) Hash {
	object := &plumbing.MemoryObject{}
	object.SetType(kind)
	_, _ = object.Write(content)
	hash, _ := storage.SetEncodedObject(object)
	return HashFromBytes(hash[:])
}

func countChanges(objects Objects, before, after Hash) (count int, err error) {
	err = (&Differ{Objects: objects}).Diff(before, after, func(Change) { count++ })
	return count, err
}

// buildRepeatedTree builds a tree in which all entries of a level point to the same object.
func buildRepeatedTree(width, depth int) (Objects, Hash) {
	storage := memory.NewStorage()
	hash := emptyBlobs[oid.SHA1]
	mode := "100644"
	for range depth {
		var tree []byte
		for n := range width {
			tree = fmt.Appendf(tree, "%s d%d\x00%s", mode, n, hash.Bytes())
		}
		hash = storeObject(storage, plumbing.TreeObject, tree)
		mode = "040000"
	}
	return WrapObjectStorer(storage), hash
}

func TestTreesOverLimitsAreRejected(t *testing.T) {
	for name, shape := range map[string]struct{ width, depth int }{
		"a billion paths": {width: 10, depth: 9},
		"too deep":        {width: 1, depth: maxDepth + 2},
	} {
		objects, tree := buildRepeatedTree(shape.width, shape.depth)
		if listed, err := countChanges(objects, Hash{}, tree); !errors.Is(err, ErrLimit) || listed > maxPaths/10 {
			t.Errorf("%s: %v after %d paths", name, err, listed)
		}
	}
}

func TestLargeTreesWithinLimitsAreFullyListed(t *testing.T) {
	for expected, shape := range map[int]struct{ width, depth int }{
		1_000_000: {width: 10, depth: 6}, // enough to be measured first
		1:         {width: 1, depth: maxDepth + 1},
	} {
		objects, tree := buildRepeatedTree(shape.width, shape.depth)
		if listed, err := countChanges(objects, Hash{}, tree); err != nil || listed != expected {
			t.Errorf("got %d paths, %v; expected %d", listed, err, expected)
		}
	}
}

func FuzzTree(f *testing.F) {
	hash := string(emptyBlobs[oid.SHA1].Bytes())
	f.Add([]byte("100644 a\x00"+hash+"40000 a\x00"+hash), []byte("120000 a\x00"+hash+"160000 b\x00"+hash))
	f.Add([]byte("100644\x00"+hash), []byte("100644 \x00"+hash))
	f.Fuzz(func(t *testing.T, a, b []byte) {
		storage := memory.NewStorage()
		objects := WrapObjectStorer(storage)
		before := storeObject(storage, plumbing.TreeObject, a)
		after := storeObject(storage, plumbing.TreeObject, b)
		forward, forwardErr := countChanges(objects, before, after)
		backward, backwardErr := countChanges(objects, after, before)
		if forwardErr == nil && backwardErr == nil && forward != backward {
			t.Errorf("%d changes one way, %d the other", forward, backward)
		}
		_, _ = objects.ReadTree(before)
		_, _ = objects.LookupPath(after, "a/b")
		_, _ = objects.ReadCommit(storeObject(storage, plumbing.CommitObject, a))
	})
}

func TestWalkStopsOnErrorOrCancellation(t *testing.T) {
	objects, tree := buildRepeatedTree(10, 3)
	differ := &Differ{Objects: objects}
	errStop := errors.New("enough")
	listed := 0
	err := differ.Walk(t.Context(), Hash{}, tree, func(Change) error {
		listed++
		return errStop
	})
	if !errors.Is(err, errStop) || listed != 1 {
		t.Errorf("after an error: %v, with %d paths", err, listed)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	listed = 0
	err = differ.Walk(ctx, Hash{}, tree, func(Change) error {
		listed++
		cancel()
		return nil
	})
	if !errors.Is(err, context.Canceled) || listed != 10 {
		t.Errorf("after canceling: %v, with %d paths", err, listed)
	}
}

// A Differ caches trees across comparisons, and skips equal content in blocks.
func TestReusedDifferFindsEachChangeInLargeDirectory(t *testing.T) {
	const fileCount = 40
	storage := memory.NewStorage()
	edited := storeObject(storage, plumbing.BlobObject, []byte("edited"))
	buildEditedTree := func(count int) Hash {
		var tree []byte
		for n := range fileCount {
			blob := emptyBlobs[oid.SHA1]
			if n < count {
				blob = edited
			}
			tree = fmt.Appendf(tree, "100644 f%02d\x00%s", n, blob.Bytes())
		}
		return storeObject(storage, plumbing.TreeObject, tree)
	}
	differ := &Differ{Objects: WrapObjectStorer(storage)}
	for n := range fileCount {
		var paths []string
		err := differ.Diff(buildEditedTree(n), buildEditedTree(n+1), func(c Change) { paths = append(paths, c.Path) })
		if err != nil || fmt.Sprint(paths) != fmt.Sprintf("[f%02d]", n) {
			t.Errorf("edit %d: %v, %v", n, paths, err)
		}
	}
}
