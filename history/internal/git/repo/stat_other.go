//go:build !unix

package repo

import (
	"os/exec"
	"time"
)

// Other systems expose neither a file's ctime nor its device, and git does not use them there either.

func hasSameChangeTime(string, time.Time) bool { return true }

func isSameFileSystem(string, string) (bool, error) { return true, nil }

// isOwnedByUser returns false wherever git is installed, since only git can determine a file's owner here.
func isOwnedByUser(string) bool {
	_, err := exec.LookPath("git")
	return err != nil
}
