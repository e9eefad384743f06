package node

import (
	"crypto/hkdf"
	"crypto/hmac"
	"crypto/md5"
	"crypto/pbkdf2"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha3"
	"crypto/sha512"
	"crypto/subtle"
	"hash"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/dop251/goja"
	"golang.org/x/crypto/scrypt"

	"github.com/codemode/codemode/runtime/internal/realm"
)

var hashes = sync.OnceValue(func() map[string]func() hash.Hash {
	return map[string]func() hash.Hash{
		"md5": md5.New, "sha1": sha1.New, "sha224": sha256.New224, "sha256": sha256.New,
		"sha384": sha512.New384, "sha512": sha512.New, "sha512-224": sha512.New512_224, "sha512-256": sha512.New512_256,
		"sha3-224": func() hash.Hash { return sha3.New224() },
		"sha3-256": func() hash.Hash { return sha3.New256() },
		"sha3-384": func() hash.Hash { return sha3.New384() },
		"sha3-512": func() hash.Hash { return sha3.New512() },
	}
})

func hashNames() []string { return slices.Sorted(maps.Keys(hashes())) }

// hashNamed also knows OpenSSL's other spellings, such as SHA-256 and RSA-SHA512/256.
func hashNamed(r *realm.Realm, name goja.Value) func() hash.Hash {
	key := strings.ReplaceAll(strings.TrimPrefix(strings.ToLower(name.String()), "rsa-"), "/", "-")
	found := hashes()[strings.Replace(strings.Replace(key, "sha-", "sha", 1), "sha2-", "sha", 1)]
	if found == nil {
		panic(codedError(r, "Error", "ERR_CRYPTO_INVALID_DIGEST", "Digest method not supported: %s. Use one of: %s.", name, strings.Join(hashNames(), ", ")))
	}
	return found
}

// hashState is a running hash. It has no exported field or method, so a script can only hand it back.
type hashState struct{ running hash.Hash }

func cryptoNatives(r *realm.Realm) natives {
	intAt := func(call goja.FunctionCall, index int) int { return int(call.Argument(index).ToInteger()) }
	running := func(call goja.FunctionCall) hash.Hash { return call.Argument(0).Export().(*hashState).running }
	derived := func(key []byte, err error) goja.Value {
		if err != nil {
			panic(r.Errorf("Error", "Deriving bits failed: %v", err))
		}
		return NewBuffer(r, key)
	}
	return natives{
		"hashNames": func(goja.FunctionCall) goja.Value { return r.ToValue(strings.Join(hashNames(), " ")) },
		"hash": func(call goja.FunctionCall) goja.Value {
			return r.ToValue(&hashState{hashNamed(r, call.Argument(0))()})
		},
		"hmac": func(call goja.FunctionCall) goja.Value {
			return r.ToValue(&hashState{hmac.New(hashNamed(r, call.Argument(0)), Bytes(r, call.Argument(1), optional(call.Argument(2))))})
		},
		"update": func(call goja.FunctionCall) goja.Value {
			running(call).Write(Bytes(r, call.Argument(1), encodingName(optional(call.Argument(2)))))
			return goja.Undefined()
		},
		"copy": func(call goja.FunctionCall) goja.Value {
			copied, err := running(call).(hash.Cloner).Clone()
			if err != nil {
				panic(r.Errorf("Error", "This hash cannot be copied: %v", err))
			}
			return r.ToValue(&hashState{copied})
		},
		"digest": func(call goja.FunctionCall) goja.Value {
			sum, encoding := running(call).Sum(nil), optional(call.Argument(1))
			if encoding == "" || encodingName(encoding) == "" {
				return NewBuffer(r, sum)
			}
			return Text(r, sum, encoding)
		},
		"pbkdf2": func(call goja.FunctionCall) goja.Value {
			return derived(pbkdf2.Key(hashNamed(r, call.Argument(4)), string(bytesAt(r, call, 0)), bytesAt(r, call, 1), intAt(call, 2), intAt(call, 3)))
		},
		"hkdf": func(call goja.FunctionCall) goja.Value {
			return derived(hkdf.Key(hashNamed(r, call.Argument(0)), bytesAt(r, call, 1), bytesAt(r, call, 2), string(bytesAt(r, call, 3)), intAt(call, 4)))
		},
		"scrypt": func(call goja.FunctionCall) goja.Value {
			return derived(scrypt.Key(bytesAt(r, call, 0), bytesAt(r, call, 1), intAt(call, 2), intAt(call, 3), intAt(call, 4), intAt(call, 5)))
		},
		"equal": func(call goja.FunctionCall) goja.Value {
			return r.ToValue(subtle.ConstantTimeCompare(bytesAt(r, call, 0), bytesAt(r, call, 1)) == 1)
		},
		"fillRandom": func(call goja.FunctionCall) goja.Value {
			r.Host.Random(bytesAt(r, call, 0))
			return call.Argument(0)
		},
	}
}
