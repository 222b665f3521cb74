package draw

import (
	"cmp"
	"fmt"
	"slices"
)

// mostVertices bounds a layout, which grows with edges times the layers that they cross.
const mostVertices = 200_000

// A vertex is a node, or the place where an edge crosses a layer.
type vertex struct {
	// node is nil at a crossing, which may have the label of its edge.
	node  *Node
	label []string
	// loops lead from a node to itself.
	loops []Edge

	layer, order int
	// up and down are its neighbours in the layers above and below.
	up, down []*vertex
	// It reaches from x-left to x+right, and half its height either way from y.
	x, y, left, right, height float64
}

// A route is the vertices of an edge, from the top down.
type route struct {
	Edge
	through []*vertex
	upward  bool
}

// A layout has nodes in its even layers and labels in the odd ones (Sugiyama, Tagawa
// and Toda, "Methods for Visual Understanding of Hierarchical System Structures", 1981).
type layout struct {
	title  string
	nodes  []*vertex
	routes []route
	layers [][]*vertex
	// size counts the vertices.
	size int
	// bands has the top and the bottom of each layer.
	bands         [][2]float64
	width, height float64
}

func newLayout(g *Graph) (*layout, error) {
	l := &layout{title: g.Title}
	for i, rank := range ranks(g) {
		l.nodes = append(l.nodes, l.put(&vertex{node: &g.Nodes[i], label: g.Nodes[i].Label, layer: 2 * rank}))
	}
	for _, edge := range g.Edges {
		from, to := l.nodes[edge.From], l.nodes[edge.To]
		if l.size > mostVertices {
			return nil, fmt.Errorf("the picture of %s has over %d nodes and bends, which is the limit for SVG; DOT has none", g.Title, mostVertices)
		}
		if from == to {
			from.loops = append(from.loops, edge)
		} else {
			l.addRoute(edge, from, to)
		}
	}
	l.untangle()
	l.place()
	return l, nil
}

func (l *layout) put(v *vertex) *vertex {
	for len(l.layers) <= v.layer {
		l.layers = append(l.layers, nil)
	}
	l.size++
	v.order, l.layers[v.layer] = len(l.layers[v.layer]), append(l.layers[v.layer], v)
	return v
}

// ranks puts each node below those that lead to it, but for the edges that close
// a loop in a depth-first search.
func ranks(g *Graph) []int {
	next := make([][]int, len(g.Nodes))
	for _, edge := range g.Edges {
		next[edge.From] = append(next[edge.From], edge.To)
	}
	var finished []int
	seen := make([]bool, len(g.Nodes))
	var visit func(node int)
	visit = func(node int) {
		if !seen[node] {
			seen[node] = true
			for _, to := range next[node] {
				visit(to)
			}
			finished = append(finished, node)
		}
	}
	for node := range g.Nodes {
		visit(node)
	}
	rank, ranked := make([]int, len(g.Nodes)), make([]bool, len(g.Nodes))
	for _, node := range slices.Backward(finished) {
		ranked[node] = true
		for _, to := range next[node] {
			if !ranked[to] {
				rank[to] = max(rank[to], rank[node]+1)
			}
		}
	}
	return rank
}

// addRoute puts the label of an edge next to its source.
func (l *layout) addRoute(edge Edge, from, to *vertex) {
	r := route{Edge: edge, upward: from.layer > to.layer}
	labelled := 1
	if r.upward {
		from, to, labelled = to, from, from.layer-to.layer-1
	}
	r.through = []*vertex{from}
	for layer := from.layer + 1; layer < to.layer; layer++ {
		r.through = append(r.through, l.put(&vertex{layer: layer}))
	}
	r.through = append(r.through, to)
	r.through[labelled].label = edge.Label
	for i, lower := range r.through[1:] {
		upper := r.through[i]
		upper.down, lower.up = append(upper.down, lower), append(lower.up, upper)
	}
	l.routes = append(l.routes, r)
}

// untangle sorts each layer by where its neighbours are, downwards and upwards in
// turn, and keeps the order with the fewest crossings.
func (l *layout) untangle() {
	const sweeps = 12
	var best [][]*vertex
	fewest := 0
	for sweep := range sweeps {
		layers, neighbours := slices.All(l.layers), func(v *vertex) []*vertex { return v.up }
		if sweep%2 == 1 {
			layers, neighbours = slices.Backward(l.layers), func(v *vertex) []*vertex { return v.down }
		}
		for _, layer := range layers {
			sortByNeighbours(layer, neighbours)
		}
		if crossings := l.crossings(); best == nil || crossings < fewest {
			best, fewest = nil, crossings
			for _, layer := range l.layers {
				best = append(best, slices.Clone(layer))
			}
		}
	}
	l.layers = best
}

// sortByNeighbours leaves a vertex that has none in its place.
func sortByNeighbours(layer []*vertex, neighbours func(*vertex) []*vertex) {
	var movable []*vertex
	for _, v := range layer {
		if v.x = 0; len(neighbours(v)) > 0 {
			movable = append(movable, v)
		}
		for _, other := range neighbours(v) {
			v.x += float64(other.order) / float64(len(neighbours(v)))
		}
	}
	slices.SortStableFunc(movable, func(a, b *vertex) int { return cmp.Compare(a.x, b.x) })
	for i, v := range layer {
		if len(neighbours(v)) > 0 {
			layer[i], movable = movable[0], movable[1:]
		}
		layer[i].order = i
	}
}

func (l *layout) crossings() (count int) {
	for _, layer := range l.layers {
		// ends are those of the edges further left, in order.
		var ends []int
		for _, v := range layer {
			for _, lower := range v.down {
				at, _ := slices.BinarySearch(ends, lower.order+1)
				count += len(ends) - at
			}
			for _, lower := range v.down {
				at, _ := slices.BinarySearch(ends, lower.order+1)
				ends = slices.Insert(ends, at, lower.order)
			}
		}
	}
	return count
}
