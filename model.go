package whorl

import (
	"context"
	"fmt"
	"strings"

	"whorl.example/whorl/internal/lang/promela"
	"whorl.example/whorl/internal/model"
	"whorl.example/whorl/internal/verify"
)

// A Model is a system and its properties. It may be checked many times, and
// from several goroutines at once.
type Model struct{ core *model.Model }

// Load reads the model at path. If it is refused, the error is a *Diagnostic.
func Load(path string, options LoadOptions) (*Model, error) {
	if options.Language != "" && !strings.EqualFold(options.Language, "promela") {
		return nil, fmt.Errorf("the language %q is not known; Whorl reads promela", options.Language)
	}
	core, err := promela.Load(path, promela.Options{Defines: options.Defines, Formulas: options.Formulas, Reach: options.Reach})
	if err != nil {
		return nil, err
	}
	return &Model{core}, nil
}

// Warnings returns what is allowed in the model's text but almost surely a slip.
func (m *Model) Warnings() []*Diagnostic { return m.core.Warnings }

// Check gives each check its verdict. A search that cannot finish is no error:
// its checks are Inconclusive, with the reason.
func (m *Model) Check(ctx context.Context, options Options) (*Report, error) {
	return verify.Check(ctx, m.core, options)
}

// Count measures the state space.
func (m *Model) Count(ctx context.Context, options Options) (*Count, error) {
	return verify.Count(ctx, m.core, options)
}
