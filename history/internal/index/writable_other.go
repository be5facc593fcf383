//go:build !unix

package index

import "os"

func isWritable(dir string) bool {
	info, err := os.Stat(dir)
	return err == nil && info.Mode()&0o222 != 0
}
