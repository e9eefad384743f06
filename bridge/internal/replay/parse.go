package replay

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tailscale/hujson"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxBrackets keeps hujson, which has no bound on nesting, from overflowing the stack.
const maxBrackets = 500_000

// Parse reads a recording. It may have comments and trailing commas.
func Parse(data []byte) (*Recording, error) {
	data, err := decodeText(data)
	if err != nil {
		return nil, err
	}
	if len(bytes.TrimSpace(data)) == 0 {
		return nil, errors.New("the recording is empty")
	}
	if !jsontext.Value(data).IsValid(jsontext.AllowDuplicateNames(true)) {
		if bytes.Count(data, []byte("["))+bytes.Count(data, []byte("{")) > maxBrackets {
			return nil, errors.New("the recording is damaged: it is not plain JSON, and too large to have comments")
		}
		if data, err = hujson.Standardize(append(data, '\n')); err != nil {
			return nil, fmt.Errorf("the recording is damaged: %s", strings.TrimPrefix(err.Error(), "hujson: "))
		}
	}
	recording := new(Recording)
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields() // A misspelt field would weaken the test without a word.
	if err := decoder.Decode(recording); err != nil || recording.Version != Version {
		if other := whatElse(data); other != nil {
			return nil, other
		}
		return nil, damaged(data, err)
	}
	if err := cmp.Or(checkFieldsAreSingle(newDecoder(data), data), recording.check()); err != nil {
		return nil, fmt.Errorf("the recording is damaged: %w", err)
	}
	return recording, nil
}

// whatElse says what a file is, if it is not a recording of this version.
func whatElse(data []byte) error {
	var head struct {
		Version int             `json:"version"`
		Steps   json.RawMessage `json:"steps"`
	}
	switch err := json.Unmarshal(data, &head); {
	case err != nil:
		return damaged(data, err)
	case head.Version > Version:
		return fmt.Errorf("the recording has format version %d, and this codemode reads up to %d: upgrade it", head.Version, Version)
	case head.Version < 1:
		return fmt.Errorf(`this is not a recording: it has no "version": %d`, Version)
	case head.Steps != nil:
		return errors.New("this is a journal, not a recording: `codemode test --from-run` makes one from it")
	}
	return nil
}

func decodeText(data []byte) ([]byte, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(encoding.UTF8Validator), data)
	if err != nil {
		return nil, errors.New("it is not UTF-8, or UTF-16 with a byte order mark: save it as UTF-8")
	}
	return data, nil
}

func damaged(data []byte, err error) error {
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		line := lineAt(data, int(wrong.Offset))
		return fmt.Errorf("the recording is damaged: line %d: %q cannot be a JSON %s", line, wrong.Field[strings.LastIndex(wrong.Field, ".")+1:], wrong.Value)
	} else if ok {
		return fmt.Errorf("this is not a recording: it is a JSON %s", wrong.Value)
	}
	return fmt.Errorf("the recording is damaged: %s", strings.TrimPrefix(err.Error(), "json: "))
}

// checkFieldsAreSingle finds what a careless merge leaves, and encoding/json would half ignore. A tool's own data may repeat a key.
func checkFieldsAreSingle(tokens *jsontext.Decoder, data []byte) error {
	first, err := tokens.ReadToken()
	isObject, seen := first.Kind() == '{', map[string]bool{}
	if !isObject && first.Kind() != '[' {
		return err
	}
	for err == nil && tokens.PeekKind() != '}' && tokens.PeekKind() != ']' {
		holdsCalls := !isObject
		if isObject {
			token, _ := tokens.ReadToken() // The data has been decoded once.
			name := token.String()
			if seen[name] {
				return fmt.Errorf("line %d: %q stands twice", lineAt(data, int(tokens.InputOffset())), name)
			}
			seen[name], holdsCalls = true, name == "calls"
		}
		if holdsCalls {
			err = checkFieldsAreSingle(tokens, data)
		} else {
			err = tokens.SkipValue()
		}
	}
	_, _ = tokens.ReadToken() // the closing bracket
	return err
}

func lineAt(data []byte, offset int) int {
	return 1 + bytes.Count(data[:min(offset, len(data))], []byte("\n"))
}
