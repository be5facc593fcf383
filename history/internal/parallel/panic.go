package parallel

import (
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"
)

// ErrPanic is wrapped by the error for a recovered panic, which is a bug in this program.
var ErrPanic = errors.New("internal error")

// CatchPanic calls work and returns any panic as an error, including the memory fault from reading past the end of a
// mapped file. Every worker of this package runs under it.
func CatchPanic(work func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			err = NewPanicError(cause)
		}
	}()
	return work()
}

// CatchFilePanic calls work and returns any panic as an error that names path.
func CatchFilePanic(path string, work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%s: %w", path, NewPanicError(cause))
		}
	}()
	return work()
}

// NewPanicError returns a one-line error for the panic value cause. Call it in the deferred function that recovered.
func NewPanicError(cause any) error {
	return fmt.Errorf("%w in %s: %v", ErrPanic, findPanicSite(), cause)
}

// findPanicSite returns the function and line at which the current panic originated.
func findPanicSite() string {
	const maxFrames = 64
	callers := make([]uintptr, maxFrames)
	frames := runtime.CallersFrames(callers[:runtime.Callers(0, callers)])
	site, isPastPanic := "unknown code", false
	for {
		frame, more := frames.Next()
		switch {
		case frame.Function == "runtime.gopanic":
			isPastPanic = true // the last gopanic frame is the original panic; deferred code may have raised it again
		case isPastPanic && !strings.HasPrefix(frame.Function, "runtime."):
			name := frame.Function[strings.LastIndexByte(frame.Function, '/')+1:]
			site = fmt.Sprintf("%s, line %d", name, frame.Line)
			isPastPanic = false
		}
		if !more {
			return site
		}
	}
}
