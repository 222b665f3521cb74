package verify

import (
	"context"
	"errors"
	"fmt"

	"whorl.example/whorl/internal/engine/cycle"
	"whorl.example/whorl/internal/engine/reach"
	"whorl.example/whorl/internal/store"
)

// explore runs a search in the way that the options ask for, and looks for
// lassos too if acceptance is not nil. A search that ends without finding all
// that it looks for, and that may have missed a state, returns an error.
func (s *session) explore(ctx context.Context, search reach.Search, acceptance *cycle.Acceptance) (*cycle.Lasso, reach.Outcome, error) {
	search.Resources = s.resources()
	if acceptance != nil {
		return cycle.Search{Search: search, Acceptance: *acceptance}.Run(ctx)
	}
	outcome, err := search.Run(ctx)
	return nil, outcome, err
}

// reason words the error that ended a search.
func (s *session) reason(err error) string {
	if errors.Is(err, store.ErrMemory) {
		return fmt.Sprintf("the memory limit of %d MiB was reached", (s.options.Memory+1<<20-1)>>20)
	}
	return fmt.Sprint(err)
}
