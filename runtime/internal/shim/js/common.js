// What the shims' scripts share.
(function (load, native) {
  const coded = (Class, code, message) => Object.assign(new Class(message), { code });

  function wrongType(name, expected, value) {
    const received = value === undefined || value === null ? String(value)
      : typeof value === "object" ? `an instance of ${value.constructor?.name ?? "Object"}`
      : `type ${typeof value} (${native.module("util").inspect(value)})`;
    const advice = typeof value?.then === "function" ? ". Did you forget an await?" : "";
    return coded(TypeError, "ERR_INVALID_ARG_TYPE", `The "${name}" argument must be ${expected}. Received ${received}${advice}`);
  }

  const wrongValue = (name, value, reason = "is invalid") =>
    coded(TypeError, "ERR_INVALID_ARG_VALUE", `The argument '${name}' ${reason}. Received ${native.module("util").inspect(value)}`);

  const BYTES = "of type string or an instance of Buffer, TypedArray, or DataView";

  function checkData(data, name = "data") {
    if (typeof data === "string" || ArrayBuffer.isView(data)) return data;
    throw wrongType(name, BYTES, data);
  }

  function checkFunction(value, name) {
    if (typeof value === "function") return value;
    throw wrongType(name, "of type function", value);
  }

  function checkCount(value, name) {
    if (typeof value !== "number" && typeof value !== "bigint") throw wrongType(name, "of type number", value);
    if (Number.isSafeInteger(Number(value)) && value >= 0) return Number(value);
    throw coded(RangeError, "ERR_OUT_OF_RANGE", `The value of "${name}" is out of range. It must be an integer >= 0. Received ${value}`);
  }

  // Returns a Buffer on the same memory as a view, or the bytes of a string.
  const toBuffer = (data, encoding) =>
    typeof data === "string" ? Buffer.from(data, encoding) : Buffer.from(data.buffer, data.byteOffset, data.byteLength);

  const aborted = signal =>
    Object.assign(new Error("The operation was aborted", { cause: signal?.reason }), { code: "ABORT_ERR", name: "AbortError" });

  // Gives an object members of Node's that it lacks, so that calling one says what to do instead.
  function lacking(object, objectName, names, advice) {
    for (const name of names.split(" ")) {
      const value = function () {
        throw coded(Error, "ERR_FEATURE_UNAVAILABLE_ON_PLATFORM", `${objectName}.${name} is not supported here. ${advice}`);
      };
      Object.defineProperty(object, name, { value, writable: true, configurable: true });
    }
    return object;
  }

  // Adds members that are made on first use, as most programs never need their scripts.
  function lazily(object, makers) {
    for (const [name, make] of Object.entries(makers)) {
      const keep = value => Object.defineProperty(object, name, { value, writable: true, enumerable: true, configurable: true })[name];
      Object.defineProperty(object, name, { get: () => keep(make()), set: keep, enumerable: true, configurable: true });
    }
    return object;
  }

  // Makes an async iterator whose calls of next take turns. finish runs when a loop is left early.
  function asyncIterator(next, finish) {
    let last = Promise.resolve();
    return {
      next: () => (last = last.then(next, next)),
      async return(value) {
        await finish?.();
        return { value, done: true };
      },
      [Symbol.asyncIterator]() {
        return this;
      },
    };
  }

  let folders;
  const folder = name => (folders ??= native.ask("fs.folders", {}))[name];

  return {
    coded, wrongType, wrongValue, aborted, checkData, checkFunction, checkCount,
    toBuffer, lacking, lazily, asyncIterator,
    cwd: () => folder("cwd"),
    tmpdir: () => folder("tmpdir"),
  };
})
