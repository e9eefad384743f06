//go:build race

package pool

// memoryFactor leaves room for the race detector's shadow memory.
const memoryFactor = 5
