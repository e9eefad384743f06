// AES, behind createCipheriv and createDecipheriv.
(function (load, native) {
  const { coded, checkInteger, checkBytes, unsupported } = load("errors");
  const { Buffer } = load("buffer");
  const { bytesOf } = load("types");
  const { StringDecoder } = load("string_decoder");
  const BLOCK = 16;
  const NAMES = [128, 192, 256].flatMap(bits => ["cbc", "ctr", "gcm"].map(mode => `aes-${bits}-${mode}`));
  const copyOf = (data, name, encoding) => Buffer.from(typeof checkBytes(data, name) === "string" ? data : bytesOf(data), encoding);
  const wrongState = operation => coded(Error, "ERR_CRYPTO_INVALID_STATE", `Invalid state for operation ${operation}`);

  class Cipher {
    #mode;
    #key;
    #iv;
    #decrypt;
    #step;
    #decoder;
    #finished = false;
    // CBC works on whole blocks.
    #padded = true;
    #held = Buffer.alloc(0);
    // GCM's tag covers the message and the added data.
    #plain = [];
    #added = [];
    #tag;
    #tagLength;

    constructor(decrypt, algorithm, key, iv, options) {
      const name = String(algorithm).toLowerCase().replace(/^aes(\d+)$/, "aes-$1-cbc");
      if (!NAMES.includes(name)) throw unsupported(`The cipher ${algorithm}`, `Use one of: ${NAMES.join(", ")}.`);
      const [, bits, mode] = name.split("-");
      this.#mode = mode;
      this.#decrypt = decrypt;
      this.#key = copyOf(key, "key");
      this.#iv = copyOf(iv ?? "", "iv");
      this.#tagLength = checkInteger(options?.authTagLength ?? BLOCK, "options.authTagLength", 4, BLOCK);
      if (mode === "gcm" ? this.#iv.length === 0 : this.#iv.length !== BLOCK) throw coded(TypeError, "ERR_CRYPTO_INVALID_IV", "Invalid initialization vector");
      if (this.#key.length * 8 !== Number(bits)) throw coded(RangeError, "ERR_CRYPTO_INVALID_KEYLEN", "Invalid key length");
      this.#step = native[mode](this.#key, this.#iv, decrypt);
    }

    update(data, inputEncoding, outputEncoding) {
      if (this.#finished) throw wrongState("update");
      let input = copyOf(data, "data", inputEncoding);
      if (this.#mode === "cbc") {
        const all = Buffer.concat([this.#held, input]);
        // The last block may hold padding, so decrypting it waits for the end.
        const held = all.length % BLOCK || (this.#decrypt && this.#padded && all.length > 0 ? BLOCK : 0);
        [input, this.#held] = [all.subarray(0, all.length - held), all.subarray(all.length - held)];
      }
      const output = this.#step(input);
      if (this.#mode === "gcm") this.#plain.push(this.#decrypt ? Buffer.from(output) : input);
      return this.#give(output, outputEncoding, "write");
    }

    final(encoding) {
      if (this.#finished) throw wrongState("final");
      this.#finished = true;
      if (this.#mode === "gcm") this.#authenticate();
      return this.#give(this.#mode === "cbc" ? this.#lastBlock() : Buffer.alloc(0), encoding, "end");
    }

    #give(bytes, encoding, method) {
      if (!encoding || encoding === "buffer") return bytes;
      return (this.#decoder ??= new StringDecoder(encoding))[method](bytes);
    }

    #lastBlock() {
      const missing = BLOCK - this.#held.length;
      if (this.#padded && !this.#decrypt) return this.#step(Buffer.concat([this.#held, Buffer.alloc(missing, missing)]));
      if (missing !== (this.#padded ? 0 : BLOCK)) throw coded(Error, "ERR_OSSL_WRONG_FINAL_BLOCK_LENGTH", "wrong final block length");
      if (!this.#padded) return this.#held;
      const block = this.#step(this.#held);
      const padding = block.at(-1);
      if (padding < 1 || padding > BLOCK || block.subarray(-padding).some(byte => byte !== padding)) throw coded(Error, "ERR_OSSL_BAD_DECRYPT", "bad decrypt");
      return block.subarray(0, -padding);
    }

    #authenticate() {
      const tag = native.gcmTag(this.#key, this.#iv, Buffer.concat(this.#plain), Buffer.concat(this.#added)).subarray(0, this.#tagLength);
      if (!this.#decrypt) this.#tag = tag;
      else if (!this.#tag || !load("crypto").timingSafeEqual(this.#tag, tag)) throw new Error("Unsupported state or unable to authenticate data");
    }

    setAutoPadding(padded = true) {
      this.#padded = padded;
      return this;
    }
    setAAD(data, options) {
      if (this.#mode !== "gcm" || this.#plain.length > 0) throw wrongState("setAAD");
      this.#added.push(copyOf(data, "buffer", options?.encoding));
      return this;
    }
    getAuthTag() {
      if (this.#decrypt || !this.#tag) throw wrongState("getAuthTag");
      return Buffer.from(this.#tag);
    }
    setAuthTag(data, encoding) {
      if (this.#mode !== "gcm" || !this.#decrypt) throw wrongState("setAuthTag");
      const tag = copyOf(data, "buffer", encoding);
      if (tag.length !== this.#tagLength) throw coded(TypeError, "ERR_CRYPTO_INVALID_AUTH_TAG", `Invalid authentication tag length: ${tag.length}`);
      this.#tag = tag;
      return this;
    }
  }

  return { Cipher, NAMES };
})
