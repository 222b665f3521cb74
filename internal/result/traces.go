package result

// Traces returns the check's trace, if it has one, and then the further ones.
func (c Check) Traces() []*Trace {
	if c.Trace == nil {
		return nil
	}
	return append([]*Trace{c.Trace}, c.More...)
}
