package report

// Wrote tells of a file that has been written.
func (s Style) Wrote(path string) string { return s.paint(faint, "wrote ") + escape(path) + "\n" }

// Notes shows what qualifies a verdict.
func (s Style) Notes(notes []string) string {
	p := page{Style: s}
	for _, note := range notes {
		p.paragraph(p.paint(yellow, "note:")+" ", len("note: "), plain, escape(note))
	}
	return p.text.String()
}
