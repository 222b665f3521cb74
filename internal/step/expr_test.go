package step

import (
	"flag"
	"math"
	"math/rand/v2"
	"testing"

	"whorl.example/whorl/internal/model"
	"whorl.example/whorl/internal/source"
)

var batches = flag.Int("batches", 150, "the number of batches of random expressions")

var edgeValues = []int32{0, 0, 0, 1, 1, -1, 2, 3, 7, 8, 31, 32, 255, 256, -128, math.MaxInt32, math.MinInt32}

// randomExpr is not folded, so that compiled code meets constants on either side.
func randomExpr(r *rand.Rand, vars []*model.Var, depth int) model.Expr {
	switch pick := r.IntN(12); {
	case depth == 0 || pick == 0:
		if r.IntN(2) == 0 {
			return model.Const(edgeValues[r.IntN(len(edgeValues))])
		}
		return &model.Ref{Var: vars[r.IntN(len(vars))]}
	case pick == 1:
		return &model.Unary{Op: model.Not + model.Op(r.IntN(3)), X: randomExpr(r, vars, depth-1)}
	case pick == 2:
		return &model.Cond{If: randomExpr(r, vars, depth-1), Then: randomExpr(r, vars, depth-1), Else: randomExpr(r, vars, depth-1)}
	}
	return &model.Binary{Op: model.Op(r.IntN(int(model.Or) + 1)), X: randomExpr(r, vars, r.IntN(depth)), Y: randomExpr(r, vars, depth-1)}
}

// Machine code must agree with constant folding, as a guard and as a stored value.
func TestCompiledExpressionsAgreeWithFolding(t *testing.T) {
	for seed := range uint64(*batches) {
		r := rand.New(rand.NewPCG(seed, 0))
		m, values := &model.Model{}, map[*model.Var]int32{}
		for _, of := range []model.Type{{Bits: 1}, {Bits: 5}, {Bits: 8}, {Bits: 16, Signed: true}, {Bits: 32, Signed: true}, {Bits: 32, Signed: true}} {
			v := &model.Var{Name: "v", Type: of}
			m.Globals, values[v] = append(m.Globals, v), of.Wrap(edgeValues[r.IntN(len(edgeValues))])
			m.Setup = append(m.Setup, &model.Assign{Target: &model.Ref{Var: v}, Value: model.Const(values[v])})
		}
		fold := model.Rewriter{Expr: func(e model.Expr) model.Expr {
			if ref, ok := e.(*model.Ref); ok {
				return model.Const(values[ref.Var])
			}
			return e
		}}
		p := &model.Process{}
		p.Start = p.NewNode(source.Span{})
		m.Processes, m.Initial = []*model.Process{p}, []model.Instance{{Process: p}}

		// Each expression gets a step if it is true, and then one that stores it.
		type stored struct {
			to    *model.Var
			value int32
		}
		var want []stored
		for len(p.Start.Edges) < 400 {
			e, to := randomExpr(r, m.Globals, 1+r.IntN(3)), m.Globals[r.IntN(len(m.Globals))]
			if r.IntN(2) == 0 { // A branch on a comparison is compiled apart from its value.
				e = &model.Cond{If: e, Then: model.Const(1), Else: model.Const(0)}
			}
			value, known := fold.Apply(e).(model.Const)
			if !known {
				continue // It divides by zero.
			}
			store := []model.Effect{&model.Assign{Target: &model.Ref{Var: to}, Value: e}}
			p.Start.Edges = append(p.Start.Edges, &model.Edge{Guard: e, To: p.Start}, &model.Edge{Effects: store, To: p.Start})
			if value != 0 {
				want = append(want, stored{to, values[to]})
			}
			want = append(want, stored{to, to.Type.Wrap(int32(value))})
		}

		steps := firstSteps(t, m)
		if len(steps) != len(want) {
			t.Fatalf("seed %d: %d steps, want %d", seed, len(steps), len(want))
		}
		for i, state := range steps {
			if got := state.Value(0, want[i].to, 0); got != want[i].value {
				t.Fatalf("seed %d: step %d stores %d, want %d", seed, i, got, want[i].value)
			}
		}
	}
}

func firstSteps(t *testing.T, m *model.Model) (states []State) {
	t.Helper()
	program, err := Compile(t.Context(), m, Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(program.Close)
	stepper, err := program.NewStepper(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	start, err := stepper.Start()
	if err != nil {
		t.Fatal(err)
	}
	steps, err := stepper.Successors(program.State(start))
	if err != nil {
		t.Fatal(err)
	}
	for i := range steps.Len() {
		states = append(states, program.View(steps.StateAt(i)))
	}
	return states
}
