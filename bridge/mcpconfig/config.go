// Package mcpconfig reads the list of MCP servers from the config file of an MCP client:
// Claude Desktop, Claude Code, Cursor, VS Code, Codex, Gemini CLI, Zed or opencode.
//
//	config, err := mcpconfig.Load(".mcp.json")
//
// A "codemode" section in the same file holds the [Policy]. Package mcpclient connects to the servers.
package mcpconfig

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A Config is a list of servers and the policy for their tools. Go code may also build one.
type Config struct {
	Path    string   // the file's absolute path; empty when there is no file
	Servers []Server // in the file's order, skipped ones included
	Policy  Policy

	expanded []string // secrets that came from variables and files
}

// A Transport is the way to reach a server.
type Transport string

// The transports.
const (
	Stdio Transport = "stdio" // a child process
	HTTP  Transport = "http"  // Streamable HTTP, or SSE if the server turns out to speak only that
	SSE   Transport = "sse"   // the older HTTP+SSE
)

// A Server is one entry of a config, with its variables filled in.
type Server struct {
	Name      string
	Transport Transport

	Command string
	Args    []string
	Env     map[string]string // added to a small base environment
	Dir     string            // empty means our own working folder

	URL     string
	Headers map[string]string
	OAuth   OAuth

	StartTimeout time.Duration // to connect and list tools; zero means one minute
	CallTimeout  time.Duration // zero means that only the caller's context bounds a call

	// The client's own lists, as patterns. A nil IncludeTools includes all.
	IncludeTools, ExcludeTools []string

	Skip string // why the server is left out on purpose, such as "disabled"
	Err  error  // why the entry cannot be used here, such as a variable that is not set
}

// OAuth holds what a login needs when the authorization server does not register clients by itself.
type OAuth struct {
	ClientID, ClientSecret string
	Scopes                 []string // nil asks for those that the server names
	CallbackPort           int      // zero means any free port
}

// An Error is a fault in a config file. It never quotes a value, since that may be a secret.
type Error struct {
	Path         string
	Line, Column int // from 1; zero when the fault has no position
	Message      string
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return fmt.Sprintf("%s: %s", e.Path, e.Message)
	}
	return fmt.Sprintf("%s:%d:%d: %s", e.Path, e.Line, e.Column, e.Message)
}

// Load reads a config file. A file that is malformed gives an [*Error]. An entry that is well formed but cannot
// be used here gets [Server.Err] instead, so that the other servers still work.
// A leading ~ stands for the home folder, as MCP clients start their servers without a shell.
//
// The policy may name the file's servers and these others, whose tools the caller will pass to [Policy.Apply].
func Load(path string, others ...string) (*Config, error) {
	return load(path, others, (*loader).readPolicy)
}

// LoadServers is [Load] without the policy, for a caller that uses no tool.
func LoadServers(path string) ([]Server, error) {
	config, err := load(path, nil, func(*loader) {})
	if err != nil {
		return nil, err
	}
	return config.Servers, nil
}

func load(path string, others []string, readPolicy func(*loader)) (*Config, error) {
	absolute, err := filepath.Abs(expandHome(path))
	if err != nil {
		return nil, err
	}
	text, err := readText(absolute)
	if err != nil {
		return nil, fmt.Errorf("cannot read the config %s: %w", absolute, err) // The user may not know the client's working folder.
	}
	l := &loader{config: &Config{Path: absolute}, workspace: workspaceOf(absolute), others: others}
	if l.parse(text); l.fault == nil {
		l.readServers()
		readPolicy(l)
	}
	if l.fault != nil {
		l.fault.Path = path
		return nil, l.fault
	}
	return l.config, nil
}

// Server finds the entry with that name.
func (c *Config) Server(name string) (Server, error) {
	i := slices.IndexFunc(c.Servers, func(s Server) bool { return s.Name == name })
	if i < 0 {
		return Server{}, fmt.Errorf("the config has no server %q; it has: %s", name, strings.Join(c.names(), ", "))
	}
	return c.Servers[i], nil
}

func (c *Config) names() []string {
	names := make([]string, len(c.Servers))
	for i, server := range c.Servers {
		names[i] = server.Name
	}
	return names
}

// workspaceOf gives the project folder that a config file belongs to.
func workspaceOf(path string) string {
	folder := filepath.Dir(path)
	switch filepath.Base(folder) {
	case ".vscode", ".cursor", ".codex", ".gemini", ".zed":
		return filepath.Dir(folder)
	}
	return folder
}

// withoutPath drops the path from a file error whose caller names the file.
func withoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

func sameFile(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}
