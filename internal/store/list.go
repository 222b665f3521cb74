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

// Append adds items at the end.
func (l *List[T]) Append(items ...T) error {
	for len(items) > 0 {
		if l.length == len(l.blocks)*blockSize {
			block, err := NewArray[T](l.Budget, blockSize)
			if err != nil {
				return err
			}
			l.blocks = append(l.blocks, block)
		}
		copied := copy(l.blocks[l.length>>blockBits].Items[l.length&(blockSize-1):], items)
		l.length += copied
		items = items[copied:]
	}
	return nil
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
