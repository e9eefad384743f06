package mcpclient

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/gofrs/flock"
	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"github.com/codemode/codemode/bridge/mcpconfig"
)

const refreshTimeout = 30 * time.Second

var errNeedsLogin = errors.New("it needs a login")

func needsLogin(server string) error {
	if strings.ContainsFunc(server, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-.", r)
	}) {
		server = "'" + strings.ReplaceAll(server, "'", `'\''`) + "'"
	}
	return fmt.Errorf("%w: the user must run `codemode login %s`", errNeedsLogin, server)
}

// A grant is what a login leaves behind: the tokens, and all that is needed to refresh them.
type grant struct {
	Token        *oauth2.Token    `json:"token"`
	TokenURL     string           `json:"tokenUrl"`
	ClientID     string           `json:"clientId"`
	ClientSecret string           `json:"clientSecret,omitempty"`
	AuthStyle    oauth2.AuthStyle `json:"authStyle"`
	Resource     string           `json:"resource"`
	Scopes       []string         `json:"scopes,omitempty"`
	// Wanted holds scopes that the server has demanded since, for the next login to ask for.
	Wanted []string `json:"wanted,omitempty"`
}

// A tokenStore keeps one server's grant in a file that only the user can read. Several processes may share it.
type tokenStore struct {
	server  string
	path    string // empty without a state folder
	secrets *secrets

	mu    sync.Mutex
	token *oauth2.Token // as last read
}

// newTokenStore names the file by both name and URL: a token never goes to another address, and two entries for one
// address can be two accounts.
func newTokenStore(stateDir string, server mcpconfig.Server, secrets *secrets) *tokenStore {
	store := &tokenStore{server: server.Name, secrets: secrets}
	if stateDir != "" {
		sum := sha256.Sum256([]byte(server.Name + "\x00" + server.URL))
		store.path = filepath.Join(stateDir, "oauth", hex.EncodeToString(sum[:16])+".json")
	}
	return store
}

// load gives an empty grant if there has been no login, or if the file is damaged: a new login mends both.
func (s *tokenStore) load() (grant, error) {
	var g grant
	data, err := os.ReadFile(s.path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return g, fmt.Errorf("cannot read its tokens: %w", err)
	}
	if json.Unmarshal(data, &g) != nil || g.Token == nil {
		return grant{Wanted: g.Wanted}, nil
	}
	s.secrets.add(g.Token.AccessToken, g.Token.RefreshToken, g.ClientSecret)
	return g, nil
}

// update changes the grant under a lock. A refresh token may work only once, so two processes must not both use it.
func (s *tokenStore) update(ctx context.Context, change func(*grant) error) error {
	if s.path == "" {
		return errors.New("there is no state folder to keep tokens in")
	}
	if err := os.MkdirAll(filepath.Dir(s.path), 0o700); err != nil {
		return err
	}
	lock := flock.New(s.path + ".lock")
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return fmt.Errorf("cannot lock its tokens: %w", err)
	}
	defer lock.Close()
	g, err := s.load()
	if err != nil {
		return err
	}
	if err := change(&g); err != nil {
		return err
	}
	data, err := json.Marshal(g)
	if err != nil {
		return err
	}
	if err := os.WriteFile(s.path+".new", data, 0o600); err != nil {
		return err
	}
	return os.Rename(s.path+".new", s.path)
}

// access gives a token other than the one that the server just refused, or "" if there has been no login.
func (s *tokenStore) access(ctx context.Context, refused string) (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	usable := func(token *oauth2.Token) bool { return token.Valid() && token.AccessToken != refused }
	if usable(s.token) {
		return s.token.AccessToken, nil
	}
	g, err := s.load()
	if s.token = g.Token; err != nil || g.Token == nil {
		return "", err
	}
	if usable(s.token) {
		return s.token.AccessToken, nil
	}

	// A refresh that is cut off may use up the old token and lose the new one.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), refreshTimeout)
	defer cancel()
	err = s.update(ctx, func(g *grant) (err error) {
		if !usable(g.Token) { // else another process has just refreshed it
			err = s.refresh(ctx, g)
		}
		s.token = g.Token
		return err
	})
	if err != nil || s.token == nil {
		return "", err
	}
	return s.token.AccessToken, nil
}

// refresh drops the tokens if the authorization server says that they are no good, and keeps them if it is down.
func (s *tokenStore) refresh(ctx context.Context, g *grant) error {
	if g.Token == nil || g.Token.RefreshToken == "" {
		g.Token = nil
		return nil
	}
	// MCP wants the resource named, which oauth2's own refresh cannot do. This config allows any grant.
	request := clientcredentials.Config{
		ClientID: g.ClientID, ClientSecret: g.ClientSecret, TokenURL: g.TokenURL, AuthStyle: g.AuthStyle,
		EndpointParams: url.Values{"grant_type": {"refresh_token"}, "refresh_token": {g.Token.RefreshToken}, "resource": {g.Resource}},
	}
	token, err := request.Token(context.WithValue(ctx, oauth2.HTTPClient, &http.Client{
		Transport:     sharedTransport(),
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}))
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		if slices.Contains([]string{"invalid_grant", "invalid_client", "unauthorized_client"}, refusal.ErrorCode) {
			g.Token = nil
			return nil
		}
		err = errors.New(cmp.Or(refusal.ErrorCode, refusal.Response.Status))
	}
	if err != nil {
		return fmt.Errorf("its login could not be refreshed: %w", err)
	}
	token.RefreshToken = cmp.Or(token.RefreshToken, g.Token.RefreshToken)
	s.secrets.add(token.AccessToken, token.RefreshToken)
	g.Token = token
	return nil
}

// wantScopes reports whether a 403 asks for more scopes, and notes them for the next login.
func (s *tokenStore) wantScopes(ctx context.Context, response *http.Response) bool {
	challenges, _ := oauthex.ParseWWWAuthenticate(response.Header.Values("WWW-Authenticate"))
	for _, challenge := range challenges {
		if challenge.Params["error"] != "insufficient_scope" {
			continue
		}
		s.mu.Lock()
		s.token = nil // so that the next request reads what that login leaves
		s.mu.Unlock()
		// If this fails, the login asks for the usual scopes.
		_ = s.update(ctx, func(g *grant) error {
			g.Wanted = union(g.Wanted, g.Scopes, strings.Fields(challenge.Params["scope"]))
			return nil
		})
		return true
	}
	return false
}

func union(lists ...[]string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(lists...))))
}
