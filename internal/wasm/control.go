package wasm

func (f *Func) open(op, result byte) Label {
	f.code = append(f.code, op, result)
	f.depth++
	return Label(f.depth)
}

// Begin opens a block, which End closes.
func (f *Func) Begin() Label { return f.open(opBlock, noResult) }

// End closes the innermost block.
func (f *Func) End() {
	f.code = append(f.code, opEnd)
	f.depth--
}

// Block emits body, which may branch to its own end.
func (f *Func) Block(body func(end Label)) {
	body(f.Begin())
	f.End()
}

// Loop emits body, which may branch to its own start.
func (f *Func) Loop(body func(again Label)) {
	body(f.open(opLoop, noResult))
	f.End()
}

// While repeats body as long as test pushes a value other than zero.
func (f *Func) While(test, body func()) {
	f.Loop(func(again Label) {
		test()
		f.If(func() {
			body()
			f.Br(again)
		})
	})
}

// If pops a condition.
func (f *Func) If(then func()) {
	f.open(opIf, noResult)
	then()
	f.End()
}

// IfElse pops a condition.
func (f *Func) IfElse(then, otherwise func()) { f.branch(noResult, then, otherwise) }

// Choose is IfElse with branches that each push an I32.
func (f *Func) Choose(then, otherwise func()) { f.branch(byte(I32), then, otherwise) }

// Choose64 is Choose for an I64.
func (f *Func) Choose64(then, otherwise func()) { f.branch(byte(I64), then, otherwise) }

func (f *Func) branch(result byte, then, otherwise func()) {
	f.open(opIf, result)
	then()
	f.code = append(f.code, opElse)
	otherwise()
	f.End()
}

// Br branches to target.
func (f *Func) Br(target Label) { f.indexed(opBr, f.depth-int(target)) }

// BrIf pops a condition and branches to target unless it is zero.
func (f *Func) BrIf(target Label) { f.indexed(opBrIf, f.depth-int(target)) }

// BrTable pops an index and branches to that target, or else to otherwise.
func (f *Func) BrTable(targets []Label, otherwise Label) {
	f.indexed(opBrTable, len(targets))
	for _, target := range targets {
		f.code = appendIndex(f.code, f.depth-int(target))
	}
	f.code = appendIndex(f.code, f.depth-int(otherwise))
}

// Cases opens a block for each of count cases and returns their labels. The
// code of case i follows the i-th End, so each case can branch to later ones.
func (f *Func) Cases(count int) []Label {
	labels := make([]Label, count)
	for i := range labels {
		labels[count-1-i] = f.Begin()
	}
	return labels
}
