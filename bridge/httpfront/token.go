package httpfront

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/auth"
)

// A Token admits one caller.
type Token struct {
	// Caller names the holder in logs, and keeps its stored values and learned types apart from others'.
	// Several tokens may name one caller. When it is empty, a name is made from a digest of Secret.
	Caller string
	// Secret is what the client sends after "Authorization: Bearer".
	Secret string
}

// NewToken returns a token with a random secret of 128 bits or more.
func NewToken() Token { return Token{Secret: rand.Text()} }

// SplitTokens reads secrets that are separated by commas, each of which is a caller of its own.
func SplitTokens(list string) []Token {
	var tokens []Token
	for secret := range strings.SplitSeq(list, ",") {
		if secret = strings.TrimSpace(secret); secret != "" {
			tokens = append(tokens, Token{Secret: secret})
		}
	}
	return tokens
}

// ParseTokens reads lines of the form "CALLER SECRET". It skips blank lines and those that begin with #.
// Its errors never quote a line, which may hold a secret.
func ParseTokens(text string) ([]Token, error) {
	var tokens []Token
	for i, line := range strings.Split(text, "\n") {
		fields := strings.Fields(line)
		if len(fields) == 0 || strings.HasPrefix(fields[0], "#") {
			continue
		}
		if len(fields) != 2 {
			return nil, fmt.Errorf("line %d must be a caller's name, a space and a token", i+1)
		}
		tokens = append(tokens, Token{Caller: fields[0], Secret: fields[1]})
	}
	if len(tokens) == 0 {
		return nil, errors.New("it holds no token")
	}
	return tokens, nil
}

// Caller returns the name of the caller whose request has this context, or "" on a front without tokens.
func Caller(ctx context.Context) string {
	if info := auth.TokenInfoFromContext(ctx); info != nil {
		return info.UserID
	}
	return ""
}

// requireToken uses the MCP SDK's middleware, since the SDK binds a session to the user that it names.
func requireToken(tokens []Token) (func(http.Handler) http.Handler, error) {
	if len(tokens) == 0 {
		return nil, errors.New("no bearer token was given")
	}
	// Looking up digests keeps the time of a lookup from telling anything about a secret.
	callers := make(map[[sha256.Size]byte]string, len(tokens))
	for i, token := range tokens {
		if token.Secret == "" || strings.ContainsFunc(token.Secret, func(r rune) bool { return r <= ' ' || r > '~' }) {
			return nil, fmt.Errorf("token %d cannot be sent in a header: it must be ASCII with no spaces", i+1)
		}
		digest := sha256.Sum256([]byte(token.Secret))
		if token.Caller == "" {
			token.Caller = fmt.Sprintf("token-%x", digest[:8])
		}
		if other, taken := callers[digest]; taken && other != token.Caller {
			return nil, fmt.Errorf("callers %q and %q have the same token", other, token.Caller)
		}
		callers[digest] = token.Caller
	}
	verify := func(_ context.Context, secret string, _ *http.Request) (*auth.TokenInfo, error) {
		caller, known := callers[sha256.Sum256([]byte(secret))]
		if !known {
			return nil, fmt.Errorf("%w: send this server's own (CODEMODE_TOKEN, a line of --tokens, or the one that it printed), "+
				"not a model's key", auth.ErrInvalidToken)
		}
		return &auth.TokenInfo{UserID: caller}, nil
	}
	require := auth.RequireBearerToken(verify, &auth.RequireBearerTokenOptions{AllowMissingExpiration: true})
	return func(next http.Handler) http.Handler {
		checked := require(next)
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			// HTTP requires a challenge with every 401, and the SDK sends none when the token is missing.
			if r.Header.Get("Authorization") == "" {
				w.Header().Set("WWW-Authenticate", `Bearer realm="codemode"`)
			}
			checked.ServeHTTP(w, r)
		})
	}, nil
}
