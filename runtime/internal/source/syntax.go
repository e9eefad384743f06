package source

import (
	"fmt"
	"strings"

	"github.com/tdewolff/parse/v2/js"
)

const emptyProgram = "the program is empty. Send JavaScript that returns a value."

func (c *compiler) depthError(offset int) *Error {
	return c.errorAt(offset, "the program nests or chains more than %d levels deep. Split it into statements, or pass data as JSON text.", MaxDepth)
}

func (c *compiler) foreignError(offset int, language string) *Error {
	return c.errorAt(offset, "this looks like %s, but only JavaScript or TypeScript runs here. Write the program in JavaScript and return its result.", language)
}

// foreignLanguage knows the names that fences and shebang lines give to other languages.
func foreignLanguage(name string) string {
	switch name {
	case "python", "python3", "py":
		return "Python"
	case "sh", "bash", "zsh", "shell", "console", "powershell":
		return "a shell script"
	case "sql":
		return "SQL"
	}
	return ""
}

// explain improves a parser's error with what the tokens show.
func (c *compiler) explain(tokens []lexeme, failed *failure) *Error {
	if failed.final {
		return failed.Error
	}
	if language := guessLanguage(tokens); language != "" {
		return c.foreignError(failed.offset, language)
	}
	// The parser sees the function around the program, and would blame its brackets.
	var open []lexeme
	for _, t := range tokens {
		if t.start > failed.offset {
			break
		}
		if closes(t.kind) {
			if len(open) == 0 {
				return c.errorAt(t.start, "Unexpected %q: there is no open bracket for it to close", t.text[:1])
			}
			if t.start == failed.offset {
				break
			}
			open = open[:len(open)-1]
		}
		if opens(t.kind) && t.start < failed.offset {
			open = append(open, t)
		}
	}
	atEnd := failed.offset >= c.end && len(tokens) > 0
	if len(open) > 0 {
		last := open[len(open)-1]
		line, _ := c.lines.position(last.end - 1)
		bracket := last.text[len(last.text)-1:]
		if atEnd {
			return c.errorAt(last.end-1, "Unexpected end of the program: this %q is never closed", bracket)
		}
		if closing := map[string]string{"(": ")", "[": "]", "{": "}"}[bracket]; strings.HasPrefix(failed.Message, `Expected "`+closing+`"`) {
			if strings.IndexAny(c.text[failed.offset:], ";)]}") == 0 {
				failed.Message += fmt.Sprintf(" (the %q on line %d is still open)", bracket, line)
			} else {
				failed.Message += fmt.Sprintf(" (a comma is missing, or the %q on line %d is still open)", bracket, line)
			}
		}
	}
	if atEnd {
		last := tokens[len(tokens)-1]
		if last.kind == js.ErrorToken && strings.HasPrefix(last.text, "/*") {
			return c.errorAt(last.start, "Unexpected end of the program: this comment is never closed")
		}
		if last.kind == js.ErrorToken && strings.HasPrefix(last.text, "`") {
			return c.errorAt(last.start, "Unexpected end of the program: this template is never closed")
		}
		return c.errorAt(last.start, "Unexpected end of the program")
	}
	if failed.Line > 0 && failed.offset < c.end {
		failed.Message += advice(failed.Message, c.text[:failed.offset], c.text[failed.offset:c.end])
	}
	return failed.Error
}

// advice says how to mend the mistakes whose message does not. The error is between before and rest.
func advice(message, before, rest string) string {
	switch {
	case strings.HasPrefix(message, `"await" can only be used`):
		return ". Mark the function around it async, or use a for…of loop in place of a callback."
	case strings.HasPrefix(message, "Unterminated string"):
		return `. A string in quotes ends on its line: write \n, or use backticks.`
	case strings.HasSuffix(before, "namespace "):
		return ". A TypeScript namespace cannot run here: use an object."
	case strings.IndexAny(rest, "“”‘’") == 0:
		return ". Use straight quotes."
	case strings.HasPrefix(rest, "#"):
		return ". A JavaScript comment starts with //."
	case strings.HasSuffix(before, `\`) && rest[0] == 'n':
		return `. The program holds the two characters \n where a line should end: it was escaped twice.`
	}
	return ""
}

// guessLanguage looks at how the lines start. It is only asked about text that is not JavaScript.
func guessLanguage(tokens []lexeme) string {
	for i, t := range tokens {
		if !t.newline || t.depth > 0 {
			continue
		}
		second, third := tokenAt(tokens, i+1), tokenAt(tokens, i+2)
		if second.newline || second.text == "" {
			continue
		}
		named := js.IsIdentifierName(second.kind)
		switch t.text {
		case "def", "elif", "except":
			if named || second.kind == js.ColonToken {
				return "Python"
			}
		case "import":
			if named && (third.newline || third.text == "" || third.is(js.AsToken, js.DotToken) || third.kind == js.CommaToken && js.IsIdentifier(tokenAt(tokens, i+3).kind)) {
				return "Python"
			}
		case "from":
			if named && third.is(js.ImportToken, js.DotToken) {
				return "Python"
			}
		case "for", "if", "while", "with", "try", "else":
			end := i + 1
			for end+1 < len(tokens) && !tokens[end+1].newline {
				end++
			}
			if tokens[end].kind == js.ColonToken {
				return "Python"
			}
			if tokens[end].text == "do" || tokens[end].text == "then" {
				return "a shell script"
			}
		case "ls", "cd", "cat", "echo", "grep", "find", "curl", "wget", "npm", "npx", "pip", "git", "mkdir", "rm", "sed", "awk", "wc", "jq", "node", "python", "python3", "sudo", "$":
			if second.start > t.end && (named || second.is(js.StringToken, js.SubToken, js.DecrToken, js.DotToken, js.DivToken, js.MulToken, js.BitNotToken)) {
				return "a shell script"
			}
		case "SELECT":
			return "SQL"
		}
	}
	return pythonExpression(tokens)
}

// pythonExpression finds an f-string or a comprehension in a text that has none of JavaScript's declarations.
func pythonExpression(tokens []lexeme) string {
	language := ""
	for i, t := range tokens {
		next := tokenAt(tokens, i+1)
		switch {
		case t.is(js.ConstToken, js.LetToken, js.VarToken, js.ArrowToken, js.FunctionToken):
			return ""
		case t.text == "f" && next.kind == js.StringToken && next.start == t.end,
			t.kind == js.ForToken && js.IsIdentifier(next.kind) && tokenAt(tokens, i+2).kind == js.InToken:
			language = "Python"
		}
	}
	return language
}
