package mcpclient_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"path/filepath"
	goruntime "runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/oauth2"

	"github.com/codemode/codemode/bridge/internal/expect"
	"github.com/codemode/codemode/bridge/mcpclient"
	"github.com/codemode/codemode/bridge/mcpconfig"
)

// An authority is an authorization server, with an MCP server at /mcp that trusts it.
// Each refresh token works once.
type authority struct {
	url string

	mu              sync.Mutex
	asked           url.Values // at the last authorization
	access, refresh string
	issued          int
	lifetime        int
	needsScope      string
	needsVersion    bool
	down, declines  bool
}

func (a *authority) change(change func()) {
	a.mu.Lock()
	defer a.mu.Unlock()
	change()
}

func newAuthority(t *testing.T, protected http.Handler) *authority {
	a, mux := &authority{lifetime: 3600}, http.NewServeMux()
	a.url = serveHTTP(t, mux)
	type object = map[string]any
	handle := func(pattern string, answer func(*http.Request) (int, object)) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			a.change(func() {
				status, body := answer(r)
				w.Header().Set("Content-Type", "application/json")
				w.WriteHeader(status)
				_ = json.NewEncoder(w).Encode(body)
			})
		})
	}
	handle("/resource", func(*http.Request) (int, object) {
		return http.StatusOK, object{"resource": a.url + "/mcp", "authorization_servers": []string{a.url}, "scopes_supported": []string{"read"}}
	})
	handle("/.well-known/oauth-authorization-server", func(*http.Request) (int, object) {
		return http.StatusOK, object{
			"issuer": a.url, "authorization_endpoint": a.url + "/authorize", "token_endpoint": a.url + "/token",
			"registration_endpoint": a.url + "/register", "code_challenge_methods_supported": []string{"S256"},
			"token_endpoint_auth_methods_supported": []string{"client_secret_post"},
		}
	})
	handle("/register", func(*http.Request) (int, object) {
		return http.StatusCreated, object{"client_id": "registered", "token_endpoint_auth_method": "none"}
	})
	handle("/token", a.token)
	mux.HandleFunc("/authorize", func(w http.ResponseWriter, r *http.Request) {
		answer := "code=the-code"
		a.change(func() {
			if a.asked = r.URL.Query(); a.declines {
				answer = "error=access_denied"
			}
		})
		http.Redirect(w, r, r.FormValue("redirect_uri")+"?state="+r.FormValue("state")+"&"+answer, http.StatusFound)
	})
	mux.HandleFunc("/mcp", func(w http.ResponseWriter, r *http.Request) {
		status, challenge := http.StatusOK, ""
		a.change(func() {
			if a.needsVersion && r.Header.Get("Mcp-Protocol-Version") == "" {
				status = http.StatusBadRequest
			} else if a.access == "" || r.Header.Get("Authorization") != "Bearer "+a.access {
				status, challenge = http.StatusUnauthorized, `Bearer resource_metadata="`+a.url+`/resource"`
			} else if !strings.Contains(a.asked.Get("scope"), a.needsScope) {
				status, challenge = http.StatusForbidden, `Bearer error="insufficient_scope", scope="`+a.needsScope+`"`
			}
		})
		if status == http.StatusOK {
			protected.ServeHTTP(w, r)
			return
		}
		w.Header().Set("WWW-Authenticate", challenge)
		w.WriteHeader(status)
	})
	return a
}

func (a *authority) token(r *http.Request) (int, map[string]any) {
	if a.down {
		return http.StatusServiceUnavailable, nil
	}
	client := r.FormValue("client_id") + ":" + r.FormValue("client_secret")
	granted := r.FormValue("grant_type") == "refresh_token" && r.FormValue("refresh_token") == a.refresh ||
		r.FormValue("code") == "the-code" && oauth2.S256ChallengeFromVerifier(r.FormValue("code_verifier")) == a.asked.Get("code_challenge")
	if !granted || r.FormValue("resource") != a.url+"/mcp" || client != "registered:" && client != "known:its-secret" {
		return http.StatusBadRequest, map[string]any{"error": "invalid_grant"}
	}
	a.issued++
	a.access, a.refresh = fmt.Sprint("access-", a.issued), fmt.Sprint("refresh-", a.issued)
	return http.StatusOK, map[string]any{"access_token": a.access, "refresh_token": a.refresh, "token_type": "Bearer", "expires_in": a.lifetime}
}

// browse plays the user's browser, after a stray request to the same port.
func browse(address string) error {
	parsed, _ := url.Parse(address)
	for _, page := range []string{parsed.Query().Get("redirect_uri") + "?state=old&code=old", address} {
		response, err := http.Get(page)
		if err != nil {
			return err
		}
		response.Body.Close()
	}
	return nil
}

