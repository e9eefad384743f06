// AssertionError, and the words for each kind of failed assertion.
(function (load) {
  const inspect = (value, options) => load("inspect").inspect(value, options);
  const spelledOut = value => inspect(value, { compact: false, customInspect: false, depth: 1000, maxArrayLength: Infinity, sorted: true, getters: true });
  const isObject = value => Object(value) === value;
  const clipped = (text, limit) => (text.length > limit ? `${text.slice(0, limit - 3)}...` : text);
  const MAX_DIFF_CELLS = 250_000;
  const CONTEXT_LINES = 5;

  // Marks each line as in both texts, only in the actual one (+) or only in the expected one (-).
  function markLines(actual, expected) {
    const bare = lines => lines.map(line => line.replace(/,$/, ""));
    const [a, b] = [bare(actual), bare(expected)];
    let start = 0;
    let end = 0;
    while (start < a.length && a[start] === b[start]) start++;
    while (start + end < Math.min(a.length, b.length) && a.at(-1 - end) === b.at(-1 - end)) end++;
    const [aEnd, bEnd] = [a.length - end, b.length - end];

    // common[i][j] counts the lines that a from i and b from j share. Long texts go without, and differ as a block.
    const common = [];
    if ((aEnd - start) * (bEnd - start) <= MAX_DIFF_CELLS) {
      for (let i = aEnd; i >= start; i--) {
        common[i - start] = new Uint32Array(bEnd - start + 1);
        for (let j = bEnd - 1; i < aEnd && j >= start; j--) {
          common[i - start][j - start] = a[i] === b[j] ? shared(i + 1, j + 1) + 1 : Math.max(shared(i + 1, j), shared(i, j + 1));
        }
      }
    }
    function shared(i, j) {
      return common[i - start]?.[j - start] ?? 0;
    }

    const marked = [];
    for (let i = 0, j = 0; i < a.length || j < b.length; ) {
      if (a[i] === b[j] && (i < aEnd) === (j < bEnd)) {
        marked.push(`  ${actual[i].endsWith(",") ? actual[i] : expected[j]}`);
        i++;
        j++;
      } else if (i < aEnd && (j >= bEnd || shared(i + 1, j) >= shared(i, j + 1))) {
        marked.push(`+ ${actual[i++]}`);
      } else {
        marked.push(`- ${expected[j++]}`);
      }
    }
    return marked;
  }

  // Keeps the first lines and the last of each long stretch without a difference.
  function abridge(marked) {
    const kept = [];
    let run = [];
    function flush(atEnd) {
      if (run.length <= CONTEXT_LINES + (atEnd ? 0 : 2)) kept.push(...run);
      else kept.push(...run.slice(0, CONTEXT_LINES), ...(atEnd ? [] : ["...", run.at(-1)]));
      run = [];
    }
    for (const line of marked) {
      if (line[0] === " ") {
        run.push(line);
      } else {
        flush(false);
        kept.push(line);
      }
    }
    flush(true);
    return kept;
  }

  function difference(actual, expected, heading, custom) {
    const [a, b] = [spelledOut(actual), spelledOut(expected)];
    const [aLines, bLines] = [a.split("\n"), b.split("\n")];
    const oneLine = aLines.length === 1 && bLines.length === 1 && (!isObject(actual) || !isObject(expected));
    const quotes = 2 * [actual, expected].filter(value => typeof value === "string").length;
    if (oneLine && a.length + b.length - quotes <= 12) return `${custom || heading}\n\n${a} !== ${b}\n`;
    if (!oneLine && a === b) return `${custom || "Values have same structure but are not reference-equal:"}\n\n${a}\n`;

    const lines = oneLine ? [`+ ${a}`, `- ${b}`] : abridge(markLines(aLines, bLines));
    if (oneLine && a.length + b.length <= 80) {
      const at = a.split("").findIndex((c, i) => c !== b[i]);
      if (at >= 3) lines.push(`${" ".repeat(at + 2)}^`);
    }
    return `${custom || heading}\n+ actual - expected${lines.includes("...") ? "\n... Skipped lines" : ""}\n\n${lines.join("\n")}\n`;
  }

  function describe({ actual, expected, operator, message }) {
    const heading = {
      strictEqual: isObject(actual) && isObject(expected) ? 'Expected "actual" to be reference-equal to "expected":' : "Expected values to be strictly equal:",
      deepStrictEqual: "Expected values to be strictly deep-equal:",
      partialDeepStrictEqual: "Expected values to be partially and strictly deep-equal:",
    }[operator];
    if (heading) return difference(actual, expected, heading, message);
    if (message !== undefined && message !== null) return String(message);

    const [a, b] = [spelledOut(actual), spelledOut(expected)];
    const followedByValue = words => (a.includes("\n") ? `${words}\n\n${a}\n` : words + (a.length > 5 ? "\n\n" : " ") + a);
    switch (operator) {
      case "notStrictEqual":
        return followedByValue(isObject(actual) ? 'Expected "actual" not to be reference-equal to "expected":' : 'Expected "actual" to be strictly unequal to:');
      case "notDeepStrictEqual":
        return followedByValue('Expected "actual" not to be strictly deep-equal to:');
      case "notDeepEqual":
        return `Expected "actual" not to be loosely deep-equal to:\n\n${clipped(a, 1024)}`;
      case "deepEqual":
        return `Expected values to be loosely deep-equal:\n\n${clipped(a, 512)}\n\nshould loosely deep-equal\n\n${clipped(b, 512)}`;
      default:
        return `${clipped(a, 512)} ${operator} ${clipped(b, 512)}`;
    }
  }

  class AssertionError extends Error {
    constructor(options) {
      super(describe(options));
      const { actual, expected, operator, message } = options;
      Object.defineProperty(this, "name", { value: "AssertionError", writable: true, configurable: true });
      Object.assign(this, { generatedMessage: !message, code: "ERR_ASSERTION", actual, expected, operator });
    }
    toString() {
      return `${this.name} [${this.code}]: ${this.message}`;
    }
  }

  return { AssertionError, inspect, difference };
})
