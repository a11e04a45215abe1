package tfinventory_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	tfinventory "github.com/tf-inventory/tf-inventory"
	"github.com/tf-inventory/tf-inventory/internal/dev/fleet"
	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/mapping"
)

// ec2StandIn answers STS, and gives one instance on each of two pages, unless refusal is set.
func ec2StandIn(account, refusal string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		region := strings.Split(r.Header.Get("Authorization"), "/")[2]
		instance := func(id, state string) string {
			return fmt.Sprintf(`<item><instanceId>i-%s-%s</instanceId><instanceState><name>%s</name></instanceState><privateIpAddress>10.0.%d.%d</privateIpAddress>
				<tagSet><item><key>aws:autoscaling:groupName</key><value>%s</value></item></tagSet></item>`, region, id, state, region[0], id[0], r.FormValue("Filter.2.Value.1"))
		}
		const page = `<DescribeInstancesResponse><nextToken>%s</nextToken><reservationSet><item><instancesSet>%s</instancesSet></item></reservationSet></DescribeInstancesResponse>`
		switch {
		case r.FormValue("Action") == "GetCallerIdentity":
			fmt.Fprintf(w, "<GetCallerIdentityResponse><GetCallerIdentityResult><Account>%s</Account></GetCallerIdentityResult></GetCallerIdentityResponse>", account)
		case refusal == "silence":
			<-r.Context().Done()
		case refusal == "page":
			fmt.Fprint(w, "<html></html>")
		case refusal != "":
			http.Error(w, "<Response><Errors><Error><Code>"+refusal+"</Code><Message>top-secret</Message></Error></Errors></Response>", http.StatusForbidden)
		case r.FormValue("NextToken") == "":
			fmt.Fprintf(w, page, "more", instance("a", "running")+instance("off", "stopped"))
		default:
			fmt.Fprintf(w, page, "", instance("b", "running"))
		}
	}
}

func buildLive(t *testing.T, pools string, timeout time.Duration, server http.HandlerFunc) string {
	testenv.InTree(t, map[string]string{"terraform.tfstate": fleet.Lines(`
		aws_instance.a {"id": "i-0", "tags": {"Name": "app"}}
		aws_autoscaling_group.eu {"name": "w", "arn": "arn:aws:autoscaling:eu-west-1:111:autoScalingGroup:1:autoScalingGroupName/w"}
		aws_autoscaling_group.us {"name": "w", "arn": "arn:aws:autoscaling:us-east-1:111:autoScalingGroup:2:autoScalingGroupName/w"}`)})
	for name, value := range map[string]string{
		"AWS_ENDPOINT_URL": testenv.Serve(t, server), "AWS_ENDPOINT_URL_EC2": "", "AWS_ENDPOINT_URL_STS": "", "AWS_EC2_METADATA_DISABLED": "true",
		"AWS_ACCESS_KEY_ID": "a", "AWS_SECRET_ACCESS_KEY": "b", "AWS_REGION": "ap-south-1", "AWS_PROFILE": "", "AWS_CONFIG_FILE": "none",
	} {
		t.Setenv(name, value)
	}
	result, err := (&tfinventory.Config{Rules: mapping.Rules{Pools: pools}, Options: tfinventory.Options{Timeout: timeout}}).Build(t.Context())
	if err != nil {
		return err.Error()
	}
	var names []string
	for _, h := range result.Inventory.Hosts {
		names = append(names, h.Name)
	}
	return strings.Join(names, " ")
}

func TestLivePools(t *testing.T) {
	testenv.Equal(t, buildLive(t, "live", 0, ec2StandIn("111", "")), "app i-eu-west-1-a i-eu-west-1-b i-us-east-1-a i-us-east-1-b")
	testenv.Has(t, buildLive(t, "live", 0, ec2StandIn("222", "")), "it is in AWS account 111, and the credentials are for 222")
	testenv.Has(t, buildLive(t, "live", 0, ec2StandIn("111", "UnauthorizedOperation")), "lack the permission ec2:DescribeInstances")
	testenv.Has(t, buildLive(t, "live", 0, ec2StandIn("111", "AuthFailure")), "ec2:DescribeInstances: AuthFailure: the server returned 403")
	testenv.Has(t, buildLive(t, "live", 0, ec2StandIn("111", "page")), "the server's response is not from EC2")
	testenv.Has(t, buildLive(t, "live", 200*time.Millisecond, ec2StandIn("111", "silence")), "timed out")
	testenv.Equal(t, buildLive(t, "state", 0, func(http.ResponseWriter, *http.Request) { t.Error("the cloud was asked") }), "app")
}
