package config

import (
	"encoding/json"
	"time"

	"github.com/tf-inventory/tf-inventory/internal/compat/cloudplugin"
	"github.com/tf-inventory/tf-inventory/internal/source"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
)

// A schema is a part of a JSON Schema.
type schema = map[string]any

// Schema returns the JSON Schema of a config, by which an editor completes and checks it.
func Schema() []byte {
	properties := schema{"plugin": schema{"type": "string", "description": "marks the file as a config", "examples": []string{ExecutableName, PluginName}}}
	for _, name := range cacheKeys {
		properties[name] = schema{"description": "ignored, as nothing is cached"}
	}
	for k := range Keys {
		property := schemaOf(k.field(&Config{}), k.choicesInFile())
		if k.Name == "backend_config" {
			property = anyOf(property, schema{"type": "object"})
		}
		property = orNull(property)
		property["description"] = k.Help
		properties[k.Name] = property
	}
	// A mode that replaces another plugin brings that plugin's keys.
	isPlain := schema{"properties": schema{
		"plugin": schema{"enum": []string{ExecutableName, PluginName}},
		"compat": schema{"not": schema{"enum": cloudplugin.Names()}},
	}}
	text, _ := json.MarshalIndent(schema{ // it has only maps, lists and text
		"$schema":  "http://json-schema.org/draft-07/schema#",
		"title":    "tf-inventory config",
		"type":     "object",
		"required": []string{"plugin"},
		"if":       isPlain,
		"then":     schema{"properties": properties, "additionalProperties": false},
	}, "", "  ")
	return append(text, '\n')
}

// choicesInFile is Choices, for the keys that take nothing else.
func (k *Key) choicesInFile() []string {
	if k.Name == "address" {
		return nil
	}
	return k.Choices()
}

// schemaOf mirrors decode.
func schemaOf(field any, choices []string) schema {
	scalar := schema{"type": []string{"string", "number", "boolean"}}
	if choices != nil {
		scalar = schema{"enum": choices}
	}
	variables := schema{"type": "object"}
	switch field.(type) {
	case *bool, **bool, negated:
		return anyOf(schema{"type": "boolean"}, schema{"enum": []any{"yes", "no", "on", "off", "true", "false", 0, 1}})
	case *time.Duration, timeLimit:
		return schema{"type": []string{"string", "number"}, "pattern": `^[0-9.]+ *([a-zA-Z]+ *([0-9.]+ *[a-zA-Z]+ *)*)?$`}
	case *int64:
		return schema{"type": []string{"string", "number"}, "pattern": `^[0-9.]+ *[kmgtKMGT]?[iI]?[bB]?$`}
	case *[]string:
		return listOf(scalar)
	case *inventory.Map, *map[string]any:
		return variables
	case *map[string]string:
		return mapOf(scalar)
	case *map[string][]string:
		return mapOf(listOf(scalar))
	case *map[string]inventory.Map:
		return mapOf(variables)
	case *map[string]*mapping.ResourceType:
		return mapOf(objectOf(resourceTypeFields(&mapping.ResourceType{})))
	case *[]source.Spec:
		return listOf(anyOf(schema{"type": "string"}, objectOf(sourceFields(&source.Spec{}))))
	case *[]mapping.KeyedGroup:
		keyed := objectOf(keyedGroupFields(&mapping.KeyedGroup{}))
		keyed["required"] = []string{"key"}
		return listOf(keyed)
	}
	return scalar
}

func anyOf(choices ...schema) schema { return schema{"anyOf": choices} }
func orNull(s schema) schema         { return anyOf(s, schema{"type": "null"}) }

// listOf also takes one item alone.
func listOf(item schema) schema { return anyOf(schema{"type": "array", "items": item}, item) }

func mapOf(value schema) schema {
	return schema{"type": "object", "additionalProperties": orNull(value)}
}

func objectOf(known fields) schema {
	properties := schema{}
	for name, field := range known {
		properties[name] = orNull(schemaOf(field, nil))
	}
	return schema{"type": "object", "properties": properties, "additionalProperties": false}
}
