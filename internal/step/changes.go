package step

import (
	"math/bits"

	"whorl.example/whorl/internal/wasm"
)

const vectorSize = 16

// compareFunc is compare(batch, record, end), which fills in Record.Changes up
// to end. It may read past a state, which sets bits that stand for nothing.
func (c *compiler) compareFunc() *wasm.Func {
	return c.function("compare", 3, 0, func(c *code) {
		const batch, record, end = 0, 1, 2
		grain := c.Grain()
		extent := c.Header + (c.Width+vectorSize-1)/vectorSize*vectorSize
		c.While(func() { c.Get(record, end).Do(wasm.LtU) }, func() {
			c.touch(record, extent)
			c.load(place{record, sourceAt}, 2).With(wasm.Mul, c.Size).Get(batch).Do(wasm.Add)
			source := c.keep()
			c.touch(source, extent)
			c.store(place{record, changesAt}, 8, func() {
				if after, before := (place{record, c.Header}), (place{source, c.Header}); grain < vectorSize {
					c.fineChanges(after, before, grain)
				} else {
					c.coarseChanges(after, before, grain)
				}
			})
			c.Increase(record, c.Size)
		})
	})
}

// fineChanges pushes the changes of a state whose grain is a vector's lane.
func (c *code) fineChanges(after, before place, grain int) {
	for offset := 0; offset < c.Width; offset += vectorSize {
		c.load(after.plus(offset), vectorSize).load(before.plus(offset), vectorSize).EqualLanes(grain).Do(wasm.WidenU)
		if offset > 0 {
			c.Const64(int64(offset/grain)).Do(wasm.Shl64, wasm.Or64)
		}
	}
	c.Const64(-1).Do(wasm.Xor64)
}

// coarseChanges pushes the changes of a state whose grain is some vectors.
func (c *code) coarseChanges(after, before place, grain int) {
	const allEqual = 1<<vectorSize - 1
	changes := c.NewLocal(wasm.I64)
	c.Const64(0).Set(changes)
	c.count(func() { c.Const((c.Width + vectorSize - 1) / vectorSize) }, func(vector wasm.Local) {
		offset := c.scaled(inLocal(vector), vectorSize, 0)
		now, then := c.at(after, offset), c.at(before, offset)
		c.load(now, vectorSize).load(then, vectorSize).EqualLanes(1).With(wasm.Ne, allEqual).Do(wasm.WidenU)
		c.Get(vector).With(wasm.ShrU, bits.TrailingZeros(uint(grain/vectorSize))).Do(wasm.WidenU, wasm.Shl64)
		c.Get(changes).Do(wasm.Or64).Set(changes)
	})
	c.Get(changes)
}
