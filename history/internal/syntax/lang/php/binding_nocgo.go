//go:build !cgo

package php

import "unsafe"

var binding func() unsafe.Pointer
