package repo

import (
	"context"
	"fmt"
	"path/filepath"
)

// ListIgnoreRevsFiles returns the absolute path in each value of blame.ignoreRevsFile, in order.
// An empty value stays empty, and an optional file that does not exist is omitted.
func (r *Repo) ListIgnoreRevsFiles(ctx context.Context) ([]string, error) {
	all, err := r.readAllSettings(ctx)
	if err != nil {
		return nil, err
	}
	paths, err := r.readPathSetting(ctx, all, "blame.ignorerevsfile")
	if err != nil {
		return nil, fmt.Errorf("reading blame.ignoreRevsFile: %w", err)
	}
	return paths, nil
}

// ResolveAbsolutePath returns the absolute form of path, which is relative to the opened directory.
func (r *Repo) ResolveAbsolutePath(path string) string {
	return resolvePath(filepath.Join(r.baseDir, r.Prefix), path)
}
