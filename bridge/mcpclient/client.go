// Package mcpclient makes MCP servers a source of tools for programs.
//
//	config, err := mcpconfig.Load(".mcp.json")
//	catalog, err := runtime.NewCatalog()
//	client, err := mcpclient.Connect(ctx, catalog, config, nil)
//	defer client.Close()
//	engine, err := runtime.New(&runtime.Options{Catalog: catalog})
//
// The client keeps the catalog current: servers connect side by side, come back after a crash and may change their
// tools. Results reach a program as the bytes that the server sent. A call that may have reached a server is never
// sent again.
package mcpclient

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"slices"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codemode/codemode/bridge/mcpconfig"
	"github.com/codemode/codemode/runtime"
)

// Options configure a [Client]. A nil *Options gives the defaults.
type Options struct {
	// ReadOnly denies every tool that is not marked read-only.
	ReadOnly bool
	// StateDir is the folder under which [Login] keeps tokens. Without it no login is used.
	StateDir string
	// Address is the HOST:PORT at which this process serves MCP, if it does. An entry that points there is skipped.
	Address string
	// Version is the version that servers are told.
	Version string
	// Logger gets a line when a server's state changes. The default logs nothing.
	Logger *slog.Logger
	// Stderr gets what child processes print, a line at a time after the server's name, with secrets masked.
	// The default discards it.
	Stderr io.Writer
}

// A Client holds the connections to a set of servers. It is safe for concurrent use.
type Client struct {
	options Options
	config  mcpconfig.Config
	catalog *runtime.Catalog
	secrets secrets

	ctx     context.Context // ends at Close
	stop    context.CancelCauseFunc
	running sync.WaitGroup

	stderrMu sync.Mutex

	mu      sync.Mutex
	servers []*upstream
	changed chan struct{}
}

var errClosed = errors.New("the MCP client is closed")

// Connect starts to connect to the config's servers, and returns at once. Each is in the catalog as connecting, and
// later with its tools or with the reason why it is unavailable. The connections outlive ctx and end with
// [Client.Close]. config may be nil when all servers come from [Client.AddTransport] and [Client.AddSession].
func Connect(ctx context.Context, catalog *runtime.Catalog, config *mcpconfig.Config, options *Options) (*Client, error) {
	if catalog == nil {
		return nil, errors.New("mcpclient: the catalog is nil")
	}
	c := &Client{catalog: catalog, changed: make(chan struct{})}
	if config != nil {
		c.config = *config
	}
	if options != nil {
		c.options = *options
	}
	if c.options.Logger == nil {
		c.options.Logger = slog.New(slog.DiscardHandler)
	}
	if startedByItself(c.config.Path) {
		return nil, errStartedByItself
	}
	c.secrets.add(c.config.Secrets()...)
	c.ctx, c.stop = context.WithCancelCause(context.WithoutCancel(ctx))
	for _, server := range c.config.Servers {
		if pointsAt(server.URL, c.options.Address) {
			server.Skip = mcpconfig.SkipSelf
		}
		u := &upstream{config: server}
		if u.dial = u.dialProcess; server.Command == "" {
			u.dial, u.tokens = u.dialURL, newTokenStore(c.options.StateDir, server, &c.secrets)
		}
		if err := c.add(u); err != nil {
			c.Close()
			return nil, err
		}
	}
	return c, nil
}

// AddTransport adds a server that the caller's own transport reaches, under the config's policy. Like [Connect] it
// returns at once. If the connection is lost, the transport is asked to connect again.
func (c *Client) AddTransport(name string, transport mcp.Transport) error {
	if transport == nil {
		return errors.New("mcpclient: the transport is nil")
	}
	u := &upstream{config: mcpconfig.Server{Name: name}}
	u.dial = func(ctx context.Context) (*session, error) {
		s := u.newSession()
		return s, s.connect(ctx, s.tapped(transport), newestProtocol)
	}
	return c.add(u)
}

// AddSession adds a server through a session that the caller made, and goes on owning. The session's own handlers
// get its progress, questions and notices; pass a changed list on with [Client.Refresh].
//
// The SDK decodes what such a session receives, which sorts the keys of structured content and rounds large
// integers in schemas. [Client.AddTransport] keeps the bytes.
func (c *Client) AddSession(name string, borrowed *mcp.ClientSession) error {
	if borrowed == nil {
		return errors.New("mcpclient: the session is nil")
	}
	u := &upstream{config: mcpconfig.Server{Name: name}}
	u.dial = func(context.Context) (*session, error) {
		s := u.newSession()
		s.borrowed = true
		s.adopt(borrowed)
		return s, nil
	}
	return c.add(u)
}

func (c *Client) add(u *upstream) error {
	name := u.config.Name
	u.client, u.changed, u.bounds = c, make(chan struct{}), map[mcpconfig.Bound]chan struct{}{}
	u.needed, u.stale = make(chan struct{}, 1), make(chan struct{}, 1)

	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case c.ctx.Err() != nil:
		return errClosed
	case name == "":
		return errors.New("a server has no name")
	case u.config.Skip != "":
		u.state, u.reason = Skipped, u.config.Skip
	case slices.ContainsFunc(c.catalog.Servers(), func(s runtime.Server) bool { return s.Name == name }):
		return fmt.Errorf("two sources of tools are named %q; rename one", name)
	default:
		u.state = Connecting
		if err := c.catalog.SetServer(runtime.Server{Name: name, Connecting: true}); err != nil {
			return err
		}
		c.running.Go(u.supervise)
	}
	c.servers = append(c.servers, u)
	return nil
}

// Refresh has a server's tools listed again, and returns at once.
func (c *Client) Refresh(name string) {
	for _, u := range c.upstreams() {
		if u.config.Name == name {
			poke(u.stale)
		}
	}
}

// Close fails the calls in flight, ends every connection and waits until the child processes are gone. A child that
// ignores both the end of its input and a request to stop is killed within two seconds.
func (c *Client) Close() error {
	c.mu.Lock()
	c.stop(errClosed)
	c.mu.Unlock()
	c.running.Wait()
	return nil
}

// A DirectTool is a tool that the policy offers to the model itself.
type DirectTool struct {
	// Tool calls it. The Reply's Raw is the result to pass on, and is set for an isError result too.
	Tool runtime.Tool
	// Definition is the tool's entry in its server's list, as the server sent it.
	Definition json.RawMessage
}

// Direct lists the tools that the policy offers directly, in the order of their servers.
func (c *Client) Direct() []DirectTool {
	var direct []DirectTool
	for _, u := range c.upstreams() {
		_, _, tools := u.current()
		for _, tool := range tools {
			if tool.Direct {
				direct = append(direct, DirectTool{Tool: tool.tool, Definition: tool.raw})
			}
		}
	}
	return direct
}

// Changed returns a channel that is closed when a server's tools or availability next change. Take it before calling
// [Client.Direct], so that no change falls between the two.
func (c *Client) Changed() <-chan struct{} {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.changed
}

func (c *Client) announce() {
	c.mu.Lock()
	defer c.mu.Unlock()
	close(c.changed)
	c.changed = make(chan struct{})
}

// Secrets lists the config's secrets and the OAuth tokens used so far, longest first. The client masks them in its
// own errors and logs, but not in results.
func (c *Client) Secrets() []string { return c.secrets.list() }

func (c *Client) upstreams() []*upstream {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.servers)
}

// poke leaves a signal in a channel that holds one, unless one waits there already.
func poke(signal chan<- struct{}) {
	select {
	case signal <- struct{}{}:
	default:
	}
}
