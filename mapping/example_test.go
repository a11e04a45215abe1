package mapping_test

import (
	"fmt"
	"log"
	"os"

	"github.com/tf-inventory/tf-inventory/mapping"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

func Example() {
	mapper, err := mapping.Compile(mapping.Rules{Address: []string{"private"}})
	if err != nil {
		log.Panic(err)
	}
	file, err := os.Open("../testdata/tfstate/aws.tfstate")
	if err != nil {
		log.Panic(err)
	}
	defer file.Close()
	state, err := tfstate.Read(file, mapper.Keep)
	if err != nil {
		log.Panic(err)
	}
	result, err := mapper.Build([]mapping.Input{{State: state, Source: file.Name()}}, nil)
	if err != nil {
		log.Panic(err)
	}
	for _, host := range result.Inventory.Hosts {
		fmt.Println(host.Name, host.Vars.Text("ansible_host"))
	}
	// Output:
	// db-1 10.0.2.10
	// web-1 10.0.1.10
	// web-2 10.0.1.11
}
