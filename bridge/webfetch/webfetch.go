// Package webfetch holds the tool WebFetch, which gives a page as Markdown.
//
//	hosts := []runtime.Host{{Pattern: "example.com"}}
//	tool, err := webfetch.Tool(hosts)
//	engine, err := runtime.New(&runtime.Options{Tools: []runtime.Tool{tool}, Hosts: hosts})
package webfetch

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/strikethrough"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"
	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"

	"github.com/codemode/codemode/bridge"
	"github.com/codemode/codemode/runtime"
)

// maxPage bounds what is converted, which happens in the host and takes many times a page's size.
const maxPage = 8 << 20

type arguments struct {
	URL string `json:"url"`
	// Models know a tool of this name that takes a prompt.
	Prompt string `json:"prompt,omitempty" jsonschema_description:"Ignored."`
}

// Tool returns WebFetch for the given hosts, which it is held to as a program's fetch is.
func Tool(hosts []runtime.Host) (runtime.Tool, error) {
	client, err := runtime.NewHTTPClient(hosts)
	if err != nil {
		return runtime.Tool{}, err
	}
	tool, err := bridge.Func("WebFetch", "Get a web page as Markdown.", func(ctx context.Context, args arguments) (string, error) {
		return fetch(ctx, client, args.URL)
	})
	tool.ReadOnly = true
	return tool, err
}

func fetch(ctx context.Context, client *http.Client, address string) (string, error) {
	if !strings.Contains(address, "://") {
		address = "https://" + address
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return "", err
	}
	request.Header.Set("Accept", "text/markdown, text/html;q=0.9, */*;q=0.8")
	response, err := client.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusMultipleChoices {
		return "", fmt.Errorf("%s answered %s", address, response.Status)
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, maxPage+1))
	if err != nil || len(body) == 0 {
		return "", err
	}
	if len(body) > maxPage {
		return "", fmt.Errorf("the page is larger than %d MiB: use fetch()", maxPage>>20)
	}
	return convert(ctx, body, response.Header.Get("Content-Type"), response.Request.URL)
}

// convert gives HTML as Markdown, and other text as it is.
func convert(ctx context.Context, body []byte, contentType string, page *url.URL) (string, error) {
	kind, _, _ := mime.ParseMediaType(contentType)
	sniffed := http.DetectContentType(body)
	if !strings.HasPrefix(sniffed, "text/") {
		return "", fmt.Errorf("the answer is %s, not a page: use fetch() for its bytes", sniffed)
	}
	encoding, _, certain := charset.DetermineEncoding(body, contentType)
	// Undeclared text would be judged by its first kilobyte alone.
	if certain || !utf8.Valid(body) {
		body, _ = encoding.NewDecoder().Bytes(body) // replaces faults, and never fails
	}
	if !strings.Contains(kind, "html") && (kind != "" || !strings.Contains(sniffed, "html")) {
		return strings.TrimPrefix(string(body), "\ufeff"), nil
	}
	document, err := html.Parse(bytes.NewReader(bytes.TrimPrefix(body, []byte("\ufeff"))))
	if err != nil {
		return "", err
	}
	if cost(document, 0, 0) > maxCost {
		return "", errors.New("the page's lists or tables are too large to convert: use fetch()")
	}
	markdown, err := converter.NewConverter(converter.WithPlugins(
		base.NewBasePlugin(), commonmark.NewCommonmarkPlugin(), strikethrough.NewStrikethroughPlugin(),
		// Padded cells cost tokens, and one wide cell would multiply the size of its table.
		table.NewTablePlugin(table.WithCellPaddingBehavior(table.CellPaddingBehaviorMinimal), table.WithNewlineBehavior(table.NewlineBehaviorPreserve)),
	)).ConvertNode(document, converter.WithDomain(page.String()), converter.WithContext(ctx))
	return string(markdown), err
}
