package repo

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// isNotExist reports whether err means that the file does not exist.
// That includes "a/b" where a is a file, and a name that is too long.
func isNotExist(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || errors.Is(err, syscall.ENAMETOOLONG)
}

// lstatIfPresent is os.Lstat, but returns nil and no error if path does not exist.
func lstatIfPresent(path string) (fs.FileInfo, error) {
	info, err := os.Lstat(path)
	if isNotExist(err) {
		return nil, nil
	}
	return info, err
}

// readIfPresent reads a file, and distinguishes a nonexistent file from an unreadable one.
func readIfPresent(path string) (content []byte, isPresent bool, err error) {
	content, err = os.ReadFile(path)
	if isNotExist(err) {
		return nil, false, nil
	}
	return content, err == nil, err
}

// resolvePath joins a relative path to dir. An absolute or empty path is returned unchanged.
func resolvePath(dir, path string) string {
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}
