package mcpclient

import (
	"cmp"
	"encoding/json"
	"net/url"
	"slices"
	"strings"
	"sync"
)

// secrets masks values in what the client says. The zero value is ready.
type secrets struct {
	mu       sync.Mutex
	values   []string          // longest first, so that one which contains another is masked whole
	replacer *strings.Replacer // nil until needed
}

func longestFirst(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) }

func (s *secrets) add(values ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, value := range values {
		if i, found := slices.BinarySearchFunc(s.values, value, longestFirst); !found && value != "" {
			s.values, s.replacer = slices.Insert(s.values, i, value), nil
		}
	}
}

func (s *secrets) list() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.values)
}

// mask also knows each secret as it is written in a URL and in a JSON string.
func (s *secrets) mask(text string) string {
	s.mu.Lock()
	if s.replacer == nil {
		var pairs []string
		for _, value := range s.values {
			quoted, _ := json.Marshal(value)
			for _, form := range []string{string(quoted[1 : len(quoted)-1]), url.QueryEscape(value), value} {
				pairs = append(pairs, form, "[secret]")
			}
		}
		s.replacer = strings.NewReplacer(pairs...)
	}
	replacer := s.replacer
	s.mu.Unlock()
	return replacer.Replace(text)
}

func (s *secrets) maskError(err error) error {
	if err == nil {
		return nil
	}
	if masked := s.mask(err.Error()); masked != err.Error() {
		return &reworded{masked, err}
	}
	return err
}
