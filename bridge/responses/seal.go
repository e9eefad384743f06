package responses

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/codemode/codemode/bridge/internal/shared"
	"github.com/codemode/codemode/bridge/responses/internal/model"
	"github.com/codemode/codemode/runtime"
)

const (
	keyBytes = 32
	// keyLife outlasts any conversation: a fingerprint is read for as long as its program is sent back.
	keyLife = 10 * 365 * 24 * time.Hour
)

// A sealer makes and checks what a client holds of a program, with keys that are one caller's alone.
//
// A program item is sent once, before it runs, and may pause many times. So its fingerprint cannot name the
// pause. Each waiting call's id does, under a signature that ties it to the program that the fingerprint vouches for.
type sealer struct {
	aead    cipher.AEAD
	signing []byte
}

func loadSealer(ctx context.Context, store runtime.Store, caller string) (*sealer, error) {
	var keys []byte
	entry := shared.Entry[[]byte]{Store: store, Key: storeKey(caller, "key", ""), Life: keyLife}
	_, err := entry.Update(ctx, func(kept *[]byte) bool {
		missing := *kept == nil
		if missing {
			*kept = make([]byte, 2*keyBytes)
			_, _ = rand.Read(*kept)
		}
		keys = *kept
		return missing
	})
	if err == nil && len(keys) != 2*keyBytes {
		err = fmt.Errorf("the sealing key has %d bytes", len(keys))
	}
	if err != nil {
		return nil, storeFailed(err)
	}
	block, err := aes.NewCipher(keys[:keyBytes])
	if err != nil {
		return nil, err
	}
	aead, err := cipher.NewGCMWithRandomNonce(block)
	return &sealer{aead: aead, signing: keys[keyBytes:]}, err
}

// fingerprint seals the function call that the model really made, so that it can be given back to the model byte for byte.
func (s *sealer) fingerprint(programID string, call model.JSON) string {
	return base64.RawURLEncoding.EncodeToString(s.aead.Seal(nil, nil, []byte(call), []byte(programID)))
}

// open returns the call in a fingerprint, or nothing if it was not sealed here for this caller and program.
func (s *sealer) open(programID, fingerprint string) model.JSON {
	sealed, err := base64.RawURLEncoding.DecodeString(fingerprint)
	if err != nil {
		return ""
	}
	call, _ := s.aead.Open(nil, nil, sealed, []byte(programID))
	return model.JSON(call)
}

// A ticket is what the call_id of a waiting call says.
type ticket struct {
	pause     string
	call      uint32
	signature string
}

// sign covers all the calls of a pause, so that none can be left out.
func (s *sealer) sign(programID, pause string, calls []uint32) string {
	mac := hmac.New(sha256.New, s.signing)
	fmt.Fprintf(mac, "%q%q%d", programID, pause, slices.Sorted(slices.Values(calls)))
	return fmt.Sprintf("%.8x", mac.Sum(nil))
}

func (t ticket) String() string { return fmt.Sprintf("call_%s_%d_%s", t.pause, t.call, t.signature) }

func parseTicket(callID string) (t ticket, ok bool) {
	parts := strings.Split(callID, "_")
	if len(parts) != 4 {
		return t, false
	}
	call, err := strconv.ParseUint(parts[2], 10, 32)
	return ticket{pause: parts[1], call: uint32(call), signature: parts[3]}, err == nil
}
