// The util module.
(function (load) {
  const { coded, wrongValue, checkType, lacking } = load("errors");
  const { types } = load("types");
  const custom = Symbol.for("nodejs.util.promisify.custom");

  function promisify(original) {
    if (checkType(original, "original", "function")[custom]) return original[custom];
    if (original === setTimeout) return load("timers").promises.setTimeout;
    if (original === setImmediate) return load("timers").promises.setImmediate;
    function promised(...args) {
      return new Promise((resolve, reject) => {
        original.call(this, ...args, (error, value) => (error ? reject(error) : resolve(value)));
      });
    }
    Object.defineProperty(promised, "name", { value: original.name });
    return Object.defineProperty(promised, custom, { value: promised });
  }
  promisify.custom = custom;

  function callbackify(original) {
    checkType(original, "original", "function");
    return function (...args) {
      const callback = checkType(args.pop(), "last argument", "function");
      const answer = (...outcome) => queueMicrotask(() => callback.apply(this, outcome));
      const falsy = reason => Object.assign(coded(Error, "ERR_FALSY_VALUE_REJECTION", "Promise was rejected with falsy value"), { reason });
      original.apply(this, args).then(value => answer(null, value), error => answer(error || falsy(error)));
    };
  }

  function inherits(Class, Parent) {
    Object.defineProperty(Class, "super_", { value: Parent, writable: true, configurable: true });
    Object.setPrototypeOf(Class.prototype, Parent.prototype);
  }

  // Output is never a terminal, so text is styled only for a program that turns the check off.
  function styleText(formats, text, options) {
    const { colors } = load("inspect").inspect;
    const codes = [formats].flat().filter(name => name !== "none").map(name => {
      if (!Object.hasOwn(colors, name)) throw wrongValue("format", name, `must be one of: ${Object.keys(colors).join(", ")}`);
      return colors[name];
    });
    checkType(text, "text", "string");
    return options?.validateStream === false ? codes.reduceRight((inner, [on, off]) => `\x1b[${on}m${inner}\x1b[${off}m`, text) : text;
  }

  // An operating system command up to its terminator, a control sequence, or a short escape.
  const TERMINAL_CODES = /\x1b\][^\x07\x1b\x9c]*(?:\x07|\x1b\\|\x9c)|(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b[()#]?[0-9A-PR-TZcf-nq-uy=><~]/g;

  const ENV_LINE = /^[ \t]*(?:export[ \t]+)?([^\s=#][^=\n]*?)[ \t]*=[ \t]*(?:"([^"]*)"|'([^']*)'|`([^`]*)`|([^#\n]*))/gm;

  function parseEnv(content) {
    const entries = Array.from(checkType(content, "content", "string").replaceAll("\r", "").matchAll(ENV_LINE),
      ([, key, double, single, backtick, bare]) => [key, double?.replaceAll("\\n", "\n") ?? single ?? backtick ?? bare.trim()]);
    return Object.fromEntries(entries.sort(([a], [b]) => (a > b) - (a < b)));
  }

  const util = {
    types, promisify, callbackify, inherits, styleText, parseEnv,
    format: (...values) => load("format").format(...values),
    formatWithOptions: (...values) => load("format").formatWithOptions(...values),
    isDeepStrictEqual: (...values) => load("equal").strictly(...values),
    parseArgs: config => load("parse_args")(config),
    isArray: Array.isArray,
    stripVTControlCharacters: text => checkType(text, "str", "string").replace(TERMINAL_CODES, ""),
    toUSVString: value => `${value}`.toWellFormed(),
    // Warnings and debugging output are off, as under --no-deprecation and without NODE_DEBUG.
    deprecate: original => original,
    debuglog: () => Object.assign(() => {}, { enabled: false }),
    aborted: signal => new Promise(resolve => (signal.aborted ? resolve() : signal.addEventListener("abort", () => resolve()))),
    get inspect() {
      return load("inspect").inspect;
    },
    get TextEncoder() {
      return load("text").TextEncoder;
    },
    get TextDecoder() {
      return load("text").TextDecoder;
    },
  };
  return lacking(util, "util", "diff MIMEType MIMEParams getCallSites getSystemErrorName getSystemErrorMap debounce throttle");
})
