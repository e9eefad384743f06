// Package redisstore keeps what outlives a run in Redis or Valkey, so that engines on several machines can share it.
//
//	store, err := redisstore.Open("rediss://user:password@cache.internal:6379/0", nil)
//	defer store.Close()
//	engine, err := runtime.New(&runtime.Options{Store: store})
//
// It speaks to one server, not to Redis Cluster or Sentinel.
package redisstore

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gomodule/redigo/redis"

	"github.com/codemode/codemode/runtime"
)

const (
	// connectTimeout is how long it takes to notice a server that has gone silent.
	connectTimeout = 2 * time.Second
	// commandTimeout leaves time for the largest entry on a local network.
	commandTimeout = 5 * time.Second
	maxConnections = 64
	// trustIdle is how long an idle connection is used without a ping. A command cannot be sent again on
	// another one instead: a swap whose reply was lost may have taken effect.
	trustIdle = 100 * time.Millisecond
)

// swapScript takes the old value, the new one and its life. Values are never empty, so "" stands for none.
const swapScript = `
if (redis.call('GET', KEYS[1]) or '') ~= ARGV[1] then return false end
if ARGV[2] == '' then redis.call('DEL', KEYS[1]) else redis.call('SET', KEYS[1], ARGV[2], 'PX', ARGV[3]) end
return 1`

// Options configure a [Store]. A nil *Options gives the defaults.
type Options struct {
	// TLS configures a rediss connection. Default: the server is verified against the system's roots.
	TLS *tls.Config
}

// Store is a [runtime.Store] on a server. It is safe for concurrent use, and no error of its holds the password.
type Store struct {
	host string
	pool *redis.Pool
}

// Open returns a store for redis://[[USER]:PASSWORD@]HOST[:PORT][/DATABASE], or rediss:// for TLS; valkey:// and
// valkeys:// mean the same. It connects only when it is used, so a server that is down is no error here.
func Open(address string, options *Options) (*Store, error) {
	host, ok := hostOf(address)
	if !ok { // A malformed address could have its password anywhere, so none of it is quoted.
		return nil, errors.New("the store's address must be redis://[[USER]:PASSWORD@]HOST[:PORT][/DATABASE], or rediss:// for TLS; " +
			"percent-encode any / ? # or % in the password")
	}
	dialOptions := []redis.DialOption{redis.DialTLSHandshakeTimeout(connectTimeout), redis.DialWriteTimeout(commandTimeout)}
	if options != nil {
		dialOptions = append(dialOptions, redis.DialTLSConfig(options.TLS))
	}
	dial := func(ctx context.Context) (redis.Conn, error) {
		conn, err := redis.DialURLContext(ctx, address, slices.Clone(dialOptions)...)
		if err != nil {
			return nil, err
		}
		if err := refuseEviction(ctx, conn); err != nil {
			_ = conn.Close()
			return nil, err
		}
		return conn, nil
	}
	return &Store{host: host, pool: &redis.Pool{
		DialContext: dial, TestOnBorrowContext: pingIfIdle,
		MaxActive: maxConnections, MaxIdle: maxConnections, Wait: true, IdleTimeout: time.Minute,
	}}, nil
}

func hostOf(address string) (host string, ok bool) {
	u, err := url.Parse(address)
	if err != nil || !slices.Contains([]string{"redis", "rediss", "valkey", "valkeys"}, u.Scheme) {
		return "", false
	}
	database := strings.TrimPrefix(u.Path, "/")
	return u.Host, u.Hostname() != "" && u.RawQuery == "" && u.Fragment == "" && strings.Trim(database, "0123456789") == ""
}

// refuseEviction turns down a server that drops entries to make room. A journal that had lost its last
// entries would look like a run that has yet to make its writes.
func refuseEviction(ctx context.Context, conn redis.Conn) error {
	info, err := redis.String(redis.DoContext(conn, ctx, "INFO", "memory"))
	if _, refused := errors.AsType[redis.Error](err); refused {
		return nil // A user who may not ask may still store.
	}
	settings := map[string]string{}
	for line := range strings.FieldsSeq(info) {
		name, value, _ := strings.Cut(line, ":")
		settings[name] = value
	}
	if policy := settings["maxmemory_policy"]; policy != "" && policy != "noeviction" && settings["maxmemory"] != "0" {
		return fmt.Errorf("its maxmemory-policy is %s, which could drop the record of a write: set it to noeviction", policy)
	}
	return err
}

func pingIfIdle(ctx context.Context, conn redis.Conn, lastUsed time.Time) (err error) {
	if time.Since(lastUsed) > trustIdle {
		_, err = redis.DoContext(conn, ctx, "PING")
	}
	return err
}

// Get implements [runtime.Store].
func (s *Store) Get(ctx context.Context, key runtime.Key) ([]byte, error) {
	reply, err := s.do(ctx, "GET", name(key))
	value, _ := reply.([]byte)
	return value, err
}

// Put implements [runtime.Store].
func (s *Store) Put(ctx context.Context, key runtime.Key, value []byte, ttl time.Duration) (err error) {
	if value == nil {
		_, err = s.do(ctx, "DEL", name(key))
	} else {
		_, err = s.do(ctx, "SET", name(key), value, "PX", milliseconds(ttl))
	}
	return err
}

// Swap implements [runtime.Store].
func (s *Store) Swap(ctx context.Context, key runtime.Key, old, value []byte, ttl time.Duration) (bool, error) {
	if old == nil && value != nil { // Journals grow this way, and a script would copy their entries.
		reply, err := s.do(ctx, "SET", name(key), value, "NX", "PX", milliseconds(ttl))
		return reply != nil, err
	}
	reply, err := s.do(ctx, "EVAL", swapScript, 1, name(key), old, value, milliseconds(ttl))
	return reply != nil, err
}

// Sync implements [runtime.Store]. It does nothing: the server's own settings say when a change is on its disk.
func (*Store) Sync(context.Context) error { return nil }

// Ping reports whether the store can be used now.
func (s *Store) Ping(ctx context.Context) error {
	_, err := s.do(ctx, "PING")
	return err
}

// Close closes the store's connections. Close the engines that use it first.
func (s *Store) Close() error { return s.pool.Close() }

func (s *Store) do(ctx context.Context, command string, args ...any) (any, error) {
	connecting, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	conn, err := s.pool.GetContext(connecting)
	if err != nil {
		return nil, s.explain(err)
	}
	defer conn.Close()
	ctx, cancel = context.WithTimeout(ctx, commandTimeout)
	defer cancel()
	reply, err := redis.DoContext(conn, ctx, command, args...)
	if err != nil {
		return nil, s.explain(err)
	}
	return reply, nil
}

func (s *Store) explain(err error) error {
	var timeout interface{ Timeout() bool }
	switch refusal, _ := errors.AsType[redis.Error](err); {
	case strings.Contains(string(refusal), "OOM command not allowed"):
		return runtime.ErrStoreFull
	case errors.As(err, &timeout) && timeout.Timeout():
		// Wrapped, the deadline would read as the run's own.
		return fmt.Errorf("the store at %s is unavailable: it did not answer in time", s.host)
	}
	return fmt.Errorf("the store at %s is unavailable: %w", s.host, err)
}

// name holds the caller's length, since either part may hold the separator.
func name(key runtime.Key) string {
	return "codemode:" + strconv.Itoa(len(key.Caller)) + ":" + key.Caller + ":" + key.Name
}

// milliseconds is at least 1, as the server requires.
func milliseconds(ttl time.Duration) int64 { return max(ttl.Milliseconds(), 1) }
