package tfinventory

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/hosts/catalog"
	"github.com/tf-inventory/tf-inventory/internal/source/backend"
	"github.com/tf-inventory/tf-inventory/internal/source/ec2"
	"github.com/tf-inventory/tf-inventory/mapping"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// readWithMembers is read, and for pools: live it asks the cloud too.
func (c *Config) readWithMembers(ctx context.Context, mapper *mapping.Mapper, reader tfstate.Reader) ([]State, error) {
	states, err := c.read(ctx, mapper, reader)
	if err != nil || !strings.EqualFold(c.Rules.Pools, "live") || mapper.OutputsOnly() {
		return states, err
	}
	var all []*ec2.Pool
	byState := make([]map[string]*ec2.Pool, len(states))
	for i, s := range states {
		byState[i] = c.poolsOf(s)
		for _, address := range slices.Sorted(maps.Keys(byState[i])) {
			all = append(all, byState[i][address])
		}
	}
	ctx, cancel := backend.WithTimeout(ctx, c.sourceOptions().Timeout, 0)
	defer cancel()
	if err := ec2.Ask(ctx, all); err != nil {
		return nil, fmt.Errorf("pools: live: %w", err)
	}
	for i, pools := range byState {
		states[i].Members = map[string][]tfstate.Resource{}
		for address, pool := range pools {
			states[i].Members[address] = pool.Members
		}
	}
	return states, nil
}

// poolsOf returns the pools of a state that EC2 can be asked about, by their addresses.
func (c *Config) poolsOf(s State) map[string]*ec2.Pool {
	known := catalog.New()
	pools := map[string]*ec2.Pool{}
	for _, r := range c.visible(s.State).Resources {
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
