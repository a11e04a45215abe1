// Package ec2 asks EC2 which machines are running in a pool.
package ec2

import (
	"cmp"
	"context"
	"encoding/xml"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"golang.org/x/sync/errgroup"

	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/source/awsapi"
	"github.com/tf-inventory/tf-inventory/internal/source/backend"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// A Pool is an autoscaling group or a fleet.
type Pool struct {
	Subject string // for messages
	ARN     string // may be empty
	Region  string // if the ARN has none; may be empty too
	Tag, ID string // EC2 gives each member this tag, with this value

	Members []tfstate.Resource // what Ask found, with the attributes of an aws_instance
}

// mostPools is how many one request asks for. EC2 takes 200 filter values, and one is the instances' state.
const mostPools = 199

// isRegion checks text that comes from a state and goes into a server's name.
func isRegion(text string) bool {
	return strings.Trim(text, "abcdefghijklmnopqrstuvwxyz0123456789-") == ""
}

// A question is for the pools that one listing can answer.
type question struct{ region, account, tag string }

// Ask fills in the members of the pools, with the SDK's own credentials.
func Ask(ctx context.Context, pools []*Pool) error {
	questions := map[question][]*Pool{}
	for _, p := range pools {
		parsed, _ := arn.Parse(p.ARN)
		q := question{region: cmp.Or(parsed.Region, p.Region), account: parsed.AccountID, tag: p.Tag}
		if !isRegion(q.region) || p.ID == "" {
			return hint.Errorf("%s: the state has no valid name or region for it", p.Subject).Hint("run terraform apply -refresh-only")
		}
		p.Members = []tfstate.Resource{}
		questions[q] = append(questions[q], p)
	}
	group, ctx := errgroup.WithContext(ctx)
	for q, asked := range questions {
		group.Go(func() error {
			if err := q.ask(ctx, asked); err != nil {
				return fmt.Errorf("%s: %w", asked[0].Subject, err)
			}
			return nil
		})
	}
	return group.Wait()
}

func (q question) ask(ctx context.Context, pools []*Pool) error {
	var service *awsapi.Service
	err := backend.Retry(ctx, func(ctx context.Context) (err error) {
		service, err = q.connect(ctx)
		return err
	})
	if err != nil {
		return err
	}
	for batch := range slices.Chunk(pools, mostPools) {
		if err := q.list(ctx, service, batch); err != nil {
			return err
		}
	}
	return nil
}

func (q question) connect(ctx context.Context) (*awsapi.Service, error) {
	args := backend.Args{Values: map[string]any{"region": q.region}}
	config, err := awsapi.LoadConfig(ctx, args)
	if err != nil {
		return nil, err
	}
	if q.account != "" { // another account would answer that the group has no members, or with its own of that name
		account, err := awsapi.Account(ctx, config, args)
		if err != nil {
			return nil, err
		}
		if account != q.account {
			return nil, hint.Errorf("it is in AWS account %s, and the credentials are for %s", q.account, account).
				Hint("set AWS_PROFILE to a profile of that account")
		}
	}
	return awsapi.NewService(ctx, config, args, "ec2")
}

var escapeWildcards = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`)

func (q question) list(ctx context.Context, service *awsapi.Service, pools []*Pool) error {
	form := url.Values{
		"Action": {"DescribeInstances"}, "Version": {"2016-11-15"}, "MaxResults": {"1000"},
		"Filter.1.Name": {"instance-state-name"}, "Filter.1.Value.1": {"running"}, "Filter.2.Name": {"tag:" + q.tag},
	}
	for i, p := range pools {
		form.Set("Filter.2.Value."+strconv.Itoa(i+1), escapeWildcards.Replace(p.ID))
	}
	var pages backend.Pages
	for {
		var answer *page
		err := backend.Retry(ctx, func(ctx context.Context) (err error) {
			answer, err = describeInstances(ctx, service, form)
			return err
		})
		if err != nil {
			return err
		}
		instances := 0
		for _, r := range answer.Reservations {
			for _, i := range r.Instances {
				q.handOut(&i, r.Owner, pools)
				instances++
			}
		}
		if answer.NextToken == "" {
			return nil
		}
		if err := pages.Next(answer.NextToken, instances); err != nil {
			return err
		}
		form.Set("NextToken", answer.NextToken)
	}
}

func (q question) handOut(i *instance, owner string, pools []*Pool) {
	for _, p := range pools {
		if i.State == "running" && slices.Contains(i.Tags, tag{q.tag, p.ID}) {
			p.Members = append(p.Members, i.asResource(owner))
		}
	}
}

func describeInstances(ctx context.Context, service *awsapi.Service, form url.Values) (*page, error) {
	header := http.Header{"Content-Type": {"application/x-www-form-urlencoded; charset=utf-8"}}
	response, err := service.Post(ctx, header, []byte(form.Encode()))
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	text, err := backend.ReadPage(backend.Body(response.Body))
	if err != nil {
		return nil, err
	}
	var answer page
	damage := xml.Unmarshal(text, &answer)
	switch {
	case answer.ErrorCode == "UnauthorizedOperation" || answer.ErrorCode == "AccessDenied" || answer.ErrorCode == "AccessDeniedException":
		return nil, hint.Errorf("the credentials lack the permission ec2:DescribeInstances").Hint(`grant it, or set "pools: state"`)
	case answer.ErrorCode == "RequestLimitExceeded":
		return nil, backend.Status(http.StatusTooManyRequests)
	case response.StatusCode == http.StatusNotFound,
		response.StatusCode == http.StatusOK && (damage != nil || answer.XMLName.Local != "DescribeInstancesResponse"):
		return nil, hint.Errorf("the server's response is not from EC2").Hint("check AWS_ENDPOINT_URL")
	case response.StatusCode != http.StatusOK: // its message may quote the signed request
		return nil, fmt.Errorf("ec2:DescribeInstances: %.60s: %w", cmp.Or(answer.ErrorCode, "failed"), backend.Status(response.StatusCode))
	}
	return &answer, nil
}
