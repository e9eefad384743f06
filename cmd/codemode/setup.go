package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	goruntime "runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/codemode/codemode/bridge/demo"
	"github.com/codemode/codemode/bridge/mcpclient"
	"github.com/codemode/codemode/bridge/mcpconfig"
	"github.com/codemode/codemode/bridge/redisstore"
	"github.com/codemode/codemode/bridge/telemetry"
	"github.com/codemode/codemode/runtime"
)

// A setup is what every command shares: the flags that give it tools, and what those flags open.
// A command registers it, calls openTools or openEngine, and defers close.
type setup struct {
	configPath   string
	catalogPaths []string
	demo         bool
	readOnly     bool
	stateDir     string
	shims        shimFlags
	storeURL     string

	// A command may fill these in before it opens anything.
	options       runtime.Options
	clientOptions mcpclient.Options

	config  *mcpconfig.Config // empty without --config
	local   []runtime.Tool    // those that need no connection, before the policy
	catalog *runtime.Catalog
	client  *mcpclient.Client // nil without --config
	engine  *runtime.Engine
	redis   *redisstore.Store   // nil without --store
	tracing *telemetry.Provider // nil without the OTEL variables
}

func (s *setup) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	s.registerConfig(cmd)
	flags.StringArrayVar(&s.catalogPaths, "catalog", nil, "declare the tools of a saved tools/list `FILE`, which cannot be called (repeatable)")
	flags.BoolVar(&s.demo, "demo", false, "add sample tools: a team and its expenses")
	s.shims.register(flags)
	flags.StringVar(&s.storeURL, "store", "", "share stored values and journals through Redis or Valkey at this `URL` (or "+storeVariable+")")
	flags.BoolVar(&s.readOnly, "read-only", false, "deny every write")
	flags.Func("approve", "ask a person before every write; the one value is `writes`", func(what string) error {
		if s.options.ApproveWrites = what == "writes"; !s.options.ApproveWrites {
			return errors.New("the one choice is --approve writes; the config's \"approval\" list names single tools")
		}
		return nil
	})
}

// registerConfig adds only the flags that a login needs.
func (s *setup) registerConfig(cmd *cobra.Command) {
	cmd.Flags().Func("config", "use the MCP servers of an MCP client's config `FILE`", func(path string) error {
		if path == "" || s.configPath != "" && s.configPath != path {
			return errors.New("give one config file")
		}
		s.configPath = path
		return nil
	})
	cmd.Flags().StringVar(&s.stateDir, "state", defaultStateDir(), "keep stored values and logins in this `FOLDER`")
}

// defaultStateDir is empty for a user who has no home folder.
func defaultStateDir() string {
	base := os.Getenv("XDG_STATE_HOME")
	var err error
	switch {
	case filepath.IsAbs(base):
	case goruntime.GOOS == "windows":
		base, err = os.UserCacheDir() // %LocalAppData%, which does not roam
	case goruntime.GOOS == "darwin":
		base, err = os.UserConfigDir()
	default:
		base, err = os.UserHomeDir()
		base = filepath.Join(base, ".local", "state")
	}
	if err != nil {
		return ""
	}
	return filepath.Join(base, "codemode")
}

// openTools fills the catalog. The config's servers go on connecting after it returns.
func (s *setup) openTools(ctx context.Context) error {
	if err := s.shims.apply(&s.options, s.readOnly); err != nil {
		return err
	}
	err := s.loadConfig()
	if err != nil {
		return err
	}
	tools := s.config.Policy.Apply(s.local)
	s.options.ApproveEffects = s.config.Policy.ApproveWrites
	if s.readOnly {
		tools = slices.DeleteFunc(tools, func(tool runtime.Tool) bool { return !tool.ReadOnly })
	}
	if s.catalog, err = runtime.NewCatalog(tools...); err != nil {
		return err
	}
	s.options.Tools, s.options.Catalog = nil, s.catalog
	if s.configPath != "" {
		options := s.clientOptions
		options.ReadOnly, options.StateDir, options.Version, options.Logger = s.readOnly, s.stateDir, version(), s.options.Logger
		s.client, err = mcpclient.Connect(ctx, s.catalog, s.config, &options)
	}
	return err
}

