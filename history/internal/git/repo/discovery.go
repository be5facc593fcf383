package repo

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// location is the result of repository discovery.
type location struct {
	gitDir    string
	commonDir string
	workTree  string // implied by the location; a setting may override it
	// ownedPaths are those that the user must own for git to trust a discovered repository.
	ownedPaths []string
}

// discoverRepository finds the repository that GIT_DIR names, or else the nearest one at or above dir.
func discoverRepository(dir string, env environment) (*location, error) {
	s := discovery{
		commonDir: env.getPath("GIT_COMMON_DIR", dir),
		objectDir: env.getPath("GIT_OBJECT_DIRECTORY", dir),
	}
	gitDir := env.getPath("GIT_DIR", dir)
	if gitDir == "" {
		return s.searchUpward(dir, env)
	}
	found, err := s.probePath(gitDir)
	if found == nil {
		return nil, cmp.Or(err, fmt.Errorf("%w: %s (named by GIT_DIR)", ErrNotRepository, gitDir))
	}
	// Git turns this off for the aliases and commands that it starts in a bare repository.
	dirIsWorkTree, err := env.getBool("GIT_IMPLICIT_WORK_TREE", true)
	if dirIsWorkTree {
		found.workTree = dir
	}
	return found, err
}

// discovery searches for git directories. Its methods return nil if there is none. An unreadable
// path is an error, since skipping it would select an enclosing repository.
type discovery struct {
	// Overrides from the environment, if any.
	commonDir, objectDir string
}

func (s discovery) searchUpward(start string, env environment) (*location, error) {
	ceilings := parseCeilings(env("GIT_CEILING_DIRECTORIES"))
	crossesMounts, err := env.getBool("GIT_DISCOVERY_ACROSS_FILESYSTEM", false)
	if err != nil {
		return nil, err
	}
	for dir := start; ; dir = filepath.Dir(dir) {
		found, err := s.probeDirectory(dir)
		if err != nil {
			return nil, err
		}
		if found != nil {
			return found, checkSafety(dir, found, env)
		}
		parent := filepath.Dir(dir)
		if parent == dir || slices.Contains(ceilings, parent) {
			return nil, fmt.Errorf("%w: %s", ErrNotRepository, start)
		}
		isSameMount, err := isSameFileSystem(dir, parent)
		if err != nil {
			return nil, fmt.Errorf("looking for a repository in %s: %w", parent, err)
		}
		if !isSameMount && !crossesMounts {
			const hint = "set GIT_DISCOVERY_ACROSS_FILESYSTEM to search beyond it"
			return nil, fmt.Errorf("%w: %s, up to the mount point %s; %s", ErrNotRepository, start, dir, hint)
		}
	}
}

// parseCeilings parses GIT_CEILING_DIRECTORIES, the directories that discovery must not ascend into.
// Symlinks in them are resolved, except in the entries after an empty one.
func parseCeilings(list string) []string {
	var ceilings []string
	followsLinks := true
	for _, entry := range filepath.SplitList(list) {
		switch {
		case entry == "":
			followsLinks = false
		case !followsLinks:
			ceilings = append(ceilings, filepath.Clean(entry))
		default:
			// An inaccessible directory cannot be an ancestor of the starting directory.
			if resolved, err := filepath.EvalSymlinks(entry); err == nil {
				ceilings = append(ceilings, resolved)
			}
		}
	}
	return ceilings
}

// probeDirectory checks dir/.git, and then dir itself, which may be a bare repository.
func (s discovery) probeDirectory(dir string) (*location, error) {
	found, err := s.probePath(filepath.Join(dir, ".git"))
	if err != nil {
		return nil, err
	}
	if found == nil {
		return s.probeGitDir(dir)
	}
	found.workTree = dir
	found.ownedPaths = append(found.ownedPaths, dir, filepath.Join(dir, ".git"))
	return found, nil
}

// probePath checks path, which may be a git directory or a gitfile ("gitdir: PATH").
func (s discovery) probePath(path string) (*location, error) {
	if entry, err := lstatIfPresent(path); entry == nil {
		return nil, err
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return s.probeGitDir(path)
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%w: %s is neither a file nor a directory", ErrNotRepository, path)
	}
	return s.followGitFile(path)
}

func (s discovery) followGitFile(path string) (*location, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	target, ok := strings.CutPrefix(strings.TrimRight(string(content), "\r\n"), "gitdir: ")
	if !ok || target == "" {
		return nil, fmt.Errorf("%w: the file %s has no gitdir line", ErrNotRepository, path)
	}
	target = resolvePath(filepath.Dir(path), target)
	found, err := s.probeGitDir(target)
	if found == nil && err == nil {
		return nil, fmt.Errorf("%w: %s (named by %s)", ErrNotRepository, target, path)
	}
	return found, err
}

// probeGitDir checks dir, which is a git directory if it has HEAD, objects and refs.
func (s discovery) probeGitDir(dir string) (*location, error) {
	if head, err := lstatIfPresent(filepath.Join(dir, "HEAD")); head == nil || head.IsDir() {
		return nil, err
	}
	commonDir, err := s.findCommonDir(dir)
	if err != nil {
		return nil, err
	}
	objectDir := cmp.Or(s.objectDir, filepath.Join(commonDir, "objects"))
	for _, part := range []string{objectDir, filepath.Join(commonDir, "refs")} {
		if info, err := lstatIfPresent(part); info == nil {
			return nil, err
		}
	}
	return &location{gitDir: dir, commonDir: commonDir, ownedPaths: []string{dir}}, nil
}

// findCommonDir returns the common directory of a linked worktree's gitDir, or else gitDir itself.
func (s discovery) findCommonDir(gitDir string) (string, error) {
	if s.commonDir != "" {
		return s.commonDir, nil
	}
	file := filepath.Join(gitDir, "commondir")
	content, isPresent, err := readIfPresent(file)
	if !isPresent {
		return gitDir, err
	}
	target := strings.TrimRight(string(content), "\r\n")
	if target == "" {
		return "", fmt.Errorf("corrupt repository: %s is empty", file)
	}
	// The target is usually "../..", which is relative to the real path of gitDir.
	realGitDir, err := filepath.EvalSymlinks(gitDir)
	return resolvePath(realGitDir, target), err
}
