package mcpconfig_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/codemode/codemode/bridge/mcpconfig"
)

type (
	server = mcpconfig.Server
	table  = map[string]string
)

func write(t *testing.T, folder, name, text string) string {
	t.Helper()
	path := filepath.Join(folder, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
		t.Fatal(err)
	}
	return path
}

func load(t *testing.T, folder, name, text string) *mcpconfig.Config {
	t.Helper()
	config, err := mcpconfig.Load(write(t, folder, name, text))
	if err != nil {
		t.Fatal(err)
	}
	return config
}

func process(name, command string, args ...string) server {
	return server{Name: name, Transport: mcpconfig.Stdio, Command: command, Args: args, Env: table{}}
}

func remote(name, url string) server {
	return server{Name: name, Transport: mcpconfig.HTTP, URL: url, Headers: table{}}
}

func with(s server, change func(*server)) server {
	change(&s)
	return s
}

func TestClients(t *testing.T) {
	folder := t.TempDir()
	t.Chdir(folder)
	t.Setenv("HOME", "/home/me")
	t.Setenv("USERPROFILE", "/home/me")
	t.Setenv("TOKEN", "t0ken")
	t.Setenv("EMPTY", "")
	t.Setenv("CODEMODE_INPUT_API_KEY", "typed")
	write(t, folder, ".env", "\uFEFF# keys\r\nexport A=pa$$WORD#1 # note\r\nB=\"two\\nlines\"\r\nC = 'x y'\r\nD=\r\n")
	write(t, folder, "key.txt", "from-file\n")
	working, _ := os.Getwd()
	disabled := func(name string) server { return server{Name: name, Skip: "disabled"} }

	for _, test := range []struct {
		file, text string
		want       []server
	}{
		{"claude_desktop_config.json", `{
			"globalShortcut": "",
			"mcpServers": {
				"files": {"command": "npx", "args": ["-y", "files", "C:\\Users\\Zoë", 8080], "env": {"PASSWORD": "a$TOKEN%TOKEN%", "DEBUG": true, "NONE": null}},
				"off": {"command": "x", "disabled": true},
				"proxy": {"command": "npx", "args": ["Authorization:${AUTH}"], "env": {"AUTH": "x"}},
				"script": {"command": "/bin/sh", "args": ["-c", "for f in *; do echo ${f} ${f%.txt}; done"]}
			}}`, []server{
			with(process("files", "npx", "-y", "files", `C:\Users\Zoë`, "8080"), func(s *server) { s.Env = table{"PASSWORD": "a$TOKEN%TOKEN%", "DEBUG": "true"} }),
			disabled("off"),
			with(process("proxy", "npx", "Authorization:${AUTH}"), func(s *server) { s.Env = table{"AUTH": "x"} }),
			process("script", "/bin/sh", "-c", "for f in *; do echo ${f} ${f%.txt}; done"),
		}},
		{".mcp.json", `{"mcpServers": {
			"api": {"type": "http", "url": "${UNSET:-https://api.example.com}/mcp", "headers": {"Authorization": "Bearer ${TOKEN}", "X": "${EMPTY:-d}"},
				"timeout": 90000, "oauth": {"clientId": "me", "callbackPort": 8080, "scopes": "a b"}},
			"old": {"type": "sse", "url": "https://example.com/sse", "timeout": 60}}}`, []server{
			with(remote("api", "https://api.example.com/mcp"), func(s *server) {
				s.Headers, s.CallTimeout = table{"Authorization": "Bearer t0ken", "X": "d"}, 90*time.Second
				s.OAuth = mcpconfig.OAuth{ClientID: "me", CallbackPort: 8080, Scopes: []string{"a", "b"}}
			}),
			with(remote("old", "https://example.com/sse"), func(s *server) { s.Transport, s.CallTimeout = mcpconfig.SSE, time.Minute }),
		}},
		{".claude.json", fmt.Sprintf(`{"mcpServers": {"a": {"command": "user"}, "b": {"command": "b"}}, "projects": {
			"/elsewhere": {"mcpServers": {"other": {"command": "x"}}},
			%q: {"mcpServers": {"a": {"command": "project"}}, "disabledMcpServers": ["b"]}}}`, filepath.Dir(working)),
			[]server{process("a", "project"), disabled("b")}},
		{"plugin/.mcp.json", `{"db": {"command": "~/bin/db"}}`, []server{process("db", "/home/me/bin/db")}},
		{".cursor/mcp.json", `{"mcpServers": {"py": {"command": "python", "envFile": ".env", "env": {"D": "${env:TOKEN}${env:UNSET}"},
			"args": ["${workspaceFolder}${/}s.py", "${userHome}", "${workspaceFolderBasename}"]}}}`, []server{
			with(process("py", "python", filepath.Join(folder, "s.py"), "/home/me", filepath.Base(folder)), func(s *server) {
				s.Env = table{"A": "pa$$WORD#1", "B": "two\nlines", "C": "x y", "D": "t0ken"}
			}),
		}},
		{".vscode/mcp.json", `// Servers [
			{"inputs": [{"id": "api-key", "password": true}, {"id": "zone", "default": "eu"},],
			 "servers": {"s": {"url": "https://example.com/${input:zone}", /* why */ "headers": {"K": "${input:api-key}",},},},} // end`,
			[]server{with(remote("s", "https://example.com/eu"), func(s *server) { s.Headers = table{"K": "typed"} })}},
		{"code/settings.json", `{"editor.tabSize": 2, "mcp": {"servers": {"s": {"type": "stdio", "command": "x", "cwd": "sub"}}}}`,
			[]server{with(process("s", "x"), func(s *server) { s.Dir = filepath.Join(folder, "code", "sub") })}},
		{".codex/config.toml", `model = "m"
			[mcp_servers.zed]
			command = 'C:\bin\z.exe'
			args = ["${TOKEN}"]
			env_vars = ["TOKEN", "UNSET", {name = "EMPTY", source = "local"}]
			enabled_tools = ["a", "b"]
			disabled_tools = ["b"]
			startup_timeout_sec = 2.5
			tool_timeout_sec = 7
			[mcp_servers.zed.env]
			K = "v"
			[mcp_servers.zed.tools.a]
			approval_mode = "approve"
			[mcp_servers."a.b"]
			url = "https://example.com/mcp"
			bearer_token_env_var = "TOKEN"
			http_headers = {X = "1"}
			env_http_headers = {Y = "TOKEN", Z = "UNSET"}
			[mcp_servers.off]
			enabled = false`, []server{
			with(process("zed", `C:\bin\z.exe`, "${TOKEN}"), func(s *server) {
				s.Env, s.IncludeTools, s.ExcludeTools = table{"TOKEN": "t0ken", "EMPTY": "", "K": "v"}, []string{"a", "b"}, []string{"b"}
				s.StartTimeout, s.CallTimeout = 2500*time.Millisecond, 7*time.Second
			}),
			with(remote("a.b", "https://example.com/mcp"), func(s *server) { s.Headers = table{"Authorization": "Bearer t0ken", "X": "1", "Y": "t0ken"} }),
			disabled("off"),
		}},
		{".gemini/settings.json", `{"mcp": {"allowed": ["g", "h"], "excluded": ["h"]}, "mcpServers": {
			"g": {"httpUrl": "https://example.com/$TOKEN/$UNSET", "includeTools": [], "excludeTools": ["x"]},
			"h": {"command": "h"}, "i": {"command": "i"}}}`, []server{
			with(remote("g", "https://example.com/t0ken/$UNSET"), func(s *server) { s.IncludeTools, s.ExcludeTools = []string{}, []string{"x"} }),
			disabled("h"), disabled("i"),
		}},
		{".zed/settings.json", `{"context_servers": {"new": {"command": "n", "timeout": 1200},
			"old": {"command": {"path": "o", "args": ["1"], "env": null}}, "ext": {"settings": {}}}}`, []server{
			with(process("new", "n"), func(s *server) { s.CallTimeout = 20 * time.Minute }),
			process("old", "o", "1"), {Name: "ext", Skip: "its command is not in this file"},
		}},
		{"opencode.jsonc", `{"tools": {"l_drop": false, "r*": false, "l_keep": true}, "mcp": {
			"l": {"type": "local", "command": ["bun", "x"], "environment": {"A": "{env:TOKEN}", "B": "{file:key.txt}"}, "timeout": 5000},
			"r": {"type": "remote", "url": "https://example.com", "oauth": false}}}`, []server{
			with(process("l", "bun", "x"), func(s *server) { s.Env, s.ExcludeTools = table{"A": "t0ken", "B": "from-file"}, []string{"drop"} }),
			with(remote("r", "https://example.com"), func(s *server) { s.ExcludeTools = []string{"*"} }),
		}},
		{"empty.json", `{"mcpServers": {}}`, nil},
	} {
		windows := strings.ReplaceAll(test.text, "\n", "\r\n")
		wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
		for form, text := range map[string]string{"clean": test.text, "Notepad": "\uFEFF" + windows, "PowerShell": wide} {
			if got := load(t, folder, test.file, text).Servers; !reflect.DeepEqual(got, test.want) {
				t.Errorf("%s, %s:\n got %+v\nwant %+v", test.file, form, got, test.want)
			}
		}
	}
}

