package cli

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"whorl.example/whorl"
	"whorl.example/whorl/internal/report"
)

func (a *app) replayCommand() *cobra.Command {
	var (
		filter  report.Filter
		model   string
		defines []string
	)
	command := &cobra.Command{
		Use:   "replay FILE",
		Short: "Show a saved counterexample again, as a table or a chart",
		Long: `Show a trace file that "whorl check --trace DIR" has saved. The file is shown
whole without the model, with a warning if the model has changed since.`,
		Example: `  whorl replay traces/model.deadlock.json
  whorl replay traces/model.deadlock.json --process Sender --variable window
  whorl replay traces/model.deadlock.json --chart svg > deadlock.svg`,
		Args: oneArgument("trace file"),
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringArrayVar(&filter.Processes, "process", nil, "show only the steps of `PROCESS`: a name, a pid or Name[pid] (repeatable)")
	flags.StringArrayVar(&filter.Variables, "variable", nil, "show only the steps that change the variable or use the channel `NAME` (repeatable)")
	a.chartFlag(command)
	flags.BoolVar(&a.results.style.FullTrace, "full-trace", false, "show all of a long trace")
	flags.StringVar(&model, "model", "", "compare the trace's model with the one at `PATH` (default: where it was)")
	flags.StringArrayVarP(&defines, "define", "D", nil, "compare the trace's macros with `NAME[=VALUE]` (repeatable)")

	command.RunE = func(_ *cobra.Command, args []string) error {
		saved, err := whorl.ReadTrace(args[0])
		if err != nil {
			return err
		}
		if len(filter.Processes)+len(filter.Variables) > 0 {
			if err := filter.Validate(saved.Trace); err != nil {
				return err
			}
			a.results.style.Filter = &filter
		}
		if a.chart != nil {
			a.print(a.results.style.Chart(saved.AsCheck(), *a.chart))
		} else {
			a.print(a.results.style.Trace(saved.AsCheck()) + a.results.style.Notes(saved.Notes))
		}
		if defines == nil {
			defines = saved.Defines
		}
		a.warnOfChanges(saved.ChangesIn(cmp.Or(model, saved.Model), defines))
		return nil
	}
	return command
}

func (a *app) warnOfChanges(changes []string) {
	if len(changes) > 0 {
		a.warn([]*whorl.Diagnostic{{
			Message: "the model is not the one that made this trace: " + strings.Join(changes, "; "),
			Hint:    "the steps and their lines are those of the model as it was; check it again, or if it has moved, give its --model",
		}})
	}
}

// chartFlag adds --chart. Without it, a terminal gets the text charts that fit.
func (a *app) chartFlag(command *cobra.Command) {
	if a.results.terminalWidth != nil {
		a.results.style.Charts = report.FittingCharts
	}
	choices := append([]string{"auto", "none"}, report.ChartFormats...)
	choiceFlag(command, "chart", "draw a message sequence chart in `FORMAT`", choices, func(index int) {
		switch a.chart = nil; choices[index] {
		case "auto":
		case "none":
			a.results.style.Charts = report.NoCharts
		default:
			a.chart, a.results.style.Charts = new(report.ChartFormat(index-2)), report.AllCharts
		}
	})
}
