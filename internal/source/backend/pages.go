package backend

import (
	"errors"
	"fmt"
)

// The most that one listing may have.
const (
	mostItems = 200_000
	mostPages = 20_000
)

// Pages ends a listing that would not end by itself. Its zero value is ready to use.
type Pages struct {
	tokens map[string]bool
	items  int
}

// Next takes the token of the next page, and the number of items on this one.
func (p *Pages) Next(token string, items int) error {
	if p.tokens[token] {
		return errors.New("the server's listing does not end: it returns the same page again")
	}
	if p.tokens == nil {
		p.tokens = map[string]bool{}
	}
	p.tokens[token] = true
	p.items += items
	if p.items > mostItems || len(p.tokens) > mostPages {
		return fmt.Errorf("the server's listing has more than %d items or %d pages", mostItems, mostPages)
	}
	return nil
}
