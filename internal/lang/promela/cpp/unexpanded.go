package cpp

import (
	"strings"

	"whorl.example/whorl/internal/source"
)

// A Reader is told of text as it is written. It obeys no condition and expands no macro.
type Reader struct {
	// Token gets each token outside directives.
	Token func(Token)
	// Directive gets the tokens of a line that starts with #, that one too.
	Directive func(line []Token)
	// Include gets each file that is included, and its name as written.
	Include func(name Token, file *source.File)
}

// Read goes through file, and once through each file that it includes by a
// name in quotes. It reads as far as it can, and refuses nothing.
func (r Reader) Read(files *source.Set, file *source.File) {
	p, seen, left := New(files), map[*source.File]bool{}, MaxTokens
	var read func(file *source.File, depth int)
	read = func(file *source.File, depth int) {
		defer source.Recover(new(error)) // An open comment ends its file.
		seen[file] = true
		in := newScanner(files, file)
		for token := in.next(); token.Kind != EOF && left > 0; token = in.next() {
			if left--; !token.opensLine || token.Text != "#" {
				r.Token(token)
				continue
			}
			line := append([]Token{token}, in.restOfLine()...)
			left -= len(line)
			r.Directive(line)
			if len(line) < 3 || line[1].Text != "include" || line[2].Kind != String {
				continue
			}
			if included, err := p.find(strings.Trim(line[2].Text, `"`), file); err == nil {
				if r.Include(line[2], included); !seen[included] && depth < MaxDepth {
					read(included, depth+1)
				}
			}
		}
	}
	read(file, 0)
}
