package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"whorl.example/whorl/internal/oracle/spin"
)

// patience ends a search that a missed reduction would leave running for hours.
const patience = "90s"

// runWhorl measures Whorl as a whole process. Every row's checks hold, and
// Whorl's exit status is 0 only then.
func (b bench) runWhorl(ctx context.Context, r row, arguments string) (measurement, error) {
	command := slices.Concat([]string{b.whorl}, strings.Fields(arguments), r.defines(), []string{"--json", "--timeout", patience, b.path(r)})
	if r.formula != "" {
		command = append(command, "--only", "ltl:"+r.formula)
	}
	if b.workers != 0 {
		command = append(command, "--workers", strconv.Itoa(b.workers))
	}
	measured, output, err := b.measure(ctx, b.folder, command)
	if err != nil {
		return measurement{}, err
	}
	var document struct {
		States uint64
		Checks []struct{ States uint64 }
	}
	err = json.Unmarshal(output, &document)
	measured.states = document.States
	for _, check := range document.Checks {
		measured.states = max(measured.states, check.States)
	}
	return measured, err
}

// spinFlags are the flags of the three stages of a search with Spin.
type spinFlags struct {
	generate []string
	gcc, pan string
}

// runPan builds Spin's verifier, and measures its search alone.
func (b bench) runPan(ctx context.Context, r row, flags spinFlags) (measurement, error) {
	folder, err := os.MkdirTemp(b.folder, "spin")
	if err != nil {
		return measurement{}, err
	}
	source, err := spin.Generate(ctx, folder, b.path(r), slices.Concat(r.defines(), flags.generate)...)
	if err != nil {
		return measurement{}, err
	}
	verifier, err := source.Compile(ctx, strings.Fields("-O2 -DMEMLIM=12000 "+flags.gcc)...)
	if err != nil {
		return measurement{}, err
	}
	arguments := strings.Fields(fmt.Sprintf("-m%d -w%d %s", r.depth, r.hashBits, flags.pan))
	if r.formula != "" {
		arguments = append(arguments, "-N", r.formula)
	}
	pan := verifier.Command(ctx, arguments...)
	return b.measureSpin(ctx, pan.Dir, pan.Args)
}

// runSpin measures spin -run as a whole, with its compiler.
func (b bench) runSpin(ctx context.Context, r row) (measurement, error) {
	return b.measureSpin(ctx, b.folder, slices.Concat([]string{"spin"}, r.defines(), []string{"-run", b.path(r)}))
}

// measureSpin measures a command that runs pan, whose search must end with no error.
func (b bench) measureSpin(ctx context.Context, folder string, command []string) (measurement, error) {
	measured, output, err := b.measure(ctx, folder, command)
	if err != nil {
		return measurement{}, err
	}
	answer, err := spin.Parse(string(output))
	if err != nil {
		return measurement{}, err
	}
	if !answer.Complete || len(answer.Findings) > 0 {
		return measurement{}, fmt.Errorf("pan found an error or did not finish:\n%.2000s", output)
	}
	measured.states = answer.States
	return measured, nil
}
