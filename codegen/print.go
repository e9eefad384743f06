package codegen

import "strings"

// A printer writes declarations in as few tokens as stay readable: no indents and few spaces.
// A comment on its own line describes the line that follows, and one within a line the type before it.
type printer struct {
	strings.Builder
}

func (p *printer) alias(t *tsType) {
	body := *t
	body.name = ""
	switch {
	case t.kind == recursive:
		body = *t.body
	case t.is(integer):
		body.text = "number"
	}
	p.entry("type "+t.name+"=", &body)
	p.WriteString(";\n")
}

func (p *printer) method(tool Tool, f function) {
	p.comment(cleanText(tool.Description))
	args, comment := f.args.split()
	p.comment(comment.String())
	p.WriteString(propertyKey(tool.Name) + "(" + f.parameter())
	p.write(args, union)
	result, comment := f.result.split()
	p.WriteString("):Promise<" + f.mark())
	p.write(result, union)
	p.inlineComment(comment.String())
	p.WriteString(">\n")
}

func (p *printer) endLine() {
	if p.Len() > 0 && !strings.HasSuffix(p.String(), "\n") {
		p.WriteByte('\n')
	}
}

// comment writes text on lines of its own.
func (p *printer) comment(text string) {
	if text == "" {
		return
	}
	p.endLine()
	// Line comments cost a token each, but hold anything unchanged: */5 in a cron line, or a fence,
	// which at the start of a line would end a fence around the declarations.
	if strings.Contains(text, "\n") && !strings.Contains(text, "*/") && !strings.Contains(text, "```") {
		p.WriteString("/* " + text + closer(text))
	} else {
		p.WriteString("// " + strings.ReplaceAll(text, "\n", "\n// ") + "\n")
	}
}

// closer ends a block comment. After a full stop, it is one token with it.
func closer(text string) string {
	if strings.HasSuffix(text, ".") {
		return "*/\n"
	}
	return " */\n"
}

func (p *printer) inlineComment(text string) {
	if text != "" {
		text = strings.ReplaceAll(strings.ReplaceAll(text, "*/", `*\/`), "\n", " ")
		p.WriteString("/*" + padded(text) + "*/")
	}
}

// padded keeps a pattern's slashes apart from those of the comment around it.
func padded(text string) string {
	if strings.ContainsAny(text[:1], "/*") || strings.HasSuffix(text, "/") {
		return " " + text + " "
	}
	return text
}

// entry writes a type after its label.
func (p *printer) entry(label string, t *tsType) {
	if t.hasCommentAbove() {
		var comment note
		t, comment = t.split()
		p.comment(comment.String())
	}
	p.WriteString(label)
	p.write(t, union)
}

// hasCommentAbove is false for constraints alone, which take fewer tokens after the type.
// One that holds */ goes above too, where it needs no escape.
func (t *tsType) hasCommentAbove() bool {
	_, comment := t.split()
	return comment.description != "" || strings.Contains(comment.constraints, "*/")
}

// needsParentheses reports whether t must be wrapped to be a part of a type of the given kind.
func (t *tsType) needsParentheses(within kind) bool {
	return t.kind == union && within != union || t.kind == intersection && within == array
}

func (p *printer) write(t *tsType, within kind) {
	if t.name != "" {
		p.WriteString(t.name)
		return
	}
	if t.needsParentheses(within) {
		p.WriteByte('(')
		defer p.WriteByte(')')
	}
	switch t.kind {
	case described, constrained:
		inner, comment := t.split()
		if inner.kind == object && inner.name == "" && comment.description != "" {
			p.object(inner, comment.String())
			return
		}
		p.write(inner, within)
		p.inlineComment(comment.String())
	case array:
		p.write(t.members[0], array)
		p.WriteString("[]")
	case union, intersection:
		for i, m := range t.members {
			if i > 0 {
				p.WriteString(t.operator())
			}
			p.write(m, t.kind)
		}
	case tuple:
		writeTuple(&p.Builder, t, ",", p.write)
	case object:
		p.object(t, "")
	default:
		p.WriteString(t.text)
	}
}

func (t *tsType) operator() string {
	if t.kind == union {
		return "|"
	}
	return "&"
}

func writeTuple(b *strings.Builder, t *tsType, separator string, write func(*tsType, kind)) {
	b.WriteByte('[')
	for i, f := range t.fields {
		if i > 0 {
			b.WriteString(separator)
		}
		if f.optional {
			write(f.value, array)
			b.WriteByte('?')
		} else {
			write(f.value, union)
		}
	}
	if t.rest != nil {
		b.WriteString(separator + "...")
		write(t.rest, array)
		b.WriteString("[]")
	}
	b.WriteByte(']')
}

// object gives a line to each field that has a comment. The fields between them share one.
func (p *printer) object(t *tsType, comment string) {
	p.WriteByte('{')
	p.inlineComment(comment)
	var previous *tsType
	write := func(label string, value *tsType) {
		if previous != nil {
			// A comma, a line break and the start of a comment make one token.
			p.WriteByte(',')
			if previous.hasCommentAbove() {
				p.endLine()
			}
		}
		p.entry(label, value)
		previous = value
	}
	for _, f := range t.fields {
		write(f.key()+":", f.value)
	}
	if t.rest != nil {
		write("[key:string]:", t.rest)
	}
	p.WriteByte('}')
}
