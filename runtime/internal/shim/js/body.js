// What a Request and a Response share: a body, which can be read once.
(function (load) {
  const { toBuffer, lacking, asyncIterator } = load("common");
  const { FormData } = load("headers");

  function multipart(form) {
    const boundary = `----formdata-${crypto.randomUUID()}`;
    const quoted = text => `"${text.replace(/["\r\n]/g, encodeURIComponent)}"`;
    const parts = [];
    for (const [name, value] of form) {
      parts.push(`--${boundary}\r\nContent-Disposition: form-data; name=${quoted(name)}`);
      if (typeof value === "string") parts.push(`\r\n\r\n${value.replace(/\r?\n|\r/g, "\r\n")}\r\n`);
      else parts.push(`; filename=${quoted(value.name)}\r\nContent-Type: ${value.type || "application/octet-stream"}\r\n\r\n`, value, "\r\n");
    }
    return new Blob([...parts, `--${boundary}--\r\n`], { type: `multipart/form-data; boundary=${boundary}` });
  }

  // Returns a function that gives the bytes of a body or a promise of them, and the body's media type.
  function contentOf(body) {
    if (ArrayBuffer.isView(body)) return [() => toBuffer(body)];
    if (body instanceof ArrayBuffer) return [() => Buffer.from(body)];
    if (typeof body === "object") {
      if (body instanceof FormData) return contentOf(multipart(body));
      if (body instanceof Blob) return [async () => toBuffer(await body.bytes()), body.type];
      if (body instanceof URLSearchParams) return [contentOf(String(body))[0], "application/x-www-form-urlencoded;charset=UTF-8"];
      if (body[Symbol.asyncIterator]) {
        let bytes;
        return [() => (bytes ??= load("stream").consumers.buffer(body))];
      }
      // Node would send the text "[object Object]".
      if (String(body) === "[object Object]") throw new TypeError("A body cannot be a plain object. Pass JSON.stringify(body), and set the content-type header.");
    }
    return [() => Buffer.from(String(body)), "text/plain;charset=UTF-8"];
  }

  // The host has read the whole body, so this stream gives one chunk.
  class ReadableStream {
    #take;
    locked = false;

    constructor(take) {
      this.#take = take;
    }
    async #read() {
      const take = this.#take;
      this.#take = undefined;
      const bytes = await take?.();
      return bytes?.length > 0 ? { value: new Uint8Array(bytes), done: false } : { value: undefined, done: true };
    }
    async cancel() {
      this.#take = undefined;
    }
    getReader() {
      this.locked = true;
      return { read: () => this.#read(), cancel: () => this.cancel(), releaseLock: () => void (this.locked = false) };
    }
    [Symbol.asyncIterator]() {
      return asyncIterator(() => this.#read());
    }
  }
  lacking(ReadableStream.prototype, "body", "pipeTo pipeThrough tee", "Use text(), arrayBuffer(), or for await over the body.");

  class Body {
    #content = null;
    #used = false;
    #stream;
    #headers;

    constructor(body, headers) {
      this.#headers = headers;
      if (body instanceof Body) {
        if (body.#used) throw new TypeError("Body has already been consumed.");
        this.#content = body.#content;
      } else if (body !== undefined && body !== null) {
        const [content, type] = contentOf(body);
        this.#content = content;
        if (type && !headers.has("content-type")) headers.set("content-type", type);
      }
    }
    async #take() {
      if (this.#used) throw new TypeError("Body is unusable: Body has already been read");
      this.#used = this.#content !== null;
      return this.#content?.() ?? Buffer.alloc(0);
    }
    get headers() {
      return this.#headers;
    }
    get bodyUsed() {
      return this.#used;
    }
    get body() {
      return this.#content && (this.#stream ??= new ReadableStream(() => this.#take()));
    }
    async text() {
      const text = (await this.#take()).toString();
      return text.startsWith("\ufeff") ? text.slice(1) : text;
    }
    async json() {
      return JSON.parse(await this.text());
    }
    async bytes() {
      return new Uint8Array(await this.#take());
    }
    async arrayBuffer() {
      return (await this.bytes()).buffer;
    }
    async blob() {
      return new Blob([await this.#take()], { type: this.#headers.get("content-type") ?? "" });
    }
  }
  lacking(Body.prototype, "response", "formData", "Use text(), with URLSearchParams for a form.");

  return Body;
})
