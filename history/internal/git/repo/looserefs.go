package repo

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// looseRef is the content of a loose ref file: a hash or, for a symbolic ref, the target's name.
type looseRef struct {
	hash   Hash
	target string
}

// readLooseRef returns nil if the ref has no file.
func (r *Repo) readLooseRef(name string) (*looseRef, error) {
	content, isPresent, err := readRefFile(r.getLooseRefPath(name))
	if err != nil {
		return nil, fmt.Errorf("reading the ref %s: %w", name, err)
	}
	if !isPresent {
		return nil, nil
	}
	if ref := parseLooseRef(content); ref != nil {
		return ref, nil
	}
	// A branch may be named "config" or "index"; the file of that name is not a corrupt ref.
	if name != "HEAD" && !strings.HasPrefix(name, "refs/") {
		return nil, nil
	}
	return nil, fmt.Errorf("the ref %s is corrupt", name)
}

// getLooseRefPath returns the file of the ref name. HEAD and a few other refs are per worktree; the rest are shared.
func (r *Repo) getLooseRefPath(name string) string {
	if mainRef, ok := strings.CutPrefix(name, "main-worktree/"); ok && isPerWorktree(mainRef) {
		return filepath.Join(r.CommonDir, mainRef)
	}
	if isPerWorktree(name) {
		return filepath.Join(r.GitDir, name)
	}
	return filepath.Join(r.CommonDir, name)
}

func isPerWorktree(name string) bool {
	isPseudoref := name == strings.ToUpper(name) && !strings.Contains(name, "/")
	return isPseudoref || hasAnyPrefix(name, []string{"refs/bisect/", "refs/worktree/", "refs/rewritten/"})
}

func readRefFile(file string) (content string, isPresent bool, err error) {
	info, err := lstatIfPresent(file)
	if info == nil || info.IsDir() {
		return "", false, err
	}
	if info.Mode()&fs.ModeSymlink == 0 {
		// Git may have concurrently packed the ref and deleted its file.
		data, isPresent, err := readIfPresent(file)
		return string(data), isPresent, err
	}
	// A symlink to "refs/heads/main" is the legacy form of a symbolic ref. Any other symlink is followed.
	target, err := os.Readlink(file)
	if err != nil {
		return "", false, err
	}
	if strings.HasPrefix(target, "refs/") {
		return "ref: " + target, true, nil
	}
	if linked, err := os.Stat(file); err != nil || linked.IsDir() {
		return "", false, err
	}
	data, err := os.ReadFile(file)
	return string(data), err == nil, err
}

// parseLooseRef returns nil if content is malformed. Text may follow the hash, as in FETCH_HEAD.
func parseLooseRef(content string) *looseRef {
	if target, isSymbolic := strings.CutPrefix(content, "ref:"); isSymbolic {
		target = strings.TrimSpace(target)
		if !isValidRefName(target) {
			return nil
		}
		return &looseRef{target: target}
	}
	if end := strings.IndexAny(content, whitespace+"\n"); end >= 0 {
		content = content[:end]
	}
	hash, ok := ParseHash(content)
	if !ok || hash.IsZero() {
		return nil
	}
	return &looseRef{hash: hash}
}

// listLooseRefNames lists the loose refs whose names start with one of prefixes.
func (r *Repo) listLooseRefNames(prefixes []string) ([]string, error) {
	var names []string
	for _, prefix := range prefixes {
		directory, _ := path.Split(prefix)
		candidates, err := r.listRefFiles(directory)
		if err != nil {
			return nil, fmt.Errorf("listing the refs in %s: %w", directory, err)
		}
		for _, name := range candidates {
			if strings.HasPrefix(name, prefix) {
				names = append(names, name)
			}
		}
	}
	return names, nil
}

// listRefFiles recursively lists the files in a directory such as "refs/tags/". Like git, it follows symlinks.
func (r *Repo) listRefFiles(refPrefix string) ([]string, error) {
	dir := r.getLooseRefPath(refPrefix)
	entries, err := os.ReadDir(dir)
	if err != nil && !isNotExist(err) {
		return nil, err
	}
	var names []string
	for _, entry := range entries {
		if isIgnoredRefFile(entry.Name()) {
			continue
		}
		if !resolvesToDirectory(dir, entry) {
			names = append(names, refPrefix+entry.Name())
			continue
		}
		nested, err := r.listRefFiles(refPrefix + entry.Name() + "/")
		if err != nil {
			return nil, err
		}
		names = append(names, nested...)
	}
	return names, nil
}

// resolvesToDirectory returns false for a broken symlink. Reading it as a ref then reports the error.
func resolvesToDirectory(dir string, entry fs.DirEntry) bool {
	if entry.Type()&fs.ModeSymlink == 0 {
		return entry.IsDir()
	}
	info, err := os.Stat(filepath.Join(dir, entry.Name()))
	return err == nil && info.IsDir()
}
