package node

import (
	"encoding/hex"
	neturl "net/url"
	"strings"
	"sync"

	"github.com/dop251/goja"
	"github.com/nlnwa/whatwg-url/url"
	"golang.org/x/net/idna"

	"github.com/codemode/codemode/runtime/internal/realm"
)

// The standard has added ^ to what a path escapes since the library was written.
var urlParser = sync.OnceValue(func() url.Parser {
	return url.NewParser(url.WithPathPercentEncodeSet(url.PathPercentEncodeSet.Set('^')))
})

func urlNatives(r *realm.Realm) natives {
	// parts gives a URL's parts in the order of url.js, or undefined if it is not valid.
	parts := func(u *url.Url, err error) goja.Value {
		if err == nil && u.OpaquePath() && strings.HasSuffix(u.Pathname(), " ") {
			// Also newer than the library: a space that ends such a path is escaped.
			href, end := u.Href(false), len(u.Protocol())+len(u.Pathname())
			u, err = urlParser().Parse(href[:end-1] + "%20" + href[end:])
		}
		if err != nil {
			return goja.Undefined()
		}
		return r.NewArray(u.Href(false), u.Protocol(), u.Username(), u.Password(), u.Host(), u.Hostname(), u.Port(), u.Pathname(), u.Search(), u.Hash())
	}
	return natives{
		"parse": func(call goja.FunctionCall) goja.Value {
			return parts(parseURL(call.Argument(0).String(), call.Argument(1)))
		},
		"change": func(call goja.FunctionCall) goja.Value {
			u, err := urlParser().Parse(call.Argument(0).String())
			if err == nil {
				setURLPart(u, call.Argument(1).String(), call.Argument(2).String())
			}
			return parts(u, err)
		},
		"parseQuery": func(call goja.FunctionCall) goja.Value {
			var pairs []any
			for pair := range strings.SplitSeq(strings.ReplaceAll(call.Argument(0).String(), "+", " "), "&") {
				if pair != "" {
					name, value, _ := strings.Cut(pair, "=")
					pairs = append(pairs, r.NewArray(Text(r, percentDecode(name), ""), Text(r, percentDecode(value), "")))
				}
			}
			return r.NewArray(pairs...)
		},
		"percentDecode": func(call goja.FunctionCall) goja.Value {
			return Text(r, percentDecode(call.Argument(0).String()), "")
		},
		"formEncode": func(call goja.FunctionCall) goja.Value {
			// Forms differ from Go's queries in two characters.
			escaped := strings.ReplaceAll(neturl.QueryEscape(call.Argument(0).String()), "%2A", "*")
			return r.ToValue(strings.ReplaceAll(escaped, "~", "%7E"))
		},
		"toUnicode": func(call goja.FunctionCall) goja.Value {
			domain, _ := idna.ToUnicode(call.Argument(0).String()) // a label with a fault stays as it is
			return r.ToValue(domain)
		},
	}
}

func parseURL(text string, base goja.Value) (*url.Url, error) {
	if goja.IsUndefined(base) {
		return urlParser().Parse(text)
	}
	parsed, err := urlParser().Parse(base.String())
	if err != nil {
		return nil, err
	}
	return parsed.Parse(text)
}

func setURLPart(u *url.Url, part, value string) {
	switch part {
	case "protocol":
		u.SetProtocol(value)
	case "username":
		u.SetUsername(value)
	case "password":
		u.SetPassword(value)
	case "host":
		u.SetHost(value)
	case "hostname":
		u.SetHostname(value)
	case "port":
		u.SetPort(value)
	case "pathname":
		u.SetPathname(value)
	case "search":
		u.SetSearch(value)
	case "hash":
		u.SetHash(value)
	}
}

// percentDecode leaves a % that starts no escape as it is, where net/url fails.
func percentDecode(text string) []byte {
	data := make([]byte, 0, len(text))
	for i := 0; i < len(text); i++ {
		if text[i] == '%' && i+2 < len(text) {
			if longer, err := hex.AppendDecode(data, []byte(text[i+1:i+3])); err == nil {
				data = longer
				i += 2
				continue
			}
		}
		data = append(data, text[i])
	}
	return data
}
