//go:build !cgo

package rust

import "unsafe"

var binding func() unsafe.Pointer
