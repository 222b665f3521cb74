package oracle

import (
	"fmt"
	"slices"
	"testing"

	"whorl.example/whorl"
	"whorl.example/whorl/internal/pass"
)

// Naming reductions also turns off the second look at the model as written, so
// every counterexample here is lifted from a reduced one.
func TestEachReductionKeepsVerdicts(t *testing.T) {
	suite{models: 6, options: reducible, test: func(t *trial) {
		model, names := t.withProperties()
		options := whorl.Options{Only: names, Workers: 1, NoReduce: true}
		if t.rand.IntN(5) == 0 {
			options.Fairness = whorl.Fairness(1 + t.rand.IntN(2))
		}
		plain := t.check(model, options)
		options.NoReduce = false
		for _, reduce := range append(slices.Collect(slices.Chunk(pass.Reductions, 1)), pass.Reductions) {
			options.Reduce = reduce
			for _, only := range [][]string{names, {"assertions"}, {"deadlock"}} {
				options.Only, options.Method = only, whorl.Mixed
				if len(only) == 1 && t.rand.IntN(4) == 0 {
					options.Method = whorl.DepthFirst
				}
				reduced := t.check(model, options)
				t.sameVerdicts(plain, reduced, fmt.Sprintf("with %+v", options))
				t.noLiveCodeIsDead(plain.Coverage, reduced.Coverage)
				if len(reduce) == 1 && len(only) == 1 && only[0] == "assertions" && reduced.Checks[0].Verdict == whorl.Holds && reduced.Checks[0].States < t.states {
					t.tally["made smaller by "+reduce[0]]++
				}
			}
		}
	}}.run(t)
}
