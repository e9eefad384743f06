// Package order sorts as V8 does.
package order

import "slices"

// shortList is the length below which V8 sorts by insertion alone.
const shortList = 64

// Sort is a stable sort that always asks whether a later item is less than
// an earlier one, as V8 does. Programs often compare with `a > b ? 1 : -1`, which
// is no order at all for equal items, so their place depends on who is asked what.
func Sort[T any](items []T, less func(a, b T) bool) {
	sortHalves(items, make([]T, len(items)/2), less)
}

func sortHalves[T any](items, spare []T, less func(a, b T) bool) {
	if len(items) < shortList {
		insertionSort(items, less)
		return
	}
	middle := len(items) / 2
	sortHalves(items[:middle], spare, less)
	sortHalves(items[middle:], spare, less)
	if !less(items[middle], items[middle-1]) {
		return
	}
	left, right := spare[:copy(spare, items[:middle])], items[middle:]
	at := 0
	for ; len(left) > 0 && len(right) > 0; at++ {
		if less(right[0], left[0]) {
			items[at], right = right[0], right[1:]
		} else {
			items[at], left = left[0], left[1:]
		}
	}
	copy(items[at:], left)
}

// insertionSort extends the run that the list starts with, by binary search.
func insertionSort[T any](items []T, less func(a, b T) bool) {
	if len(items) < 2 {
		return
	}
	descending, run := less(items[1], items[0]), 2
	for run < len(items) && less(items[run], items[run-1]) == descending {
		run++
	}
	if descending {
		slices.Reverse(items[:run])
	}
	for ; run < len(items); run++ {
		item, low, high := items[run], 0, run
		for low < high {
			if middle := (low + high) / 2; less(item, items[middle]) {
				high = middle
			} else {
				low = middle + 1
			}
		}
		copy(items[low+1:run+1], items[low:run])
		items[low] = item
	}
}
