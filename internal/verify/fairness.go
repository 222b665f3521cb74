package verify

import (
	"maps"
	"slices"

	"whorl.example/whorl/internal/engine/cycle"
	"whorl.example/whorl/internal/model"
	"whorl.example/whorl/internal/step"
)

// fair adds the conditions of fairness to an acceptance.
func fair(acceptance cycle.Acceptance, program *step.Program, options step.Options, fairness Fairness) cycle.Acceptance {
	for pid := range program.Slots() {
		switch fairness {
		case WeakFairness:
			acceptance.Weak = append(acceptance.Weak, program.MoverMark(pid))
		case StrongFairness:
			acceptance.Strong = append(acceptance.Strong, program.MoverMark(pid))
		case NoFairness:
		}
		for choice := range options.Choices {
			acceptance.Strong = append(acceptance.Strong, program.ChoiceMark(choice, pid))
		}
	}
	return acceptance
}

// findChoices returns the edges that each of some labels is on.
func findChoices(m *model.Model, labels []string) ([]map[*model.Edge]bool, error) {
	labelled := map[string]map[*model.Edge]bool{}
	for _, process := range m.Processes {
		for _, node := range process.Nodes {
			for _, edge := range node.Edges {
				for _, label := range edge.Labels {
					if labelled[label] == nil {
						labelled[label] = map[*model.Edge]bool{}
					}
					labelled[label][edge] = true
				}
			}
		}
	}
	var choices []map[*model.Edge]bool
	for _, label := range slices.Compact(slices.Sorted(slices.Values(labels))) {
		if labelled[label] == nil {
			return nil, unknownName("statement labelled", label, slices.Sorted(maps.Keys(labelled)))
		}
		choices = append(choices, labelled[label])
	}
	return choices, nil
}
