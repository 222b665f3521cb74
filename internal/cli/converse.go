package cli

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"

	"whorl.example/whorl"
)

const conversationHelp = `
  NUMBER     take that step
  Enter      take a step at random
  run [N]    take N steps at random, or 10
  undo [N]   take back N steps, or one
  state      show the variables, the channels and where each process is
  trace      show the run so far
  quit       end the run here
A first letter is enough.
`

// A conversation is an interactive simulation.
type conversation struct {
	*app
	simulator *whorl.Simulator
	steps     []whorl.Step
	// seed is that of the next random stretch.
	seed uint64
}

// converse lets the user choose the steps, after those of the guide if there is one.
func (a *app) converse(ctx context.Context, model *whorl.Model, options whorl.SimulateOptions, input io.Reader) error {
	simulator, err := model.NewSimulator(ctx)
	if err != nil {
		return err
	}
	defer simulator.Close()
	c := &conversation{app: a, simulator: simulator, seed: options.Seed}
	if options.Guide != nil {
		if err = c.run(options); err != nil {
			return err
		}
	}
	lines := bufio.NewScanner(input)
	for a.failed == nil {
		choices, err := c.offer()
		if err != nil {
			return err
		}
		for moved := false; !moved; {
			a.print(fmt.Sprintf("\nafter step %d (a number, run, undo, state, trace, quit or help)> ", len(c.steps)))
			if !lines.Scan() {
				a.print("\n")
				return lines.Err()
			}
			word, rest, _ := strings.Cut(strings.ToLower(strings.TrimSpace(lines.Text())), " ")
			if abbreviates(word, "quit") {
				return nil
			}
			if moved, err = c.obey(word, strings.TrimSpace(rest), choices); err != nil {
				return err
			}
		}
	}
	return nil
}

func abbreviates(word, command string) bool { return word != "" && strings.HasPrefix(command, word) }

// offer shows how the run has ended, if it has, and counts the steps that are possible.
func (c *conversation) offer() (int, error) {
	run, err := c.simulator.Outcome()
	if err != nil {
		return 0, err
	}
	if c.status = exitHolds; run.Outcome.Wrong() {
		c.status = exitViolated
	}
	if run.Outcome != whorl.Stopped {
		c.print(c.results.style.Outcome(run))
	}
	choices, err := c.simulator.Choices()
	c.print(c.results.style.Choices(choices))
	return len(choices), err
}

// obey carries out a command, and reports whether the run may be elsewhere now.
func (c *conversation) obey(word, argument string, choices int) (moved bool, err error) {
	count, countErr := strconv.Atoi(argument)
	switch pick, pickErr := strconv.Atoi(word); {
	case argument != "" && (countErr != nil || count < 1 || pickErr == nil):
		c.print(conversationHelp)
	case pickErr == nil && (pick < 1 || pick > choices):
		c.print(fmt.Sprintf("there is no step %d to pick\n", pick))
	case pickErr == nil:
		step, err := c.simulator.Take(pick - 1)
		if err == nil {
			c.show([]whorl.Step{step})
		}
		return true, err
	case word == "":
		return true, c.wander(1)
	case abbreviates(word, "run"):
		return true, c.wander(cmp.Or(count, 10))
	case abbreviates(word, "undo"):
		err = c.simulator.Undo(cmp.Or(count, 1))
		c.steps = c.steps[:c.simulator.Len()]
		return true, err
	case abbreviates(word, "state"):
		c.print(c.results.style.Moment(c.simulator.State(), c.simulator.Places()))
	case abbreviates(word, "trace"):
		c.print(c.results.style.Steps(c.steps, 0))
	default:
		c.print(conversationHelp)
	}
	return false, nil
}

func (c *conversation) wander(steps int) error {
	c.seed++
	return c.run(whorl.SimulateOptions{Seed: c.seed, Steps: steps})
}

func (c *conversation) run(options whorl.SimulateOptions) error {
	run, err := c.simulator.Run(options)
	if err == nil {
		c.show(run.Steps)
		c.warn(run.Warnings)
	}
	return err
}

func (c *conversation) show(steps []whorl.Step) {
	c.print(c.results.style.Steps(steps, len(c.steps)))
	c.steps = append(c.steps, steps...)
}
