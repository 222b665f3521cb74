package ltl

// The forms that the writers print.
var (
	Degeneralised  = (*Automaton).degeneralised
	WithPlainMarks = (*Automaton).withPlainMarks
)
