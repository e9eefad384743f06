package runtime

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/codemode/codemode/codegen"
	"github.com/codemode/codemode/runtime/internal/output"
)

const rules = `Write one JavaScript or TypeScript program that does the whole task: call tools, loop and filter, and return only what you need to read.
- Top-level await and return work. Call tools.server.tool({...}); overlap calls with Promise.all. Results are already parsed, and a failed call throws.
- Do not guess the fields of an any result: return a sample first.
- You read the returned value, and what you give to text(value) or image(block). console.log shows only if there is neither.
- store(key, value) and load(key) keep data between runs. Nothing else lasts.
- Node's built-ins work (Intl, Buffer, URL, crypto, path, util, timers). There is no shell.
- Integers beyond 2^53 arrive as BigInt.
`

const howToSearch = `search("words") finds tools, as [{server, name, signature}]; describe("server.tool") gives the whole declaration. Look before you call.`

// Instructions returns all that a model must be told in order to write programs
// for this engine, in at most budget bytes: the rules, and then every tool's
// declaration or, if those do not fit, the servers' names and how to search.
// The text changes only when the catalog does. Of the options, WithCatalog applies.
func (e *Engine) Instructions(budget int, options ...RunOption) string {
	settings := runSettings{catalog: e.catalog}
	for _, option := range options {
		option(&settings)
	}
	current := settings.catalog.snapshot()
	head := rules + e.shimRules()
	if current.complete() && len(head)+leastDeclared(current) <= budget {
		if whole := head + unavailable(current) + "\n" + current.declarations(); len(whole) <= budget {
			return whole
		}
	}
	head += "- " + howToSearch + "\n"
	if brief := head + unavailable(current) + "\n" + overview(current, true); len(brief) <= budget {
		return brief
	}
	return output.Cut(head+"\n"+overview(current, false), budget)
}

// leastDeclared is a size that the declarations cannot be under. It spares rendering a large catalog in vain.
func leastDeclared(s *snapshot) (size int) {
	for _, server := range s.servers {
		for i := range server.Tools {
			size += len(server.Tools[i].Name) + len("(): Promise<>")
		}
	}
	return size
}

func unavailable(s *snapshot) string {
	const reasonRoom = 200
	var text strings.Builder
	for _, server := range s.servers {
		if server.Err != nil {
			reason := strings.Join(strings.Fields(server.Err.Error()), " ")
			fmt.Fprintf(&text, "- The server %q is unavailable: %s\n", server.Name, output.Cut(reason, reasonRoom))
		}
	}
	return text.String()
}

// overview names the servers, with their tools' names if those are wanted.
func overview(s *snapshot, withTools bool) string {
	var entries []string
	for _, server := range s.servers {
		name := serverPath(server.Name)
		switch {
		case server.Connecting:
			name += " (starting)"
		case server.Err != nil:
			name += " (unavailable)"
		case withTools:
			name += ": " + strings.Join(quoteOdd(s.view().names.Members(server.Name)), ", ")
		default:
			name += fmt.Sprintf(" (%d)", len(server.tools))
		}
		entries = append(entries, name)
	}
	if withTools {
		return strings.Join(entries, "\n")
	}
	return "Servers, with their number of tools: " + strings.Join(entries, ", ")
}

func serverPath(server string) string {
	if server == "" {
		return "tools"
	}
	return codegen.Path("", server)
}

// quoteOdd quotes the names that are not identifiers, so that a server's text stays text.
func quoteOdd(names []string) []string {
	quoted := make([]string, len(names))
	for i, name := range names {
		if quoted[i] = name; codegen.Identifier(name) != name {
			quoted[i] = strconv.Quote(name)
		}
	}
	return quoted
}
