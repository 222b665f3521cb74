//go:build unix && !linux && !race

package store

func preferHugePages([]byte) {}
