package source

// Cover returns the span from the start of first to the end of last. If they
// lie in different files or out of order, it returns first.
func (s *Set) Cover(first, last Span) Span {
	if last.End <= first.End || s.File(first.Start) != s.File(last.Start) {
		return first
	}
	return Span{Start: first.Start, End: last.End}
}
