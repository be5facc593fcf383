//go:build unix

package repo

import (
	"time"

	"golang.org/x/sys/unix"
)

// hasSameChangeTime detects an edit that restored the modification time. It returns false on error.
func hasSameChangeTime(path string, staged time.Time) bool {
	var stat unix.Stat_t
	return unix.Lstat(path, &stat) == nil && staged.Equal(time.Unix(stat.Ctim.Unix()))
}

// isSameFileSystem reports whether the directories a and b are on the same device.
func isSameFileSystem(a, b string) (bool, error) {
	var statA, statB unix.Stat_t
	if err := unix.Stat(a, &statA); err != nil {
		return false, err
	}
	if err := unix.Stat(b, &statB); err != nil {
		return false, err
	}
	return statA.Dev == statB.Dev, nil
}

// isOwnedByUser reports whether the current user owns path, which is not followed if it is a symbolic link.
// Git also accepts SUDO_UID as the owner; that case is left to git.
func isOwnedByUser(path string) bool {
	var stat unix.Stat_t
	return unix.Lstat(path, &stat) == nil && int(stat.Uid) == unix.Geteuid()
}
