package spin

import (
	"reflect"
	"testing"
)

func TestParse(t *testing.T) {
	const sizes = "      148 states, stored (150 visited)\n      268 transitions (= stored+matched)\n"
	for output, want := range map[string]Answer{
		sizes: {States: 148, Transitions: 268, Complete: true},
		"1.2345678e+08 states, stored\n4.5e+08 transitions\n": {States: 123456780, Transitions: 450000000, Complete: true},
		"error: max search depth too small\n" + sizes:         {States: 148, Transitions: 268},
		"pan: ltl formula f\npan:1: acceptance cycle (at depth 28)\nWarning: Search not completed\n" + sizes: {
			States: 148, Transitions: 268, Findings: []Finding{Cycle},
		},
		"pan:1: invalid end state\npan:2: assertion violated - invalid array index\npan:9: invalid end state\npan:10: assertion violated x\n" + sizes: {
			States: 148, Transitions: 268, Findings: []Finding{Deadlock, Fault, Assertion}, Complete: true,
		},
	} {
		want.Output = output
		if got, err := Parse(output); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, %v; want %+v", got, err, want)
		}
	}
	if _, err := Parse("error: proctype 'P' has unconditional self-loop\n"); err == nil {
		t.Error("output without a summary passes for an answer")
	}
}
