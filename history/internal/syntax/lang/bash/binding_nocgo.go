//go:build !cgo

package bash

import "unsafe"

var binding func() unsafe.Pointer
