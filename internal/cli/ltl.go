package cli

import (
	"github.com/spf13/cobra"

	"whorl.example/whorl"
)

func (a *app) ltlCommand() *cobra.Command {
	formats := []string{"never", "hoa", "dot"}
	format := formats[0]
	command := &cobra.Command{
		Use:   "ltl FORMULA",
		Short: "Translate an LTL formula to an automaton",
		Long: `Print a Büchi automaton that accepts the runs on which the formula is true.
A never claim describes bad runs, so negate a requirement to get its claim.`,
		Example: `  whorl ltl '!([] (asked -> <> answered))'
  whorl ltl 'p U q' --format dot`,
		Args:              oneArgument("formula"),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(command *cobra.Command, args []string) error {
			return whorl.TranslateLTL(command.Context(), a.console, args[0], format)
		},
	}
	choiceFlag(command, "format", "print the automaton in `FORMAT`", formats, func(index int) { format = formats[index] })
	return command
}
