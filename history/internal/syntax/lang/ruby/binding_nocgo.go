//go:build !cgo

package ruby

import "unsafe"

var binding func() unsafe.Pointer
