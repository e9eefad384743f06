// Blob and File.
(function (load) {
  const { wrongType, unsupported, tag, inspectAs } = load("errors");
  const { bytesOf } = load("types");
  const { Buffer } = load("buffer");

  class Blob {
    #data;
    #type;

    constructor(parts = [], options) {
      if (typeof parts !== "object" || !parts?.[Symbol.iterator]) throw wrongType("sources", "a sequence", parts);
      this.#data = Buffer.concat(Array.from(parts, part => {
        if (part instanceof Blob) return part.#data;
        return ArrayBuffer.isView(part) || part instanceof ArrayBuffer ? bytesOf(part) : Buffer.from(String(part));
      }));
      const type = String(options?.type ?? "");
      this.#type = /[^ -~]/.test(type) ? "" : type.toLowerCase();
    }
    get size() {
      return this.#data.length;
    }
    get type() {
      return this.#type;
    }
    slice(start, end, type) {
      return new Blob([this.#data.subarray(start, end)], { type });
    }
    async text() {
      return this.#data.toString().replace(/^\ufeff/, "");
    }
    async bytes() {
      return new Uint8Array(this.#data);
    }
    async arrayBuffer() {
      return new Uint8Array(this.#data).buffer;
    }
    stream() {
      throw unsupported("Blob's stream()", "Use text(), bytes() or arrayBuffer().");
    }
  }

  class File extends Blob {
    #name;
    #lastModified;

    constructor(parts, name, options) {
      super(parts, options);
      this.#name = String(name);
      this.#lastModified = Number(options?.lastModified ?? Date.now()) || 0;
    }
    get name() {
      return this.#name;
    }
    get lastModified() {
      return this.#lastModified;
    }
  }

  tag(Blob, File);
  inspectAs(Blob, "size", "type");
  inspectAs(File, "size", "type", "name", "lastModified");
  return { Blob, File };
})
