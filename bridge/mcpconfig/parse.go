package mcpconfig

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
	"github.com/tailscale/hujson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxFileBytes = 64 << 20 // Claude Code keeps its history in its config, which can grow to tens of megabytes
	maxDepth     = 1000
)

// readText reads a file in UTF-8, or in UTF-16 when a byte order mark says so.
func readText(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, withoutPath(err)
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), maxFileBytes+1))
	if len(text) > maxFileBytes {
		return nil, fmt.Errorf("it is larger than %d MiB", maxFileBytes>>20)
	}
	return text, withoutPath(err)
}

// parse turns JSON with comments, or TOML, into l.root.
func (l *loader) parse(text []byte) {
	l.text = text
	first := bytes.TrimSpace(text)
	extension := strings.ToLower(filepath.Ext(l.config.Path))
	switch {
	case len(first) == 0:
		l.fault = &Error{Message: "the file is empty"}
	case !utf8.Valid(text):
		l.failAt(validPrefix(text), "the file is not UTF-8; save it as UTF-8")
	case extension == ".toml", !strings.HasPrefix(extension, ".json") && first[0] != '{' && first[0] != '/':
		l.isTOML = true
		l.parseTOML()
	default:
		l.parseJSON()
	}
}

func validPrefix(text []byte) int {
	for offset := 0; ; {
		r, size := utf8.DecodeRune(text[offset:])
		if r == utf8.RuneError && size <= 1 {
			return offset
		}
		offset += size
	}
}

func (l *loader) parseJSON() {
	if offset := tooDeep(l.text); offset >= 0 {
		l.failAt(offset, fmt.Sprintf("the file nests more than %d levels deep", maxDepth))
		return
	}
	// The parser wants a line comment to end in a newline.
	padded := append(slices.Clip(l.text), '\n')
	value, err := hujson.Parse(padded)
	if err == nil {
		l.root = fromJSON(value, "", "")
		return
	}
	var line, column int
	_, _ = fmt.Sscanf(err.Error(), "hujson: line %d, column %d", &line, &column)
	l.failSyntax("JSON", offsetOf(padded, line, column), explainJSON(errors.Unwrap(err)))
}

// failSyntax names what came along when text was copied, where a parser stopped at that.
func (l *loader) failSyntax(format string, offset int, message string) {
	offset = min(offset, len(l.text))
	switch rest := l.text[offset:]; {
	case bytes.HasPrefix(rest, []byte("\u00a0")):
		message = "this is a no-break space, as web pages have; type a plain one"
	case bytes.HasPrefix(rest, []byte("```")):
		message = "this is the fence around a code block; remove the lines with ```"
	case bytes.HasPrefix(rest, []byte("\r")) && !bytes.HasPrefix(rest, []byte("\r\n")):
		message = "this line ends in a bare carriage return; save the file with LF or CRLF"
	}
	l.failAt(offset, "not valid "+format+": "+message)
}

// tooDeep finds where brackets pass maxDepth, or gives -1. The parser recurses without a bound.
func tooDeep(text []byte) int {
	depth := 0
	for i := 0; i < len(text); i++ {
		rest := text[i:]
		switch {
		case rest[0] == '"':
			for i++; i < len(text) && text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		case bytes.HasPrefix(rest, []byte("//")):
			comment, _, _ := bytes.Cut(rest, []byte("\n"))
			i += len(comment)
		case bytes.HasPrefix(rest, []byte("/*")):
			comment, _, _ := bytes.Cut(rest[2:], []byte("*/"))
			i += len(comment) + 3
		case rest[0] == '{' || rest[0] == '[':
			if depth++; depth > maxDepth {
				return i
			}
		case rest[0] == '}' || rest[0] == ']':
			depth--
		}
	}
	return -1
}

