package repo

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
)

// ListWorkTreeFiles is ListTrackedFiles plus the untracked files that git does not ignore.
func (r *Repo) ListWorkTreeFiles(ctx context.Context) (map[string]Hash, error) {
	files, err := r.ListTrackedFiles(ctx)
	if err != nil {
		return nil, err
	}
	// Git runs without a staging area, so it lists every file that it does not ignore as untracked.
	command, err := r.newGitCommand(ctx, "ls-files", "-z", "--others", "--exclude-standard")
	if err != nil {
		return nil, fmt.Errorf("listing untracked files: %w", err)
	}
	command.Dir = r.WorkTree
	listed, err := runCommand(ctx, command, "ls-files")
	if err != nil {
		return nil, err
	}
	for path := range strings.FieldsFuncSeq(listed, func(r rune) bool { return r == 0 }) {
		if _, isTracked := files[path]; isTracked {
			continue
		}
		info, err := lstatIfPresent(filepath.Join(r.WorkTree, path))
		if err != nil {
			return nil, err
		}
		if info != nil && info.Mode().IsRegular() {
			files[path] = OnDisk
		}
	}
	return files, nil
}
