//go:build !cgo

package python

import "unsafe"

var binding func() unsafe.Pointer
