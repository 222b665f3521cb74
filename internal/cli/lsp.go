package cli

import (
	"github.com/spf13/cobra"

	"whorl.example/whorl/internal/lsp"
)

// exitAbandoned is the protocol's status for an exit without a shutdown.
const exitAbandoned = 1

func (a *app) lspCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "lsp",
		Short: "Serve an editor: diagnostics, definitions, references, hover and outline",
		Long: `Speak the Language Server Protocol on stdin and stdout. An editor starts this
command; docs/editor.md has the set-up.`,
		Args: cobra.NoArgs,
		Run: func(command *cobra.Command, _ []string) {
			if err := lsp.Serve(command.Context(), command.InOrStdin(), a.results); err != nil {
				a.tell(a.errors.style.Failure(err))
				a.status = exitAbandoned
			}
		},
	}
	command.Flags().Bool("stdio", true, "changes nothing; some editors pass it")
	return command
}