func TestMalformed(t *testing.T) {
	const one = `{"mcpServers": {"a": {"command": "x"}}, `
	for _, test := range []struct{ file, text, want string }{
		{"c.json", " \n", "c.json: the file is empty"},
		{"c.json", "[]", `c.json:1:1: the file must hold an object`},
		{"c.json", `{"mcpservers": {}}`, "c.json: no MCP servers here"},
		{"c.json", "```json\n{}\n```", "c.json:1:1: not valid JSON: this is the fence"},
		{"c.json", `{"mcpServer": {}}`, `should "mcpServer" be "mcpServers"?`},
		{"c.json", `{"mcpServers": {"a": {"comand": "x"}}}`, `should "comand" be "command"?`},
		{"c.json", "{\n \"é\": 1 \"b\": 2}", "c.json:2:9: not valid JSON: a comma is missing"},
		{"c.json", `{"mcpServers": {`, "c.json:1:17: not valid JSON: the file ends too early"},
		{"c.json", `{"a": "C:\Users\hunter22"}`, `c.json:1:7: not valid JSON: this string has a tab or a single backslash`},
		{"c.json", "{\"a\": \"hunter22,\n\"b\": 1}", "c.json:1:7: not valid JSON: this string is not closed"},
		{"c.json", `{"a": hunter22}`, "c.json:1:7: not valid JSON: text needs straight double quotes"},
		{"c.json", `{“a”: 1}`, "c.json:1:2: not valid JSON: text needs straight double quotes"},
		{"c.json", `{'a': 1}`, "c.json:1:2: not valid JSON: text needs straight double quotes"},
		{"c.json", `"mcpServers": {}`, "c.json:1:13: not valid JSON"},
		{"c.json", "{\n\"a\": \"Zo\xeb\"}", "c.json:2:9: the file is not UTF-8"},
		{"c.json", strings.Repeat("[", 5_000_000), "c.json:1:1001: the file nests more than 1000 levels"},
		{"c.json", `{"mcpServers": []}`, "c.json:1:2: mcpServers must be an object"},
		{"c.json", `{"mcpServers": {"a": "npx x"}}`, "c.json:1:17: mcpServers.a must be an object"},
		{"c.json", `{"mcpServers": {"a\nb": {"cmd": "x"}}}`, `mcpServers."a\nb" needs a "command" or a "url"`},
		{"c.json", `{"mcpServers": {"a": {"command": []}}}`, "mcpServers.a has an empty command"},
		{"c.json", `{"mcpServers": {"a": {"command": "x", "url": "y"}}}`, `mcpServers.a has both "command" and "url"`},
		{"c.json", `{"mcpServers": {"a": {"command": "x", "args": "hunter22"}}}`, "c.json:1:39: mcpServers.a.args must be a list of strings"},
		{"c.json", `{"mcpServers": {"a": {"command": "x", "disabled": "yes"}}}`, "mcpServers.a.disabled must be true or false"},
		{"c.json", `{"mcpServers": {"a": {"command": "x", "timeout": -1}}}`, "mcpServers.a.timeout must be a number"},
		{"c.json", one + `"codemode": {"denny": []}}`, `codemode.denny is not a setting; did you mean "deny"?`},
		{"c.json", one + `"codemode": {"deny": ["x"], "deny": ["y"]}}`, "c.json:1:69: codemode.deny is given twice"},
		{"c.json", one + `"codemode": {}, "codeMode": {}}`, "codeMode is given twice"},
		{"c.json", one + `"codemode": {"deny": ["b.drop"]}}`, `has the pattern "b.drop", which names no server`},
		{"c.json", one + `"codemode": {"servers": {"other": {}}}}`, "codemode.servers.other names no server in this file"},
		{"c.json", one + `"codemode": {"concurrency": 0}}`, "codemode.concurrency must be a whole number"},
		{"c.json", `{"mcpServers": {"a": {"command": "x", "deny": ["drop"]}}}`, `mcpServers.a.deny belongs in "codemode"`},
		{"c.json", one + `"deny": ["drop"]}`, `deny belongs in "codemode"`},
		{"c.toml", "[mcp_servers.a]\ncommand = \"x\"\nargs = 1", "c.toml:3:1: mcp_servers.a.args must be a list of strings"},
		{"c.json", "{\"a\":\u00a01}", "c.json:1:6: not valid JSON: this is a no-break space"},
		{"c.toml", "'é' =\u00a01", "c.toml:1:6: not valid TOML: this is a no-break space"},
		{"c.toml", "a = 1\rb = 2", "c.toml:1:6: not valid TOML: this line ends in a bare carriage return"},
		{"c.toml", "[mcp_servers.a]\nkey = hunter22", "c.toml:2:7: not valid TOML"},
		{"c.toml", "[mcp_servers.a]\n[mcp_servers.a]", "c.toml:2:"},
		{"c.toml", "a = " + strings.Repeat("[", 5_000_000), "c.toml:1:"},
	} {
		_, err := mcpconfig.Load(write(t, t.TempDir(), test.file, test.text))
		if _, ok := errors.AsType[*mcpconfig.Error](err); !ok || !strings.Contains(err.Error(), test.want) ||
			strings.Contains(err.Error(), "\n") || strings.Contains(err.Error(), "hunter22") {
			t.Errorf("%.80s\n got %.200v\nwant %s", test.text, err, test.want)
		}
	}
	if _, err := mcpconfig.Load("missing.json"); !errors.Is(err, os.ErrNotExist) || strings.Count(err.Error(), "missing.json") != 1 {
		t.Errorf("missing file: %v", err)
	}
}