func TestOAuth(t *testing.T) {
	for transport, protected := range map[mcpconfig.Transport]http.Handler{mcpconfig.HTTP: streamable(nil), mcpconfig.SSE: oldSSE()} {
		t.Run(string(transport), func(t *testing.T) {
			t.Parallel()
			a, folder := newAuthority(t, protected), t.TempDir()
			server := mcpconfig.Server{Name: "s", Transport: transport, URL: a.url + "/mcp"}
			login := &mcpclient.LoginOptions{StateDir: folder, Open: browse}
			open := func(server mcpconfig.Server) gateway {
				return start(t, &mcpconfig.Config{Servers: []mcpconfig.Server{server}}, &mcpclient.Options{StateDir: folder}).settled()
			}
			const needsLogin = "the user must run `codemode login s`"

			g := open(server)
			expect.Equal(t, g.Status()[0].State, mcpclient.NeedsLogin)
			wantError(t, g.catalog.Servers()[0].Err, needsLogin)
			expect.NoError(t, mcpclient.Login(t.Context(), server, login))
			eventually(t, "the running client uses the login", func() bool { return g.has("echo") })
			expect.Equal(t, slices.Contains(g.Secrets(), "refresh-1"), true)
			expect.Equal(t, open(named("other", server)).Status()[0].State, mcpclient.NeedsLogin)
			expect.NoError(t, filepath.WalkDir(filepath.Join(folder, "oauth"), func(path string, entry fs.DirEntry, _ error) error {
				info, err := entry.Info()
				if err == nil && info.Mode().Perm()&0o077 != 0 && goruntime.GOOS != "windows" {
					t.Errorf("%s has the mode %v", path, info.Mode())
				}
				return err
			}))

			// Two clients and many calls share one refresh.
			second := open(server)
			a.change(func() { a.access = "" })
			var calls sync.WaitGroup
			for i := range 10 {
				calls.Go(func() {
					_, err := []gateway{g, second}[i%2].try(t.Context(), "echo", "{}")
					expect.Equal(t, err, nil)
				})
			}
			calls.Wait()
			expect.NoError(t, second.Close())
			a.change(func() { expect.Equal(t, a.issued, 2) })

			a.change(func() { a.access, a.down = "", true })
			g.fails("echo", "{}", "its login could not be refreshed: 503")
			a.change(func() { a.down = false })
			g.call("echo", "{}")

			a.change(func() { a.needsScope = "write" })
			g.fails("echo", "{}", needsLogin)
			expect.NoError(t, mcpclient.Login(t.Context(), server, login))
			a.change(func() {
				expect.Equal(t, slices.Contains([]string{"read write", "write read"}, a.asked.Get("scope")), true)
			})
			g.call("echo", "{}")

			a.change(func() { a.access, a.refresh = "", "revoked" })
			g.fails("echo", "{}", needsLogin)
			expect.NoError(t, mcpclient.Login(t.Context(), server, login))
			g.call("echo", "{}")

			expect.NoError(t, mcpclient.Logout(server, login))
			expect.Equal(t, open(server).Status()[0].State, mcpclient.NeedsLogin)
		})
	}
}

func TestExpiredTokenOfAKnownClientIsRefreshed(t *testing.T) {
	t.Parallel()
	a, folder := newAuthority(t, streamable(nil)), t.TempDir()
	server := remote(a.url + "/mcp")
	server.OAuth = mcpconfig.OAuth{ClientID: "known", ClientSecret: "its-secret", Scopes: []string{"mine"}}
	a.change(func() { a.lifetime = 1 }) // which counts as expired, to allow for the request's time
	expect.NoError(t, mcpclient.Login(t.Context(), server, &mcpclient.LoginOptions{StateDir: folder, Open: browse}))
	a.change(func() { a.lifetime = 3600 })
	g := start(t, &mcpconfig.Config{Servers: []mcpconfig.Server{server}}, &mcpclient.Options{StateDir: folder}).settled()
	expect.Equal(t, g.call("echo", "{}"), "{}")
	a.change(func() { expect.Equal(t, fmt.Sprintln(a.issued, a.asked.Get("scope")), "2 mine\n") })
}

func TestLoginToAServerOfTheNewestProtocol(t *testing.T) {
	t.Parallel()
	a := newAuthority(t, streamable(&mcp.StreamableHTTPOptions{Stateless: true}))
	a.change(func() { a.needsVersion = true })
	server, folder := remote(a.url+"/mcp"), t.TempDir()
	g := start(t, &mcpconfig.Config{Servers: []mcpconfig.Server{server}}, &mcpclient.Options{StateDir: folder}).settled()
	expect.Equal(t, g.Status()[0].State, mcpclient.NeedsLogin)
	expect.NoError(t, mcpclient.Login(t.Context(), server, &mcpclient.LoginOptions{StateDir: folder, Open: browse}))
	eventually(t, "the login is used", func() bool { return g.has("echo") })
}

func TestLoginFails(t *testing.T) {
	t.Parallel()
	a := newAuthority(t, nil)
	a.change(func() { a.declines = true })
	options := &mcpclient.LoginOptions{StateDir: t.TempDir(), Open: browse}
	wantError(t, mcpclient.Login(t.Context(), remote(a.url+"/mcp"), options), `the authorization server said "access_denied"`)
	wantError(t, mcpclient.Login(t.Context(), child("sound"), options), "it is a local process")
	wantError(t, mcpclient.Login(t.Context(), remote(serveHTTP(t, http.NotFoundHandler())), options), `"clientId"`)

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	options.Open = func(string) error {
		cancel() // the user gives up
		return nil
	}
	wantError(t, mcpclient.Login(ctx, remote(a.url+"/mcp"), options), "canceled")
}
