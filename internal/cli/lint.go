package cli

import (
	"github.com/spf13/cobra"

	"whorl.example/whorl"
	"whorl.example/whorl/internal/report"
)

func (a *app) lintCommand() *cobra.Command {
	var load whorl.LoadOptions
	command := &cobra.Command{
		Use:   "lint MODEL",
		Short: "Read and analyse a model without a search",
		Long: `Read and analyse a model without a search. The exit status is 2 if the model
is refused, and otherwise 0, with or without warnings.`,
		Args: oneArgument("model"),
		RunE: func(_ *cobra.Command, args []string) error {
			if _, err := a.load(args[0], load); err != nil || !a.json {
				return err
			}
			return a.printJSON(report.NewLint(a.warnings))
		},
	}
	a.modelFlags(command, &load)
	propertyFlags(command, &load)
	return command
}

// load reads a model and gives its warnings.
func (a *app) load(path string, options whorl.LoadOptions) (*whorl.Model, error) {
	model, err := whorl.Load(path, options)
	if err == nil {
		a.warn(model.Warnings())
	}
	return model, err
}
