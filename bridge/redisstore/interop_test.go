//go:build interop

package redisstore_test

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/codemode/codemode/bridge/internal/expect"
	"github.com/codemode/codemode/bridge/redisstore"
	"github.com/codemode/codemode/runtime"
	"github.com/codemode/codemode/runtime/storetest"
	"github.com/codemode/codemode/testdata/daemon"
)

func valkey(t *testing.T, settings ...string) (address string) {
	address = daemon.FreeAddress(t)
	daemon.Valkey(t, address, settings...)
	return address
}

func TestStore(t *testing.T) {
	address := valkey(t, "--requirepass", "open/sesame")
	storetest.Run(t, func() runtime.Store { return open(t, "redis://:open%2Fsesame@"+address+"/3", nil) })
	wantError(t, open(t, "redis://:sesame@"+address, nil).Ping(t.Context()), "WRONGPASS")
	wantError(t, open(t, "redis://"+address, nil).Ping(t.Context()), "NOAUTH")
}

func TestTheDocumentedPermissionsAreEnough(t *testing.T) {
	address := valkey(t, "--user", "codemode", "on", ">sesame", "~codemode:*", "+get", "+set", "+del", "+eval", "+ping", "+info", "+select")
	storetest.Run(t, func() runtime.Store { return open(t, "valkey://codemode:sesame@"+address+"/1", nil) })
}

func TestTLS(t *testing.T) {
	lender := httptest.NewTLSServer(http.NotFoundHandler()) // for its certificate, which names 127.0.0.1
	lender.Close()
	key, err := x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)
	expect.NoError(t, err)
	file, roots := filepath.Join(t.TempDir(), "server.pem"), x509.NewCertPool()
	roots.AddCert(lender.Certificate())
	expect.NoError(t, os.WriteFile(file, append(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}),
		pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw})...), 0o600))
	address := daemon.FreeAddress(t)
	_, port, _ := net.SplitHostPort(address)
	daemon.Valkey(t, address, "--port", "0", "--tls-port", port, "--tls-cert-file", file, "--tls-key-file", file, "--tls-auth-clients", "no")

	expect.NoError(t, open(t, "rediss://"+address, &redisstore.Options{TLS: &tls.Config{RootCAs: roots}}).Ping(t.Context()))
	wantError(t, open(t, "rediss://:sesame@"+address, nil).Ping(t.Context()), "certificate")
}

func TestAFullServerRefusesAndKeepsWhatItHas(t *testing.T) {
	store, value := open(t, "redis://"+valkey(t, "--maxmemory", "4mb"), nil), make([]byte, 10_000)
	var err error
	for i := 0; err == nil && i < 1000; i++ {
		err = store.Put(t.Context(), runtime.Key{Name: strconv.Itoa(i)}, value, time.Hour)
	}
	if !errors.Is(err, runtime.ErrStoreFull) {
		t.Errorf("got %v", err)
	}
	if _, err := store.Swap(t.Context(), runtime.Key{Name: "0"}, value, make([]byte, 1<<20), time.Hour); !errors.Is(err, runtime.ErrStoreFull) {
		t.Errorf("a swap gave %v", err)
	}
	if first, err := store.Get(t.Context(), runtime.Key{Name: "0"}); len(first) != len(value) {
		t.Errorf("the first entry has %d bytes, %v", len(first), err)
	}
}

func TestAServerThatEvictsIsRefused(t *testing.T) {
	address := valkey(t, "--maxmemory", "4mb", "--maxmemory-policy", "volatile-lru")
	wantError(t, open(t, "redis://"+address, nil).Ping(t.Context()), "set it to noeviction")
}

func TestRunsGoOnWhileTheServerIsDown(t *testing.T) {
	address := daemon.FreeAddress(t)
	engine, err := runtime.New(&runtime.Options{Store: open(t, "redis://"+address, nil)})
	expect.NoError(t, err)
	defer engine.Close()
	const keeps = `store("n", 1); return load("n")`
	for range 2 {
		_, err = engine.Run(t.Context(), keeps)
		wantError(t, err, "the store at "+address+" is unavailable")
		_, err = engine.Run(t.Context(), "return 1")
		expect.NoError(t, err)

		kill := daemon.Valkey(t, address)
		_, err = engine.Run(t.Context(), keeps)
		expect.NoError(t, err)
		kill()
	}
}
