package output

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"regexp"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
)

// Image is a picture for the model.
type Image struct {
	MIMEType string
	Data     []byte
}

// maxMIMEType is far more than any image type needs.
const maxMIMEType = 100

// ImageFile returns the picture that a file holds, or none.
func ImageFile(data []byte) []Image {
	if image := (Image{http.DetectContentType(data), data}); image.Valid() {
		return []Image{image}
	}
	return nil
}

// Valid reports whether the image has data and an image's type.
func (i Image) Valid() bool {
	return len(i.Data) > 0 && strings.HasPrefix(i.MIMEType, "image/") && len(i.MIMEType) <= maxMIMEType
}

// ImagesIn returns the pictures in JSON: image blocks anywhere in it, or the
// value itself as a data: URL, as base64, or as OpenAI's {image_url}.
func ImagesIn(value []byte) (images []Image) {
	ReplaceImages(value, func(image Image) string {
		images = append(images, image)
		return ""
	})
	if images != nil {
		return images
	}
	var loose struct {
		URL  string `json:"image_url"`
		Data string `json:"data"`
	}
	if json.Unmarshal(value, &loose.URL) != nil && json.Unmarshal(value, &loose) != nil {
		return nil
	}
	text := loose.URL + loose.Data
	if _, encoded, isURL := strings.Cut(text, ";base64,"); isURL {
		text = encoded
	}
	data, err := base64.StdEncoding.DecodeString(text)
	if err != nil {
		return nil
	}
	return ImageFile(data)
}

// ReplaceImages returns JSON in which each of MCP's image blocks has, instead
// of its data, the words that describe gives. Base64 text would only cost tokens.
func ReplaceImages(value []byte, describe func(Image) string) []byte {
	if !bytes.Contains(value, []byte(`"mimeType"`)) {
		return value
	}
	type block struct {
		kind, mimeType string
		start, end     int // of the data
	}
	var (
		open    []block
		key     string
		out     []byte
		written int
	)
	decoder := newDecoder(value)
	for {
		before := int(decoder.InputOffset())
		token, err := decoder.ReadToken()
		if err != nil {
			return append(out, value[written:]...)
		}
		parent, length := decoder.StackIndex(decoder.StackDepth())
		switch kind := token.Kind(); {
		case kind == '{':
			open = append(open, block{})
		case kind == '}':
			b := open[len(open)-1]
			open = open[:len(open)-1]
			image := Image{MIMEType: b.mimeType}
			if b.kind == "image" && b.start >= written && json.Unmarshal(value[b.start:b.end], &image.Data) == nil && image.Valid() {
				out, _ = jsontext.AppendQuote(append(out, value[written:b.start]...), describe(image))
				written = b.end
			}
		case kind != '"' || parent != '{':
		case length%2 == 1:
			key = token.String()
		case key == "type":
			open[len(open)-1].kind = token.String()
		case key == "mimeType":
			open[len(open)-1].mimeType = token.String()
		case key == "data":
			open[len(open)-1].start, open[len(open)-1].end = before+len(":"), int(decoder.InputOffset())
		}
	}
}

// printedImage matches an image block's data and type, in either order, as console.log or JSON.stringify writes them.
var printedImage = sync.OnceValue(func() *regexp.Regexp {
	const (
		data      = `\bdata"?: ?['"][A-Za-z0-9+/]{64,}=*['"](?:\.\.\. \d+ more characters?)?`
		imageType = `"?mimeType"?: ?['"]image/[\w.+-]+['"]`
	)
	return regexp.MustCompile(data + `(,\s*` + imageType + `)|(` + imageType + `,\s*"?)` + data)
})

// WithoutPrintedImages returns console output in which image blocks have advice instead of their data.
func WithoutPrintedImages(text string) string {
	if !strings.Contains(text, "image/") {
		return text
	}
	return printedImage().ReplaceAllString(text, "${2}data: [omitted: give the block to image() to see it]${1}")
}
