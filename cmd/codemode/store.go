package main

import (
	"cmp"
	"context"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/codemode/codemode/bridge/redisstore"
	"github.com/codemode/codemode/runtime"
)

// storeVariable stands in for --store, and keeps a password out of the list of processes.
const storeVariable = "CODEMODE_STORE"

func (s *setup) openStore() (err error) {
	switch address := cmp.Or(s.storeURL, os.Getenv(storeVariable)); {
	case address != "":
		s.redis, err = redisstore.Open(address, nil)
		s.options.Store = s.redis
	case s.stateDir == "":
		warn("there is no home folder, so stored values end with this process: give --state FOLDER to keep them")
	default:
		s.options.Store, err = runtime.NewFileStore(filepath.Join(s.stateDir, "store"))
	}
	return err
}

// checkStore tells the operator of a wrong address or password before a model meets it.
func (s *setup) checkStore(ctx context.Context, logger *slog.Logger) {
	if s.redis == nil {
		return
	}
	if err := s.redis.Ping(ctx); err != nil && ctx.Err() == nil {
		logger.Warn("runs that need the store will fail until it is back", "error", err)
	}
}
