package ltl

// A link is an edge without its letters: where it leads, and the marks that it
// can have.
type link struct {
	to    int
	marks []int
}

// acceptingComponents returns each state's strongly connected component, and
// for each component whether it has a cycle through the given number of
// different marks. No link leads to a component with a higher number.
func acceptingComponents(links [][]link, marks int) (component []int, accepting []bool) {
	const open = -1
	component = make([]int, len(links))
	depth := make([]int, len(links)) // place on the stack, from 1; 0 until visited
	var stack []int

	closeComponent := func(members []int) {
		for _, s := range members {
			component[s] = len(accepting)
		}
		cyclic, seen := false, map[int]bool{}
		for _, s := range members {
			for _, l := range links[s] {
				if component[l.to] == component[s] {
					cyclic = true
					for _, mark := range l.marks {
						seen[mark] = true
					}
				}
			}
		}
		accepting = append(accepting, cyclic && len(seen) == marks)
	}

	// visit returns the lowest place on the stack that s reaches (Tarjan 1972).
	var visit func(s int) int
	visit = func(s int) int {
		stack = append(stack, s)
		depth[s], component[s] = len(stack), open
		low := depth[s]
		for _, l := range links[s] {
			if depth[l.to] == 0 {
				low = min(low, visit(l.to))
			} else if component[l.to] == open {
				low = min(low, depth[l.to])
			}
		}
		if low == depth[s] {
			closeComponent(stack[low-1:])
			stack = stack[:low-1]
		}
		return low
	}
	for s := range links {
		if depth[s] == 0 {
			visit(s)
		}
	}
	return component, accepting
}
