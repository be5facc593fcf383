// Package repo provides read-only access to a git repository: discovery, config, refs, revisions, pathspecs, objects,
// the staging area and the working tree. "Staging area" is used for git's index, since "index" means symhist's own.
//
// It behaves as git does, or fails with an explanation. Only a nonexistent file counts as absent; an unreadable one is
// an error. An ordinary query starts no subprocess. Rare cases, and what only git can determine, are delegated to git
// (see git.go).
package repo

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/symhist/symhist/history/internal/git/oid"
	"github.com/symhist/symhist/history/internal/git/pack"
)

// ErrNotRepository is returned for a directory that is not inside a repository.
var ErrNotRepository = errors.New("not a git repository")

// Repo is an open repository. It is safe for concurrent use.
type Repo struct {
	Objects
	GitDir    string
	CommonDir string // shared by linked worktrees
	WorkTree  string // empty if there is none
	Prefix    string // of the opened directory, within the working tree: "" or "dir/"
	// ReplacementDigest identifies the replace refs and grafts that are followed. It is empty if there are none.
	ReplacementDigest string

	env environment
	// baseDir is git's working directory, against which relative paths in variables and settings are resolved:
	// the root of the working tree if it contains the opened directory, and otherwise that directory.
	baseDir       string
	localSettings settings // from the repository's config files, without includes
	usesReftable  bool
	objectDirs    []string // the main one, and then the alternates that the environment names
	format        oid.Format
	packedRefs    *packedRefsCache
	replacements  map[Hash]Hash
	// storageRefs is set for a repository backed by a go-git storage, which has no paths or settings.
	storageRefs *goGitRefs
}

// Open discovers the repository that contains dir as git would. getenv supplies git's environment variables.
func Open(dir string, getenv func(string) string) (*Repo, error) {
	dir, err := filepath.Abs(dir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNotRepository, err)
	}
	r := &Repo{env: getenv, packedRefs: &packedRefsCache{}}
	found, err := discoverRepository(dir, r.env)
	if err != nil {
		return nil, err
	}
	r.GitDir = found.gitDir
	r.CommonDir = found.commonDir
	if err := r.readLocalSettings(); err != nil {
		return nil, err
	}
	if err := r.initWorkTree(dir, found.workTree); err != nil {
		return nil, err
	}
	if err := r.openObjects(); err != nil {
		return nil, err
	}
	return r, nil
}

// initWorkTree sets WorkTree, Prefix and baseDir. A variable or a setting overrides the implied working tree.
func (r *Repo) initWorkTree(opened, implied string) error {
	r.baseDir = opened
	workTree, err := r.chooseWorkTree(opened, implied)
	if err != nil || workTree == "" {
		return err
	}
	r.WorkTree, err = filepath.EvalSymlinks(workTree)
	if isNotExist(err) {
		r.WorkTree = workTree // the history can be read without it
		return nil
	}
	if err != nil {
		return fmt.Errorf("resolving the working tree %s: %w", workTree, err)
	}
	relative, err := filepath.Rel(r.WorkTree, opened)
	isInside := err == nil && filepath.IsLocal(relative)
	if !isInside {
		return nil
	}
	r.baseDir = r.WorkTree
	if relative != "." {
		r.Prefix = filepath.ToSlash(relative) + "/"
	}
	return nil
}

func (r *Repo) chooseWorkTree(opened, implied string) (string, error) {
	if configured := r.env.getPath("GIT_WORK_TREE", opened); configured != "" {
		return configured, nil
	}
	hasWorktreeConfig, err := r.localSettings.getBool(worktreeConfigKey, false)
	if err != nil {
		return "", err
	}
	if r.GitDir != r.CommonDir && !hasWorktreeConfig {
		return implied, nil // the shared settings describe the main worktree, and this is a linked one
	}
	isBare, err := r.localSettings.getBool("core.bare", false)
	if err != nil || isBare {
		return "", err
	}
	return cmp.Or(resolvePath(r.GitDir, r.localSettings.getString("core.worktree")), implied), nil
}

func (r *Repo) openObjects() error {
	r.objectDirs = []string{r.getPathOrDefault("GIT_OBJECT_DIRECTORY", r.CommonDir, "objects")}
	alternates := pack.SplitAlternates(r.env("GIT_ALTERNATE_OBJECT_DIRECTORIES"), filepath.ListSeparator)
	for _, alternate := range alternates {
		r.objectDirs = append(r.objectDirs, resolvePath(r.baseDir, alternate))
	}
	store, err := pack.Open(r.format, r.objectDirs...)
	r.Objects = Objects{Source: store}
	return err
}

// getPathOrDefault returns the path in the environment variable or, if that is unset, the joined defaultPath.
func (r *Repo) getPathOrDefault(variable string, defaultPath ...string) string {
	return cmp.Or(r.env.getPath(variable, r.baseDir), filepath.Join(defaultPath...))
}

// WithoutPrefix returns a copy of r, as if its root directory had been opened.
func (r *Repo) WithoutPrefix() *Repo {
	root := *r
	root.Prefix = ""
	return &root
}

// ReleaseMemory frees the memory that reading objects has used.
func (r *Repo) ReleaseMemory() { r.Source.ReleaseMemory() }

// Close releases the packs. Later object reads fail. Close is idempotent.
func (r *Repo) Close() error { return r.Source.Close() }
