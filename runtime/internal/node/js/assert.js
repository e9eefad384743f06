// The assert module.
(function (load) {
  const { coded, wrongType, checkType, lacking } = load("errors");
  const { loosely, strictly, partly } = load("equal");
  const { AssertionError, inspect, difference } = load("assertion_error");
  const NOTHING = Symbol();

  // "words" is the message for when the program gave none.
  function fail(details, message, words) {
    if (message instanceof Error) throw message;
    const error = new AssertionError({ ...details, message: message ?? words });
    error.generatedMessage = !message;
    throw error;
  }

  function ok(value, message) {
    if (value) return;
    const words = arguments.length === 0 ? "No value argument passed to `assert.ok()`" : "The expression evaluated to a falsy value";
    fail({ actual: value, expected: true, operator: "==" }, message, words);
  }

  const comparison = (operator, holds) => (...args) => {
    if (args.length < 2) throw coded(TypeError, "ERR_MISSING_ARGS", 'The "actual" and "expected" arguments must be specified');
    const [actual, expected, message] = args;
    if (!holds(actual, expected)) fail({ actual, expected, operator }, message);
  };
  const not = holds => (a, b) => !holds(a, b);
  const alike = (a, b) => a == b || Object.is(a, b);
  const mismatch = (pattern, text) => `The input did not match the regular expression ${inspect(pattern)}. Input:\n\n${inspect(text)}\n`;

  const matching = (operator, wanted) => (text, pattern, message) => {
    if (!(pattern instanceof RegExp)) throw wrongType("regexp", "an instance of RegExp", pattern);
    if (typeof text === "string" && pattern.test(text) === wanted) return;
    let words = wanted ? mismatch(pattern, text) : mismatch(pattern, text).replace("did not", "was expected to not");
    if (typeof text !== "string") words = wrongType("string", "of type string", text).message;
    fail({ actual: text, expected: pattern, operator }, message, words);
  };

  // Says how what was thrown falls short of what was expected, or gives undefined.
  function shortfall(error, expected) {
    if (expected instanceof RegExp) return expected.test(String(error)) ? undefined : mismatch(expected, String(error));
    if (typeof expected === "function") {
      if (expected.prototype && error instanceof expected) return undefined;
      if (expected === Error || Error.isPrototypeOf(expected)) {
        const got = error instanceof Error ? `"${error.constructor.name}"\n\nError message:\n\n${error.message}` : `"${inspect(error)}"`;
        return `The error is expected to be an instance of "${expected.name}". Received ${got}`;
      }
      const verdict = expected.call({}, error);
      return verdict === true ? undefined : `The validation function is expected to return "true". Received ${inspect(verdict)}\n\nCaught error:\n\n${error}`;
    }
    const keys = Object.keys(expected).concat(expected instanceof Error ? ["name", "message"] : []);
    const fits = key => (expected[key] instanceof RegExp && typeof error[key] === "string" ? expected[key].test(error[key]) : strictly(error[key], expected[key]));
    if (Object(error) === error && keys.every(key => key in error && fits(key))) return undefined;
    class Comparison {}
    const pick = source => Object.assign(new Comparison(), Object.fromEntries(keys.filter(key => key in Object(source)).map(key => [key, source[key]])));
    return difference(pick(error), pick(expected), "Expected values to be strictly deep-equal:");
  }

  const ending = message => (message ? `: ${message}` : ".");

  function expectError(operator, noun, error, expected, message) {
    if (typeof expected === "string") [expected, message] = [undefined, expected];
    if (error === NOTHING) fail({ expected, operator }, `Missing expected ${noun}${expected?.name ? ` (${expected.name})` : ""}${ending(message)}`);
    const words = expected && shortfall(error, expected);
    if (words) fail({ actual: error, expected, operator }, message, words);
  }

  function expectNoError(operator, noun, error, expected, message) {
    if (error === NOTHING) return;
    if (typeof expected === "string") [expected, message] = [undefined, expected];
    if (expected && shortfall(error, expected)) throw error;
    fail({ actual: error, expected, operator }, `Got unwanted ${noun}${ending(message)}\nActual message: "${error?.message}"`);
  }

  function thrownBy(work) {
    checkType(work, "fn", "function");
    try {
      work();
    } catch (error) {
      return error;
    }
    return NOTHING;
  }

  async function rejectionOf(work) {
    const promise = typeof work === "function" ? work() : work;
    if (typeof promise?.then !== "function") throw wrongType("promiseFn", "of type function or an instance of Promise", promise);
    return promise.then(() => NOTHING, error => error);
  }

  const members = {
    AssertionError,
    ok,
    fail: message => fail({ operator: "fail" }, message, "Failed"),
    equal: comparison("==", alike),
    notEqual: comparison("!=", not(alike)),
    strictEqual: comparison("strictEqual", Object.is),
    notStrictEqual: comparison("notStrictEqual", not(Object.is)),
    deepEqual: comparison("deepEqual", loosely),
    notDeepEqual: comparison("notDeepEqual", not(loosely)),
    deepStrictEqual: comparison("deepStrictEqual", strictly),
    notDeepStrictEqual: comparison("notDeepStrictEqual", not(strictly)),
    partialDeepStrictEqual: comparison("partialDeepStrictEqual", partly),
    match: matching("match", true),
    doesNotMatch: matching("doesNotMatch", false),
    throws: (work, ...rest) => expectError("throws", "exception", thrownBy(work), ...rest),
    doesNotThrow: (work, ...rest) => expectNoError("doesNotThrow", "exception", thrownBy(work), ...rest),
    rejects: async (work, ...rest) => expectError("rejects", "rejection", await rejectionOf(work), ...rest),
    doesNotReject: async (work, ...rest) => expectNoError("doesNotReject", "rejection", await rejectionOf(work), ...rest),
    ifError(value) {
      if (value === null || value === undefined) return;
      const text = typeof value.message === "string" ? value.message || value.constructor.name : inspect(value);
      fail({ actual: value, expected: null, operator: "ifError" }, `ifError got unwanted exception: ${text}`);
    },
  };

  const strict = Object.assign((...args) => ok(...args), members, {
    equal: members.strictEqual,
    notEqual: members.notStrictEqual,
    deepEqual: members.deepStrictEqual,
    notDeepEqual: members.notDeepStrictEqual,
  });
  strict.strict = strict;
  return lacking(Object.assign(ok, members, { strict }), "assert", "Assert");
})
