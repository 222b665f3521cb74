package cli

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"
	"time"
)

var errInterrupted = errors.New("interrupted")

// echoTime is how long a repeated signal counts as the same one: timeout(1)
// and the like signal both the process and its group.
const echoTime = 200 * time.Millisecond

// interruptible returns a context that Ctrl-C or SIGTERM cancels, so that a
// search ends with what it has found. A second signal ends the process.
func interruptible(parent context.Context) (context.Context, context.CancelCauseFunc) {
	ctx, cancel := context.WithCancelCause(parent)
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		defer signal.Stop(signals)
		select {
		case <-signals:
			cancel(errInterrupted)
			time.Sleep(echoTime)
		case <-ctx.Done():
		}
	}()
	return ctx, cancel
}