func TestUnusableEntryLeavesTheOthers(t *testing.T) {
	for entry, want := range map[string]string{
		`{"command": "x", "env": {"K": "${UNSET}"}}`:             "the variable UNSET is not set",
		`{"command": "x", "args": ["${input:api.key}"]}`:         "CODEMODE_INPUT_API_KEY",
		`{"command": "${config:python.path}"}`:                   "only the editor",
		`{"url": "http://h", "headers": {"K": "Bearer\u00a0x"}}`: "no-break space",
		`{"command": "x", "envFile": "none"}`:                    "cannot read its envFile",
		`{"type": "ws", "url": "wss://example.com"}`:             "http:// or https://",
		`{"url": "http://h", "headers": {"K": "a\r\nb: c"}}`:     `its header "K"`,
		`{"url": "http://h", "bearer_token_env_var": "NO"}`:      "the variable NO is not set",
	} {
		servers := load(t, t.TempDir(), "c.json", `{"mcpServers": {"bad": `+entry+`, "good": {"command": "x"}}}`).Servers
		if err := servers[0].Err; err == nil || !strings.Contains(err.Error(), want) || servers[1].Err != nil {
			t.Errorf("%s: got %v and %v, want %s", entry, err, servers[1].Err, want)
		}
	}
}

func TestSkipsThisGateway(t *testing.T) {
	folder := t.TempDir()
	write(t, folder, "other.json", "{}")
	for entry, want := range map[string]bool{
		`{"command": "codemode", "args": ["serve", "--config", ".cursor/mcp.json"]}`:                              true,
		`{"command": "C:\\bin\\Codemode.exe", "args": ["serve", "--config=${workspaceFolder}/.cursor/mcp.json"]}`: true,
		`{"command": "go", "args": ["run", "x/cmd/codemode@latest", "serve", "--config", "./.cursor/mcp.json"]}`:  true,
		`{"command": "codemode", "args": ["serve", "--config", "other.json"]}`:                                    false,
		`{"command": "another", "args": ["--config", ".cursor/mcp.json"]}`:                                        false,
	} {
		got := load(t, folder, ".cursor/mcp.json", `{"mcpServers": {"a": `+entry+`}}`).Servers[0].Skip
		if (got == mcpconfig.SkipSelf) != want {
			t.Errorf("%s: Skip is %q", entry, got)
		}
	}
}

