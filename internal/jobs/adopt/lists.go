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

func setOf[T comparable](items []T) map[T]bool {
	set := make(map[T]bool, len(items))
	for _, item := range items {
		set[item] = true
	}
	return set
}

func without[T comparable](items, others []T) []T {
	isOther := setOf(others)
	return filter(items, func(item T) bool { return !isOther[item] })
}

// sameSet compares lists in which no item is repeated.
func sameSet[T comparable](a, b []T) bool { return len(a) == len(b) && len(without(a, b)) == 0 }

// partition returns the items that share a key, in the order of each key's first item.
func partition[T any, K comparable](items []T, key func(T) K) [][]T {
	var parts [][]T
	places := map[K]int{}
	for _, item := range items {
		k := key(item)
		place, isKnown := places[k]
		if !isKnown {
			place = len(parts)
			places[k] = place
			parts = append(parts, nil)
		}
		parts[place] = append(parts[place], item)
	}
	return parts
}
