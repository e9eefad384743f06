// The string_decoder module.
(function (load) {
  const { coded, checkBytes } = load("errors");
  const { Buffer, encodingName } = load("buffer");
  const { bytesOf } = load("types");

  // How many bytes at the end start a character, or a group of digits, that is not yet whole.
  function unfinished(data, encoding) {
    if (encoding.startsWith("base64")) return data.length % 3;
    if (encoding === "utf16le") {
      const odd = data.length % 2;
      return (data[data.length - odd - 1] & 0xfc) === 0xd8 ? odd + 2 : odd;
    }
    for (let back = 1; encoding === "utf8" && back <= Math.min(3, data.length); back++) {
      const leadingOnes = Math.clz32(~data[data.length - back] << 24);
      if (leadingOnes !== 1) return leadingOnes > back && leadingOnes <= 4 ? back : 0;
    }
    return 0;
  }

  class StringDecoder {
    #pending = Buffer.alloc(0);

    constructor(encoding) {
      this.encoding = encodingName(encoding);
      if (!this.encoding) throw coded(TypeError, "ERR_UNKNOWN_ENCODING", `Unknown encoding: ${encoding}`);
    }
    write(chunk) {
      if (typeof checkBytes(chunk, "buf") === "string") return chunk;
      const data = Buffer.concat([this.#pending, bytesOf(chunk)]);
      const end = data.length - unfinished(data, this.encoding);
      this.#pending = data.subarray(end);
      return data.toString(this.encoding, 0, end);
    }
    end(chunk = "") {
      const text = this.write(chunk) + this.#pending.toString(this.encoding);
      this.#pending = Buffer.alloc(0);
      return text;
    }
  }

  return { StringDecoder };
})
