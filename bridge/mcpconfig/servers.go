package mcpconfig

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"

	"github.com/codemode/codemode/codegen"
)

// SkipSelf is the reason in [Server.Skip] for an entry that leads back to this gateway.
const SkipSelf = "it is this gateway"

func (l *loader) readServers() {
	if !is[object](l.root) {
		l.failAt(l.root.offset, `the file must hold an object, such as {"mcpServers": {…}}`)
		return
	}
	lists := l.serverLists()
	if len(lists) == 0 {
		l.fault = &Error{Message: "no MCP servers here: the file has none of the keys mcpServers, servers, mcp_servers, context_servers and mcp"}
		l.fault.Message += l.nearMiss(l.root, "mcpServers", "mcp_servers", "context_servers")
		return
	}
	// A later entry replaces an earlier one of the same name, unread.
	var entries []*node
	places := map[string]int{}
	for _, list := range lists {
		for _, entry := range l.object(list) {
			if place, seen := places[entry.key]; seen {
				entries[place] = entry
			} else {
				places[entry.key] = len(entries)
				entries = append(entries, entry)
			}
		}
	}
	for _, entry := range entries {
		l.config.Servers = append(l.config.Servers, l.readServer(entry))
	}
}

// nearMiss names a key of the object that may be a slip for one of those wanted.
func (l *loader) nearMiss(n *node, wanted ...string) string {
	for _, member := range l.object(n) {
		if meant, ok := codegen.Nearest(member.key, wanted); ok && meant != member.key {
			return fmt.Sprintf("; should %q be %q?", member.key, meant)
		}
	}
	return ""
}

// serverLists finds the objects that map names to entries.
func (l *loader) serverLists() []*node {
	mcp := l.root.get("mcp")
	switch nested := mcp.get("servers"); {
	case nested != nil && !isEntry(nested): // VS Code's settings, and opencode 2
		mcp = nested
	case l.root.get("mcpServers") != nil: // Gemini CLI keeps settings under this key
		mcp = nil
	}
	lists := []*node{
		l.root.get("mcpServers"), l.root.get("servers"), l.root.get("mcp_servers"), l.root.get("context_servers"),
		mcp, l.project().get("mcpServers"),
	}
	lists = slices.DeleteFunc(lists, func(n *node) bool { return n == nil })
	if members := l.object(l.root); len(lists) == 0 && len(members) > 0 && !slices.ContainsFunc(members, notEntry) {
		return []*node{l.root} // a Claude Code plugin's file has no root key
	}
	return lists
}

func isEntry(n *node) bool {
	target := n.get("command", "url", "httpUrl", "serverUrl")
	return is[string](target) || is[array](target)
}

func notEntry(n *node) bool { return !isEntry(n) }

// project gives Claude Code's settings for the nearest project at or above the working folder.
func (l *loader) project() *node {
	projects := l.root.get("projects")
	folder, err := os.Getwd()
	if projects == nil || err != nil {
		return nil
	}
	for {
		if project := projects.get(folder, filepath.ToSlash(folder)); project != nil || folder == filepath.Dir(folder) {
			return project
		}
		folder = filepath.Dir(folder)
	}
}

func (l *loader) readServer(entry *node) Server {
	server := Server{Name: entry.key}
	if entry.key == "" {
		l.failAt(entry.offset, "a server's name is empty")
	}
	if l.object(entry); entry.value == nil || l.isDisabled(entry) {
		server.Skip = "disabled"
		return server
	}
	if l.refuseStrayRules(entry); entry.get("codemode") != nil {
		l.fail(entry.get("codemode"), `belongs at the top of the file, with this server's rules under "servers"`)
	}
	command, address := entry.get("command"), entry.get("httpUrl", "url", "serverUrl")
	kind := l.string(entry.get("type", "transportType"))
	if named, ok := as[string](entry.get("transport")); ok && kind == "" {
		kind = named
	}
	kind = strings.ToLower(kind)
	if command != nil && address != nil {
		switch kind {
		case "":
			l.fail(entry, `has both "command" and "url"; remove one, or add "type"`)
		case "stdio", "local":
		default:
			command = nil
		}
	}

	vars := &expander{loader: l}
	switch {
	case command != nil:
		l.readProcess(&server, entry, vars)
	case address != nil:
		l.readRemote(&server, entry, vars.expand(l.string(address)), vars)
		if kind == "sse" && address.key != "httpUrl" {
			server.Transport = SSE
		}
	case strings.HasPrefix(entry.parent, "context_servers"), entry.get("enabled") != nil && len(l.object(entry)) == 1:
		server.Skip = "its command is not in this file"
	default:
		l.fail(entry, `needs a "command" or a "url"%s`, l.nearMiss(entry, "command", "url"))
	}
	server.Err = vars.err
	l.readTimeouts(&server, entry)
	l.readToolLists(&server, entry)
	if l.startsThisGateway(server) {
		server.Skip = SkipSelf
	}
	return server
}

