package expr

import "net/netip"

// addressFilters holds ansible.utils' ipaddr and ipv4, for the queries that inventories use.
func addressFilters() map[string]function {
	ipaddr := ipFilter(netip.Addr.IsValid)
	ipv4 := ipFilter(netip.Addr.Is4)
	return map[string]function{"ipaddr": ipaddr, "ipv4": ipv4}
}

func ipFilter(accepts func(netip.Addr) bool) function {
	return function{params: "[query", call: func(_ *Evaluator, v any, args []any) (any, error) {
		query := Text(or(args[0], ""))
		if query != "" && query != "address" && query != "host" {
			return nil, unsupported("ipaddr with a query other than 'address' or 'host'")
		}
		list, isList := v.([]any)
		if !isList {
			return queryAddress(v, query, accepts), nil
		}
		kept := []any{}
		for _, item := range list {
			answer := queryAddress(item, query, accepts)
			if Truthy(answer) {
				kept = append(kept, answer)
			}
		}
		return kept, nil
	}}
}

// queryAddress gives false for what is no address, and none for the address of a whole network.
func queryAddress(v any, query string, accepts func(netip.Addr) bool) any {
	text, _ := v.(string)
	ip, _ := netip.ParseAddr(text)
	network, err := netip.ParsePrefix(text)
	if err == nil {
		ip = network.Addr()
	}
	switch {
	case !accepts(ip):
		return false
	case query == "":
		return text
	case err == nil && network == network.Masked() && network.Bits() < ip.BitLen()-1:
		return nil
	case query == "address":
		return ip.String()
	case err != nil:
		return netip.PrefixFrom(ip, ip.BitLen()).String()
	}
	return network.String()
}
