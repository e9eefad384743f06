// Buffer.
(function (load, native) {
  const { coded, wrongType, wrongValue, outOfRange, checkType, checkInteger } = load("errors");
  const MAX_LENGTH = Number.MAX_SAFE_INTEGER;

  function Buffer(value, encodingOrOffset, length) {
    return typeof value === "number" ? Buffer.alloc(value) : Buffer.from(value, encodingOrOffset, length);
  }
  // Instances are made by a class, since only a class can extend Uint8Array.
  class Bytes extends Uint8Array {
    constructor(source, offset, length) {
      super(source, offset, length);
    }
  }
  const proto = Bytes.prototype;
  proto.constructor = Buffer;
  Buffer.prototype = proto;
  Object.setPrototypeOf(Buffer, Uint8Array);
  Object.defineProperty(Buffer, Symbol.species, { value: Bytes, configurable: true });

  const encode = (text, encoding) => new Bytes(native.encode(text, encoding));
  const clamp = (value, min, max) => Math.min(Math.max(Math.trunc(value) || 0, min), max);
  const part = (bytes, start, end) => Uint8Array.prototype.subarray.call(bytes, start, end);

  function checkBuffer(value, name) {
    if (value instanceof Uint8Array) return value;
    throw wrongType(name, "an instance of Buffer or Uint8Array", value);
  }

  const outOfBounds = name => coded(RangeError, "ERR_BUFFER_OUT_OF_BOUNDS",
    name ? `"${name}" is outside of buffer bounds` : "Attempt to access memory outside buffer bounds");

  function view(arrayBuffer, offset, length) {
    const start = Math.trunc(offset) || 0;
    if (start > arrayBuffer.byteLength) throw outOfBounds("offset");
    if (length > arrayBuffer.byteLength - start) throw outOfBounds("length");
    return new Bytes(arrayBuffer, start, length === undefined ? undefined : clamp(length, 0, Infinity));
  }

  Object.assign(Buffer, {
    poolSize: 8192,
    from(value, encodingOrOffset, length) {
      // As a callback of map, from gets an index where the encoding would be.
      if (typeof value === "string") return encode(value, typeof encodingOrOffset === "string" ? encodingOrOffset : "");
      if (typeof value === "object" && value !== null) {
        if (value instanceof ArrayBuffer) return view(value, encodingOrOffset, length);
        const inner = value.valueOf?.();
        if (inner && inner !== value && (typeof inner === "string" || typeof inner === "object")) return Buffer.from(inner, encodingOrOffset, length);
        if (typeof value.length === "number") return new Bytes(value);
        if (value.length !== undefined || value.buffer instanceof ArrayBuffer) return new Bytes(0);
        if (value.type === "Buffer" && Array.isArray(value.data)) return new Bytes(value.data);
        const text = value[Symbol.toPrimitive]?.("string");
        if (typeof text === "string") return Buffer.from(text, encodingOrOffset);
      }
      throw wrongType("first argument", "of type string or an instance of Buffer, ArrayBuffer, or Array or an Array-like Object", value);
    },
    of: (...bytes) => new Bytes(bytes),
    copyBytesFrom(source, offset = 0, length = Infinity) {
      const chosen = source.slice(offset, offset + length);
      return new Bytes(new Uint8Array(chosen.buffer, chosen.byteOffset, chosen.byteLength));
    },
    alloc(size, fill, encoding) {
      if (!(checkType(size, "size", "number") >= 0 && size <= MAX_LENGTH)) throw outOfRange("size", `>= 0 && <= ${MAX_LENGTH}`, size);
      const buffer = new Bytes(size);
      return fill === undefined ? buffer : buffer.fill(fill, 0, buffer.length, encoding);
    },
    allocUnsafe: size => Buffer.alloc(size),
    allocUnsafeSlow: size => Buffer.alloc(size),
    isBuffer: value => value instanceof Buffer,
    isEncoding: name => typeof name === "string" && name !== "" && native.encodingName(name) !== "",
    compare: (a, b) => native.compare(checkBuffer(a, "buf1"), checkBuffer(b, "buf2")),
    byteLength(value, encoding) {
      if (typeof value === "string") {
        const name = native.encodingName(encoding) || "utf8";
        if (name === "utf8") return native.utf8Length(value);
        if (name.startsWith("base64")) return (value.replace(/={1,2}$/, "").length * 3) >>> 2;
        return Math.floor(value.length * ({ utf16le: 2, hex: 0.5 }[name] ?? 1));
      }
      if (ArrayBuffer.isView(value) || value instanceof ArrayBuffer) return value.byteLength;
      throw wrongType("string", "of type string or an instance of Buffer or ArrayBuffer", value);
    },
    concat(list, length) {
      if (!Array.isArray(list)) throw wrongType("list", "an instance of Array", list);
      const total = list.reduce((sum, item, i) => sum + checkBuffer(item, `list[${i}]`).length, 0);
      const joined = new Bytes(list.length === 0 || length === undefined ? total : checkInteger(length, "length"));
      let offset = 0;
      for (const item of list) {
        const fitting = offset + item.length > joined.length ? part(item, 0, joined.length - offset) : item;
        joined.set(fitting, offset);
        offset += fitting.length;
      }
      return joined;
    },
  });

  function find(buffer, value, from, encoding, forward) {
    if (typeof from === "string") [from, encoding] = [undefined, from];
    let needle = value;
    if (typeof value === "number") needle = Uint8Array.of(value);
    else if (typeof value === "string") needle = encode(value, encoding);
    else if (!(value instanceof Uint8Array)) throw wrongType("value", "one of type number or string or an instance of Buffer or Uint8Array", value);
    let start = Math.trunc(from);
    if (Number.isNaN(start)) start = forward ? 0 : buffer.length;
    if (start < 0) start += buffer.length;
    if (needle.length === 0) return clamp(start, 0, buffer.length);
    if (!forward) return start < 0 ? -1 : native.lastIndex(part(buffer, 0, start + needle.length), needle);
    start = Math.max(start, 0);
    const found = native.index(part(buffer, start), needle);
    return found < 0 ? -1 : start + found;
  }

  function swap(buffer, size) {
    if (buffer.length % size !== 0) throw coded(RangeError, "ERR_INVALID_BUFFER_SIZE", `Buffer size must be a multiple of ${size * 8}-bits`);
    for (let i = 0; i < buffer.length; i += size) part(buffer, i, i + size).reverse();
    return buffer;
  }

  Object.assign(proto, {
    toString(encoding, start, end) {
      if (start === undefined && end === undefined) return native.decode(this, encoding);
      return native.decode(part(this, clamp(start, 0, this.length), end === undefined ? end : clamp(end, 0, this.length)), encoding);
    },
    toJSON() {
      return { type: "Buffer", data: Array.from(this) };
    },
    slice(start, end) {
      return part(this, start, end);
    },
    equals(other) {
      return native.compare(this, checkBuffer(other, "otherBuffer")) === 0;
    },
    compare(target, targetStart, targetEnd, start, end) {
      return native.compare(part(this, start, end), part(checkBuffer(target, "target"), targetStart, targetEnd));
    },
    copy(target, targetStart = 0, start = 0, end = this.length) {
      checkBuffer(target, "target");
      for (const [name, offset] of [["targetStart", targetStart], ["sourceStart", start], ["sourceEnd", end]]) {
        if (offset < 0) throw outOfRange(name, ">= 0", offset);
      }
      if (start > this.length) throw outOfRange("sourceStart", `>= 0 && <= ${this.length}`, start);
      if (targetStart >= target.length) return 0;
      const source = part(this, start, Math.min(end, start + target.length - targetStart));
      target.set(source, targetStart);
      return source.length;
    },
    write(text, offset, length, encoding) {
      checkType(text, "string", "string");
      if (typeof offset === "string") [offset, encoding] = [0, offset];
      if (typeof length === "string") [length, encoding] = [undefined, length];
      offset = checkInteger(offset ?? 0, "offset", 0, this.length);
      const bytes = encode(text, encoding);
      let count = Math.min(checkInteger(length ?? this.length, "length", 0, this.length), this.length - offset, bytes.length);
      // No part of a character is written.
      const name = native.encodingName(encoding);
      if (name === "utf16le") count -= count % 2;
      while (name === "utf8" && (bytes[count] & 0xc0) === 0x80) count--;
      return bytes.copy(this, offset, 0, count);
    },
    fill(value, start, end, encoding) {
      if (typeof start === "string") [start, encoding] = [0, start];
      if (typeof end === "string") [end, encoding] = [undefined, end];
      start = checkInteger(start ?? 0, "offset");
      end = checkInteger(end ?? this.length, "end", 0, this.length);
      if (value === "" || (typeof value !== "string" && !ArrayBuffer.isView(value))) return Uint8Array.prototype.fill.call(this, value, start, end);
      const pattern = encode(value, encoding);
      if (pattern.length === 0) throw wrongValue("value", value);
      const range = part(this, start, end);
      for (let done = pattern.copy(range); done < range.length; done *= 2) proto.copy.call(range, range, done, 0, done);
      return this;
    },
    indexOf(value, from, encoding) {
      return find(this, value, from, encoding, true);
    },
    lastIndexOf(value, from, encoding) {
      return find(this, value, from, encoding, false);
    },
    includes(value, from, encoding) {
      return find(this, value, from, encoding, true) !== -1;
    },
    swap16() {
      return swap(this, 2);
    },
    swap32() {
      return swap(this, 4);
    },
    swap64() {
      return swap(this, 8);
    },
    [Symbol.for("nodejs.util.inspect.custom")]() {
      const shown = this.toString("hex", 0, 50).replace(/..(?!$)/g, "$& ");
      const more = this.length - 50;
      return `<Buffer ${shown}${more > 0 ? ` ... ${more} more byte${more > 1 ? "s" : ""}` : ""}>`;
    },
  });
  proto.toLocaleString = proto.toString;

  function field(buffer, offset, size) {
    if (!Number.isInteger(checkType(offset, "offset", "number"))) throw outOfRange("offset", "an integer", offset);
    if (size > buffer.length) throw outOfBounds();
    if (offset < 0 || offset + size > buffer.length) throw outOfRange("offset", `>= 0 and <= ${buffer.length - size}`, offset);
    return new DataView(buffer.buffer, buffer.byteOffset + offset, size);
  }

  function checkFits(value, size, signed) {
    const span = 1n << BigInt(size * 8);
    const min = signed ? -span / 2n : 0n;
    if (value < min || value > min + span - 1n) throw outOfRange("value", `>= ${min} and <= ${min + span - 1n}`, value);
  }

  function accessors(name, read, write) {
    for (const alias of [name, name.replace("UInt", "Uint")]) {
      proto[`read${alias}`] = read;
      proto[`write${alias}`] = write;
    }
  }

  const fixedSizes = { UInt8: 1, Int8: 1, UInt16: 2, Int16: 2, UInt32: 4, Int32: 4, BigUInt64: 8, BigInt64: 8, Float: 4, Double: 8 };
  for (const order of ["LE", "BE"]) {
    const little = order === "LE";
    for (const [name, size] of Object.entries(fixedSizes)) {
      const type = name.includes("Int") ? name.replace("UInt", "Uint") : `Float${size * 8}`;
      accessors(size === 1 ? name : name + order, function (offset = 0) {
        return field(this, offset, size)[`get${type}`](0, little);
      }, function (value, offset = 0) {
        if (name.includes("Int")) checkFits(value, size, !name.includes("U"));
        field(this, offset, size)[`set${type}`](0, value, little);
        return offset + size;
      });
    }
    for (const name of ["UInt", "Int"]) {
      accessors(name + order, function (offset, size) {
        const bytes = field(this, offset, checkInteger(size, "byteLength", 1, 6));
        let value = 0;
        for (let i = 0; i < size; i++) value = value * 256 + bytes.getUint8(little ? size - 1 - i : i);
        return name === "Int" && value >= 256 ** size / 2 ? value - 256 ** size : value;
      }, function (value, offset, size) {
        checkFits(value, checkInteger(size, "byteLength", 1, 6), name === "Int");
        const bytes = field(this, offset, size);
        for (let i = 0; i < size; i++) bytes.setUint8(little ? i : size - 1 - i, Math.floor(Math.trunc(value) / 256 ** i));
        return offset + size;
      });
    }
  }

  return { Buffer, wrap: arrayBuffer => new Bytes(arrayBuffer), isUtf8: native.isUtf8, encodingName: native.encodingName, MAX_LENGTH };
})
