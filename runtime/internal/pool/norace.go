//go:build !race

package pool

const memoryFactor = 1
