//go:build !cgo

package javascript

import "unsafe"

var javascriptBinding, typescriptBinding, tsxBinding func() unsafe.Pointer
