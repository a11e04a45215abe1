package options

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"

	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// makeVarsPlain replaces a caller's variables with copies in the types of an inventory.Map.
func (o *Options) makeVarsPlain() (err error) {
	plain := func(key string, vars inventory.Map) inventory.Map {
		copied := make(inventory.Map, len(vars))
		for i, f := range vars {
			value, failure := plainValue(f.Value, 0)
			if failure != nil && err == nil {
				err = Blame(key+"."+f.Key, failure)
			}
			copied[i] = inventory.Field{Key: f.Key, Value: value}
		}
		return copied
	}
	plainByName := func(key string, byName map[string]inventory.Map) map[string]inventory.Map {
		copied := make(map[string]inventory.Map, len(byName))
		for _, name := range slices.Sorted(maps.Keys(byName)) {
			copied[name] = plain(key+"."+name, byName[name])
		}
		return copied
	}
	o.Vars = plain("vars", o.Vars)
	o.GroupVars = plainByName("group_vars", o.GroupVars)
	o.HostVars = plainByName("host_vars", o.HostVars)
	o.StaticHosts = plainByName("static_hosts", o.StaticHosts)
	return err
}

// maxDepth ends a value that holds itself.
const maxDepth = 10_000

func plainValue(value any, depth int) (any, error) {
	if depth > maxDepth {
		return nil, errors.New("the value is nested too deeply, or contains itself")
	}
	if isNilPointer(value) {
		return nil, nil
	}
	switch v := value.(type) {
	case nil, bool, int64, string, inventory.Template:
		return v, nil
	case inventory.Map:
		return plainMap(v, depth)
	case json.Number, json.RawMessage:
		return throughJSON(v)
	case fmt.Stringer: // such as a netip.Addr or a time.Duration
		return v.String(), nil
	case error:
		return v.Error(), nil
	case []byte:
		return string(v), nil
	}
	return plainByKind(reflect.ValueOf(value), depth)
}

func isNilPointer(value any) bool {
	v := reflect.ValueOf(value)
	return v.Kind() == reflect.Pointer && v.IsNil()
}

func plainByKind(v reflect.Value, depth int) (any, error) {
	switch {
	case v.CanInt():
		return v.Int(), nil
	case v.CanUint():
		return jsonvar.Parse(strconv.FormatUint(v.Uint(), 10)), nil
	case v.CanFloat():
		return plainFloat(v.Float(), v.Type().Bits())
	}
	switch v.Kind() {
	case reflect.Bool:
		return v.Bool(), nil
	case reflect.String:
		return v.String(), nil
	case reflect.Pointer:
		return plainValue(v.Elem().Interface(), depth+1)
	case reflect.Slice, reflect.Array:
		return plainList(v, depth)
	case reflect.Map:
		return plainMap(sortedFields(v), depth)
	default:
		return throughJSON(v.Interface())
	}
}

// plainFloat keeps a float32's digits: 0.1 must not become 0.10000000149.
func plainFloat(f float64, bits int) (any, error) {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return nil, errors.New("JSON has no such number")
	}
	return strconv.ParseFloat(strconv.FormatFloat(f, 'g', -1, bits), 64)
}

func plainList(v reflect.Value, depth int) (any, error) {
	list := make([]any, v.Len())
	for i := range list {
		item, err := plainValue(v.Index(i).Interface(), depth+1)
		if err != nil {
			return nil, err
		}
		list[i] = item
	}
	return list, nil
}

func plainMap(m inventory.Map, depth int) (any, error) {
	plain := make(inventory.Map, len(m))
	for i, f := range m {
		value, err := plainValue(f.Value, depth+1)
		if err != nil {
			return nil, err
		}
		plain[i] = inventory.Field{Key: f.Key, Value: value}
	}
	return plain, nil
}

func sortedFields(v reflect.Value) inventory.Map {
	var fields inventory.Map
	for key, value := range v.Seq2() {
		fields = append(fields, inventory.Field{Key: fmt.Sprint(key.Interface()), Value: value.Interface()})
	}
	slices.SortFunc(fields, func(a, b inventory.Field) int { return cmp.Compare(a.Key, b.Key) })
	return fields
}

func throughJSON(value any) (any, error) {
	text, err := json.Marshal(value)
	if err != nil {
		return nil, fmt.Errorf("a %T cannot be a variable, as JSON cannot represent it", value) // err may quote it
	}
	return jsonvar.Parse(string(text)), nil
}
