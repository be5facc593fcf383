//go:build !cgo

package java

import "unsafe"

var binding func() unsafe.Pointer
