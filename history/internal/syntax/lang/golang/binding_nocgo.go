//go:build !cgo

package golang

import "unsafe"

var binding func() unsafe.Pointer
