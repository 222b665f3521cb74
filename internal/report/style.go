// Package report writes results as text for people and as JSON for programs.
// Whatever comes from a model is escaped, so that it cannot steer a terminal.
package report

import (
	"cmp"
	"strings"

	"whorl.example/whorl/internal/result"
)

// A Style says how text is laid out. The zero Style is plain text in 100 columns.
type Style struct {
	// Colour turns on ANSI colours.
	Colour bool
	// Width is the number of columns to fit into.
	Width int
	// FullTrace shows every step of a trace, and all of each step.
	FullTrace bool
	// Filter picks the steps of a trace to show, and Charts which traces get a chart too.
	Filter *Filter
	Charts ChartRule
}

const (
	defaultWidth = 100
	// A terminal outside these bounds is better left to fold lines, or left blank.
	leastWidth, mostWidth = 60, 160
)

func (s Style) width() int {
	return min(max(cmp.Or(s.Width, defaultWidth), leastWidth), mostWidth)
}

// An ink is the parameter of an ANSI "select graphic rendition" sequence.
type ink string

const (
	plain  ink = ""
	bold   ink = "1"
	faint  ink = "2"
	red    ink = "1;31"
	green  ink = "1;32"
	yellow ink = "1;33"
)

var verdictInks = [...]ink{result.Inconclusive: yellow, result.Holds: green, result.Violated: red}

// processInk tells processes apart, in colours that no verdict has.
func processInk(pid int) ink {
	inks := [...]ink{"36", "35", "34", "96", "95", "94"}
	return inks[uint(pid)%uint(len(inks))]
}

func (s Style) paint(colour ink, text string) string {
	if !s.Colour || colour == plain || text == "" {
		return text
	}
	return "\x1b[" + string(colour) + "m" + text + "\x1b[0m"
}

// A page is text in the making. Its methods take text that is already escaped.
type page struct {
	Style
	text strings.Builder
}

func (p *page) line(parts ...string) {
	p.text.WriteString(strings.TrimRight(strings.Join(parts, ""), " "))
	p.text.WriteByte('\n')
}

// paragraph wraps text under a lead-in that is indent columns wide.
func (p *page) paragraph(lead string, indent int, colour ink, text string) {
	for _, line := range wrap(text, p.width()-indent) {
		p.line(lead, p.paint(colour, line))
		lead = spaces(indent)
	}
}

// column paints text and fills it up to width, with the gap to the next column.
func (p *page) column(colour ink, text string, width int) string {
	return p.paint(colour, text) + spaces(width-columns(text)+gap)
}

// gap is the space between two columns.
const gap = 2
