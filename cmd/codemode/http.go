package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/codemode/codemode/bridge/httpfront"
)

const (
	tokenVariable = "CODEMODE_TOKEN"
	maxTokenFile  = 16 << 20
)

// httpFlags say where to listen and whom to let in.
type httpFlags struct {
	address   string
	tokenFile string
	noAuth    bool
}

func (f *httpFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.address, "http", "", "serve Streamable HTTP at this `ADDRESS`, such as 127.0.0.1:8080")
	flags.StringVar(&f.tokenFile, "tokens", "", "accept the bearer tokens in `FILE`, whose lines are CALLER TOKEN")
	flags.BoolVar(&f.noAuth, "no-auth", false, "ask for no token; on a loopback address only")
}

// listen opens the address. It makes a token and prints it when none is given.
func (f *httpFlags) listen(ctx context.Context, options httpfront.Options) (*httpfront.Front, error) {
	if f.noAuth && f.tokenFile != "" {
		return nil, errors.New("--no-auth and --tokens exclude each other")
	}
	if options.NoAuth = f.noAuth; f.noAuth {
		return httpfront.Listen(f.address, &options)
	}
	options.Tokens = httpfront.SplitTokens(os.Getenv(tokenVariable))
	if f.tokenFile != "" {
		var named []httpfront.Token
		text, err := readText(ctx, f.tokenFile, maxTokenFile)
		if err == nil {
			named, err = httpfront.ParseTokens(text)
		}
		if err != nil {
			return nil, fmt.Errorf("cannot read the tokens in %s: %w", f.tokenFile, err)
		}
		options.Tokens = append(options.Tokens, named...)
	}
	made := len(options.Tokens) == 0
	if made {
		options.Tokens = []httpfront.Token{httpfront.NewToken()}
	}
	front, err := httpfront.Listen(f.address, &options)
	if err == nil && made {
		warn("%s is not set, so clients must send this header: Authorization: Bearer %s", tokenVariable, options.Tokens[0].Secret)
	}
	return front, err
}
