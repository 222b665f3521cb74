package lsp

import (
	"net/url"
	"path/filepath"
	"sort"
	"strings"
	"unicode/utf16"
)

// A text converts between bytes and the protocol's positions.
type text struct {
	content string
	// starts has the offset of each line. A line ends with LF, CRLF or CR.
	starts []int
}

func newText(content string) text {
	t := text{content: content, starts: []int{0}}
	for i := range len(content) {
		if content[i] == '\n' || content[i] == '\r' && !strings.HasPrefix(content[i+1:], "\n") {
			t.starts = append(t.starts, i+1)
		}
	}
	return t
}

func (t text) position(offset int) position {
	at := position{Line: sort.SearchInts(t.starts, offset+1) - 1}
	for _, char := range t.content[t.starts[at.Line]:offset] {
		at.Character += utf16.RuneLen(char)
	}
	return at
}

func (t text) span(start, end int) span { return span{t.position(start), t.position(end)} }

// offset takes a position past the end of its line, or of the text, for that end.
func (t text) offset(at position) int {
	if at.Line >= len(t.starts) {
		return len(t.content)
	}
	start := t.starts[max(at.Line, 0)]
	for i, char := range t.content[start:] {
		if at.Character <= 0 || char == '\n' || char == '\r' {
			return start + i
		}
		at.Character -= utf16.RuneLen(char)
	}
	return len(t.content)
}

// pathOf returns the file that a URI names. Text that is in no file is named by its URI.
func pathOf(uri string) string {
	parsed, err := url.Parse(uri)
	if err != nil || parsed.Scheme != "file" {
		return filepath.Clean(uri)
	}
	path := parsed.Path
	if parsed.Host != "" && parsed.Host != "localhost" {
		path = "//" + parsed.Host + path
	} else if filepath.VolumeName(strings.TrimPrefix(path, "/")) != "" {
		path = strings.TrimPrefix(path, "/")
	}
	return filepath.Clean(filepath.FromSlash(path))
}

func uriOf(path string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}
