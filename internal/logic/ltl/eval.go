package ltl

// Eval reports whether f holds on the infinite word that is word[:loop]
// followed by word[loop:] for ever. word[i][atom] is the value of a
// proposition at step i, and 0 <= loop < len(word). Eval shares no logic with
// Translate, so each can check the other.
func Eval(f *Formula, word [][]bool, loop int) bool {
	return truth(f, word, loop)[0]
}

// truth returns the value of f at each position of the lasso.
func truth(f *Formula, word [][]bool, loop int) []bool {
	var left, right []bool
	if f.Left != nil {
		left = truth(f.Left, word, loop)
	}
	if f.Right != nil {
		right = truth(f.Right, word, loop)
	}

	// later is the value of f one step on. Greatest fixed points start from
	// true. A first sweep settles the head of the loop, a second the rest.
	later := f.Op == Always || f.Op == WeakUntil || f.Op == Release
	values := make([]bool, len(word))
	for _, first := range []int{loop, 0} {
		following := loop
		for i := len(word) - 1; i >= first; i-- {
			switch f.Op {
			case False, True:
				values[i] = f.Op == True
			case Atom:
				values[i] = word[i][f.Atom]
			case Not:
				values[i] = !left[i]
			case And:
				values[i] = left[i] && right[i]
			case Or:
				values[i] = left[i] || right[i]
			case Implies:
				values[i] = !left[i] || right[i]
			case Equivalent:
				values[i] = left[i] == right[i]
			case Next:
				values[i] = left[following]
			case Eventually:
				values[i] = left[i] || later
			case Always:
				values[i] = left[i] && later
			case Until, WeakUntil:
				values[i] = right[i] || left[i] && later
			case Release:
				values[i] = right[i] && (left[i] || later)
			}
			later, following = values[i], i
		}
	}
	return values
}
