package main

import (
	"io"
	"os"

	"github.com/pkg/browser"
	"github.com/spf13/cobra"

	"github.com/codemode/codemode/bridge/mcpclient"
	"github.com/codemode/codemode/bridge/mcpconfig"
)

func loginCommand() *cobra.Command {
	var (
		setup             setup
		noBrowser, forget bool
	)
	cmd := &cobra.Command{
		Use:   "login SERVER",
		Short: "Sign in to a server of the config with OAuth",
		Long: `Sign in to a server of the config with OAuth. The tokens are kept in a private file in the state
folder, and every command uses and refreshes them, even a server that is already running.`,
		Example: "  codemode login --config servers.json tracker",
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
			if servers, err := mcpconfig.LoadServers(setup.configPath); err == nil && len(args) == 0 {
				for _, server := range servers {
					names = append(names, server.Name)
				}
			}
			return names, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 || setup.configPath == "" {
				return usageError(cmd, "give --config FILE and the name of one of its servers")
			}
			if setup.stateDir == "" {
				return usageError(cmd, "there is no home folder to keep the login in: give --state FOLDER")
			}
			servers, err := mcpconfig.LoadServers(setup.configPath)
			if err != nil {
				return err
			}
			server, err := (&mcpconfig.Config{Servers: servers}).Server(args[0])
			if err != nil {
				return err
			}
			options := &mcpclient.LoginOptions{StateDir: setup.stateDir, Open: func(address string) error {
				warn("to sign in, open %s", address)
				if !noBrowser {
					browser.Stdout, browser.Stderr = io.Discard, io.Discard
					// Some openers return only when the browser ends. If there is none, the address is on screen.
					go func() { _ = browser.OpenURL(address) }()
				}
				return nil
			}}
			done := "Signed in to "
			if forget {
				done, err = "Forgot the login for ", mcpclient.Logout(server, options)
			} else {
				err = mcpclient.Login(cmd.Context(), server, options)
			}
			if err != nil {
				return err
			}
			return printText(os.Stdout, done+server.Name+".")
		},
	}
	setup.registerConfig(cmd)
	cmd.Flags().BoolVar(&noBrowser, "no-browser", false, "only print the address to open")
	cmd.Flags().BoolVar(&forget, "forget", false, "delete the server's tokens instead")
	return cmd
}
