package mcpclient

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"golang.org/x/oauth2"

	"github.com/codemode/codemode/bridge/mcpconfig"
)

// LoginOptions configure [Login], which needs both fields, and [Logout].
type LoginOptions struct {
	// StateDir is as in [Options].
	StateDir string
	// Open gets the http or https address that the user must visit, and shows it or opens a browser.
	Open func(address string) error
}

// Login signs the user in to a server with OAuth, and keeps the tokens in a file that only the user can read.
// It waits for the browser to come back, or for ctx to end. A [Client] with the same StateDir uses and refreshes the
// tokens, even one that is running already.
func Login(ctx context.Context, server mcpconfig.Server, options *LoginOptions) error {
	var secrets secrets
	secrets.add((&mcpconfig.Config{Servers: []mcpconfig.Server{server}}).Secrets()...)
	if err := login(ctx, server, cmp.Or(options, &LoginOptions{}), &secrets); err != nil {
		err = secrets.maskError(fmt.Errorf("cannot log in to %s: %w", server.Name, err))
		return &reworded{strings.Join(strings.Fields(err.Error()), " "), err}
	}
	return nil
}

// Logout forgets a server's tokens. It is no error if there are none.
func Logout(server mcpconfig.Server, options *LoginOptions) error {
	err := os.Remove(newTokenStore(cmp.Or(options, &LoginOptions{}).StateDir, server, nil).path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func login(ctx context.Context, server mcpconfig.Server, options *LoginOptions, secrets *secrets) error {
	switch {
	case options.Open == nil || options.StateDir == "":
		return errors.New("LoginOptions needs both StateDir and Open")
	case server.Skip != "":
		return fmt.Errorf("it is skipped: %s", server.Skip)
	case server.Err != nil:
		return server.Err
	case server.URL == "":
		return errors.New(`it is a local process, which takes its credentials from "env"`)
	case hasAuthorization(server):
		return errors.New("its config has an Authorization header, which is used instead of a login")
	}
	store := newTokenStore(options.StateDir, server, secrets)
	before, err := store.load()
	if err != nil {
		return err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(server.OAuth.CallbackPort)))
	if err != nil {
		return fmt.Errorf("cannot listen for the browser: %w", err)
	}
	defer listener.Close()
	redirect := "http://" + listener.Addr().String() + "/callback"
	if server.OAuth.CallbackPort != 0 {
		// This is the form that people have registered for Claude Code, whose setting the port is.
		redirect = fmt.Sprintf("http://localhost:%d/callback", server.OAuth.CallbackPort)
	}

	var resource string
	client := &http.Client{Transport: sharedTransport(), Timeout: refreshTimeout}
	config := &auth.AuthorizationCodeHandlerConfig{
		RedirectURL: redirect, Client: client, RequestRefreshToken: true, AcceptUnadvertisedIss: true,
		ScopeFilter: func(discovered []string) []string {
			if server.OAuth.Scopes != nil {
				discovered = server.OAuth.Scopes
			}
			return union(discovered, before.Wanted)
		},
		AuthorizationCodeFetcher: func(ctx context.Context, args *auth.AuthorizationArgs) (*auth.AuthorizationResult, error) {
			address, err := url.Parse(args.URL)
			if err != nil || address.Scheme != "https" && address.Scheme != "http" {
				return nil, errors.New("its authorization server gave an address that is not a web page")
			}
			resource = address.Query().Get("resource")
			return awaitBrowser(ctx, listener, address, options.Open)
		},
		NewTokenSource: func(_ context.Context, c *oauth2.Config, token *oauth2.Token) (oauth2.TokenSource, error) {
			return oauth2.StaticTokenSource(token), store.update(ctx, func(g *grant) error {
				*g = grant{
					Token: token, TokenURL: c.Endpoint.TokenURL, AuthStyle: c.Endpoint.AuthStyle,
					ClientID: c.ClientID, ClientSecret: c.ClientSecret, Resource: resource, Scopes: c.Scopes, Wanted: before.Wanted,
				}
				return nil
			})
		},
	}
	identify(config, server.OAuth)
	handler, err := auth.NewAuthorizationCodeHandler(config)
	if err != nil {
		return err
	}
	request, challenge, err := askForChallenge(ctx, server)
	if err != nil {
		return err
	}
	err = handler.Authorize(ctx, request, &http.Response{StatusCode: http.StatusUnauthorized, Header: challenge, Body: http.NoBody})
	if err != nil && resource == "" && server.OAuth.ClientID == "" && ctx.Err() == nil {
		return fmt.Errorf(`%w; if it uses OAuth and registers no clients, add "oauth": {"clientId": …} to its entry`, err)
	}
	return err
}

// identify uses the client in the config, or else has one registered.
func identify(config *auth.AuthorizationCodeHandlerConfig, given mcpconfig.OAuth) {
	if given.ClientID == "" {
		config.DynamicClientRegistrationConfig = &auth.DynamicClientRegistrationConfig{Metadata: &oauthex.ClientRegistrationMetadata{
			ClientName: "codemode", RedirectURIs: []string{config.RedirectURL}, TokenEndpointAuthMethod: "none",
			GrantTypes: []string{"authorization_code", "refresh_token"}, ResponseTypes: []string{"code"},
		}}
		return
	}
	config.PreregisteredClient = &oauthex.ClientCredentials{ClientID: given.ClientID}
	if given.ClientSecret != "" {
		config.PreregisteredClient.ClientSecretAuth = &oauthex.ClientSecretAuth{ClientSecret: given.ClientSecret}
	}
}

// askForChallenge sends requests without a token, and gives the headers of a 401, which name the authorization
// server. It is no error if none comes: some servers refuse only tool calls, and the well-known addresses are next.
func askForChallenge(ctx context.Context, server mcpconfig.Server) (*http.Request, http.Header, error) {
	ctx, cancel := context.WithTimeout(ctx, refreshTimeout)
	defer cancel()
	const version = "2026-07-28"
	probes := []struct {
		method, body string
		headers      map[string]string
	}{
		{method: http.MethodPost, body: `{"jsonrpc":"2.0","id":0,"method":"ping"}`},
		{
			method: http.MethodPost,
			body: `{"jsonrpc":"2.0","id":0,"method":"tools/list","params":{"_meta":{"` +
				mcp.MetaKeyProtocolVersion + `":"` + version + `","` + mcp.MetaKeyClientCapabilities + `":{}}}}`,
			headers: map[string]string{"Mcp-Protocol-Version": version, "Mcp-Method": methodList},
		},
		{method: http.MethodGet}, // for the older SSE
	}
	var request *http.Request
	for _, probe := range probes {
		var err error
		if request, err = http.NewRequestWithContext(ctx, probe.method, server.URL, strings.NewReader(probe.body)); err != nil {
			return nil, nil, errors.New("its URL is not valid")
		}
		request.Header.Set("Content-Type", "application/json")
		request.Header.Set("Accept", "application/json, "+eventStream)
		setHeaders(request, probe.headers)
		setHeaders(request, server.Headers)
		response, err := sharedTransport().RoundTrip(request)
		if err != nil {
			return nil, nil, fmt.Errorf("the connection to %s failed: %w", request.URL.Host, err)
		}
		_ = response.Body.Close()
		if response.StatusCode == http.StatusUnauthorized {
			return request, response.Header, nil
		}
	}
	return request, http.Header{}, nil
}

// awaitBrowser sends the user to the address, and serves the page that the browser comes back to.
func awaitBrowser(ctx context.Context, listener net.Listener, address *url.URL, open func(string) error) (*auth.AuthorizationResult, error) {
	state := address.Query().Get("state")
	answers := make(chan url.Values, 1)
	server := &http.Server{ReadHeaderTimeout: 10 * time.Second, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		answer := r.URL.Query()
		if r.URL.Path != "/callback" || answer.Get("state") != state {
			http.NotFound(w, r) // a stray request must not end the login
			return
		}
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		_, _ = io.WriteString(w, "You can close this page and go back to codemode.\n")
		select {
		case answers <- answer:
		default:
		}
	})}
	go func() { _ = server.Serve(listener) }()
	defer func() {
		// The page gets time to go out, but a browser's spare connection is not waited for.
		ctx, cancel := context.WithTimeout(context.Background(), httpGrace)
		defer cancel()
		_ = server.Shutdown(ctx)
		_ = server.Close()
	}()

	if err := open(address.String()); err != nil {
		return nil, err
	}
	select {
	case answer := <-answers:
		if answer.Get("code") == "" {
			return nil, fmt.Errorf("the authorization server said %q", strings.TrimSpace(answer.Get("error")+" "+answer.Get("error_description")))
		}
		return &auth.AuthorizationResult{Code: answer.Get("code"), State: state, Iss: answer.Get("iss")}, nil
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}
