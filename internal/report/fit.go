package report

import (
	"iter"
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

const (
	ellipsis = "…"
	// narrowest is the least width that text is wrapped to, whatever crowds it.
	narrowest = 16
)

// runeColumns is the width of r on a terminal (Unicode Standard Annex 11).
func runeColumns(r rune) int {
	if r <= unicode.MaxASCII {
		return 1
	}
	if unicode.In(r, unicode.Mn, unicode.Me) {
		return 0
	}
	if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
		return 2
	}
	return 1
}

// columns is the width of text on a terminal.
func columns(text string) int {
	total := 0
	for _, r := range text {
		total += runeColumns(r)
	}
	return total
}

func spaces(count int) string { return strings.Repeat(" ", max(count, 0)) }

// head returns the longest start of text that fits in room columns.
func head(text string, room int) string {
	for at, r := range text {
		if room -= runeColumns(r); room < 0 {
			return text[:at]
		}
	}
	return text
}

// tail returns the longest end of text that fits in room columns.
func tail(text string, room int) string {
	excess := columns(text) - room
	for at, r := range text {
		if excess <= 0 {
			return text[at:]
		}
		excess -= runeColumns(r)
	}
	return ""
}

// cutEnd fits text in room columns by dropping its end.
func cutEnd(text string, room int) string {
	if head(text, room) == text {
		return text
	}
	return head(text, room-1) + ellipsis
}

// cutMiddle fits a name in room columns, and keeps the number at its end.
func cutMiddle(name string, room int) string {
	if columns(name) <= room {
		return name
	}
	start := head(name, (room-1)/2)
	return start + ellipsis + tail(name, room-1-columns(start))
}

// wrap breaks text into one or more lines of at most room columns: at a space
// if it can, else after punctuation, else anywhere.
func wrap(text string, room int) []string {
	room = max(room, narrowest)
	var lines []string
	for {
		line := head(text, room)
		if len(line) == len(text) {
			return append(lines, line)
		}
		if at := strings.LastIndexByte(text[:len(line)+1], ' '); at > len(line)/3 {
			line = line[:at]
		} else if at := strings.LastIndexAny(line, ",;(.&|+"); at > len(line)/3 {
			line = line[:at+1]
		}
		lines = append(lines, line)
		if text = strings.TrimLeft(text[len(line):], " "); text == "" {
			return lines
		}
	}
}

// share divides room between two columns that would like left and right. The
// one that needs less than half leaves the rest to the other.
func share(room, left, right int) (int, int) {
	left = min(left, max(room/2, room-right, narrowest))
	return left, min(right, max(room-left, narrowest))
}

// sideBySide pairs the lines of two columns, with blanks under the shorter.
func sideBySide(left, right []string) iter.Seq2[string, string] {
	at := func(lines []string, i int) string {
		if i < len(lines) {
			return lines[i]
		}
		return ""
	}
	return func(yield func(string, string) bool) {
		for i := range max(len(left), len(right)) {
			if !yield(at(left, i), at(right, i)) {
				return
			}
		}
	}
}
