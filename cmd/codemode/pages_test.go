package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

const repository = "../.."

// A page is the README or a file of docs/, as the tests of the manual see it.
type page struct {
	path, text string
	blocks     []*block
	// spans are the pieces of inline code.
	spans, links, anchors []string
}

type block struct {
	language, text string
	line           int
	covered        bool
}

func readManual(t *testing.T) []*page {
	entries, err := os.ReadDir(filepath.Join(repository, "docs"))
	if err != nil {
		t.Fatal(err)
	}
	pages := []*page{readPage(t, "README.md")}
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".md" {
			pages = append(pages, readPage(t, "docs/"+entry.Name()))
		}
	}
	return pages
}

func readPage(t *testing.T, path string) *page {
	source, err := os.ReadFile(filepath.Join(repository, path))
	if err != nil {
		t.Fatal(err)
	}
	p := &page{path: path, text: string(source)}
	markdown := goldmark.New(goldmark.WithExtensions(extension.Table), goldmark.WithParserOptions(parser.WithAutoHeadingID()))
	_ = ast.Walk(markdown.Parser().Parse(text.NewReader(source)), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering {
			p.add(node, source)
		}
		return ast.WalkContinue, nil
	})
	return p
}

func (p *page) add(node ast.Node, source []byte) {
	addBlock := func(language []byte) {
		line := bytes.Count(source[:node.Lines().At(0).Start], []byte("\n"))
		p.blocks = append(p.blocks, &block{language: string(language), text: string(node.Lines().Value(source)), line: line})
	}
	switch node := node.(type) {
	case *ast.FencedCodeBlock:
		addBlock(node.Language(source))
	case *ast.CodeBlock:
		addBlock(nil)
	case *ast.CodeSpan:
		var code string
		for part := node.FirstChild(); part != nil; part = part.NextSibling() {
			code += string(part.(*ast.Text).Value(source))
		}
		p.spans = append(p.spans, strings.ReplaceAll(code, "\n", " "))
	case *ast.Link:
		p.links = append(p.links, string(node.Destination))
	case *ast.Heading:
		id, _ := node.AttributeString("id")
		p.anchors = append(p.anchors, string(id.([]byte)))
	}
}
