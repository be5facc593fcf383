package revision

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/syntax/lex"
)

// ResolveIgnoreRevs returns the commits that blame ignores: the revisions in names, and those listed in files
// or in the setting blame.ignoreRevsFile. An empty file name discards the files before it.
func (r *Resolver) ResolveIgnoreRevs(ctx context.Context, names, files []string) (map[repo.Hash]bool, error) {
	configured, err := r.reader.Git.ListIgnoreRevsFiles(ctx)
	if err != nil {
		return nil, err
	}
	paths := slices.Clone(configured)
	for _, file := range files {
		paths = append(paths, r.reader.Git.ResolveAbsolutePath(file))
	}
	ignored := map[repo.Hash]bool{}
	for n, path := range paths {
		if slices.Contains(paths[n:], "") {
			continue
		}
		err := readIgnoreRevsFile(ignored, path)
		// Users often set this globally, although most of their repositories have no such file.
		if n < len(configured) && errors.Is(err, fs.ErrNotExist) {
			r.reader.Report.AddPersistentNotice("blame.ignoreRevsFile names a nonexistent file, which is skipped")
		} else if err != nil {
			return nil, fmt.Errorf("reading the ignore-revs file: %w", err)
		}
	}
	commits, err := r.ResolveCommits(ctx, names)
	for _, commit := range commits {
		ignored[commit] = true
	}
	return ignored, err
}

// readIgnoreRevsFile adds to commits the full hashes in path: one per line, with blank lines and # comments.
// As in git, a hash need not be in the repository: the file outlives rebases, and a clone may be shallow.
func readIgnoreRevsFile(commits map[repo.Hash]bool, path string) error {
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	for n, line := range strings.Split(string(lex.Decode(content)), "\n") {
		beforeComment, _, _ := strings.Cut(line, "#")
		text := strings.TrimSpace(beforeComment)
		if text == "" {
			continue
		}
		hash, isHash := repo.ParseHash(text)
		if !isHash {
			return fmt.Errorf("%s:%d is not a full commit hash", path, n+1)
		}
		commits[hash] = true
	}
	return nil
}
