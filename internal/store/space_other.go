//go:build !linux

package store

import "math"

func addressSpaceLeft() uint64 { return math.MaxUint64 }
