package config

import "testing"

func TestEachKeyIsInOneTopic(t *testing.T) {
	shown := map[string]int{}
	for _, topic := range Topics {
		for _, k := range topic.Keys() {
			shown[k.Name]++
		}
	}
	for _, k := range Keys {
		if shown[k.Name] != 1 {
			t.Errorf("%s is in %d topics", k.Name, shown[k.Name])
		}
	}
}
