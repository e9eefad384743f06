package fetch

import (
	"net/netip"
	"slices"
	"sync"
)

// reserved holds the ranges, besides those that netip knows, that are not on the public internet.
var reserved = sync.OnceValue(func() []netip.Prefix {
	var prefixes []netip.Prefix
	for _, text := range []string{
		"0.0.0.0/8",       // this network
		"100.64.0.0/10",   // carriers' NAT, and some clouds' and VPNs' own hosts
		"192.0.0.0/24",    // protocol assignments
		"198.18.0.0/15",   // benchmarks
		"240.0.0.0/4",     // reserved
		"2001::/32",       // Teredo
		"2002::/16",       // 6to4
		"::/96",           // IPv4-compatible
		"::ffff:0:0:0/96", // IPv4-translated
		"64:ff9b:1::/48",  // local NAT64
		"fec0::/10",       // site-local
	} {
		prefixes = append(prefixes, netip.MustParsePrefix(text))
	}
	return prefixes
})

// isPublic reports whether an address is one that any listed name may lead to.
func isPublic(address netip.Addr) bool {
	address = address.Unmap().WithZone("")
	if netip.MustParsePrefix("64:ff9b::/96").Contains(address) { // NAT64 reaches the IPv4 address in the last four bytes
		address = netip.AddrFrom4([4]byte(address.AsSlice()[12:]))
	}
	return address.IsGlobalUnicast() && !address.IsPrivate() &&
		!slices.ContainsFunc(reserved(), func(prefix netip.Prefix) bool { return prefix.Contains(address) })
}
