package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"whorl.example/whorl"
	"whorl.example/whorl/internal/report"
)

func (a *app) spinCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "spin [FLAGS] [-run FLAGS] MODEL",
		Short: "Take Spin's command line, and print the lines that scripts read",
		Long: `Take a command line of Spin. The exit status is Whorl's.

Before -run:  -DNAME[=VALUE], -f FORMULA, -V
To simulate:  -nSEED, -uSTEPS, -h, -i, -p, -g, -l, -s, -r, -b, -T
To replay:    -t[N], -k FILE, with the trails of whorl spin -run
After -run or -search:
              -a, -l, -f, -ltl NAME, -N NAME, -E, -A, -cN, -e, -safety, -noclaim,
              -noreduce, -bfs, -bitstate, -hc, and their -D forms, -DMEMLIM=MB,
              -DNCORE=N; -mN, -wN and other sizes are taken and not needed`,
		Example: `  whorl spin -DN=3 -run -a -f -ltl served model.pml
  whorl spin -t -p model.pml`,
		DisableFlagParsing:    true,
		DisableFlagsInUseLine: true,
		RunE: func(command *cobra.Command, args []string) error {
			if slices.Contains(args, "--help") || slices.Contains(args, "--") {
				return command.Help()
			}
			line, err := parseSpinLine(args)
			if err != nil {
				return err
			}
			return a.spin(command, line)
		},
	}
}

func (a *app) spin(command *cobra.Command, line *spinLine) (err error) {
	ctx := command.Context()
	switch {
	case line.version:
		a.print("Whorl " + command.Root().Version + ", with the command line of Spin 6\n")
		return nil
	case line.model == "":
		return whorl.TranslateLTL(ctx, a.console, line.formula, "never")
	case line.formula != "":
		// Spin makes the formula itself the claim, so it describes the bad runs.
		line.load.Formulas = []string{"!(" + line.formula + ")"}
	}
	if line.guided {
		trail := cmp.Or(line.trailFile, line.trail(line.trailNumber))
		if line.simulation.Guide, err = a.readGuide(trail, line.model, &line.load); err != nil {
			return fmt.Errorf("%w; -t follows only the trails of `whorl spin -run`", err)
		}
	}
	model, err := whorl.Load(line.model, line.load)
	if err != nil {
		return err
	}
	switch a.warn(model.Warnings()); {
	case line.searches:
		return a.spinSearch(ctx, model, line)
	case line.interactive:
		return a.converse(ctx, model, line.simulation, command.InOrStdin())
	}
	return a.spinSimulate(ctx, model, line)
}

// trail names a trail as Spin does, in the working folder.
func (s *spinLine) trail(number string) string { return filepath.Base(s.model) + number + ".trail" }

// checks picks those that Spin would make, from the ones that the model has.
func (s *spinLine) checks(own []string) (only []string) {
	claim := ""
	switch first := slices.IndexFunc(own, func(name string) bool { return strings.HasPrefix(name, "ltl:") }); {
	case s.progress:
		claim = "progress"
	case s.noClaim:
	case s.claim != "":
		claim = "ltl:" + s.claim
	case s.formula != "":
		claim = "query:1"
	case first >= 0:
		claim = own[first]
	}
	for name, wanted := range map[string]bool{
		"assertions": !s.noAssertions,
		"deadlock":   !s.noDeadlock && claim == "",
		"trace":      slices.Contains(own, "trace"),
		"acceptance": slices.Contains(own, "acceptance") && !s.progress && !s.safety && (s.acceptance || s.search.Method != whorl.BreadthFirst),
	} {
		if wanted {
			only = append(only, name)
		}
	}
	if claim != "" {
		only = append(only, claim)
	}
	return only
}

var errEnoughErrors = errors.New("stopped at the first error")

func (a *app) spinSearch(ctx context.Context, model *whorl.Model, line *spinLine) error {
	ctx, cancel := interruptible(ctx)
	defer cancel(nil)
	options := line.search
	options.Only, options.OnProgress = line.checks(model.Checks()), a.showProgress
	options.OnVerdict = func(check whorl.Check) {
		if check.Verdict == whorl.Violated && options.Errors == 1 {
			cancel(errEnoughErrors)
		}
	}
	checked, err := searchOrCount(ctx, model, options)
	if err != nil {
		return err
	}
	a.status = exitOfVerdict[checked.Verdict()]
	a.warn(checked.Warnings)
	found := report.SpinErrors(checked, options.Errors)
	for i, check := range found {
		a.print(report.SpinError(i+1, check))
		trail := line.trail("")
		if line.everyTrail {
			trail = line.trail(fmt.Sprint(i + 1))
		} else if i > 0 {
			continue
		}
		// The verdict is printed even where nothing can be written.
		if failure := whorl.WriteTrace(trail, model.SaveTrace(check, check.Trace)); failure != nil {
			err = failure
		} else {
			a.print(report.Printed("pan: wrote " + trail + "\n"))
		}
	}
	a.print(report.SpinSummary(checked, found, len(found) == options.Errors))
	return err
}

// searchOrCount only counts if the flags leave nothing to check.
func searchOrCount(ctx context.Context, model *whorl.Model, options whorl.Options) (*whorl.Report, error) {
	if len(options.Only) > 0 {
		return model.Check(ctx, options)
	}
	count, err := model.Count(ctx, options)
	if err != nil {
		return nil, err
	}
	counted := whorl.Check{Name: "all states seen", Size: count.Size, Reason: count.Reason}
	if count.Complete {
		counted.Verdict = whorl.Holds
	}
	return &whorl.Report{Checks: []whorl.Check{counted}, Seconds: count.Seconds}, nil
}

func (a *app) spinSimulate(ctx context.Context, model *whorl.Model, line *spinLine) error {
	options, taken := line.simulation, 0
	markCycle := func() {
		if guide := options.Guide; guide != nil && guide.Loop != nil && *guide.Loop == taken {
			a.print(report.SpinCycle)
		}
	}
	options.OnStep = func(step whorl.Step) error {
		markCycle()
		taken++
		if text := line.view.Step(taken, step); text != "" {
			a.print(text)
		}
		return a.failed
	}
	run, err := a.runOnce(ctx, model, options)
	if err != nil {
		return err
	}
	markCycle()
	if a.print(report.SpinOutcome(run, options.Steps)); line.showSeed {
		a.print(fmt.Sprintf("seed used: %d\n", options.Seed))
	}
	return nil
}
