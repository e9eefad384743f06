package source

import (
	"path"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"
)

// block is the inside of a Markdown fence.
type block struct {
	language   string
	start, end int
}

// findCode narrows the text to its code: the inside of a fence, less a shebang line.
func (c *compiler) findCode() *Error {
	if blocks := c.fencedBlocks(); len(blocks) > 0 {
		chosen, err := c.choose(blocks)
		if err != nil {
			return err
		}
		c.start, c.end = chosen.start, chosen.end
	}
	code := strings.TrimLeft(c.text[c.start:c.end], " \t\r\n")
	if !strings.HasPrefix(code, "#!") {
		return nil
	}
	c.start = c.end - len(code)
	shebang := code
	if end := strings.IndexAny(code, "\r\n"); end >= 0 {
		shebang = code[:end]
	}
	for word := range strings.FieldsSeq(shebang) {
		if language := foreignLanguage(strings.TrimRight(path.Base(word), "0123456789.")); language != "" {
			return c.foreignError(c.start, language)
		}
	}
	c.start += len(shebang)
	return nil
}

// choose picks the program among the blocks. The others may show a command or a sample of output.
func (c *compiler) choose(blocks []block) (block, *Error) {
	for _, languages := range [][]string{{"js", "javascript", "ts", "typescript", "mjs", "cjs", "mts", "cts", "jsx", "tsx", "node", "nodejs"}, {""}} {
		matching := slices.DeleteFunc(slices.Clone(blocks), func(b block) bool { return !slices.Contains(languages, b.language) })
		if len(matching) == 1 {
			return matching[0], nil
		}
		if len(matching) > 1 {
			return block{}, c.errorAt(matching[1].start, "the text holds %d blocks of code. Send one program.", len(matching))
		}
	}
	if language := foreignLanguage(blocks[0].language); language != "" {
		return block{}, c.foreignError(blocks[0].start, language)
	}
	return blocks[0], nil
}

// fencedBlocks finds the text's blocks. It finds none when the first fence is part of a program,
// in a comment or a template.
func (c *compiler) fencedBlocks() []block {
	if !strings.Contains(c.text, "```") && !strings.Contains(c.text, "~~~") {
		return nil
	}
	var blocks []block
	var open block
	fence, fenceAt, at := "", 0, 0
	for line := range strings.Lines(c.text) {
		lineAt := at
		at += len(line)
		trimmed := strings.TrimSpace(line)
		if fence != "" {
			if strings.HasPrefix(trimmed, fence) && strings.Trim(trimmed, fence[:1]) == "" {
				open.end, fence = lineAt, ""
				blocks = append(blocks, open)
			}
			continue
		}
		if !strings.HasPrefix(trimmed, "```") && !strings.HasPrefix(trimmed, "~~~") {
			continue
		}
		info := strings.TrimLeft(trimmed, trimmed[:1])
		fence = trimmed[:len(trimmed)-len(info)]
		fenceAt = lineAt + strings.Index(line, fence)
		if len(blocks) == 0 && c.insideToken(fenceAt) {
			return nil
		}
		open = block{language: strings.ToLower(wordAt(strings.TrimSpace(info), 0)), start: at}
		if strings.HasSuffix(info, fence) { // ```js return 1```
			open.start = fenceAt + len(fence)
			if open.language == "js" || open.language == "javascript" || open.language == "ts" || open.language == "typescript" {
				open.start += strings.Index(strings.ToLower(info), open.language) + len(open.language)
			}
			open.language, open.end = "", max(open.start, lineAt+strings.LastIndex(line, fence))
			blocks, fence = append(blocks, open), ""
		}
	}
	if fence == "" {
		return blocks
	}
	// The last fence is never closed on a line of its own.
	rest := strings.TrimRight(c.text[open.start:], " \t\r\n")
	switch {
	case rest != "":
		open.end = open.start + len(strings.TrimSuffix(rest, fence))
		return append(blocks, open)
	case len(blocks) == 0: // only the closing fence was sent
		return []block{{end: fenceAt}}
	}
	return blocks
}

// insideToken reports whether a comment or a template that starts before an offset reaches it.
func (c *compiler) insideToken(offset int) bool {
	inside := false
	lex(c.text, 0, len(c.text), func(t lexeme) bool {
		if t.end <= offset {
			return true
		}
		inside = t.start < offset && t.kind != js.ErrorToken
		return false
	})
	return inside
}
