package repo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/symhist/symhist/history/internal/git/oid"
)

// A tree records a submodule only as a commit of another repository (a gitlink). To read through it, the tree is
// rebuilt in memory with that commit's tree as a directory, and objects are looked up in all the repositories
// (union.go). Any tree reader then reads submodules too, and sees code move between them.
//
//	a.c  blob 1                       a.c  blob 1
//	sub  commit 2, whose tree is 3    sub  tree 3
//
// An unavailable submodule becomes a directory whose tree is missing, which makes a result incomplete.

// maxSubmodules bounds the expansion of a self-referential tree.
const maxSubmodules = 10_000

// SubmoduleExpander inlines submodules under their paths, for one query. It is not safe for concurrent use.
type SubmoduleExpander struct {
	// Repo reads the synthetic trees, and all objects of the superproject and its submodules.
	Repo *Repo

	superproject    *Repo
	union           *union
	submodules      map[string]*Repo
	isSubmoduleFree map[Hash]bool // the trees that are known to contain no submodule
	submoduleCount  int
	warn            func(format string, args ...any)
	// settingsByGitDir has the settings of the repositories with extensions.submodulePathConfig.
	settingsByGitDir map[string]settings
}

// NewSubmoduleExpander returns an expander, which must be closed. See WithReplacements for warn.
func (r *Repo) NewSubmoduleExpander(warn func(format string, args ...any)) *SubmoduleExpander {
	x := &SubmoduleExpander{
		superproject: r, union: newUnion(r.Source), warn: warn,
		submodules: map[string]*Repo{}, isSubmoduleFree: map[Hash]bool{}, settingsByGitDir: map[string]settings{},
	}
	x.Repo = x.withUnion(r)
	return x
}

// Close closes the submodules.
func (x *SubmoduleExpander) Close() (err error) {
	for _, submodule := range x.submodules {
		err = errors.Join(err, submodule.Close())
	}
	return err
}

// IsMissingSubmodule reports whether hash, that of a missing directory, is the commit of an unavailable submodule.
func (r *Repo) IsMissingSubmodule(hash Hash) bool {
	combined, isUnion := r.Source.(*union)
	return isUnion && combined.missingCommits[hash]
}

// repoTree is a repository and one of its root trees.
type repoTree struct {
	repo *Repo
	root Hash
}

// ExpandTree returns tree with its submodules inlined. A tree without submodules is returned unchanged.
func (x *SubmoduleExpander) ExpandTree(ctx context.Context, tree Hash) (Hash, error) {
	return x.expandSubtree(ctx, repoTree{repo: x.superproject, root: tree}, "", tree)
}

func (x *SubmoduleExpander) expandSubtree(ctx context.Context, owner repoTree, dir string, tree Hash) (Hash, error) {
	if err := ctx.Err(); err != nil || x.isSubmoduleFree[tree] {
		return tree, err
	}
	entries, err := owner.repo.ReadTree(tree)
	// The query reports such a tree itself, if it needs the tree.
	if errors.Is(err, ErrMissing) || strings.Count(dir, "/") > maxDepth {
		return tree, nil
	}
	if err != nil {
		return Hash{}, err
	}
	expanded := slices.Clone(entries)
	for n, entry := range entries {
		switch entry.Kind {
		case Directory:
			expanded[n].Hash, err = x.expandSubtree(ctx, owner, dir+entry.Name+"/", entry.Hash)
		case Submodule:
			expanded[n].Kind = Directory
			expanded[n].Hash, err = x.expandSubmodule(ctx, owner, dir+entry.Name, entry.Hash)
		default:
		}
		if err != nil {
			return Hash{}, err
		}
	}
	if slices.Equal(expanded, entries) {
		x.isSubmoduleFree[tree] = true
		return tree, nil
	}
	return x.union.addTree(expanded, tree.Format()), nil
}

// expandSubmodule returns the expanded tree of a submodule's commit or, if that is unavailable, commit itself.
func (x *SubmoduleExpander) expandSubmodule(ctx context.Context, owner repoTree, path string,
	commit Hash) (Hash, error) {
	submodule, err := x.findSubmodule(ctx, owner, path, commit)
	if submodule == nil {
		x.union.missingCommits[commit] = true
		return commit, err
	}
	header, err := submodule.ReadCommitHeader(commit)
	if err != nil {
		return Hash{}, fmt.Errorf("the submodule %s: %w", path, err)
	}
	return x.expandSubtree(ctx, repoTree{repo: submodule, root: header.Tree}, "", header.Tree)
}

