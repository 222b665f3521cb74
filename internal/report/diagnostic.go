package report

import (
	"strconv"
	"unicode/utf8"

	"whorl.example/whorl/internal/source"
)

// Error shows why a model is refused.
func (s Style) Error(d *source.Diagnostic) string {
	return s.diagnostic(d, red, s.paint(red, escape(d.Message)))
}

// Warning shows what is doubtful in a model.
func (s Style) Warning(d *source.Diagnostic) string {
	return s.diagnostic(d, yellow, s.paint(yellow, "warning: ")+escape(d.Message))
}

// Failure shows, on one line, an error that has no place in a model.
func (s Style) Failure(err error) string {
	return s.paint(red, "whorl: ") + escape(err.Error()) + "\n"
}

func (s Style) diagnostic(d *source.Diagnostic, caret ink, message string) string {
	p := page{Style: s}
	p.located(d.Position, message)
	p.excerpt(d.Position, d.Line, caret)
	if d.Hint != "" {
		p.paragraph("  hint: ", len("  hint: "), plain, escape(d.Hint))
	}
	return p.text.String()
}

// located writes "file:line:column: message", unwrapped, as editors expect it.
func (p *page) located(at source.Position, message string) {
	if place := escape(at.String()); place != "" {
		message = p.paint(bold, place+":") + " " + message
	}
	p.line(message)
}

// excerpt shows a source line with a caret under the column of at. Of a line
// that is too wide it shows a window around the caret.
func (p *page) excerpt(at source.Position, line string, caret ink) {
	if line == "" || at.Line == 0 {
		return
	}
	number := "  " + strconv.Itoa(at.Line)
	room := p.width() - len(number+" | ")

	offset := 0
	for column := 1; column < at.Column && offset < len(line); column++ {
		_, size := utf8.DecodeRuneInString(line[offset:])
		offset += size
	}
	// A line can be megabytes long; this much on each side overfills the room.
	reach := 4 * utf8.UTFMax * room
	before := escape(line[max(offset-reach, 0):offset])
	after := escape(line[offset:min(offset+reach, len(line))])

	if left := room - min(columns(after), room/2) - 1; columns(before) > left {
		before = ellipsis + tail(before, left-1)
	}
	after = cutEnd(after, room-columns(before))
	p.line(p.paint(faint, number+" |"), " ", before, after)
	p.line(spaces(len(number)), p.paint(faint, " |"), spaces(1+columns(before)), p.paint(caret, "^"))
}
