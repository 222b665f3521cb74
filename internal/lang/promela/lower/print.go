package lower

import (
	"strings"

	"whorl.example/whorl/internal/lang/promela/syntax"
	"whorl.example/whorl/internal/model"
)

// longestOptions bounds the flags and the width of a conversion, and so what it prints.
const longestOptions = 4

// print splits a format at its conversions. One that is unknown or has no
// argument stays text, and a spare argument is evaluated but not shown.
func (l *lowerer) print(stmt *syntax.Print) *model.Print {
	result := &model.Print{}
	var text strings.Builder
	args := stmt.Args
	for format := stmt.Format; format != ""; {
		before, after, found := strings.Cut(format, "%")
		text.WriteString(before)
		if !found {
			break
		}
		rest := strings.TrimLeft(after, "-+ #.0123456789")
		options := after[:len(after)-len(rest)]
		rest = strings.TrimPrefix(rest, "l")
		if rest == "" || len(args) == 0 || len(options) > longestOptions || strings.IndexByte("diuxXoces", rest[0]) < 0 {
			text.WriteByte('%')
			format = strings.TrimPrefix(after, "%")
			continue
		}
		part := l.conversion(options, rest[0], args[0])
		part.Text, format, args = text.String(), rest[1:], args[1:]
		result.Parts = append(result.Parts, part)
		text.Reset()
	}
	if text.Len() > 0 {
		result.Parts = append(result.Parts, model.PrintPart{Text: text.String()})
	}
	for _, arg := range args {
		result.Parts = append(result.Parts, model.PrintPart{Arg: l.expr(arg)})
	}
	return result
}

func (l *lowerer) conversion(options string, verb byte, arg syntax.Expr) model.PrintPart {
	part := model.PrintPart{Arg: l.expr(arg), Format: "%" + options + "d", Unsigned: strings.IndexByte("uxXo", verb) >= 0}
	switch verb {
	case 'x', 'X', 'o', 'c':
		part.Format = "%" + options + string(verb)
	case 'e':
		if ref, isRef := part.Arg.(*model.Ref); isRef {
			part.Symbols = ref.Var.Type.Symbols
		} else {
			part.Symbols = l.scope.lookUp(plainName(arg)).symbols
		}
		if part.Symbols == nil {
			part.Symbols = l.symbols("")
		}
	}
	return part
}
