// TextEncoder and TextDecoder.
(function (load, native) {
  const { coded, checkType, checkBinary, tag, inspectAs } = load("errors");

  class TextEncoder {
    get encoding() {
      return "utf-8";
    }
    encode(text = "") {
      return new Uint8Array(native.encode(`${text}`));
    }
    encodeInto(text, target) {
      const bytes = this.encode(checkType(text, "src", "string").slice(0, target.length + 1));
      let written = Math.min(bytes.length, target.length);
      while ((bytes[written] & 0xc0) === 0x80) written--;
      const whole = bytes.subarray(0, written);
      target.set(whole);
      return { read: new TextDecoder("utf-8", { ignoreBOM: true }).decode(whole).length, written };
    }
  }

  class TextDecoder {
    #encoding;
    #decode;
    #fatal;
    #ignoreBOM;
    #atStart = true;

    constructor(label = "utf-8", options) {
      this.#fatal = Boolean(options?.fatal);
      this.#ignoreBOM = Boolean(options?.ignoreBOM);
      const decoder = native.decoder(`${label}`, this.#fatal);
      if (!decoder) throw coded(RangeError, "ERR_ENCODING_NOT_SUPPORTED", `The "${label}" encoding is not supported`);
      [this.#encoding, this.#decode] = decoder;
    }
    get encoding() {
      return this.#encoding;
    }
    get fatal() {
      return this.#fatal;
    }
    get ignoreBOM() {
      return this.#ignoreBOM;
    }
    decode(input = new Uint8Array(), options) {
      const text = this.#decode(checkBinary(input, "input"), !options?.stream);
      const marked = this.#atStart && !this.#ignoreBOM && text[0] === "\ufeff";
      this.#atStart = !options?.stream || (this.#atStart && text === "");
      return marked ? text.slice(1) : text;
    }
  }

  tag(TextEncoder, TextDecoder);
  inspectAs(TextDecoder, "encoding", "fatal", "ignoreBOM");
  return { TextEncoder, TextDecoder };
})
