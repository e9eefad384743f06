package responses

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/codemode/codemode/bridge/responses/internal/model"
	"github.com/codemode/codemode/runtime"
)

// A stored response holds its own input and points to the one before, so a conversation is not stored again at every
// turn. It holds all that came before once the chain is this long or this old: that bounds the reads, and lets
// an entry that is kept for chainAge beyond its life outlast all that point to it.
const (
	chainLength = 32
	chainAge    = time.Hour
)

func storeKey(caller, kind, name string) runtime.Key {
	return runtime.Key{Caller: caller, Name: "responses/" + kind + "/" + name}
}

// putForGood sets or removes an entry, and waits until that would survive a power failure.
func (l *Loop) putForGood(ctx context.Context, key runtime.Key, value []byte) error {
	if err := l.engine.Store().Put(ctx, key, value, l.options.Life); err != nil {
		return err
	}
	return l.engine.Store().Sync(ctx)
}

// storeFailed gives nil for nil.
func storeFailed(cause error) error {
	if cause == nil {
		return nil
	}
	err := &model.Error{Status: http.StatusInternalServerError, Type: "server_error", Temporary: true, Message: fmt.Sprintf("the server's store failed: %v", cause)}
	if errors.Is(cause, runtime.ErrStoreFull) {
		err.Status, err.Code, err.Temporary = http.StatusInsufficientStorage, "store_full", false
	}
	return err
}

// A chain is the conversation up to the end of a stored response.
type chain struct {
	items  []model.JSON
	last   string
	length int
	began  time.Time
}

// loadRecord returns {response, input, previous}, or nothing.
func (l *Loop) loadRecord(ctx context.Context, caller, id string) (model.JSON, error) {
	record, err := l.engine.Store().Get(ctx, storeKey(caller, "response", id))
	return model.JSON(record), storeFailed(err)
}

func (l *Loop) loadChain(ctx context.Context, caller, last string) (chain, error) {
	c := chain{last: last}
	var backward [][]model.JSON
	for id := last; id != ""; c.length++ {
		record, err := l.loadRecord(ctx, caller, id)
		if err != nil {
			return c, err
		}
		if record == "" {
			missing := model.Invalid("previous_response_id", "the response %.100q was not stored for this caller, or has expired or been deleted", id)
			missing.Code = "previous_response_not_found"
			return c, missing
		}
		fields := record.Members()
		backward = append(backward, fields["response"].List("output"), fields["input"].List(""))
		id, c.began = fields["previous"].Str(""), time.Unix(int64(fields["response"].Int("created_at")), 0)
	}
	slices.Reverse(backward)
	c.items = slices.Concat(backward...)
	return c, nil
}

func (l *Loop) storeResponse(ctx context.Context, caller string, before chain, input []model.JSON, response model.JSON) error {
	record := model.Fields{"response": response, "input": input, "previous": before.last}
	if before.length >= chainLength || time.Since(before.began) >= chainAge {
		record["input"], record["previous"] = slices.Concat(before.items, input), nil
	}
	key := storeKey(caller, "response", response.Str("id"))
	return storeFailed(l.engine.Store().Put(context.WithoutCancel(ctx), key, []byte(model.Encode(record)), l.options.Life+chainAge))
}
