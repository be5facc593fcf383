package index

import (
	"context"
	"maps"
	"slices"

	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/index/commitgraph"
)

// Catalog finds the files of one snapshot that may contain a word: from the postings if there is an index, and
// otherwise all files. It is safe for concurrent use.
type Catalog struct {
	Snapshot snapshot.Snapshot

	reader *snapshot.Reader
	// view is nil if the snapshot's commit is not indexed.
	view  *View
	chain commitgraph.Chain
}

// NewCatalog returns the catalog of files. It uses the postings if there is an index.
func (a *Access) NewCatalog(ctx context.Context, files snapshot.Snapshot) (*Catalog, error) {
	catalog := &Catalog{Snapshot: files, reader: a.reader}
	if files.Treeish.Commit.IsZero() {
		return catalog, nil
	}
	view, ids, err := a.TryView(ctx, files.Treeish.Commit)
	if view != nil {
		catalog.view = view
		catalog.chain = view.Graph.FindChain(ids[0])
	}
	return catalog, err
}

// NewCatalog returns the catalog of the commit id. The catalog of NoCommit has no files.
func (v *View) NewCatalog(id CommitID) (*Catalog, error) {
	if id == NoCommit {
		return &Catalog{reader: v.reader}, nil
	}
	commit, err := v.GetHash(id)
	if err != nil {
		return nil, err
	}
	committed, err := v.reader.ReadTreeish(commit)
	files := snapshot.Snapshot{Treeish: committed}
	return &Catalog{Snapshot: files, reader: v.reader, view: v, chain: v.Graph.FindChain(id)}, err
}

// FindCommittedPaths returns, unordered, the committed files that may match lookup, if the index can tell.
func (c *Catalog) FindCommittedPaths(lookup Lookup) (paths []string, isKnown bool, err error) {
	if c.view == nil {
		return nil, false, nil
	}
	candidates, err := c.view.FindPaths(c.chain, lookup)
	return slices.Collect(maps.Keys(candidates)), candidates != nil, err
}

// FindFiles returns the files that includesPath accepts and that may match lookup, sorted by path.
func (c *Catalog) FindFiles(ctx context.Context, lookup Lookup,
	includesPath func(string) bool) ([]snapshot.Version, error) {
	if c.view == nil {
		return c.reader.ListFiles(ctx, c.Snapshot, includesPath)
	}
	paths, err := c.view.FindPaths(c.chain, lookup)
	if err != nil {
		return nil, err
	}
	if paths == nil {
		return c.reader.ListFiles(ctx, c.Snapshot, includesPath)
	}
	maps.DeleteFunc(paths, func(name string, _ PathID) bool { return !includesPath(name) })
	if c.Snapshot.Uncommitted == nil {
		return c.view.findVersions(ctx, c.chain, paths)
	}
	return c.findWorkTreeFiles(ctx, paths, includesPath)
}

// findWorkTreeFiles omits the files that are unmodified and not among the committed candidates.
func (c *Catalog) findWorkTreeFiles(
	ctx context.Context, candidates map[string]PathID, includesPath func(string) bool,
) ([]snapshot.Version, error) {
	committed, err := c.reader.ListTreeFiles(ctx, c.Snapshot.Treeish, includesPath)
	if err != nil {
		return nil, err
	}
	isExcluded := map[snapshot.Version]bool{}
	for _, version := range committed {
		_, contains := candidates[version.Path]
		isExcluded[version] = !contains
	}
	files, err := c.reader.ListFiles(ctx, c.Snapshot, includesPath)
	return slices.DeleteFunc(files, func(version snapshot.Version) bool { return isExcluded[version] }), err
}
