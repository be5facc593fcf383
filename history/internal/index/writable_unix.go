//go:build unix

package index

import (
	"os"

	"golang.org/x/sys/unix"
)

// isWritable treats a directory without write permission bits as read-only, even for root.
func isWritable(dir string) bool {
	info, err := os.Stat(dir)
	return err == nil && info.Mode()&0o222 != 0 && unix.Access(dir, unix.W_OK) == nil
}
