package expr

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/jmespath/go-jmespath"

	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
)

// jsonQuery is community.general's filter. The library works on the types of encoding/json, so a map's keys come back sorted.
func jsonQuery(_ *Evaluator, v any, args []any) (any, error) {
	query, err := compileQuery(Text(args[0]))
	if err != nil {
		return nil, err
	}
	var document any
	if err := json.Unmarshal(jsonvar.Plain(v), &document); err != nil {
		return nil, err
	}
	found, err := query.Search(document)
	if err != nil { // its message may quote a value
		return nil, &typeError{text: "json_query passed a value of the wrong type to a function"}
	}
	text, err := json.Marshal(found)
	if err != nil {
		return nil, errors.New("json_query returned a number that is not valid in JSON")
	}
	return jsonvar.Parse(string(text)), nil
}

func compileQuery(source string) (*jmespath.JMESPath, error) {
	if len(source) > maxPattern {
		return nil, unsupported("a query of this length")
	}
	query, err := jmespath.Compile(source)
	if err != nil {
		return nil, fmt.Errorf("the query of json_query is not valid JMESPath: %w", err)
	}
	return query, nil
}
