package node

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/subtle"
	"slices"

	"github.com/dop251/goja"

	"github.com/codemode/codemode/runtime/internal/realm"
)

// cipherNatives make the steps of AES. cipher.js has checked the lengths of key and IV, and does the padding.
func cipherNatives(r *realm.Realm) natives {
	check := func(err error) {
		if err != nil {
			panic(r.Errorf("RangeError", "%v", err))
		}
	}
	blockFor := func(call goja.FunctionCall) cipher.Block {
		block, err := aes.NewCipher(bytesAt(r, call, 0))
		check(err)
		return block
	}
	gcmFor := func(call goja.FunctionCall) (aead cipher.AEAD, iv []byte) {
		iv = slices.Clone(bytesAt(r, call, 1))
		aead, err := cipher.NewGCMWithNonceSize(blockFor(call), len(iv))
		check(err)
		return aead, iv
	}
	step := func(crypt func(to, from []byte)) goja.Value {
		return r.ToValue(func(call goja.FunctionCall) goja.Value {
			from := bytesAt(r, call, 0)
			to := make([]byte, len(from))
			crypt(to, from)
			return NewBuffer(r, to)
		})
	}
	return natives{
		"cbc": func(call goja.FunctionCall) goja.Value {
			if decrypt := call.Argument(2).ToBoolean(); decrypt {
				return step(cipher.NewCBCDecrypter(blockFor(call), bytesAt(r, call, 1)).CryptBlocks)
			}
			return step(cipher.NewCBCEncrypter(blockFor(call), bytesAt(r, call, 1)).CryptBlocks)
		},
		"ctr": func(call goja.FunctionCall) goja.Value {
			return step(cipher.NewCTR(blockFor(call), bytesAt(r, call, 1)).XORKeyStream)
		},
		// Go's GCM takes a message whole and Node's takes it in pieces. Sealed zeros are the key stream.
		"gcm": func(call goja.FunctionCall) goja.Value {
			aead, iv := gcmFor(call)
			var stream []byte
			used := 0
			return step(func(to, from []byte) {
				if needed := used + len(from); needed > len(stream) {
					stream = aead.Seal(nil, iv, make([]byte, 2*needed), nil)[:2*needed]
				}
				used += subtle.XORBytes(to, from, stream[used:])
			})
		},
		"gcmTag": func(call goja.FunctionCall) goja.Value {
			aead, iv := gcmFor(call)
			plain := bytesAt(r, call, 2)
			return NewBuffer(r, slices.Clone(aead.Seal(nil, iv, plain, bytesAt(r, call, 3))[len(plain):]))
		},
	}
}
