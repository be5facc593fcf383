package sample

type Color uint8

const (
	Red Color = iota + 1
	_
	Blue
)

type Set[T comparable] = map[T]struct{}

type Pen struct {
	*Base
	sync.Mutex `json:"-"`
	List[Color]
}

var Width = new(int64(3))

func (l *List[T]) Each(visit interface{ Visit(T) }) {
	type seen Set[T]
	for n := range *new(len(l.items)) {
		visit.Visit(l.items[n])
	}
}
