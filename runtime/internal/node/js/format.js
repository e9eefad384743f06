// util.format and console.table.
(function (load) {
  const { inspect } = load("inspect");
  const { width, number } = load("layout");
  const { kind, tagOf } = load("types");

  // Whether the program gave the object a way to become a string.
  function hasOwnText(value) {
    if (ArrayBuffer.isView(value)) return false;
    const written = method => typeof method === "function" && !Function.prototype.toString.call(method).includes("[native code]");
    return kind(value) !== "Date" && (written(value.toString) || written(value[Symbol.toPrimitive]));
  }

  function asJSON(value) {
    try {
      return JSON.stringify(value);
    } catch (error) {
      if (/circular/i.test(error.message)) return "[Circular]";
      throw error;
    }
  }

  function convert(letter, value, options) {
    const numeric = parse => number(typeof value === "symbol" ? NaN : parse(value), options?.numericSeparator);
    switch (letter) {
      case "s":
        if (typeof value === "number" || typeof value === "bigint") return numeric(same => same);
        if (typeof value !== "object" || value === null || hasOwnText(value)) return String(value);
        return inspect(value, { ...options, depth: 0, colors: false, compact: 3 });
      case "d":
        return numeric(each => (typeof each === "bigint" ? each : Number(each)));
      case "i":
        return numeric(each => (typeof each === "bigint" ? each : parseInt(each)));
      case "f":
        return numeric(parseFloat);
      case "j":
        return asJSON(value);
      case "o":
        return inspect(value, { ...options, showHidden: true, depth: 4 });
      case "O":
        return inspect(value, options);
      default:
        return ""; // %c takes a style, which text cannot show
    }
  }

  function formatWithOptions(options, ...values) {
    if (typeof values[0] === "string" && values.length > 1) {
      const template = values.shift();
      const filled = template.replace(/%([sdifjoOc%])/g, (specifier, letter) => {
        if (letter === "%") return "%";
        return values.length > 0 ? convert(letter, values.shift(), options) : specifier;
      });
      values.unshift(filled);
    }
    return values.map(value => (typeof value === "string" ? value : inspect(value, options))).join(" ");
  }

  const format = (...values) => formatWithOptions(undefined, ...values);

  function cell(value) {
    const large = typeof value === "object" && value !== null && !Array.isArray(value) && Object.keys(value).length > 2;
    return inspect(value, { depth: large ? -1 : 0, maxArrayLength: 3, breakLength: Infinity });
  }

  // Each column is its heading followed by its cells, which may have holes.
  function draw(columns) {
    const widths = columns.map(column => column.reduce((most, text) => Math.max(most, width(text)), 0));
    const rule = (left, middle, right) => left + widths.map(each => "─".repeat(each + 2)).join(middle) + right;
    const [heading, ...rows] = columns[0].map((_, row) => {
      const cells = columns.map((column, i) => (column[row] ?? "") + " ".repeat(widths[i] - width(column[row] ?? "")));
      return `│ ${cells.join(" │ ")} │`;
    });
    return [rule("┌", "┬", "┐"), heading, rule("├", "┼", "┤"), ...rows, rule("└", "┴", "┘")].join("\n");
  }

  function table(data, only) {
    if (typeof data !== "object" || data === null) return format(data);
    if (only !== undefined && !Array.isArray(only)) throw load("errors").wrongType("properties", "an instance of Array", only);
    if (/^(Map|Set)( Iterator)?$/.test(tagOf(data))) {
      const members = [...data];
      const index = ["(iteration index)", ...members.map((_, i) => String(i))];
      if (kind(data) !== "Map") return draw([index, ["Values", ...members.map(cell)]]);
      return draw([index, ["Key", ...members.map(([key]) => cell(key))], ["Values", ...members.map(([, value]) => cell(value))]]);
    }
    const labels = Object.keys(data);
    const columns = Object.create(null);
    const primitives = ["Values"];
    labels.forEach((label, i) => {
      const item = data[label];
      const primitive = Object(item) !== item;
      if (primitive && !only) primitives[i + 1] = cell(item);
      for (const key of only ?? (primitive ? [] : Object.keys(item))) {
        columns[key] ??= [String(key)];
        if (!primitive && Object.hasOwn(item, key)) columns[key][i + 1] = cell(item[key]);
      }
    });
    return draw([["(index)", ...labels], ...Object.values(columns), ...(primitives.length > 1 ? [primitives] : [])]);
  }

  return { format, formatWithOptions, table };
})
