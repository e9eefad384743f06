// crypto.subtle: digests and HMAC.
(function (load) {
  const { checkBinary, unsupported, lacking, tag } = load("errors");
  const { bytesOf } = load("types");
  const { createHash, createHmac, timingSafeEqual } = load("crypto");
  const DOMException = load("dom_exception");
  const nameOf = algorithm => String(algorithm?.name ?? algorithm).toUpperCase();
  const secrets = new WeakMap();

  class CryptoKey {}
  tag(CryptoKey);

  function hashName(algorithm) {
    if (/^SHA(-1|3?-(256|384|512))$/.test(nameOf(algorithm))) return nameOf(algorithm);
    throw new DOMException("Unrecognized algorithm name", "NotSupportedError");
  }

  function requireHmac(algorithm, format = "raw") {
    if (nameOf(algorithm) !== "HMAC") throw unsupported(`${nameOf(algorithm)} in crypto.subtle`, "It has digests and HMAC.");
    if (format !== "raw") throw unsupported(`The key format "${format}"`, 'Use "raw".');
  }

  function mac(usage, algorithm, key, data) {
    requireHmac(algorithm);
    if (!key.usages.includes(usage)) throw new DOMException(`Unable to use this key to ${usage}`, "InvalidAccessError");
    return createHmac(key.algorithm.hash.name, secrets.get(key)).update(checkBinary(data, "data")).digest();
  }

  return lacking({
    async digest(algorithm, data) {
      return createHash(hashName(algorithm)).update(checkBinary(data, "data")).digest().buffer;
    },
    async importKey(format, data, algorithm, extractable, usages) {
      requireHmac(algorithm, format);
      const secret = bytesOf(checkBinary(data, "keyData")).slice();
      if (secret.length === 0) throw new DOMException("Zero-length key is not supported", "DataError");
      const described = { name: "HMAC", hash: { name: hashName(algorithm.hash) }, length: secret.length * 8 };
      const key = Object.assign(new CryptoKey(), { type: "secret", extractable, algorithm: described, usages: [...usages] });
      secrets.set(key, secret);
      return key;
    },
    async exportKey(format, key) {
      requireHmac(key.algorithm, format);
      if (!key.extractable) throw new DOMException("key is not extractable", "InvalidAccessError");
      return secrets.get(key).slice().buffer;
    },
    async sign(algorithm, key, data) {
      return mac("sign", algorithm, key, data).buffer;
    },
    async verify(algorithm, key, signature, data) {
      const expected = mac("verify", algorithm, key, data);
      return checkBinary(signature, "signature").byteLength === expected.length && timingSafeEqual(signature, expected);
    },
  }, "crypto.subtle", "encrypt decrypt generateKey deriveKey deriveBits wrapKey unwrapKey");
})
