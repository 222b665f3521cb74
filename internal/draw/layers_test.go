package draw

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestNothingOverlapsOrLeavesThePicture(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 100 {
		g := &Graph{}
		nodes := 1 + random.IntN(12)
		for range nodes {
			g.add(State, strings.Repeat("n", random.IntN(9)))
		}
		for range random.IntN(3 * nodes) {
			g.join(random.IntN(nodes), random.IntN(nodes), false, strings.Repeat("e", random.IntN(60)))
		}
		l, err := newLayout(g)
		if err != nil {
			t.Fatal(err)
		}
		for _, layer := range l.layers {
			edge := 0.0
			for _, v := range layer {
				if v.x-v.left < edge || v.x+v.right > l.width || v.y+v.height/2 > l.height {
					t.Fatalf("in %+v, a vertex is misplaced: %+v", g, v)
				}
				edge = v.x + v.right
			}
		}
	}
}

func TestAnAvoidableCrossingIsAvoided(t *testing.T) {
	g := &Graph{Nodes: make([]Node, 4), Edges: []Edge{{From: 0, To: 3}, {From: 1, To: 2}}}
	l, err := newLayout(g)
	if err != nil || (l.nodes[0].x < l.nodes[1].x) != (l.nodes[3].x < l.nodes[2].x) {
		t.Fatal("the edges cross", err)
	}
}

func TestAHugePictureIsRefused(t *testing.T) {
	g := &Graph{Nodes: make([]Node, 1000)}
	for i := range 999 {
		g.Edges = append(g.Edges, Edge{From: i, To: i + 1}, Edge{From: i + 1, To: 0})
	}
	if _, err := SVG([]*Graph{g}); err == nil {
		t.Fatal("it was drawn")
	}
}
