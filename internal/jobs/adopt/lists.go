package adopt

import "slices"

func every[T any](items []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !holds(item) })
}

func filter[T any](items []T, holds func(T) bool) []T {
	var found []T
	for _, item := range items {
		if holds(item) {
			found = append(found, item)
		}
	}
	return found
}