// findSubmodule returns the repository of the submodule at path, or nil if no candidate contains commit. It searches
// the git directories for the submodule's names in .gitmodules, and then its directory in the working tree.
func (x *SubmoduleExpander) findSubmodule(ctx context.Context, owner repoTree, path string,
	commit Hash) (*Repo, error) {
	x.submoduleCount++
	if x.submoduleCount > maxSubmodules {
		return nil, fmt.Errorf("the tree is %w: more than %d submodules", ErrLimit, maxSubmodules)
	}
	if owner.repo.storageRefs != nil || !filepath.IsLocal(path) {
		return nil, nil
	}
	names, err := owner.listSubmoduleNames(path)
	if err != nil {
		return nil, err
	}
	gitDirs, err := x.listGitDirs(ctx, owner.repo, names)
	if err != nil {
		return nil, err
	}
	workTree := ""
	if owner.repo.WorkTree != "" {
		workTree = filepath.Join(owner.repo.WorkTree, path)
		gitDirs = append(gitDirs, filepath.Join(workTree, ".git"))
	}
	for _, gitDir := range gitDirs {
		submodule, err := x.openSubmodule(ctx, gitDir, workTree)
		exists := false
		if submodule != nil {
			exists, err = submodule.Exists(commit)
		}
		if err != nil {
			return nil, fmt.Errorf("the submodule %s: %w", path, err)
		}
		if exists {
			return submodule, nil
		}
	}
	return nil, nil
}

// listGitDirs returns the directories in which parent may store a submodule that has one of names.
func (x *SubmoduleExpander) listGitDirs(ctx context.Context, parent *Repo, names []string) ([]string, error) {
	hasPathConfig, err := parent.localSettings.getBool("extensions.submodulepathconfig", false)
	if err != nil {
		return nil, err
	}
	if hasPathConfig && x.settingsByGitDir[parent.GitDir] == nil {
		if x.settingsByGitDir[parent.GitDir], err = parent.readAllSettings(ctx); err != nil {
			return nil, err
		}
	}
	var gitDirs []string
	for _, name := range names {
		// A relative value is relative to the worktree in which git wrote it, which may be the main one.
		configured := x.settingsByGitDir[parent.GitDir].getString("submodule." + name + ".gitdir")
		if configured != "" {
			gitDirs = append(gitDirs, resolvePath(cmp.Or(parent.WorkTree, parent.GitDir), configured))
			gitDirs = append(gitDirs, resolvePath(filepath.Dir(parent.CommonDir), configured))
		}
		gitDirs = append(gitDirs, filepath.Join(parent.GitDir, "modules", name))
		gitDirs = append(gitDirs, filepath.Join(parent.CommonDir, "modules", name))
	}
	return slices.Compact(gitDirs), nil
}

// listSubmoduleNames returns the names that .gitmodules gives path, followed by path, the default name.
// A name that would escape the modules directory is skipped.
func (owner repoTree) listSubmoduleNames(path string) (names []string, err error) {
	entry, err := owner.repo.LookupPath(owner.root, ".gitmodules")
	var text []byte
	if err == nil && entry.Kind == File {
		text, err = owner.repo.ReadBlob(entry.Hash, nil)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, ErrMissing) {
		return nil, err
	}
	modules := settings{}
	// Old commits may have a malformed file. The settings before the syntax error are still usable, as is path.
	_ = modules.addText(string(text), ".gitmodules")
	for _, key := range slices.Sorted(maps.Keys(modules)) {
		name, isPath := strings.CutSuffix(strings.TrimPrefix(key, "submodule."), ".path")
		if isPath && strings.TrimSuffix(modules.getString(key), "/") == path && filepath.IsLocal(name) {
			names = append(names, name)
		}
	}
	return append(names, path), nil
}

