// The crypto module, which is also the global crypto.
(function (load, native) {
  const { coded, wrongType, outOfRange, checkType, checkInteger, checkBytes, checkBinary, lacking, withCallback, tag } = load("errors");
  const newBuffer = size => load("buffer").Buffer.alloc(size);
  const finalized = () => coded(Error, "ERR_CRYPTO_HASH_FINALIZED", "Digest already called");

  class Hash {
    #state;
    #streaming = false;

    constructor(state) {
      this.#state = state;
    }
    #running() {
      if (!this.#state) throw finalized();
      return this.#state;
    }
    update(data, encoding) {
      native.update(this.#running(), data, encoding);
      return this;
    }
    copy() {
      return new Hash(native.copy(this.#running()));
    }
    digest(encoding) {
      const sum = native.digest(this.#running(), encoding);
      this.#state = undefined;
      return sum;
    }

    // A hash is also a stream. Few programs use it so, and it becomes one when one does.
    #becomeStream(Transform) {
      this.#streaming = true;
      Object.setPrototypeOf(Hash.prototype, Transform.prototype);
      Transform.call(this, {
        transform(chunk, encoding, done) {
          this.update(chunk);
          done();
        },
        flush: done => done(null, native.digest(this.#running())),
      });
    }
    static {
      for (const name of ["on", "once", "write", "end", "pipe", "read", "setEncoding"]) {
        Hash.prototype[name] = function (...args) {
          const { Transform } = require("stream");
          if (!this.#streaming) this.#becomeStream(Transform);
          return Transform.prototype[name].apply(this, args);
        };
      }
    }
  }
  class Hmac extends Hash {}

  class KeyObject {
    #bytes;

    constructor(key, encoding) {
      this.#bytes = load("buffer").Buffer.from(checkBytes(key, "key"), encoding);
    }
    get type() {
      return "secret";
    }
    get symmetricKeySize() {
      return this.#bytes.length;
    }
    export() {
      return load("buffer").Buffer.from(this.#bytes);
    }
  }
  tag(KeyObject);

  const keyBytes = key => checkBytes(key instanceof KeyObject ? key.export() : key, "key");
  const createHash = algorithm => new Hash(native.hash(checkType(algorithm, "algorithm", "string")));
  const createHmac = (algorithm, key, options) => new Hmac(native.hmac(checkType(algorithm, "hmac", "string"), keyBytes(key), options?.encoding));

  const pbkdf2Sync = (password, salt, iterations, length, digest) => native.pbkdf2(
    checkBytes(password, "password"), checkBytes(salt, "salt"), checkInteger(iterations, "iterations", 1, 2 ** 31 - 1),
    checkInteger(length, "keylen", 0, 2 ** 31 - 1), checkType(digest, "digest", "string"));

  const hkdfSync = (digest, key, salt, info, length) =>
    native.hkdf(digest, keyBytes(key), checkBytes(salt, "salt"), checkBytes(info, "info"), checkInteger(length, "length")).buffer;

  function scryptSync(password, salt, length, options = {}) {
    const { cost = 16384, blockSize = 8, parallelization = 1, N = cost, r = blockSize, p = parallelization, maxmem = 32 << 20 } = options;
    if (128 * r * (N + p + 2) > maxmem) throw coded(RangeError, "ERR_CRYPTO_INVALID_SCRYPT_PARAMS", "Invalid scrypt params: memory limit exceeded");
    return native.scrypt(checkBytes(password, "password"), checkBytes(salt, "salt"),
      checkInteger(N, "N", 2), checkInteger(r, "r", 1), checkInteger(p, "p", 1), checkInteger(length, "keylen", 1, 2 ** 31 - 1));
  }

  const cipherMaker = decrypt => (algorithm, key, iv, options) => new (load("cipher").Cipher)(decrypt, algorithm, keyBytes(key), iv, options);

  function timingSafeEqual(a, b) {
    if (checkBinary(a, "buf1").byteLength !== checkBinary(b, "buf2").byteLength) {
      throw coded(RangeError, "ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH", "Input buffers must have the same byte length");
    }
    return native.equal(a, b);
  }

  function getRandomValues(array) {
    const DOMException = load("dom_exception");
    if (!/Int|Uint/.test(array?.[Symbol.toStringTag])) throw new DOMException("The data argument must be an integer-type TypedArray", "TypeMismatchError");
    if (array.byteLength > 65536) throw new DOMException("The requested length exceeds 65,536 bytes", "QuotaExceededError");
    return native.fillRandom(array);
  }

  function randomFillSync(target, offset = 0, size) {
    const unit = checkBinary(target, "buf").BYTES_PER_ELEMENT ?? 1;
    const start = checkInteger(offset, "offset", 0, target.byteLength / unit) * unit;
    const end = size === undefined ? undefined : start + checkInteger(size, "size", 0, (target.byteLength - start) / unit) * unit;
    native.fillRandom(load("types").bytesOf(target).subarray(start, end));
    return target;
  }

  function randomInt(min, max) {
    if (max === undefined) [min, max] = [0, min];
    for (const [name, bound] of Object.entries({ min, max })) {
      if (!Number.isSafeInteger(bound)) throw wrongType(name, "a safe integer", bound);
    }
    if (max <= min) throw outOfRange("max", `greater than the value of "min" (${min})`, max);
    const range = checkInteger(max - min, "max - min", 1, 2 ** 48 - 1);
    // Draws past the last whole multiple of the range would favour small values.
    for (;;) {
      const draw = native.fillRandom(new Uint16Array(3)).reduce((sum, word) => sum * 65536 + word);
      if (draw < 2 ** 48 - (2 ** 48 % range)) return min + (draw % range);
    }
  }

  function uuid(version, prefix) {
    const bytes = native.fillRandom(new Uint8Array(16));
    bytes[6] = (bytes[6] & 0x0f) | (version << 4);
    bytes[8] = (bytes[8] & 0x3f) | 0x80;
    const hex = prefix + bytes.toHex().slice(prefix.length);
    return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-${hex.slice(12, 16)}-${hex.slice(16, 20)}-${hex.slice(20)}`;
  }

  const maybeCallback = work => (...args) => (typeof args.at(-1) === "function" ? withCallback(work)(...args) : work(...args));

  const crypto = {
    createHash, createHmac, Hash, Hmac, KeyObject, timingSafeEqual, getRandomValues, randomFillSync, pbkdf2Sync, hkdfSync, scryptSync,
    createCipheriv: cipherMaker(false),
    createDecipheriv: cipherMaker(true),
    getCiphers: () => [...load("cipher").NAMES],
    hash: (algorithm, data, encoding = "hex") => createHash(algorithm).update(data).digest(encoding.outputEncoding ?? encoding),
    getHashes: () => native.hashNames().split(" "),
    createSecretKey: (key, encoding) => new KeyObject(key, encoding),
    pbkdf2: withCallback(pbkdf2Sync),
    scrypt: withCallback(scryptSync),
    hkdf: withCallback(hkdfSync),
    randomFill: withCallback(randomFillSync),
    randomBytes: maybeCallback(size => native.fillRandom(newBuffer(size))),
    randomInt: maybeCallback(randomInt),
    randomUUID: () => uuid(4, ""),
    randomUUIDv7: () => uuid(7, Date.now().toString(16).padStart(12, "0")),
    get subtle() {
      return load("subtle");
    },
  };
  crypto.webcrypto = crypto;
  return lacking(crypto, "crypto", "createSign createVerify sign verify createPrivateKey createPublicKey " +
    "generateKey generateKeySync generateKeyPair generateKeyPairSync publicEncrypt publicDecrypt privateEncrypt privateDecrypt " +
    "createECDH createDiffieHellman diffieHellman argon2 argon2Sync X509Certificate");
})
