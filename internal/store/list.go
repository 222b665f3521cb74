package store

// A List is a growing sequence whose items never move. T must have no pointers.
// The zero List needs a Budget. It is not safe for concurrent growth.
type List[T any] struct {
	Budget *Budget

	blocks []Array[T]
	length int
}

const (
	blockBits = 15
	blockSize = 1 << blockBits
)

// Len returns the number of items.
func (l *List[T]) Len() int { return l.length }

// At returns an item.
func (l *List[T]) At(index int) *T { return &l.blocks[index>>blockBits].Items[index&(blockSize-1)] }

// From returns some of the items from index on, at least one.
func (l *List[T]) From(index int) []T {
	items := l.blocks[index>>blockBits].Items[index&(blockSize-1):]
	return items[:min(len(items), l.length-index)]
}

// Extend makes the list at least so long. Items that it never had are zero.
func (l *List[T]) Extend(length int) error {
	for length > len(l.blocks)*blockSize {
		block, err := NewArray[T](l.Budget, blockSize)
		if err != nil {
			return err
		}
		l.blocks = append(l.blocks, block)
	}
	l.length = max(l.length, length)
	return nil
}

// Push adds an item at the end.
func (l *List[T]) Push(item T) error {
	err := l.Extend(l.length + 1)
	if err == nil {
		*l.At(l.length - 1) = item
	}
	return err
}

// Append adds items at the end.
func (l *List[T]) Append(items ...T) error {
	at := l.length
	err := l.Extend(at + len(items))
	for err == nil && len(items) > 0 {
		copied := copy(l.From(at), items)
		at, items = at+copied, items[copied:]
	}
	return err
}

// Pop removes the last item and returns it.
func (l *List[T]) Pop() T {
	l.length--
	return *l.At(l.length)
}

// CopyFrom makes the list the first items of another.
func (l *List[T]) CopyFrom(other *List[T], length int) (err error) {
	for l.length = 0; l.length < length && err == nil; {
		items := other.From(l.length)
		err = l.Append(items[:min(len(items), length-l.length)]...)
	}
	return err
}

// Truncate keeps the first items, and the room for the others.
func (l *List[T]) Truncate(length int) { l.length = length }

// Free empties the list and gives its memory back.
func (l *List[T]) Free() {
	for i := range l.blocks {
		l.blocks[i].Free()
	}
	l.blocks, l.length = nil, 0
}
