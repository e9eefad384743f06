package redisstore_test

import (
	"net"
	"strings"
	"testing"

	"github.com/codemode/codemode/bridge/internal/expect"
	"github.com/codemode/codemode/bridge/redisstore"
	"github.com/codemode/codemode/runtime"
)

func open(t *testing.T, address string, options *redisstore.Options) *redisstore.Store {
	t.Helper()
	store, err := redisstore.Open(address, options)
	expect.NoError(t, err)
	t.Cleanup(func() { _ = store.Close() })
	return store
}

func wantError(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) || strings.Contains(err.Error(), "sesame") {
		t.Errorf("got %v, want %q and no password", err, words)
	}
}

func TestAMalformedAddressIsNotQuoted(t *testing.T) {
	for _, address := range []string{
		"sesame", "localhost:6379", "http://:sesame@localhost", "redis::sesame@localhost", "redis://:sesame@", "redis://:sesame%@localhost",
		"redis://:sesame/1@localhost", "redis://localhost:1/sesame@localhost", "redis://localhost:1#sesame@localhost", "redis://localhost?password=sesame",
	} {
		_, err := redisstore.Open(address, nil)
		wantError(t, err, "must be redis://")
	}
}

func TestASilentServerIsGivenUp(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	expect.NoError(t, err)
	defer listener.Close()
	_, err = open(t, "redis://:sesame@"+listener.Addr().String(), nil).Get(t.Context(), runtime.Key{Name: "a"})
	wantError(t, err, "did not answer in time")
}
