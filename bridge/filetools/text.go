package filetools

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"path"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/codemode/codemode/fsshim"
)

// decoded drops a file's byte order mark, and turns the UTF-16 that one announces into UTF-8.
func decoded(file io.Reader) io.Reader {
	return transform.NewReader(file, unicode.BOMOverride(transform.Nop))
}

type readArgs struct {
	Path   string `json:"file_path"`
	Offset int    `json:"offset,omitempty" jsonschema:"minimum=0" jsonschema_description:"First line, from 1."`
	Limit  int    `json:"limit,omitempty" jsonschema:"minimum=1" jsonschema_description:"Number of lines."`
}

func read(ctx context.Context, files *fsshim.View, args readArgs) (string, error) {
	file, err := files.Open(args.Path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	skip, wanted := args.Offset-1, args.Limit
	if wanted == 0 {
		wanted = math.MaxInt
	}
	var text strings.Builder
	for lines := bufio.NewReader(decoded(file)); wanted > 0 && !errors.Is(err, io.EOF); {
		var part []byte
		if part, err = lines.ReadSlice('\n'); skip <= 0 {
			text.Write(part)
		}
		switch {
		case text.Len() > fsshim.MaxFileSize:
			return "", fmt.Errorf("%s is larger than %d MiB: give offset and limit, or stream it with fs.createReadStream and readline", args.Path, fsshim.MaxFileSize>>20)
		case ctx.Err() != nil:
			return "", ctx.Err()
		case err == nil && skip > 0:
			skip--
		case err == nil:
			wanted--
		case !errors.Is(err, io.EOF) && !errors.Is(err, bufio.ErrBufferFull):
			return "", fmt.Errorf("%s cannot be read", args.Path)
		}
	}
	if !utf8.ValidString(text.String()) {
		return "", errNotText(args.Path)
	}
	return text.String(), nil
}

func errNotText(name string) error {
	return fmt.Errorf(`%s is not UTF-8 text: use fs.readFileSync(path) for its bytes, or fs.readFileSync(path, "latin1")`, name)
}

type writeArgs struct {
	Path    string `json:"file_path"`
	Content string `json:"content"`
}

type written struct {
	Bytes int `json:"bytes"`
}

func write(_ context.Context, files *fsshim.View, args writeArgs) (written, error) {
	err := files.WriteFile(args.Path, []byte(args.Content), fsshim.WriteOptions{})
	if errors.Is(err, fs.ErrNotExist) {
		if _, err = files.MkdirAll(path.Dir(args.Path), fs.ModePerm); err == nil {
			err = files.WriteFile(args.Path, []byte(args.Content), fsshim.WriteOptions{})
		}
	}
	return written{len(args.Content)}, err
}

type editArgs struct {
	Path string `json:"file_path"`
	Old  string `json:"old_string" jsonschema:"minLength=1"`
	New  string `json:"new_string"`
	All  bool   `json:"replace_all,omitempty"`
}

type edited struct {
	Replaced int `json:"replaced"`
}

func edit(_ context.Context, files *fsshim.View, args editArgs) (result edited, err error) {
	err = files.Update(args.Path, func(data []byte) ([]byte, error) {
		// The file keeps its encoding, with its byte order mark.
		encoding := unicode.UTF8
		switch {
		case bytes.HasPrefix(data, []byte{0xff, 0xfe}):
			encoding = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
		case bytes.HasPrefix(data, []byte{0xfe, 0xff}):
			encoding = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
		case !utf8.Valid(data):
			return nil, errNotText(args.Path)
		}
		text, err := encoding.NewDecoder().Bytes(data)
		if err != nil {
			return nil, err
		}
		if text, result.Replaced, err = replace(text, args); err != nil {
			return nil, err
		}
		return encoding.NewEncoder().Bytes(text)
	})
	return result, err
}

// replace takes "\n" and "\r\n" for the same, and gives new lines the end of the line that the match starts in.
func replace(text []byte, args editArgs) (result []byte, count int, err error) {
	unix := strings.NewReplacer("\r\n", "\n")
	old, err := regexp.Compile(strings.ReplaceAll(regexp.QuoteMeta(unix.Replace(args.Old)), "\n", `\r?\n`))
	if err != nil {
		return nil, 0, errors.New("old_string is too long")
	}
	first := old.FindIndex(text)
	if first == nil {
		return nil, 0, fmt.Errorf("old_string is not in %s; it must match exactly, spaces included", args.Path)
	}
	// The second match may overlap the first.
	next := first[0] + 1
	if bytes.HasPrefix(text[first[0]:], []byte("\r\n")) {
		next++
	}
	if second := old.FindIndex(text[next:]); second != nil && !args.All {
		lineOf := func(at int) int { return 1 + bytes.Count(text[:at], []byte("\n")) }
		return nil, 0, fmt.Errorf("old_string is not unique in %s (lines %d and %d); add the text around it, or set replace_all",
			args.Path, lineOf(first[0]), lineOf(next+second[0]))
	}

	withLF := unix.Replace(args.New)
	withCRLF := strings.ReplaceAll(withLF, "\n", "\r\n")
	done, lineEnd, lastEnd := 0, -1, bytes.LastIndexByte(text, '\n')
	for _, match := range old.FindAllIndex(text, -1) {
		if match[0] > lastEnd { // the last line may have no end of its own
			lineEnd = lastEnd
		} else if match[0] > lineEnd {
			lineEnd = match[0] + bytes.IndexByte(text[match[0]:], '\n')
		}
		replacement := withLF
		if lineEnd > 0 && text[lineEnd-1] == '\r' {
			replacement = withCRLF
		}
		if result = append(append(result, text[done:match[0]]...), replacement...); len(result) > fsshim.MaxFileSize {
			return nil, 0, fmt.Errorf("the edit would make %s larger than %d MiB", args.Path, fsshim.MaxFileSize>>20)
		}
		done, count = match[1], count+1
	}
	return append(result, text[done:]...), count, nil
}
