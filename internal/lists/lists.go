// Package lists has the steps on slices that the standard library lacks. None changes its arguments.
package lists

import (
	"cmp"
	"slices"
)

// Every reports whether holds is true of all the items.
func Every[T any](items []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !holds(item) })
}

// Filter returns the items of which holds is true, or nil.
func Filter[T any](items []T, holds func(T) bool) []T {
	var found []T
	for _, item := range items {
		if holds(item) {
			found = append(found, item)
		}
	}
	return found
}

// Map returns what f gives for each item.
func Map[T, U any](items []T, f func(T) U) []U {
	results := make([]U, len(items))
	for i, item := range items {
		results[i] = f(item)
	}
	return results
}

// Set returns a map that has true for each item.
func Set[T comparable](items []T) map[T]bool {
	set := make(map[T]bool, len(items))
	for _, item := range items {
		set[item] = true
	}
	return set
}

// Without returns the items that are not among others.
func Without[T comparable](items, others []T) []T {
	isOther := Set(others)
	return Filter(items, func(item T) bool { return !isOther[item] })
}

// SameSet reports whether two lists, in which no item is repeated, differ at most in order.
func SameSet[T comparable](a, b []T) bool { return len(a) == len(b) && len(Without(a, b)) == 0 }

// Partition returns the items that share a key, in the order of each key's first item.
func Partition[T any, K comparable](items []T, key func(T) K) [][]T {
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

// Distinct returns the items in order, each once.
func Distinct[T cmp.Ordered](items []T) []T {
	return slices.Compact(slices.Sorted(slices.Values(items)))
}

// Cycle returns the first way from a node back to itself, with that node at both ends, or nil.
func Cycle[T comparable](nodes []T, next func(T) []T) []T {
	isFinished := map[T]bool{} // false while the nodes below it are searched
	var trail []T
	var search func(node T) []T
	search = func(node T) []T {
		finished, isMet := isFinished[node]
		if finished {
			return nil
		}
		if isMet {
			return append(trail[slices.Index(trail, node):], node)
		}
		isFinished[node] = false
		trail = append(trail, node)
		for _, below := range next(node) {
			if cycle := search(below); cycle != nil {
				return cycle
			}
		}
		trail = trail[:len(trail)-1]
		isFinished[node] = true
		return nil
	}
	for _, node := range nodes {
		if cycle := search(node); cycle != nil {
			return cycle
		}
	}
	return nil
}
