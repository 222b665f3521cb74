package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"whorl.example/whorl"
	"whorl.example/whorl/internal/safefile"
)

func (a *app) drawCommand() *cobra.Command {
	var options whorl.DrawOptions
	var output string
	command := &cobra.Command{
		Use:   "draw MODEL",
		Short: "Draw each process's state machine, or who talks to whom",
		Example: `  whorl draw model.pml -o machines.svg
  whorl draw model.pml --view talk --format dot`,
	}
	a.takeModel(command, func(_ context.Context, model *whorl.Model) error {
		if output == "" {
			return model.Draw(a.console, options)
		}
		var picture strings.Builder
		if err := model.Draw(&picture, options); err != nil {
			return err
		}
		return safefile.Write(output, func(w io.Writer) error {
			_, err := io.WriteString(w, picture.String())
			return err
		})
	})
	flags := command.Flags()
	flags.Lookup("json").Hidden = true
	choiceFlag(command, "view", "draw the `VIEW`", []string{"machines", "talk"}, func(index int) { options.Talk = index == 1 })
	flags.StringArrayVar(&options.Processes, "process", nil, "draw only the machine of the process or claim `NAME` (repeatable)")
	choiceFlag(command, "format", "write the `FORMAT`", []string{"svg", "dot"}, func(index int) { options.DOT = index == 1 })
	flags.StringVarP(&output, "output", "o", "", "write to `FILE`, in the format of its extension (default: stdout)")
	command.PreRunE = func(_ *cobra.Command, args []string) error {
		switch extension := strings.ToLower(filepath.Ext(output)); {
		case a.json:
			return errors.New("draw has no JSON; --format is svg or dot")
		case flags.Changed("format") || extension == "" || extension == ".svg":
		case extension == ".dot" || extension == ".gv":
			options.DOT = true
		default:
			return fmt.Errorf("draw writes .svg or .dot, not %s; --format overrides the extension", extension)
		}
		return spareModel(output, args[0])
	}
	return command
}

// spareModel refuses to write over the model.
func spareModel(output, model string) error {
	written, err := os.Stat(output)
	if read, readErr := os.Stat(model); err == nil && readErr == nil && os.SameFile(written, read) {
		return fmt.Errorf("%s is the model, so it is not written over", output)
	}
	return nil
}
