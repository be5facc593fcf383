// Package sample has one of everything.
package sample

import (
	"fmt"
	alias "os"
)

const Limit, floor = 10, 0

var registry = map[string]int{`raw \`: '"'}

// Deprecated: use Store.
type Shelf[T any] struct {
	Items, spare []T `json:"items"`
	fmt.Stringer
}

type (
	Store interface{ Put(key string) error }
	Visit func(item string) bool
)

func (s *Shelf[T]) Fit(size int, more ...T) (ok bool) {
	var total int
outer:
	for i, item := range s.Items {
		each := func(n int) { total += n }
		each(i)
		fmt.Println(item, alias.Args) /* comment */
		continue outer
	}
	switch kind := any(size).(type) {
	default:
		_ = kind
	}
	return total > Limit
}
