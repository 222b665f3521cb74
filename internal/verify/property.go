package verify

import (
	"context"
	"errors"
)

func (s *session) checkProperty(context.Context, []*check) error {
	return errors.New("properties of infinite runs are not checked yet")
}
