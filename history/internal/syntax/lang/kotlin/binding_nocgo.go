//go:build !cgo

package kotlin

import "unsafe"

var binding func() unsafe.Pointer
