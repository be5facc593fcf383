//go:build unix

package pack

import "golang.org/x/sys/unix"

// dropPages takes mapped pages out of the resident set. They stay in the page cache.
func dropPages(mapped []byte) { _ = unix.Madvise(mapped, unix.MADV_DONTNEED) }
