package ec2

import (
	"encoding/xml"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
)

func TestARegionFromAStateCannotChooseTheServer(t *testing.T) {
	err := Ask(t.Context(), []*Pool{{Subject: "pool", ID: "w", Region: "example.com/"}})
	testenv.Has(t, err, "pool: the state has no valid name or region")
}

func TestAnInstanceReadsAsAResource(t *testing.T) {
	var i instance
	testenv.Check(t, xml.Unmarshal([]byte(`<item><instanceId>i-1</instanceId><ipAddress>203.0.113.1</ipAddress>
		<monitoring><state>enabled</state></monitoring><tagSet><item><key>Name</key><value>a &amp; b</value></item></tagSet></item>`), &i))
	r := i.asResource("111")
	testenv.Equal(t, []string{r.Get("public_ip").Text(), r.Get("monitoring").Text(), r.Get("tags").Get("Name").Text(), r.Get("owner_id").Text()},
		"[203.0.113.1 true a & b 111]")
}
