// Errors with Node's codes and words, and the checks that throw them.
(function (load) {
  const show = (value, options) => load("inspect").inspect(value, options);

  function coded(Class, code, message) {
    const error = new Class(message);
    error.code = code;
    return error;
  }

  function received(value) {
    if (value === undefined || value === null) return String(value);
    if (typeof value === "function") return `function ${value.name}`;
    if (typeof value === "object") {
      const name = value.constructor?.name;
      return name ? `an instance of ${name}` : show(value, { depth: -1 });
    }
    const short = typeof value === "string" && value.length > 28 ? `${value.slice(0, 25)}...` : value;
    return `type ${typeof value} (${show(short)})`;
  }

  function wrongType(name, expected, value) {
    const subject = name.endsWith(" argument") ? name : `"${name}" ${name.includes(".") ? "property" : "argument"}`;
    return coded(TypeError, "ERR_INVALID_ARG_TYPE", `The ${subject} must be ${expected}. Received ${received(value)}`);
  }

  const wrongValue = (name, value, reason = "is invalid") =>
    coded(TypeError, "ERR_INVALID_ARG_VALUE", `The argument '${name}' ${reason}. Received ${show(value)}`);

  const outOfRange = (name, range, value) =>
    coded(RangeError, "ERR_OUT_OF_RANGE", `The value of "${name}" is out of range. It must be ${range}. Received ${show(value)}`);

  function checkType(value, name, type) {
    if (typeof value !== type) throw wrongType(name, `of type ${type}`, value);
    return value;
  }

  function checkInteger(value, name, min = 0, max = Number.MAX_SAFE_INTEGER) {
    if (!Number.isInteger(checkType(value, name, "number"))) throw outOfRange(name, "an integer", value);
    if (value < min || value > max) throw outOfRange(name, `>= ${min} && <= ${max}`, value);
    return value;
  }

  const isBinary = value => ArrayBuffer.isView(value) || value instanceof ArrayBuffer;

  function checkBytes(value, name) {
    if (typeof value === "string" || isBinary(value)) return value;
    throw wrongType(name, "of type string or an instance of Buffer, TypedArray, or DataView", value);
  }

  function checkBinary(value, name) {
    if (isBinary(value)) return value;
    throw wrongType(name, "an instance of ArrayBuffer, Buffer, TypedArray, or DataView", value);
  }

  function aborted(signal) {
    const error = new Error("The operation was aborted", { cause: signal.reason });
    return Object.assign(error, { code: "ABORT_ERR", name: "AbortError" });
  }

  const unsupported = (what, advice) =>
    coded(Error, "ERR_FEATURE_UNAVAILABLE_ON_PLATFORM", `${what} is not supported here. ${advice}`);

  // Gives a module the named members of Node's that it lacks, so that calling one says what there is.
  function lacking(module, moduleName, names) {
    for (const name of names.split(" ")) {
      const value = function () {
        const present = Object.keys(module).filter(key => typeof module[key] === "function");
        throw unsupported(`${moduleName}.${name}`, `${moduleName} has: ${present.join(", ")}.`);
      };
      Object.defineProperty(module, name, { value, writable: true, configurable: true });
    }
    return module;
  }

  // Makes Node's callback form of a synchronous function.
  const withCallback = work => (...args) => {
    const callback = checkType(args.pop(), "callback", "function");
    let outcome;
    try {
      outcome = [null, work(...args)];
    } catch (error) {
      if (/^ERR_(INVALID_ARG|OUT_OF_RANGE)/.test(error.code)) throw error;
      outcome = [error];
    }
    setImmediate(callback, ...outcome);
  };

  function tag(...classes) {
    for (const Class of classes) {
      Object.defineProperty(Class.prototype, Symbol.toStringTag, { value: Class.name, configurable: true });
    }
  }

  // Has util.inspect show the named getters of a class as if they were fields.
  function inspectAs(Class, ...fields) {
    function value(depth, options, inspect) {
      if (depth < 0) return `[${this.constructor.name}]`;
      const shown = Object.fromEntries(fields.map(field => [field, this[field]]));
      const Named = Object.defineProperty(function () {}, "name", { value: this.constructor.name });
      return inspect(Object.assign(new Named(), shown), { ...options, depth });
    }
    Object.defineProperty(Class.prototype, Symbol.for("nodejs.util.inspect.custom"), { value, writable: true, configurable: true });
  }

  return {
    coded, wrongType, wrongValue, outOfRange, aborted, unsupported,
    checkType, checkInteger, checkBytes, checkBinary,
    lacking, withCallback, tag, inspectAs,
  };
})
