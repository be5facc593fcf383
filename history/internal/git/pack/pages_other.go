//go:build !unix

package pack

func dropPages([]byte) {}
