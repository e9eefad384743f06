package main

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"syscall"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"github.com/codemode/codemode/bridge/httpfront"
	"github.com/codemode/codemode/bridge/mcpserver"
	"github.com/codemode/codemode/bridge/responses"
)

func serveCommand() *cobra.Command {
	var (
		setup   setup
		http    httpFlags
		log     logFlags
		models  modelFlags
		options = mcpserver.Options{HandOff: mcpserver.DefaultHandOff}
		grace   = httpfront.DefaultGrace
	)
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Offer the tools to MCP clients as execute and search",
		Long: `Offer the tools to MCP clients as two: execute, which runs a program, and search, which finds
declarations. The server speaks on standard input and output, or at /mcp with --http.

Over HTTP a client needs a bearer token: one of those in CODEMODE_TOKEN (separated by commas) or
in --tokens, or else the one that the server makes and prints. Each token is a caller of its own.

With --responses it also serves /v1/responses, which adds programmatic tool calling to a model.`,
		Example: `  codemode serve --config servers.json
  codemode serve --config servers.json --http 127.0.0.1:8080
  codemode serve --http 127.0.0.1:8080 --responses http://127.0.0.1:11434/v1 --api chat`,
		Args: noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, overHTTP := cmd.Context(), cmd.Flags().Changed("http")
			if !overHTTP && http != (httpFlags{}) {
				return usageError(cmd, "--tokens and --no-auth need --http")
			}
			switch given := cmd.Flags().Changed; {
			case given("responses") && (!overHTTP || models.options.BaseURL == ""):
				return usageError(cmd, "--responses needs the model's base URL, and --http")
			case given("responses"):
				if err := models.connect(); err != nil {
					return err
				}
			case given("api") || given("max-turns"):
				return usageError(cmd, "--api and --max-turns need --responses")
			}
			logger, err := log.logger()
			if err != nil {
				return err
			}
			// Without this, a write to a client that has gone would kill us before the servers are stopped.
			signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

			var front *httpfront.Front
			if overHTTP {
				if front, err = http.listen(ctx, httpfront.Options{Grace: grace, Logger: logger}); err != nil {
					return err
				}
				defer front.Close()
				setup.clientOptions.Address = front.Address()
			}
			setup.clientOptions.Stderr = slog.NewLogLogger(logger.Handler(), slog.LevelDebug).Writer()
			setup.options.Logger, setup.options.LogData = logger, log.data
			defer setup.close()
			if err := setup.openEngine(ctx); err != nil {
				return err
			}
			go setup.checkStore(ctx, logger)
			options.Direct, options.Logger, options.LogData = setup.client, logger, log.data
			gateway := mcpserver.New(setup.engine, version(), &options)
			defer gateway.Close()
			defer context.AfterFunc(ctx, func() { logger.Info("stopping", "grace", grace) })()

			if models.client != nil {
				loop, err := models.loop(setup.engine)
				if err != nil {
					return err
				}
				responses.NewEndpoint(loop, logger).Mount(front)
				logger.Info("serving responses", "base_url", "http://"+front.Address()+"/v1")
			}
			if overHTTP {
				gateway.Mount(front)
				logger.Info("listening", "url", "http://"+front.Address()+"/mcp")
				return front.Serve(ctx)
			}
			if isTerminal(os.Stdin) {
				warn("waiting for an MCP client on standard input; Ctrl-C stops")
			}
			if err := gateway.Serve(ctx, &mcp.StdioTransport{}, grace); err != nil {
				return fmt.Errorf("the connection to the MCP client broke: %w", err)
			}
			return nil
		},
	}
	setup.register(cmd)
	http.register(cmd)
	cmd.Flags().StringVar(&models.options.BaseURL, "responses", "", "also serve /v1/responses, in front of the model at this base `URL`")
	models.register(cmd)
	cmd.Flags().Var(duration(&options.HandOff), "hand-off", "answer with an id to wait on when a run has taken this `DURATION`")
	cmd.Flags().Var(duration(&grace), "grace", "on a stop, give runs this `DURATION` to finish")
	registerLimits(cmd, &setup.options.Limits)
	log.register(cmd)
	return cmd
}