func (l *loader) isDisabled(entry *node) bool {
	listed := func(list *node) bool { return slices.Contains(l.strings(list), entry.key) }
	if gemini := l.root.get("mcp"); is[array](gemini.get("allowed")) && !listed(gemini.get("allowed")) ||
		is[array](gemini.get("excluded")) && listed(gemini.get("excluded")) {
		return true
	}
	return l.bool(entry.get("disabled"), false) || !l.bool(entry.get("enabled"), true) ||
		listed(l.project().get("disabledMcpServers"))
}

func (l *loader) readProcess(server *Server, entry *node, vars *expander) {
	server.Transport, server.Env = Stdio, map[string]string{}
	command := entry.get("command")
	if is[object](command) { // Zed's older form
		entry, command = command, command.get("path")
	}
	var words []string
	if is[array](command) {
		words = l.strings(command)
	} else {
		words = []string{l.string(command)}
	}
	if len(words) == 0 || strings.TrimSpace(words[0]) == "" {
		l.fail(entry, "has an empty command")
		return
	}
	words = append(words, l.strings(entry.get("args"))...)

	if file := entry.get("envFile"); file != nil {
		vars.readEnvFile(l.resolve(vars.expandPath(l.string(file))), server.Env)
	}
	for _, item := range expect[array](l, entry.get("env_vars"), "a list of names") {
		if is[object](item) {
			item = item.get("name")
		}
		if value, ok := os.LookupEnv(l.string(item)); ok {
			server.Env[l.string(item)] = value
		}
	}
	for _, variable := range l.object(entry.get("env", "environment")) {
		if variable.value != nil {
			server.Env[variable.key] = vars.expand(l.string(variable))
		}
	}

	server.Command = vars.expandPath(strings.TrimSpace(words[0]))
	if dir := l.string(entry.get("cwd")); dir != "" {
		server.Dir = l.resolve(vars.expandPath(dir))
	}
	// A shell, or a proxy such as mcp-remote, fills in its own variables.
	isShell := slices.Contains([]string{"sh", "bash", "zsh", "dash", "pwsh", "powershell"}, programName(server.Command))
	vars.childExpands = func(name string) bool {
		_, given := server.Env[name]
		return given || isShell
	}
	for _, word := range words[1:] {
		server.Args = append(server.Args, vars.expand(word))
	}
}

func (l *loader) readRemote(server *Server, entry *node, address string, vars *expander) {
	server.Transport, server.URL, server.Headers = HTTP, strings.TrimSpace(address), map[string]string{}
	for _, header := range l.object(entry.get("headers", "http_headers")) {
		if header.value != nil {
			server.Headers[header.key] = strings.TrimSpace(vars.expand(l.string(header)))
		}
	}
	for _, header := range l.object(entry.get("env_http_headers")) {
		if value := os.Getenv(l.string(header)); value != "" {
			server.Headers[header.key] = value
		}
	}
	if name := l.string(entry.get("bearer_token_env_var")); name != "" {
		server.Headers["Authorization"] = "Bearer " + vars.require(name)
	}
	for name, value := range server.Headers {
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			vars.report(fmt.Errorf("its header %q has a character that HTTP does not allow", name))
		} else if strings.Contains(value, "\u00a0") {
			vars.report(fmt.Errorf("its header %q has a no-break space, as web pages have; type a plain one", name))
		}
	}
	if entry.get("headersHelper") != nil {
		vars.report(errors.New(`"headersHelper" is not supported; put the header in "headers"`))
	}
	if parsed, err := url.Parse(server.URL); err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		vars.report(errors.New("its URL must be a valid one that starts with http:// or https://"))
	}

	oauth := entry.get("oauth", "auth")
	server.OAuth = OAuth{
		ClientID:     vars.expand(l.string(oauth.get("clientId", "client_id", "CLIENT_ID"))),
		ClientSecret: vars.expand(l.string(oauth.get("clientSecret", "client_secret", "CLIENT_SECRET"))),
		CallbackPort: int(l.number(oauth.get("callbackPort", "callback_port"))),
	}
	for _, scopes := range []*node{entry.get("scopes"), oauth.get("scopes", "scope")} {
		if text, ok := as[string](scopes); ok {
			server.OAuth.Scopes = strings.Fields(text)
		} else if scopes != nil {
			server.OAuth.Scopes = l.strings(scopes)
		}
	}
}

