package source

import "slices"

// MaxWarnings is the most warnings that Warn keeps.
const MaxWarnings = 50

// Warn appends a diagnostic to warnings, unless they are full or already have
// it, as when the text at pos is expanded many times. The hint may be empty.
func (s *Set) Warn(warnings []*Diagnostic, pos Pos, hint, format string, args ...any) []*Diagnostic {
	if len(warnings) >= MaxWarnings {
		return warnings
	}
	warning := s.Errorf(pos, format, args...)
	warning.Hint = hint
	if slices.ContainsFunc(warnings, func(other *Diagnostic) bool { return *other == *warning }) {
		return warnings
	}
	return append(warnings, warning)
}
