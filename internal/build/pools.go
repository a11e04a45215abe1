package build

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/tf-inventory/tf-inventory/internal/catalog"
	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/mapper"
	"github.com/tf-inventory/tf-inventory/internal/source"
	"github.com/tf-inventory/tf-inventory/internal/source/backend"
	"github.com/tf-inventory/tf-inventory/internal/source/ec2"
	"github.com/tf-inventory/tf-inventory/internal/stack"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// askForMembers fills in the Members of each stack.
func askForMembers(ctx context.Context, c *config.Config, m *mapper.Mapper, stacks []stack.Stack) error {
	var all []*ec2.Pool
	byStack := make([]map[string]*ec2.Pool, len(stacks))
	for i, s := range stacks {
		s.State = m.Visible(s.State)
		byStack[i] = poolsOf(c, s)
		for _, address := range slices.Sorted(maps.Keys(byStack[i])) {
			all = append(all, byStack[i][address])
		}
	}
	ctx, cancel := backend.WithTimeout(ctx, source.WithDefaults(c.Options).Timeout, 0)
	defer cancel()
	if err := ec2.Ask(ctx, all); err != nil {
		return fmt.Errorf("pools: live: %w", err)
	}
	for i, pools := range byStack {
		stacks[i].Members = map[string][]tfstate.Resource{}
		for address, pool := range pools {
			stacks[i].Members[address] = pool.Members
		}
	}
	return nil
}

// poolsOf returns the pools of a state that EC2 can be asked about, by their addresses.
func poolsOf(c *config.Config, s stack.Stack) map[string]*ec2.Pool {
	known := catalog.New()
	pools := map[string]*ec2.Pool{}
	for _, r := range s.State.Resources {
		pool := known.Pool(r.Type)
		_, isRedefined := c.Rules.ResourceTypes[r.Type]
		if r.Data || pool == nil || pool.Mark == "" || isRedefined {
			continue
		}
		pools[r.Address()] = &ec2.Pool{
			Subject: s.Location + ": " + r.Address(),
			ARN:     r.Get("arn").Text(),
			Region:  r.Get("region").Text(),
			Tag:     pool.Mark,
			ID:      catalog.PoolID(&r),
		}
	}
	return pools
}
