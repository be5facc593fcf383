//go:build !cgo

package csharp

import "unsafe"

var binding func() unsafe.Pointer
