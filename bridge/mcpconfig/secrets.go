package mcpconfig

import (
	"cmp"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
)

const (
	minSecret  = 6  // keeps a mask from eating words such as "true" and "1"
	maxNesting = 64 // how often the search goes back into a part that it has just read
)

var secretName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(key|token|secret|passw(or)?d|passphrase|(^|[_-])(pass|pwd|pat|sig|auth)|authorization|credentials?|cookie|signature|bearer)s?([_-]?(base64|json|value|\d+))?$`)
})

// Secrets lists the values in the config that must not be shown, longest first. They are the values whose name
// says so (API_KEY, --token, Authorization), the passwords in URLs, and words that look randomly made, wherever an
// entry has them. Values under six bytes are left out.
func (c *Config) Secrets() []string {
	secrets := slices.Clone(c.expanded)
	for _, server := range c.Servers {
		secrets = append(secrets, server.OAuth.ClientSecret)
		secrets = append(secrets, secretsIn("", server.URL)...)
		for _, table := range []map[string]string{server.Env, server.Headers} {
			for name, value := range table {
				secrets = append(secrets, secretsIn(name, value)...)
			}
		}
		previous := ""
		for _, arg := range server.Args {
			if !strings.HasPrefix(previous, "-") || strings.HasPrefix(arg, "-") {
				previous = ""
			}
			secrets = append(secrets, secretsIn(previous, arg)...)
			previous = arg
		}
	}
	return tidy(secrets)
}

// HeaderSecrets is [Config.Secrets] for headers that stand in no config.
func HeaderSecrets(header http.Header) []string {
	var secrets []string
	for name, values := range header {
		for _, value := range values {
			secrets = append(secrets, secretsIn(name, value)...)
		}
	}
	return tidy(secrets)
}

func tidy(secrets []string) []string {
	secrets = slices.DeleteFunc(secrets, func(secret string) bool { return len(secret) < minSecret })
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	return slices.Compact(secrets)
}

var namedPart = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`([\w-]+)"?\s*[=:]\s*(?:"([^"]*)"|((?:(?i:bearer|basic|token) )?[^\s;&"=]+=*))`)
})

// secretsIn finds the secrets in a value that goes by that name.
func secretsIn(name, value string) []string {
	var secrets []string
	if secretName().MatchString(name) || looksRandom(value) {
		secrets = withParts(value)
	}
	// Values inside the value: --token=x, "Authorization: Bearer x", a query, a connection string, JSON.
	for rest, parts := value, 0; ; parts++ {
		at := namedPart().FindStringSubmatchIndex(rest)
		if at == nil {
			break
		}
		start, end := max(at[4], at[6]), max(at[5], at[7])
		if inner := rest[start:end]; secretName().MatchString(rest[at[2]:at[3]]) || looksRandom(inner) {
			secrets = append(secrets, withParts(inner)...)
			start = end
		} else if parts >= maxNesting {
			start = end
		}
		rest = rest[start:]
	}
	if at := strings.Index(value, "://"); at >= 0 {
		secrets = append(secrets, secretsInURL(value[at+len("://"):])...)
	}
	return secrets
}

// withParts adds the parts of a secret that may be shown alone: a server may echo a token without its scheme, and a
// log is masked a line at a time.
func withParts(secret string) []string {
	parts := []string{secret}
	if _, token, ok := strings.Cut(secret, " "); ok && !strings.Contains(token, " ") {
		parts = append(parts, token)
	}
	if strings.Contains(secret, "\n") {
		parts = append(parts, slices.DeleteFunc(strings.Fields(secret), func(word string) bool { return len(word) < 16 })...)
	}
	return parts
}

// secretsInURL takes what follows the scheme. It does not parse, as connection strings are often not valid URLs.
func secretsInURL(rest string) []string {
	var secrets []string
	rest, query, _ := strings.Cut(rest, "?")
	if at := strings.LastIndexByte(rest, '@'); at >= 0 {
		user, password, _ := strings.Cut(rest[:at], ":")
		if !strings.Contains(user, "/") {
			secrets = append(secrets, password)
		}
		if looksRandom(user) {
			secrets = append(secrets, user)
		}
	}
	for _, segment := range strings.Split(rest, "/")[1:] {
		if looksRandom(segment) {
			secrets = append(secrets, segment)
		}
	}
	for _, secret := range secrets {
		if decoded, err := url.PathUnescape(secret); err == nil {
			secrets = append(secrets, decoded)
		}
	}
	values, _ := url.ParseQuery(query)
	for name := range values {
		if value := values.Get(name); secretName().MatchString(name) || looksRandom(value) {
			secrets = append(secrets, value)
		}
	}
	return secrets
}

// looksRandom reports whether a word is long and turns between letters and digits, or between the cases, more often
// than names and versions do.
func looksRandom(word string) bool {
	if len(word) < 16 || word[0] == '/' || word[0] == '.' {
		return false
	}
	turns, previous := 0, byte(0)
	for _, c := range []byte(strings.TrimRight(word, "=")) {
		class := byte(0)
		switch {
		case c >= '0' && c <= '9':
			class = '0'
		case c >= 'a' && c <= 'z':
			class = 'a'
		case c >= 'A' && c <= 'Z':
			class = 'A'
		case !strings.ContainsRune("-_.+/~", rune(c)):
			return false
		}
		if class != 0 && previous != 0 && class != previous && (previous != 'A' || class != 'a') {
			turns++
		}
		previous = class
	}
	return turns >= 5
}
