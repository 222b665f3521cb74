package cli

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"

	"whorl.example/whorl"
	"whorl.example/whorl/internal/report"
)

// A spinLine is a command line of Spin, in Whorl's terms. docs/spin.md has the table.
type spinLine struct {
	model   string
	load    whorl.LoadOptions
	formula string
	version bool

	// These are for a simulation. A guided one follows trailFile, or else the trail with a number.
	simulation                    whorl.SimulateOptions
	view                          report.SpinView
	guided, interactive, showSeed bool
	trailFile, trailNumber        string

	// These are for a search.
	searches                                 bool
	search                                   whorl.Options
	claim                                    string
	acceptance, progress, safety, everyTrail bool
	noClaim, noAssertions, noDeadlock        bool
}

// A spinFlags table has a key for each flag. At its end, " _" stands for the next
// argument, "*" for the rest of this one, and "#" for a number.
type spinFlags map[string]func(value string) error

func set[T any](target *T, value T) func(string) error {
	return func(string) error {
		*target = value
		return nil
	}
}

func keep(target *string) func(string) error {
	return into(target, func(text string) (string, error) { return text, nil })
}

func ignore(string) error { return nil }

func refuse(advice string) func(string) error {
	return func(string) error { return errors.New(advice) }
}

// spinOwn has the flags that come before -run.
func (s *spinLine) spinOwn() spinFlags {
	return spinFlags{
		"-run": set(&s.searches, true), "-search": set(&s.searches, true), "-V": set(&s.version, true),
		"-D*": func(macro string) error {
			s.load.Defines = append(s.load.Defines, macro)
			return nil
		},
		"-f _": keep(&s.formula),
		"-n#":  into(&s.simulation.Seed, parseSeed), "-u#": into(&s.simulation.Steps, parseDepth), "-h": set(&s.showSeed, true),
		"-i": set(&s.interactive, true), "-t": set(&s.guided, true), "-replay": set(&s.guided, true),
		"-t#": keep(&s.trailNumber), "-k _": keep(&s.trailFile),
		"-p": set(&s.view.Statements, true), "-g": set(&s.view.Changes, true), "-l": set(&s.view.Changes, true),
		"-s": set(&s.view.Sends, true), "-r": set(&s.view.Receives, true),
		"-b": set(&s.view.NoOutput, true), "-T": set(&s.view.NoIndent, true),
		"-B": ignore, "-v": ignore, "-w": ignore, "-o1": ignore, "-o2": ignore, "-o3": ignore, "-o4": ignore, "-o5": ignore,
		"-a":   refuse("Whorl writes no pan.c; -run searches at once"),
		"-N _": refuse("before -run it names a file with a claim; #include that file in the model"),
	}
}

// pans has the flags that come after -run, which Spin hands to its verifier and to the C compiler.
func (s *spinLine) pans() spinFlags {
	flags := spinFlags{
		"-a": set(&s.acceptance, true), "-l": set(&s.progress, true), "-f": set(&s.search.Fairness, whorl.WeakFairness),
		"-ltl _": keep(&s.claim), "-N _": keep(&s.claim),
		"-E": set(&s.noDeadlock, true), "-A": set(&s.noAssertions, true), "-e": set(&s.everyTrail, true),
		"-c#": func(count string) (err error) {
			if s.search.Errors = mostErrors; count != "0" {
				s.search.Errors, err = parseErrors(count)
			}
			return err
		},
		"-DMEMLIM=#": func(megabytes string) (err error) {
			s.search.Memory, err = parseMemory(megabytes + "M")
			return err
		},
		"-DNCORE=#": into(&s.search.Workers, parseWorkers),
		"-D*":       refuse("after -run it is for Spin's C compiler; a macro of the model goes before -run"),
	}
	for names, effect := range map[string]func(string) error{
		"-safety -DSAFETY": set(&s.safety, true), "-np -DNP": set(&s.progress, true), "-noclaim -DNOCLAIM": set(&s.noClaim, true),
		"-noreduce -DNOREDUCE":           set(&s.search.NoReduce, true),
		"-bfs -DBFS -bfspar -DBFS_PAR":   set(&s.search.Method, whorl.BreadthFirst),
		"-bitstate -bit -DBITSTATE":      set(&s.search.Method, whorl.Bitstate),
		"-hc -DHC -DHC#":                 set(&s.search.Method, whorl.HashCompaction),
		"-m# -w# -k# -n -b -i -I -O -O#": ignore,
		"-collapse -DCOLLAPSE -DMA=# -DVECTORSZ=# -DNFAIR=# -DNOFAIR -DXUSAFE -DREACH -dfspar": ignore,
	} {
		for name := range strings.FieldsSeq(names) {
			flags[name] = effect
		}
	}
	return flags
}

// find returns what an argument does and its value, and whether that is the next argument.
func (flags spinFlags) find(arg string) (effect func(string) error, value string, takesNext bool) {
	stem := strings.TrimRight(arg, "0123456789")
	switch {
	case strings.ContainsAny(arg[len(arg)-1:], "#_"):
	case flags[arg] != nil:
		return flags[arg], "", false
	case flags[arg+" _"] != nil:
		return flags[arg+" _"], "", true
	case stem != arg && flags[stem+"#"] != nil:
		return flags[stem+"#"], arg[len(stem):], false
	}
	if len(arg) > 2 {
		return flags[arg[:2]+"*"], arg[2:], false
	}
	return nil, "", false
}

func parseSpinLine(args []string) (*spinLine, error) {
	s := &spinLine{search: whorl.Options{Errors: 1}, simulation: whorl.SimulateOptions{Seed: rand.Uint64N(chosenSeeds), Steps: math.MaxInt}}
	own, pans := s.spinOwn(), s.pans()
	for i := 0; i < len(args); i++ {
		arg, flags, where := args[i], own, "before -run"
		if !strings.HasPrefix(arg, "-") {
			if s.model != "" {
				return nil, fmt.Errorf("spin takes one model, but got %q and %q", s.model, arg)
			}
			s.model = arg
			continue
		}
		if s.searches {
			flags, where = pans, "after -run"
		}
		effect, value, takesNext := flags.find(arg)
		switch {
		case effect == nil:
			return nil, fmt.Errorf("spin: the flag %s is not known %s; `whorl spin --help` lists the flags", arg, where)
		case takesNext && i+1 == len(args):
			return nil, fmt.Errorf("spin: %s needs an argument", arg)
		case takesNext:
			i++
			value = args[i]
		}
		if err := effect(value); err != nil {
			return nil, fmt.Errorf("spin: %s: %w", arg, err)
		}
	}
	s.guided = s.guided || s.trailNumber != "" || s.trailFile != ""
	switch {
	case s.model == "" && s.formula == "" && !s.version:
		return nil, errors.New("spin needs a model, or -f FORMULA")
	case s.searches && (s.guided || s.interactive):
		return nil, errors.New("spin: -run cannot go with -t, -k or -i in front of it")
	case s.progress && s.acceptance, s.safety && (s.progress || s.acceptance):
		return nil, errors.New("spin: give only one of -a, -l and -safety")
	}
	return s, nil
}

// mostErrors bounds --errors, since each takes a search.
const mostErrors = 1000

func parseErrors(text string) (int, error) {
	count, err := strconv.Atoi(text)
	if err != nil || count < 1 || count > mostErrors {
		return 0, fmt.Errorf("it must be a number from 1 to %d", mostErrors)
	}
	return count, nil
}
