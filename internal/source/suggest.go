package source

import (
	"iter"
	"strings"
)

// longestSuggested keeps the quadratic comparison off absurd names.
const longestSuggested = 100

// Suggest returns a hint that names the candidate closest to a misspelt
// name, or "" if none is close.
func Suggest(name string, candidates iter.Seq[string]) string {
	if len(name) > longestSuggested {
		return ""
	}
	best, bestDistance := "", (len(name)+1)/3+1
	for candidate := range candidates {
		if candidate == name || len(candidate) > len(name)+bestDistance {
			continue
		}
		distance := editDistance(strings.ToLower(name), strings.ToLower(candidate))
		if distance < bestDistance || distance == bestDistance && candidate < best {
			best, bestDistance = candidate, distance
		}
	}
	if best == "" {
		return ""
	}
	return "did you mean `" + best + "`?"
}

// editDistance counts insertions, deletions, replacements and swaps of neighbours.
func editDistance(a, b string) int {
	older, previous, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := 1; i <= len(a); i++ {
		older, previous, row = previous, row, older
		row[0] = i
		for j := 1; j <= len(b); j++ {
			replace := previous[j-1]
			if a[i-1] != b[j-1] {
				replace++
			}
			row[j] = min(replace, previous[j]+1, row[j-1]+1)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				row[j] = min(row[j], older[j-2]+1)
			}
		}
	}
	return row[len(b)]
}
