// How util.inspect breaks lines, and how it writes strings and numbers.
(function (load, native) {
  const withoutColors = text => (text.includes("\x1b") ? text.replace(/\x1b\[\d\d?m/g, "") : text);
  const width = text => native.width(withoutColors(text));
  const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
  const ESCAPES = { "\b": "\\b", "\t": "\\t", "\n": "\\n", "\f": "\\f", "\r": "\\r", "\\": "\\\\", "'": "\\'" };

  function quote(text) {
    const mark = ["'", '"', "`"].find(each => !text.includes(each) && !(each === "`" && text.includes("${"))) ?? "'";
    let escaped = text.replace(/[\x00-\x1f\x7f-\x9f\\']/g, c => {
      if (c === "'" && mark !== "'") return c;
      return ESCAPES[c] ?? `\\x${c.charCodeAt(0).toString(16).toUpperCase().padStart(2, "0")}`;
    });
    if (!escaped.isWellFormed()) escaped = Array.from(escaped, c => (c.isWellFormed() ? c : `\\u${c.charCodeAt(0).toString(16)}`)).join("");
    return mark + escaped + mark;
  }

  function number(value, separate) {
    const text = Object.is(value, -0) ? "-0" : String(value);
    const suffix = typeof value === "bigint" ? "n" : "";
    if (!separate || /[a-z]/i.test(text)) return text + suffix;
    const [whole, fraction] = text.split(".");
    return whole.replace(/\B(?=(\d{3})+$)/g, "_") + (fraction ? `.${fraction.replace(/\d{3}(?!$)/g, "$&_")}` : "") + suffix;
  }

  // Sets the short entries of a long array out in columns, about as many wide as high.
  // "values" tells whether they are all numbers, which line up on the right.
  function inColumns(state, entries, values) {
    const count = entries.length > state.maxArrayLength ? entries.length - 1 : entries.length;
    const widths = entries.slice(0, count).map(width);
    const total = widths.reduce((sum, each) => sum + each + 2, 0);
    const widest = widths.reduce((a, b) => Math.max(a, b), 0) + 2;
    const alike = total / widest > 5 || widest <= 8;
    if (widest * 3 + state.indent >= state.breakLength || !alike) return entries;

    // A character is about 2.5 times as high as it is wide. Uneven entries earn more columns.
    const cell = Math.max(widest - 3 - Math.sqrt(widest - total / entries.length), 1);
    const columns = Math.min(Math.round(Math.sqrt(2.5 * cell * count) / cell), Math.floor((state.breakLength - state.indent) / widest), state.compact * 4, 15);
    if (columns <= 1) return entries;

    const columnWidths = new Array(columns).fill(0);
    widths.forEach((each, i) => (columnWidths[i % columns] = Math.max(columnWidths[i % columns], each)));
    const numeric = entries.every((_, i) => typeof values[i] === "number" || typeof values[i] === "bigint");
    const rows = [];
    for (let start = 0; start < count; start += columns) {
      const row = entries.slice(start, Math.min(start + columns, count));
      rows.push(row.map((entry, i) => {
        const padding = " ".repeat(columnWidths[i] - widths[start + i]);
        if (i === row.length - 1) return numeric ? padding + entry : entry;
        return numeric ? `${padding}${entry}, ` : `${entry}, ${padding}`;
      }).join(""));
    }
    return rows.concat(entries.slice(count));
  }

  function fits(state, entries, used, base) {
    const length = entries.reduce((sum, entry) => sum + (state.colors ? withoutColors(entry) : entry).length, 0);
    return length + entries.length + used <= state.breakLength && !base.includes("\n");
  }

  // Joins an object's entries between its braces. "height" is how many levels were shown below the last of them.
  function enclose(state, { base, open, close, list }, entries, height) {
    const margin = `\n${" ".repeat(state.indent)}`;
    if (state.compact === true) {
      const head = base ? `${open} ${base}` : open;
      if (fits(state, entries, 0, base) && 2 * entries.length <= state.breakLength) return `${head} ${entries.join(", ")} ${close}`;
      return `${head}${head.length === 1 ? " " : `${margin}  `}${entries.join(`,${margin}  `)} ${close}`;
    }
    const head = base ? `${base} ${open}` : open;
    let lines = entries;
    if (state.compact >= 1) {
      if (list && entries.length > 6) lines = inColumns(state, entries, list);
      const used = entries.length + state.indent + open.length + base.length + 10;
      if (height < state.compact && lines.length === entries.length && fits(state, lines, used, base)) {
        const line = lines.join(", ");
        if (!line.includes("\n")) return `${head} ${line} ${close}`;
      }
    }
    return `${head}${margin}  ${lines.join(`,${margin}  `)}${margin}${close}`;
  }

  return { width, withoutColors, plural, quote, number, enclose };
})
