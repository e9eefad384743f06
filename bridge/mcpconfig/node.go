package mcpconfig

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// A node is a value of a JSON or TOML file, with its place there. A nil node is an absent value.
type node struct {
	parent, key string
	offset      int
	value       any // nil, bool, string, json.Number, array or object
}

type (
	array  []*node
	object []*node
)

func (n *node) path() string { return joinPath(n.parent, n.key) }

// joinPath gives a dotted path for messages: one line, and short however deep the value lies.
func joinPath(parent, key string) string {
	if len(parent) > 200 {
		return parent
	}
	if strings.ContainsFunc(key, unicode.IsControl) {
		key = strconv.Quote(key)
	}
	if parent == "" {
		return key
	}
	return parent + "." + key
}

// get gives the member with the first of the keys that is present and not null. As in JSON.parse, the last of
// two members with one key counts.
func (n *node) get(keys ...string) *node {
	members, _ := as[object](n)
	for _, key := range keys {
		for i := len(members) - 1; i >= 0; i-- {
			if members[i].key == key && members[i].value != nil {
				return members[i]
			}
		}
	}
	return nil
}

func as[T any](n *node) (value T, ok bool) {
	if n != nil {
		value, ok = n.value.(T)
	}
	return value, ok
}

func is[T any](n *node) bool {
	_, ok := as[T](n)
	return ok
}

// A loader reads one file. Its methods give zero values after a fault, and it keeps the first fault.
type loader struct {
	config    *Config
	workspace string
	text      []byte
	isTOML    bool
	root      *node
	fault     *Error
	others    []string // servers that are not in the file
}

func (l *loader) failAt(offset int, message string) {
	if l.fault != nil {
		return
	}
	before := l.text[:offset]
	l.fault = &Error{
		Line:    bytes.Count(before, []byte("\n")) + 1,
		Column:  utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:]) + 1,
		Message: message,
	}
}

func (l *loader) fail(n *node, format string, args ...any) {
	l.failAt(n.offset, n.path()+" "+fmt.Sprintf(format, args...))
}

func expect[T any](l *loader, n *node, what string) T {
	value, ok := as[T](n)
	if !ok && n != nil && n.value != nil {
		l.fail(n, "must be %s", what)
	}
	return value
}

func (l *loader) object(n *node) object { return expect[object](l, n, "an object") }

// string also takes a number or a boolean, which people write for ports and switches.
func (l *loader) string(n *node) string {
	if is[json.Number](n) || is[bool](n) {
		return fmt.Sprint(n.value)
	}
	return expect[string](l, n, "a string")
}

// strings gives nil only for an absent list.
func (l *loader) strings(n *node) []string {
	if n == nil {
		return nil
	}
	list := []string{}
	for _, item := range expect[array](l, n, "a list of strings") {
		list = append(list, l.string(item))
	}
	return list
}

func (l *loader) bool(n *node, absent bool) bool {
	if n == nil {
		return absent
	}
	return expect[bool](l, n, "true or false")
}

func (l *loader) number(n *node) float64 {
	if n == nil {
		return 0
	}
	number, err := strconv.ParseFloat(fmt.Sprint(n.value), 64)
	if err != nil || !(number >= 0) {
		l.fail(n, "must be a number, zero or more")
	}
	return number
}

func (l *loader) duration(n *node, unit time.Duration) time.Duration {
	const year = 365 * 24 * time.Hour
	return time.Duration(min(l.number(n)*float64(unit), float64(year)))
}
