package static

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/tf-inventory/tf-inventory/internal/address"
	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/words"
)

const (
	maxHosts  = 1_000_000
	maxValues = 2_000_000
)

var (
	withPort = sync.OnceValue(func() *regexp.Regexp {
		const label = `(?:[\pL\pN_-]|\[(?:\d+:\d+|[a-zA-Z]:[a-zA-Z])(?::\d+)?\])+`
		return regexp.MustCompile(`^(` + label + `(?:\.` + label + `)*):(\d+)$`)
	})
	bracketed = words.LazyRegexp(`^\[(.+)\]:(\d+)$`)
)

// IsEndpoint reports whether a text with colons is one host: an IPv6 address, or a host with a port.
func IsEndpoint(text string) bool {
	host, _ := cutPort(text)
	return host != text || address.IsIP(text)
}

// cutPort reads HOST:PORT and [ADDRESS]:PORT. The port is 0 if there is none.
func cutPort(pattern string) (string, int64) {
	if !strings.Contains(pattern, ":") {
		return pattern, 0
	}
	found := bracketed().FindStringSubmatch(pattern)
	if found == nil || (!address.IsIP(found[1]) && !address.IsName(found[1])) {
		found = withPort().FindStringSubmatch(pattern)
	}
	if found == nil {
		return pattern, 0
	}
	port, _ := strconv.ParseInt(found[2], 10, 64)
	return found[1], port
}

var (
	errRange   = errors.New("a range of hosts must be [FIRST:LAST] or [FIRST:LAST:STEP], with numbers or letters in order")
	errTooMany = fmt.Errorf("its ranges expand to more than the limit of %d hosts", maxHosts)

	errTooManyValues = hint.Errorf("its hosts have more than the limit of %d variables and memberships in all", maxValues).Hint("set shared variables on a group")
)

// expandRanges returns the names that web[01:03] or db-[a:c] stands for, at most room of them.
func expandRanges(pattern string, room int) ([]string, error) {
	head, rest, hasRange := strings.Cut(pattern, "[")
	if !hasRange {
		return []string{pattern}, nil
	}
	bounds, tail, isClosed := strings.Cut(rest, "]")
	if !isClosed {
		return nil, errRange
	}
	items, err := rangeItems(strings.Split(bounds, ":"), room)
	if err != nil || len(items) == 0 {
		return nil, err
	}
	tails, err := expandRanges(tail, room/len(items))
	if err != nil {
		return nil, err
	}
	names := make([]string, 0, len(items)*len(tails))
	for _, item := range items {
		for _, end := range tails {
			names = append(names, head+item+end)
		}
	}
	return names, nil
}

func rangeItems(bounds []string, room int) ([]string, error) {
	if len(bounds) == 2 {
		bounds = append(bounds, "1")
	}
	if len(bounds) != 3 {
		return nil, errRange
	}
	first, last, spell, isRange := rangeEnds(bounds[0], bounds[1])
	step, err := strconv.ParseUint(bounds[2], 10, 31)
	if !isRange || err != nil || step == 0 {
		return nil, errRange
	}
	if (last-first)/int(step) >= room {
		return nil, errTooMany
	}
	var items []string
	for n := first; n <= last; n += int(step) {
		items = append(items, spell(n))
	}
	return items, nil
}

func rangeEnds(from, to string) (first, last int, spell func(int) string, isRange bool) {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	first, last = strings.Index(letters, from), strings.Index(letters, to)
	if len(from) == 1 && len(to) == 1 && first >= 0 && last >= 0 {
		return first, last, func(n int) string { return letters[n : n+1] }, first <= last
	}
	width := 0
	if len(from) > 1 && from[0] == '0' {
		width = len(from)
	}
	low, lowErr := strconv.ParseUint("0"+from, 10, 31)
	high, highErr := strconv.ParseUint(to, 10, 31)
	isRange = lowErr == nil && highErr == nil && (width == 0 || width == len(to))
	return int(low), int(high), func(n int) string { return fmt.Sprintf("%0*d", width, n) }, isRange
}
