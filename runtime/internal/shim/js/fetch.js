// fetch, Request and Response. The host makes the request, and decides whether to.
(function (load, native) {
  const { Headers } = load("headers");
  const Body = load("body");

  function parseURL(input) {
    if (!URL.canParse(input)) {
      throw new TypeError(`Failed to parse URL from ${input}`, { cause: load("common").coded(TypeError, "ERR_INVALID_URL", "Invalid URL") });
    }
    const url = new URL(input);
    if (url.username || url.password) throw new TypeError("Request cannot be constructed from a URL that includes credentials. Use an Authorization header.");
    return url.href;
  }

  // Fields are getters in Node, so they are not enumerable here either.
  function setFields(object, fields) {
    for (const [name, value] of Object.entries(fields)) Object.defineProperty(object, name, { value, configurable: true });
    return object;
  }

  class Request extends Body {
    constructor(input, options) {
      const earlier = input instanceof Request ? input : undefined;
      const setting = name => options?.[name] ?? earlier?.[name];
      const url = earlier?.url ?? parseURL(String(input));
      super(options?.body ?? earlier, new Headers(setting("headers") ?? {}));
      const method = String(setting("method") ?? "GET").replace(/^(delete|get|head|options|patch|post|put)$/i, name => name.toUpperCase());
      const redirect = setting("redirect") ?? "follow";
      if (this.body && (method === "GET" || method === "HEAD")) throw new TypeError("Request with GET/HEAD method cannot have body.");
      if (!["follow", "manual", "error"].includes(redirect)) throw new TypeError(`redirect must be follow, manual or error, not ${redirect}.`);
      setFields(this, { url, method, redirect, signal: setting("signal") ?? null });
    }
    clone() {
      return new Request(this);
    }
  }

  const hasNoBody = status => status === 204 || status === 205 || status === 304;

  class Response extends Body {
    constructor(body, options) {
      const { status = 200, statusText = "", headers } = options ?? {};
      if (!(status >= 200 && status <= 599)) throw new RangeError('init["status"] must be in the range of 200 to 599, inclusive.');
      super(body, new Headers(headers));
      setFields(this, { status: Number(status), statusText: String(statusText), url: "", redirected: false, type: "default" });
    }
    get ok() {
      return this.status >= 200 && this.status <= 299;
    }
    clone() {
      const { status, statusText, url, redirected, type } = this;
      return setFields(new Response(this, { headers: this.headers }), { status, statusText, url, redirected, type });
    }
    static json(value, options) {
      const headers = new Headers(options?.headers);
      if (!headers.has("content-type")) headers.set("content-type", "application/json");
      return new Response(JSON.stringify(value), { ...options, headers });
    }
    static redirect(url, status = 302) {
      return new Response(null, { status, headers: { location: parseURL(String(url)) } });
    }
    [Symbol.for("nodejs.util.inspect.custom")](depth, options, inspect) {
      const { status, statusText, headers, bodyUsed, ok, redirected, url } = this;
      return `Response ${inspect({ status, statusText, headers, bodyUsed, ok, redirected, url }, options)}`;
    }
  }
  for (const Class of [Request, Response]) Object.defineProperty(Class.prototype, Symbol.toStringTag, { value: Class.name, configurable: true });

  async function fetch(input, options) {
    const failure = new TypeError("fetch failed"); // made now, so that its stack has the program's line
    const request = new Request(input, options);
    const { url, method, redirect, signal } = request;
    const body = request.body ? await request.bytes() : undefined;
    signal?.throwIfAborted();
    return new Promise((resolve, reject) => {
      const cancel = native.start("fetch", { url, method, redirect, headers: [...request.headers] }, body, (cause, answer, data) => {
        signal?.removeEventListener("abort", abort);
        if (cause) return reject(native.inheritKind(Object.assign(failure, { message: `fetch failed: ${cause.message}`, cause }), cause));
        const { headers, ...fields } = answer;
        const response = new Response(method === "HEAD" || hasNoBody(fields.status) ? null : data, { headers });
        resolve(setFields(response, { ...fields, type: "basic" }));
      });
      function abort() {
        cancel();
        reject(signal.reason);
      }
      signal?.addEventListener("abort", abort, { once: true });
    });
  }

  return { fetch, Request, Response };
})