// loadConfig reads the flags' own tools first, since the policy may name their servers. No two flags may give the same server.
func (s *setup) loadConfig() error {
	givenBy, err := s.readLocalTools()
	if s.config = (&mcpconfig.Config{}); err != nil || s.configPath == "" {
		return err
	}
	if s.config, err = mcpconfig.Load(s.configPath, slices.Sorted(maps.Keys(givenBy))...); err != nil {
		return err
	}
	for _, server := range s.config.Servers {
		if flag, taken := givenBy[server.Name]; taken && server.Skip == "" {
			return nameClash("--config "+s.configPath, flag, server.Name)
		}
	}
	return nil
}

func nameClash(flag, other, server string) error {
	return fmt.Errorf("%s and %s both give a server named %q: rename one", flag, other, server)
}

// readLocalTools returns the flag that gives each server.
func (s *setup) readLocalTools() (givenBy map[string]string, err error) {
	givenBy, s.local = map[string]string{}, s.options.Tools
	add := func(flag string, more []runtime.Tool, err error) error {
		if err != nil || len(more) == 0 {
			return err
		}
		if other, taken := givenBy[more[0].Server]; taken {
			return nameClash(other, flag, more[0].Server)
		}
		givenBy[more[0].Server] = flag
		s.local = append(s.local, more...)
		return nil
	}
	if s.demo {
		more, err := demo.Tools()
		if err := add("--demo", more, err); err != nil {
			return nil, err
		}
	}
	for _, path := range s.catalogPaths {
		more, err := mcpclient.ReadCatalog(path)
		if err := add("--catalog "+path, more, err); err != nil {
			return nil, err
		}
	}
	return givenBy, nil
}

// openAllTools is openTools for a command that lists tools: it waits for every server.
func (s *setup) openAllTools(cmd *cobra.Command) error {
	if err := s.openTools(cmd.Context()); err != nil {
		return err
	}
	if s.lacksTools() {
		return usageError(cmd, noTools)
	}
	if s.catalog.Wait(cmd.Context()) != nil {
		return context.Cause(cmd.Context())
	}
	return nil
}

const noTools = "there are no tools: give --config, --catalog or --demo"

// lacksTools reports whether no flag gave any.
func (s *setup) lacksTools() bool {
	return s.configPath == "" && s.catalogPaths == nil && len(s.catalog.Servers()) == 0
}

// explainMissingTools adds what a program's failure cannot say, since a model reads that: which flag or server is at fault.
func (s *setup) explainMissingTools(failure string) {
	_ = s.reportUnavailable() // That fails the program only if the program needs the server.
	if s.lacksTools() && strings.Contains(failure, "is not a tool") {
		warn(noTools)
	}
}

// openEngine is openTools, unless that has been called, and then starts the engine.
func (s *setup) openEngine(ctx context.Context) (err error) {
	if s.catalog == nil {
		if err := s.openTools(ctx); err != nil {
			return err
		}
	}
	if err := s.openStore(); err != nil {
		return err
	}
	s.startTracing()
	s.engine, err = runtime.New(&s.options)
	return err
}

// reportUnavailable prints a line for each server that has failed, and returns badSetup if there is one.
func (s *setup) reportUnavailable() (err error) {
	for _, server := range s.catalog.Servers() {
		if server.Err != nil {
			warn("server %s is unavailable: %v", server.Name, server.Err)
			err = badSetup
		}
	}
	return err
}

// checkPolicy warns of patterns that do nothing, once every server has listed its tools: a misspelt denial leaves a tool open.
func (s *setup) checkPolicy() {
	const message = "no tool matches these patterns of the policy"
	if s.client == nil {
		return
	}
	switch unused := s.client.UnusedPatterns(s.local); {
	case len(unused) == 0:
	case s.options.Logger != nil:
		s.options.Logger.Warn(message, "patterns", unused)
	default:
		warn("%s: %s", message, oneLine(strings.Join(unused, ", ")))
	}
}

// close drops its errors: the command's work is done, and a server's untidy exit does not undo it.
func (s *setup) close() {
	if s.options.Logger == nil { // A command that logs has said so at its start.
		s.checkPolicy()
	}
	if s.engine != nil {
		_ = s.engine.Close()
	}
	if s.client != nil {
		_ = s.client.Close()
	}
	if s.redis != nil {
		_ = s.redis.Close()
	}
	if s.tracing != nil {
		s.tracing.Close()
	}
}
