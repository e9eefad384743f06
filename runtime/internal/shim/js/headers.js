// Headers and FormData: two lists of named values.
(function (load) {
  const { wrongType } = load("common");

  // Gives a class that has entries() the other ways to go through it.
  function iterable(Class) {
    const methods = {
      keys() {
        return Array.from(this, ([name]) => name).values();
      },
      values() {
        return Array.from(this, ([, value]) => value).values();
      },
      forEach(action, self) {
        for (const [name, value] of this) action.call(self, value, name, this);
      },
      [Symbol.iterator]: Class.prototype.entries,
      [Symbol.toStringTag]: Class.name,
      [Symbol.for("nodejs.util.inspect.custom")](depth, options, inspect) {
        return `${Class.name} ${inspect(Object.fromEntries(this), options)}`;
      },
    };
    for (const key of Reflect.ownKeys(methods)) Object.defineProperty(Class.prototype, key, { value: methods[key], writable: true, configurable: true });
    return Class;
  }

  function headerName(name) {
    if (!/^[!#$%&'*+.^_`|~\w-]+$/.test(name)) throw new TypeError(`"${name}" is an invalid header name.`);
    return String(name).toLowerCase();
  }

  function headerValue(value) {
    const text = String(value).replace(/^[\t\n\r ]+|[\t\n\r ]+$/g, "");
    if (/[\0\r\n\u0100-\uffff]/.test(text)) throw new TypeError(`${JSON.stringify(text)} is an invalid header value.`);
    return text;
  }

  class Headers {
    #values = new Map();

    constructor(initial = {}) {
      if (typeof initial !== "object" || initial === null) throw wrongType("headers", "an object or a list of pairs", initial);
      for (const pair of initial[Symbol.iterator] ? initial : Object.entries(initial)) {
        if (typeof pair !== "object" || pair.length !== 2) throw new TypeError("Each header must be a pair of a name and a value.");
        this.append(pair[0], pair[1]);
      }
    }
    append(name, value) {
      this.#values.set(headerName(name), [...(this.#values.get(headerName(name)) ?? []), headerValue(value)]);
    }
    set(name, value) {
      this.#values.set(headerName(name), [headerValue(value)]);
    }
    get(name) {
      return this.#values.get(headerName(name))?.join(headerName(name) === "cookie" ? "; " : ", ") ?? null;
    }
    getSetCookie() {
      return [...(this.#values.get("set-cookie") ?? [])];
    }
    has(name) {
      return this.#values.has(headerName(name));
    }
    delete(name) {
      this.#values.delete(headerName(name));
    }
    entries() {
      const valuesOf = name => (name === "set-cookie" ? this.getSetCookie() : [this.get(name)]);
      return [...this.#values.keys()].sort().flatMap(name => valuesOf(name).map(value => [name, value])).values();
    }
  }

  function formEntry(name, value, filename) {
    if (!(value instanceof Blob)) return [String(name), String(value)];
    return [String(name), new File([value], filename ?? value.name ?? "blob", { type: value.type })];
  }

  class FormData {
    #entries = [];

    append(name, value, filename) {
      this.#entries.push(formEntry(name, value, filename));
    }
    set(name, value, filename) {
      const at = this.#entries.findIndex(([other]) => other === String(name));
      this.delete(name);
      this.#entries.splice(at < 0 ? this.#entries.length : at, 0, formEntry(name, value, filename));
    }
    getAll(name) {
      return this.#entries.filter(([other]) => other === String(name)).map(([, value]) => value);
    }
    get(name) {
      return this.getAll(name)[0] ?? null;
    }
    has(name) {
      return this.get(name) !== null;
    }
    delete(name) {
      this.#entries = this.#entries.filter(([other]) => other !== String(name));
    }
    entries() {
      return this.#entries.map(entry => [...entry]).values();
    }
  }

  return { Headers: iterable(Headers), FormData: iterable(FormData) };
})
