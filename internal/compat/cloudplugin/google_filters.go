package cloudplugin

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/tf-inventory/tf-inventory/internal/fnmatch"
	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// A googleFilter is an expression of Compute Engine's list call, such as (status = RUNNING) AND labels.env:*.
type googleFilter struct {
	key   string
	holds test
}

type test func(vars inventory.Map) bool

// googleFields are those that a filter may name, besides labels.KEY.
const googleFields = `id name hostname description zone machineType status cpuPlatform canIpForward deletionProtection tags.items
	scheduling.automaticRestart scheduling.onHostMaintenance scheduling.preemptible scheduling.provisioningModel
	networkInterfaces.networkIP networkInterfaces.accessConfigs.natIP serviceAccounts.email`

const longestFilter = 4096 // which bounds the depth too

func (o *options) googleFilters() []googleFilter {
	var filters []googleFilter
	for i, source := range o.scalars("filters", o.value("filters")) {
		key := "filters." + strconv.Itoa(i)
		holds, err := parseGoogleFilter(source)
		if err != nil {
			o.fail(key, "%w", err)
		}
		filters = append(filters, googleFilter{key, holds})
	}
	return filters
}

func parseGoogleFilter(source string) (test, error) {
	if len(source) > longestFilter {
		return nil, hint.Errorf("it is too long").Hint("split it into several")
	}
	p := &filterParser{rest: source}
	holds := p.conjunction()
	if p.err == nil && strings.TrimSpace(p.rest) != "" {
		p.err = errors.New("it has an unmatched )")
	}
	return holds, p.err
}

// A filterParser's first error sticks.
type filterParser struct {
	rest string
	err  error
}

func (p *filterParser) take(token string) bool {
	rest, found := strings.CutPrefix(strings.TrimSpace(p.rest), token)
	isPartOfWord := unicode.IsLetter(rune(token[0])) && !strings.HasPrefix(rest, " ") && !strings.HasPrefix(rest, "(")
	if !found || isPartOfWord {
		return false
	}
	p.rest = rest
	return true
}

// conjunction reads terms with AND, or nothing, between them. In this language OR binds more tightly.
func (p *filterParser) conjunction() test {
	var terms []test
	for p.err == nil {
		terms = append(terms, p.disjunction())
		rest := strings.TrimSpace(p.rest)
		if rest == "" || rest[0] == ')' {
			break
		}
		p.take("AND")
	}
	return func(vars inventory.Map) bool {
		return lists.Every(terms, func(holds test) bool { return holds(vars) })
	}
}

func (p *filterParser) disjunction() test {
	terms := []test{p.term()}
	for p.err == nil && p.take("OR") {
		terms = append(terms, p.term())
	}
	return func(vars inventory.Map) bool {
		return slices.ContainsFunc(terms, func(holds test) bool { return holds(vars) })
	}
}

func (p *filterParser) term() test {
	if p.take("NOT") || p.take("-") {
		return not(p.term())
	}
	if !p.take("(") {
		return p.comparison()
	}
	inner := p.conjunction()
	if p.err == nil && !p.take(")") {
		p.err = errors.New("it has an unmatched (")
	}
	return inner
}

func not(holds test) test { return func(vars inventory.Map) bool { return !holds(vars) } }

// word reads text in quotes, or up to one of the ends.
func (p *filterParser) word(ends string) string {
	text := strings.TrimSpace(p.rest)
	if text != "" && (text[0] == '"' || text[0] == '\'') {
		var word string
		word, p.rest, _ = strings.Cut(text[1:], text[:1])
		return word
	}
	end := strings.IndexAny(text+" ", ends)
	p.rest = text[end:]
	return text[:end]
}

func (p *filterParser) comparison() test {
	field := p.word(" =!:<>()")
	if !strings.HasPrefix(field, "labels.") && !setOf(googleFields)[field] {
		p.err = hint.Errorf("a filter on %q cannot be evaluated from a state", field).Hint("filter by something else, such as labels.KEY")
		return nil
	}
	switch {
	case p.take("!="):
		return not(fieldFits(field, p.glob()))
	case p.take("="):
		return fieldFits(field, p.glob())
	case p.take(":"):
		return fieldFits(field, p.substring())
	case p.take("eq"):
		return fieldFits(field, p.pattern())
	case p.take("ne"):
		return not(fieldFits(field, p.pattern()))
	}
	p.err = fmt.Errorf("%s must be followed by one of =, !=, :, eq and ne", field)
	return nil
}

func (p *filterParser) glob() func(string) bool {
	pattern := p.word(" )")
	return func(value string) bool {
		return fnmatch.MatchText(pattern, value) || fnmatch.MatchText(pattern, lastPart(value))
	}
}

// substring reads what follows a colon, which matches any part of a string.
func (p *filterParser) substring() func(string) bool {
	pattern := "*" + p.word(" )") + "*"
	return func(value string) bool { return fnmatch.MatchText(pattern, value) }
}

func (p *filterParser) pattern() func(string) bool {
	compiled, err := regexp.Compile("^(?:" + p.word(" )") + ")$")
	if err != nil {
		p.err = hint.For(err).Hint("put a pattern with brackets in quotes")
		return nil
	}
	return func(value string) bool { return compiled.MatchString(value) || compiled.MatchString(lastPart(value)) }
}

// fieldFits tries a field as the API has it, which for some is a URL.
func fieldFits(field string, fits func(string) bool) test {
	if field == "zone" || field == "machineType" {
		field += "_selflink"
	}
	return func(vars inventory.Map) bool {
		values, _ := textsAt(vars, field)
		return slices.ContainsFunc(values, fits)
	}
}
