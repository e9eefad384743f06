package main

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"github.com/codemode/codemode/bridge/httpfront"
	"github.com/codemode/codemode/bridge/mcpserver"
	"github.com/codemode/codemode/bridge/responses"
)

type serveFlags struct {
	setup   setup
	http    httpFlags
	log     logFlags
	models  modelFlags
	gateway mcpserver.Options
	grace   time.Duration
	// overHTTP and withResponses say that those flags were given, even if empty.
	overHTTP, withResponses bool
}

func serveCommand() *cobra.Command {
	f := serveFlags{gateway: mcpserver.Options{HandOff: mcpserver.DefaultHandOff}, grace: httpfront.DefaultGrace}
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Offer the tools to MCP clients as execute and search",
		Long: `Offer the tools to MCP clients as two: execute, which runs a program, and search, which finds
declarations. The server speaks on standard input and output, or at /mcp with --http.

Over HTTP a client needs a bearer token: one of those in CODEMODE_TOKEN (separated by commas) or
in --tokens, or else the one that the server makes and prints. Each token is a caller of its own.

With --responses it also serves /v1/responses, which adds programmatic tool calling to a model. The
model's key comes from OPENAI_API_KEY, or ANTHROPIC_API_KEY with --api anthropic.`,
		Example: `  codemode serve --config servers.json
  codemode serve --config servers.json --http 127.0.0.1:8080
  codemode serve --http 127.0.0.1:8080 --responses http://127.0.0.1:11434/v1 --api chat`,
		Args:    noArguments,
		PreRunE: f.check,
		RunE:    func(cmd *cobra.Command, _ []string) error { return f.serve(cmd.Context()) },
	}
	f.setup.register(cmd)
	f.http.register(cmd)
	cmd.Flags().StringVar(&f.models.options.BaseURL, "responses", "", "also serve /v1/responses, in front of the model at this base `URL`")
	f.models.register(cmd)
	cmd.Flags().Var(duration(&f.gateway.HandOff), "hand-off", "answer with an id to wait on when a run has taken this `DURATION`")
	cmd.Flags().Var(duration(&f.grace), "grace", "on a stop, give runs this `DURATION` to finish")
	registerLimits(cmd, &f.setup.options.Limits)
	f.log.register(cmd)
	return cmd
}

func (f *serveFlags) check(cmd *cobra.Command, _ []string) error {
	given := cmd.Flags().Changed
	switch f.overHTTP, f.withResponses = given("http"), given("responses"); {
	case !f.overHTTP && f.http != (httpFlags{}):
		return usageError(cmd, "--tokens and --no-auth need --http")
	case !f.withResponses && (given("api") || given("max-turns")):
		return usageError(cmd, "--api and --max-turns need --responses")
	case !f.withResponses:
		return nil
	case f.models.options.BaseURL == "" || !f.overHTTP:
		return usageError(cmd, "--responses needs the model's base URL, and --http with an address such as 127.0.0.1:8080")
	}
	return f.models.options.Check()
}

func (f *serveFlags) serve(ctx context.Context) error {
	logger, err := f.log.logger()
	if err != nil {
		return err
	}
	// Without this, a write to a client that has gone would kill us before the servers are stopped.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	var front *httpfront.Front
	if f.overHTTP {
		if front, err = f.http.listen(ctx, httpfront.Options{Grace: f.grace, Logger: logger}); err != nil {
			return err
		}
		defer front.Close()
		f.setup.clientOptions.Address = front.Address()
	}
	f.setup.clientOptions.Stderr = slog.NewLogLogger(logger.Handler(), slog.LevelDebug).Writer()
	f.setup.options.Logger, f.setup.options.LogData = logger, f.log.data
	defer f.setup.close()
	if err := f.setup.openEngine(ctx); err != nil {
		return err
	}
	go f.setup.checkStore(ctx, logger)
	go func() {
		if f.setup.catalog.Wait(ctx) == nil {
			f.setup.checkPolicy()
		}
	}()
	if f.setup.lacksTools() && !f.withResponses { // Those requests bring their own.
		logger.Warn(noTools)
	}
	f.gateway.Direct, f.gateway.Logger, f.gateway.LogData = f.setup.client, logger, f.log.data
	gateway := mcpserver.New(f.setup.engine, version(), &f.gateway)
	defer gateway.Close()
	defer context.AfterFunc(ctx, func() { logger.Info("stopping", "grace", f.grace) })()

	if f.withResponses {
		loop, err := f.models.loop(f.setup.engine)
		if err != nil {
			return err
		}
		responses.NewEndpoint(loop, logger).Mount(front)
		logger.Info("serving responses", "base_url", "http://"+front.Address()+"/v1")
	}
	if f.overHTTP {
		gateway.Mount(front)
		logger.Info("listening", "url", "http://"+front.Address()+"/mcp")
		return front.Serve(ctx)
	}
	if isTerminal(os.Stdin) {
		warn("waiting for an MCP client on standard input; Ctrl-C stops")
	}
	if err := gateway.Serve(ctx, &mcp.StdioTransport{}, f.grace); err != nil {
		return fmt.Errorf("the connection to the MCP client broke: %w", err)
	}
	return nil
}