// explainJSON words a syntax error without the parser's quotation from the file.
func explainJSON(cause error) string {
	message := cause.Error()
	literal, isLiteral := strings.CutPrefix(message, "invalid literal: ")
	switch {
	case errors.Is(cause, io.ErrUnexpectedEOF):
		return "the file ends too early; a quote, bracket or brace is not closed"
	case !isLiteral && strings.Contains(message, "'\"' after") && !strings.Contains(message, "name") && !strings.Contains(message, "top-level"):
		return "a comma is missing before this"
	case isLiteral && literal[0] != '"', strings.Contains(message, `'\''`), strings.ContainsAny(message, "“”") && !isLiteral:
		return `text needs straight double quotes (")`
	case !isLiteral:
		return message
	case strings.ContainsAny(literal, "\r\n"):
		return "this string is not closed on its line"
	default:
		return `this string has a tab or a single backslash; write \\ or / in a Windows path`
	}
}

func fromJSON(value hujson.Value, parent, key string) *node {
	n := &node{parent: parent, key: key, offset: value.StartOffset}
	switch v := value.Value.(type) {
	case *hujson.Object:
		members, path := make(object, len(v.Members)), n.path()
		for i, member := range v.Members {
			members[i] = fromJSON(member.Value, path, member.Name.Value.(hujson.Literal).String())
			members[i].offset = member.Name.StartOffset
		}
		n.value = members
	case *hujson.Array:
		items, path := make(array, len(v.Elements)), n.path()
		for i, element := range v.Elements {
			items[i] = fromJSON(element, path, fmt.Sprint(i))
		}
		n.value = items
	case hujson.Literal:
		switch v.Kind() {
		case '"':
			n.value = v.String()
		case '0':
			n.value = json.Number(v)
		case 't', 'f':
			n.value = v.Bool()
		}
	}
	return n
}

func (l *loader) parseTOML() {
	var table map[string]any
	if err := toml.Unmarshal(l.text, &table); err != nil {
		// The parser quotes some values that it cannot read.
		message := regexp.MustCompile(`\s*"[^"]{8,}"`).ReplaceAllString(strings.TrimPrefix(err.Error(), "toml: "), "")
		if decodeErr, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, column := decodeErr.Position()
			l.failSyntax("TOML", offsetOf(l.text, line, column), message)
		} else {
			l.fault = &Error{Message: "not valid TOML: " + message}
		}
		return
	}
	l.root = fromTOML(table, &node{}, keyOffsets(l.text))
}

// keyOffsets finds where each dotted key of a TOML document first appears.
func keyOffsets(text []byte) map[string]int {
	offsets := map[string]int{}
	var parser unstable.Parser
	parser.Reset(text)
	for table := ""; parser.NextExpression(); {
		expression, path := parser.Expression(), ""
		if expression.Kind == unstable.KeyValue {
			path = table
		}
		for keys := expression.Key(); keys.Next(); {
			path = joinPath(path, string(keys.Node().Data))
			if _, seen := offsets[path]; !seen {
				offsets[path] = int(keys.Node().Raw.Offset)
			}
		}
		if expression.Kind != unstable.KeyValue {
			table = path
		}
	}
	return offsets
}

// fromTOML fills n, which comes with its parent's offset.
func fromTOML(value any, n *node, offsets map[string]int) *node {
	path := n.path()
	if offset, ok := offsets[path]; ok {
		n.offset = offset
	}
	child := func(key string, value any) *node {
		return fromTOML(value, &node{parent: path, key: key, offset: n.offset}, offsets)
	}
	switch v := value.(type) {
	case map[string]any:
		members := object{}
		for key, member := range v {
			members = append(members, child(key, member))
		}
		slices.SortFunc(members, func(a, b *node) int {
			if a.offset != b.offset {
				return a.offset - b.offset
			}
			return strings.Compare(a.key, b.key)
		})
		n.value = members
	case []any:
		items := array{}
		for i, item := range v {
			items = append(items, child(fmt.Sprint(i), item))
		}
		n.value = items
	case int64, float64:
		n.value = json.Number(fmt.Sprint(v))
	case bool:
		n.value = v
	default:
		n.value = fmt.Sprint(v)
	}
	return n
}

// offsetOf turns a line and a column in bytes into an offset.
func offsetOf(text []byte, line, column int) int {
	offset := 0
	for range line - 1 {
		offset += bytes.IndexByte(text[offset:], '\n') + 1
	}
	return offset + max(column-1, 0)
}
