package cli

import (
	"errors"
	"io"

	"github.com/spf13/cobra"

	"whorl.example/whorl"
	"whorl.example/whorl/internal/report"
	"whorl.example/whorl/internal/safefile"
)

// findingsFlags let a command that takes a model write what it finds for a CI
// system. A refused model is a finding too.
func (a *app) findingsFlags(command *cobra.Command) {
	formats := []struct {
		flag, usage, path string
		encode            func(report.Findings) (string, error)
	}{
		{flag: "sarif", usage: "write the findings to `FILE` as SARIF 2.1.0", encode: report.Findings.SARIF},
		{flag: "junit", usage: "write the findings to `FILE` as JUnit XML", encode: report.Findings.JUnit},
	}
	for i, format := range formats {
		command.Flags().StringVar(&formats[i].path, format.flag, "", format.usage)
	}
	run := command.RunE
	command.RunE = func(command *cobra.Command, args []string) error {
		for _, format := range formats {
			if err := spareModel(format.path, args[0]); err != nil {
				return err
			}
		}
		err := run(command, args)
		refusal, refused := errors.AsType[*whorl.Diagnostic](err)
		if err != nil && !refused {
			return err
		}
		findings := report.Findings{Model: args[0], Version: command.Root().Version, Refusal: refusal, Warnings: a.warnings, Report: a.checked}
		for _, format := range formats {
			if format.path == "" {
				continue
			}
			failure := safefile.Write(format.path, func(w io.Writer) error {
				text, err := format.encode(findings)
				if err == nil {
					_, err = io.WriteString(w, text)
				}
				return err
			})
			if a.failed == nil {
				a.failed = failure
			}
		}
		return err
	}
}
