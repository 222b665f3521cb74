package cpp

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"whorl.example/whorl/internal/source"
)

// A scanner splits one file into tokens. It refuses nothing but an unclosed
// comment, because a skipped group may hold any text.
type scanner struct {
	files *source.Set
	file  *source.File
	at    int
	// opensLine and spacing describe the blanks that were skipped last.
	opensLine bool
	spacing   Spacing
}

func newScanner(files *source.Set, file *source.File) *scanner {
	return &scanner{files: files, file: file, opensLine: true, spacing: LineBreak}
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isWordByte(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' || isDigit(c) || c == '_' }

func isLineEnd(c byte) bool { return c == '\n' || c == '\r' }

// isPair tells whether two bytes make one operator.
func isPair(first, second byte) bool {
	switch first {
	case '<', '>', '!':
		return second == first || second == '='
	case '-':
		return second == first || second == '>'
	case '+', '=', '&', '|', '?', ':', '.', '#':
		return second == first
	}
	return false
}

// splice returns the length of the backslash and line end at offset, or zero.
func (s *scanner) splice(offset int) int {
	text := s.file.Text[offset:]
	if text == "" || text[0] != '\\' {
		return 0
	}
	rest := strings.TrimLeft(text[1:], " \t")
	switch {
	case strings.HasPrefix(rest, "\r\n"):
		return len(text) - len(rest) + 2
	case rest != "" && isLineEnd(rest[0]):
		return len(text) - len(rest) + 1
	}
	return 0
}

// skipBlanks moves to the next token.
func (s *scanner) skipBlanks() {
	text := s.file.Text
	for s.at < len(text) {
		switch c := text[s.at]; {
		case c == ' ' || c == '\t' || c == '\f' || c == '\v':
			s.at++
			s.spacing = max(s.spacing, Space)
		case isLineEnd(c):
			s.at++
			s.spacing, s.opensLine = LineBreak, true
		case c == '\\' && s.splice(s.at) > 0:
			s.at += s.splice(s.at)
		case c == '/' && strings.HasPrefix(text[s.at:], "//"):
			for s.at < len(text) && !isLineEnd(text[s.at]) {
				s.at += max(s.splice(s.at), 1)
			}
		case c == '/' && strings.HasPrefix(text[s.at:], "/*"):
			comment, _, closed := strings.Cut(text[s.at+2:], "*/")
			if !closed {
				s.files.Fail(s.file.Pos(s.at), "this comment is never closed")
			}
			s.at += len(comment) + len("/**/")
			s.spacing = max(s.spacing, Space)
			if strings.ContainsAny(comment, "\r\n") {
				s.spacing = LineBreak
			}
		case c == '*' && closesNoComment(text[s.at:]):
			s.at += len("*/")
			s.spacing = max(s.spacing, Space)
		case c < utf8.RuneSelf:
			return
		default: // Text from a page or a slide has spaces of other widths.
			char, size := utf8.DecodeRuneInString(text[s.at:])
			if !unicode.Is(unicode.Zs, char) {
				return
			}
			s.at += size
			s.spacing = max(s.spacing, Space)
		}
	}
}

// closesNoComment tells whether text starts with a spare "*/", which Spin ignores.
func closesNoComment(text string) bool {
	return strings.HasPrefix(text, "*/") && !strings.HasPrefix(text, "*/*") && !strings.HasPrefix(text, "*//")
}

// next returns the next token, and EOF for ever after the last.
func (s *scanner) next() Token {
	s.skipBlanks()
	text, start := s.file.Text, s.at
	token := Token{Origin: s.file.Pos(start), Spacing: s.spacing, opensLine: s.opensLine}
	s.spacing, s.opensLine = Adjacent, false
	switch {
	case start == len(text):
	case isWordByte(text[start]):
		token.Kind, token.Text = Name, s.word()
		if isDigit(text[start]) {
			token.Kind = Number
		}
	case text[start] == '"' || text[start] == '\'':
		token.Kind, token.Text = s.quoted()
	default:
		token.Kind = s.symbol()
		token.Text = text[start:s.at]
	}
	token.Span = source.Span{Start: token.Origin, End: s.file.Pos(s.at)}
	return token
}

// restOfLine returns the tokens up to the end of the line.
func (s *scanner) restOfLine() []Token {
	var tokens []Token
	for s.skipBlanks(); !s.opensLine && s.at < len(s.file.Text); s.skipBlanks() {
		if len(tokens) == MaxTokens {
			s.files.Fail(s.file.Pos(s.at), "this line is longer than the limit of %d tokens", MaxTokens)
		}
		tokens = append(tokens, s.next())
	}
	return tokens
}

func (s *scanner) word() string {
	text, start := s.file.Text, s.at
	var joined []byte
	for {
		for s.at < len(text) && isWordByte(text[s.at]) {
			s.at++
		}
		after := s.at + s.splice(s.at)
		if after == len(text) || !isWordByte(text[after]) {
			return joinedText(joined, text[start:s.at])
		}
		joined = append(joined, text[start:s.at]...)
		start, s.at = after, after
	}
}

// quoted reads a string or a character. An unclosed one takes the rest of its line.
func (s *scanner) quoted() (Kind, string) {
	text, start := s.file.Text, s.at
	quote, kind, escaped := text[start], Stray, false
	var joined []byte
	for s.at++; kind == Stray && s.at < len(text) && !isLineEnd(text[s.at]); {
		if length := s.splice(s.at); length > 0 {
			joined = append(joined, text[start:s.at]...)
			s.at += length
			start = s.at
			continue
		}
		if text[s.at] == quote && !escaped {
			kind = String
			if quote == '\'' {
				kind = Char
			}
		}
		escaped = !escaped && text[s.at] == '\\'
		s.at++
	}
	return kind, joinedText(joined, text[start:s.at])
}

// joinedText completes a token with its part on the last of its lines.
func joinedText(earlier []byte, last string) string {
	if earlier == nil {
		return last
	}
	return string(earlier) + last
}

func (s *scanner) symbol() Kind {
	rest := s.file.Text[s.at:]
	switch {
	case strings.HasPrefix(rest, "..."):
		s.at += 3
	case len(rest) > 1 && isPair(rest[0], rest[1]):
		s.at += 2
	case strings.IndexByte("(){}[];,.:=<>!?+-*/%&|^~@#\\", rest[0]) >= 0:
		s.at++
	default:
		_, size := utf8.DecodeRuneInString(rest)
		s.at += size
		return Stray
	}
	return Operator
}