func (l *loader) readTimeouts(server *Server, entry *node) {
	server.StartTimeout = max(
		l.duration(entry.get("startup_timeout_sec"), time.Second),
		l.duration(entry.get("startup_timeout_ms"), time.Millisecond))
	server.CallTimeout = l.duration(entry.get("tool_timeout_sec"), time.Second)
	// opencode's timeout is not about calls.
	if timeout := entry.get("timeout"); timeout != nil && !is[object](timeout) && entry.parent != "mcp" {
		// Zed and Cline count seconds, the others milliseconds, and nobody means less than a second.
		unit := time.Millisecond
		if entry.parent == "context_servers" || l.number(timeout) < 1000 {
			unit = time.Second
		}
		server.CallTimeout = l.duration(timeout, unit)
	}
}

func (l *loader) readToolLists(server *Server, entry *node) {
	included := entry.get("includeTools", "enabled_tools", "enabledTools", "allowedTools")
	if included == nil && is[array](entry.get("tools")) { // Copilot; Codex keeps a table of settings under this key
		included = entry.get("tools")
	}
	server.IncludeTools = l.strings(included)
	for _, key := range []string{"excludeTools", "disabled_tools", "disabledTools"} {
		server.ExcludeTools = append(server.ExcludeTools, l.strings(entry.get(key))...)
	}
	// opencode switches tools off in one table, under the name SERVER_TOOL.
	switches, _ := as[object](l.root.get("tools"))
	for _, item := range switches {
		if on, ok := as[bool](item); !ok || on {
			continue
		}
		if tool, ok := strings.CutPrefix(item.key, server.Name+"_"); ok {
			server.ExcludeTools = append(server.ExcludeTools, tool)
		} else if strings.HasSuffix(item.key, "*") && match(item.key, server.Name+"_") {
			server.ExcludeTools = append(server.ExcludeTools, "*")
		}
	}
}

// startsThisGateway reports whether the entry runs codemode on this very file, directly or through a launcher.
func (l *loader) startsThisGateway(server Server) bool {
	self, _ := os.Executable()
	runsUs, namesFile := sameFile(server.Command, self), false
	for i, word := range append([]string{server.Command}, server.Args...) {
		name, _, _ := strings.Cut(programName(word), "@")
		runsUs = runsUs || name == "codemode"
		file, ok := strings.CutPrefix(word, "--config=")
		if ok || i > 1 && server.Args[i-2] == "--config" {
			file = expandHome(file)
			namesFile = namesFile || sameFile(file, l.config.Path) ||
				sameFile(l.resolve(file), l.config.Path) || sameFile(filepath.Join(server.Dir, file), l.config.Path)
		}
	}
	return runsUs && namesFile
}

// programName gives a command's name without its folder or extension, whichever system the config comes from.
func programName(command string) string {
	return strings.TrimSuffix(strings.ToLower(path.Base(strings.ReplaceAll(command, `\`, "/"))), ".exe")
}

// resolve takes a relative path from the project's folder.
func (l *loader) resolve(file string) string {
	if filepath.IsAbs(file) {
		return file
	}
	return filepath.Join(l.workspace, file)
}