func TestSecrets(t *testing.T) {
	t.Setenv("DB_PASSWORD", "from-variable")
	got := load(t, t.TempDir(), "c.json", `{"mcpServers": {
		"a": {"command": "npx",
			"args": ["-y", "@modelcontextprotocol/server-postgres@0.6.2", "/home/me/project2024", "postgres://app:p%40ssword@db:5432/main",
				"--api-key", "after-flag", "--token=in-flag", "--header", "Authorization: Bearer in-header", "-e", "GITHUB_TOKEN", "-p${DB_PASSWORD}"],
			"env": {"API_KEY": "by-name", "DEBUG": "verbose", "AUTHOR": "Somebody", "KEY_FILE": "/etc/key.pem", "USE_AUTH": "true", "MODEL": "claude-3-5-sonnet-20241022",
				"OTHER": "ghp_a1B2c3D4e5F6g7H8", "DSN": "Server=db;Password=in-string;", "HEADERS": "{\"Authorization\": \"Bearer in-json\", \"Version\": \"2022-06-28\"}"}},
		"b": {"url": "https://example.com/s/9f8e7d6c5b4a39281706/mcp?apiKey=in%2Fquery&profile=default",
			"headers": {"Authorization": "Bearer of-header", "Accept-Language": "en-GB,en"}, "oauth": {"clientSecret": "of-client"}}}}`).Secrets()
	want := []string{
		"p%40ssword", "p@ssword", "after-flag", "in-flag", "Bearer in-header", "in-header", "from-variable", "by-name",
		"ghp_a1B2c3D4e5F6g7H8", "in-string", "Bearer in-json", "in-json", "9f8e7d6c5b4a39281706", "in%2Fquery", "in/query",
		"Bearer of-header", "of-header", "of-client",
	}
	if !slices.IsSortedFunc(got, func(a, b string) int { return len(b) - len(a) }) {
		t.Errorf("not longest first: %q", got)
	}
	slices.Sort(got)
	if slices.Sort(want); !slices.Equal(got, want) {
		t.Errorf(" got %q\nwant %q", got, want)
	}
}

func TestPathsAsClientsGiveThem(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	t.Chdir(home)
	path := filepath.Join(home, "servers.json")
	if _, err := mcpconfig.Load("servers.json"); err == nil || !strings.Contains(err.Error(), path) {
		t.Errorf("got %v, want an error that names %s", err, path)
	}
	if err := os.WriteFile(path, []byte(`{"mcpServers": {}}`), 0o600); err != nil {
		t.Fatal(err)
	}
	if config, err := mcpconfig.Load("~/servers.json"); err != nil || config.Path != path {
		t.Errorf("got %v, %v", config, err)
	}
}
