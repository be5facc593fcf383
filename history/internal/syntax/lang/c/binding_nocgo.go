//go:build !cgo

package c

import "unsafe"

var cBinding, cppBinding func() unsafe.Pointer
