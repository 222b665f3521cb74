package random

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func generate(seed uint64, options Options) *Model {
	return Generate(rand.New(rand.NewPCG(seed, 0)), options)
}

func TestASeedRepeatsItsModel(t *testing.T) {
	for seed := range uint64(100) {
		first, second := generate(seed, Options{}), generate(seed, Options{})
		if first.Text != second.Text || first.Formula(true) != second.Formula(true) {
			t.Fatalf("seed %d gives two models:\n%s\n%s", seed, first.Text, second.Text)
		}
	}
}

func TestEachFeatureAppearsUnlessRefused(t *testing.T) {
	for _, feature := range slices.Concat(common, optional, []Feature{Fault, AcceptLabel, ProgressLabel, Endless, Ticker}) {
		appears := func(options Options) bool {
			for seed := range uint64(50) {
				model := generate(seed, options)
				model.Formula(false)
				if slices.Contains(model.Features(), feature) {
					return true
				}
			}
			return false
		}
		if !appears(Options{With: []Feature{feature}}) {
			t.Errorf("%s never appears", feature)
		}
		if appears(Options{Without: []Feature{feature}}) {
			t.Errorf("%s appears though it is refused", feature)
		}
	}
}