// openSubmodule returns nil if gitDir is not a repository.
func (x *SubmoduleExpander) openSubmodule(ctx context.Context, gitDir, workTree string) (*Repo, error) {
	key := gitDir + "\x00" + workTree
	if cached := x.submodules[key]; cached != nil {
		return cached, nil
	}
	variables := map[string]string{
		"GIT_DIR": gitDir, "GIT_WORK_TREE": workTree, "GIT_IMPLICIT_WORK_TREE": "0",
		"GIT_NO_REPLACE_OBJECTS": x.superproject.env("GIT_NO_REPLACE_OBJECTS"),
	}
	opened, err := Open(filepath.Dir(gitDir), func(name string) string { return variables[name] })
	if errors.Is(err, ErrNotRepository) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	submodule, err := opened.WithReplacements(ctx, x.warn)
	if err != nil {
		return nil, errors.Join(err, opened.Close())
	}
	x.submodules[key] = submodule
	x.union.sources = append(x.union.sources, submodule.Source)
	return submodule, nil
}

// FileLister lists uncommitted files, as Repo.ListStagedFiles, Repo.ListTrackedFiles and Repo.ListWorkTreeFiles do.
type FileLister func(*Repo, context.Context) (map[string]Hash, error)

// ListUncommittedFiles returns the files of the staged submodules, by superproject path. If lister is not nil, it lists
// checked-out submodules. The others are read at their staged commits. A missing directory ends in a slash.
func (x *SubmoduleExpander) ListUncommittedFiles(ctx context.Context, lister FileLister) (map[string]Hash, error) {
	files := map[string]Hash{}
	return files, x.addUncommitted(ctx, files, x.superproject, "", lister)
}

func (x *SubmoduleExpander) addUncommitted(ctx context.Context, files map[string]Hash, r *Repo, dir string,
	lister FileLister) error {
	area, err := r.readStagingArea()
	if err != nil {
		return err
	}
	owner := repoTree{repo: x.withUnion(r), root: x.buildGitmodulesTree(area, r.format)}
	for _, entry := range area.entries {
		if entry.kind != Submodule || !filepath.IsLocal(entry.path) {
			continue
		}
		var submodule *Repo
		if lister != nil {
			workTree := filepath.Join(r.WorkTree, entry.path)
			submodule, err = x.openSubmodule(ctx, filepath.Join(workTree, ".git"), workTree)
		}
		switch prefix := dir + entry.path + "/"; {
		case err != nil:
		case submodule != nil:
			err = x.addCheckedOut(ctx, files, submodule, prefix, lister)
		default:
			err = x.addCommitted(ctx, files, owner, prefix, entry)
		}
		if err != nil {
			return fmt.Errorf("the submodule %s: %w", dir+entry.path, err)
		}
	}
	return nil
}

// withUnion returns a copy of r that also reads the synthetic trees and the submodules' objects.
func (x *SubmoduleExpander) withUnion(r *Repo) *Repo {
	combined := *r
	combined.Source = x.union
	return &combined
}

// buildGitmodulesTree returns a tree that contains only the staged .gitmodules.
func (x *SubmoduleExpander) buildGitmodulesTree(area stagingArea, format oid.Format) Hash {
	for _, entry := range area.entries {
		if entry.path == ".gitmodules" && entry.kind == File {
			return x.union.addTree([]Entry{{Name: entry.path, Hash: entry.hash}}, format)
		}
	}
	return Hash{}
}

func (x *SubmoduleExpander) addCheckedOut(ctx context.Context, files map[string]Hash, r *Repo, dir string,
	lister FileLister) error {
	listed, err := lister(r, ctx)
	if err != nil {
		return err
	}
	for path, blob := range listed {
		files[dir+path] = blob
	}
	return x.addUncommitted(ctx, files, r, dir, lister)
}

func (x *SubmoduleExpander) addCommitted(ctx context.Context, files map[string]Hash, owner repoTree, dir string,
	e stagedEntry) error {
	tree, err := x.expandSubmodule(ctx, owner, e.path, e.hash)
	if err != nil {
		return err
	}
	differ := Differ{Objects: x.Repo.Objects}
	return differ.Diff(Hash{}, tree, func(c Change) {
		if c.Kind == File || c.Kind == Directory {
			files[dir+c.Path] = c.New
		}
	})
}
