// URL and URLSearchParams.
(function (load, native) {
  const { coded, checkType, tag, inspectAs } = load("errors");
  const PARTS = ["href", "protocol", "username", "password", "host", "hostname", "port", "pathname", "search", "hash"];
  const [HREF, SEARCH] = [0, 8];
  const text = value => `${value}`.toWellFormed();
  const parseQuery = query => native.parseQuery(query[0] === "?" ? query.slice(1) : query);
  let link, refill;

  function pairOf(entry) {
    const pair = Object(entry) === entry && entry[Symbol.iterator] ? Array.from(entry, text) : [];
    if (pair.length !== 2) throw coded(TypeError, "ERR_INVALID_TUPLE", "Each query pair must be an iterable [name, value] tuple");
    return pair;
  }

  const matcher = (name, value) => {
    const [wantedName, wantedValue] = [text(name), value === undefined ? undefined : text(value)];
    return pair => pair[0] === wantedName && (wantedValue === undefined || pair[1] === wantedValue);
  };

  class URLSearchParams {
    #pairs;
    #changed; // tells the URL that these belong to

    constructor(init) {
      if (Object(init) !== init) this.#pairs = parseQuery(init === undefined ? "" : `${init}`);
      else this.#pairs = Array.from(init[Symbol.iterator] ? init : Object.entries(init), pairOf);
    }
    get size() {
      return this.#pairs.length;
    }
    get(name) {
      return this.#pairs.find(matcher(name))?.[1] ?? null;
    }
    getAll(name) {
      return this.#pairs.filter(matcher(name)).map(pair => pair[1]);
    }
    has(name, value) {
      return this.#pairs.some(matcher(name, value));
    }
    append(name, value) {
      this.#pairs.push([text(name), text(value)]);
      this.#changed?.();
    }
    set(name, value) {
      const matches = matcher(name);
      const first = this.#pairs.findIndex(matches);
      if (first < 0) return this.append(name, value);
      this.#pairs[first][1] = text(value);
      this.#pairs = this.#pairs.filter((pair, i) => i <= first || !matches(pair));
      this.#changed?.();
    }
    delete(name, value) {
      const matches = matcher(name, value);
      this.#pairs = this.#pairs.filter(pair => !matches(pair));
      this.#changed?.();
    }
    sort() {
      this.#pairs.sort(([a], [b]) => (a > b) - (a < b));
      this.#changed?.();
    }
    // By index, so that a loop sees the changes that it makes.
    *#walk(pick) {
      for (let i = 0; i < this.#pairs.length; i++) yield pick(this.#pairs[i]);
    }
    entries() {
      return this.#walk(pair => pair.slice());
    }
    keys() {
      return this.#walk(pair => pair[0]);
    }
    values() {
      return this.#walk(pair => pair[1]);
    }
    [Symbol.iterator]() {
      return this.entries();
    }
    forEach(callback, self) {
      checkType(callback, "callback", "function");
      for (const [name, value] of this.entries()) callback.call(self, value, name, this);
    }
    toString() {
      return this.#pairs.map(pair => `${native.formEncode(pair[0])}=${native.formEncode(pair[1])}`).join("&");
    }
    [Symbol.for("nodejs.util.inspect.custom")](depth, options, inspect) {
      const entries = this.#pairs.map(pair => pair.map(each => inspect(each, options)).join(" => "));
      if (entries.length === 0) return "URLSearchParams {}";
      const line = entries.join(", ");
      return line.length + 2 > options.breakLength ? `URLSearchParams {\n  ${entries.join(",\n  ")} }` : `URLSearchParams { ${line} }`;
    }

    static {
      link = (params, changed) => (params.#changed = changed);
      refill = (params, query) => (params.#pairs = parseQuery(query));
    }
  }

  const tryParse = (input, base) => native.parse(`${input}`, base === undefined ? undefined : `${base}`);

  function parse(input, base) {
    const parts = tryParse(input, base);
    if (parts) return parts;
    throw Object.assign(coded(TypeError, "ERR_INVALID_URL", "Invalid URL"), { input: `${input}` }, base !== undefined && { base: `${base}` });
  }

  class URL {
    #parts;
    #params;
    #stale = false; // searchParams has changed; the URL follows when it is next read, so that many changes stay cheap

    constructor(input, base) {
      this.#parts = parse(input, base);
    }
    static canParse(input, base) {
      return tryParse(input, base) !== undefined;
    }
    static parse(input, base) {
      return URL.canParse(input, base) ? new URL(input, base) : null;
    }
    #current() {
      if (this.#stale) this.#parts = native.change(this.#parts[HREF], "search", this.#params.toString());
      this.#stale = false;
      return this.#parts;
    }
    get origin() {
      if (/^(https?|wss?|ftp):$/.test(this.protocol)) return `${this.protocol}//${this.host}`;
      const inner = this.protocol === "blob:" && URL.parse(this.pathname);
      return /^https?:$/.test(inner?.protocol) ? inner.origin : "null";
    }
    get searchParams() {
      if (!this.#params) link(this.#params = new URLSearchParams(this.#parts[SEARCH]), () => (this.#stale = true));
      return this.#params;
    }
    toString() {
      return this.href;
    }
    toJSON() {
      return this.href;
    }

    static {
      PARTS.forEach((name, index) => Object.defineProperty(URL.prototype, name, {
        enumerable: true,
        configurable: true,
        get() {
          return this.#current()[index];
        },
        set(value) {
          const href = this.#current()[HREF];
          this.#parts = index === HREF ? parse(value) : native.change(href, name, `${value}`);
          if (this.#params && (index === HREF || index === SEARCH)) refill(this.#params, this.#parts[SEARCH]);
        },
      }));
    }
  }

  tag(URL, URLSearchParams);
  inspectAs(URL, "href", "origin", ...PARTS.slice(1, -1), "searchParams", "hash");
  return { URL, URLSearchParams };
})
