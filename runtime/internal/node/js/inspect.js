// util.inspect.
(function (load, native) {
  const { kind, tagOf, boxes, unbox, isEnumerable, enumerableKeys, isIndex, withoutIndexes, bytesOf } = load("types");
  const { withoutColors, plural, quote, number, enclose } = load("layout");
  const custom = Symbol.for("nodejs.util.inspect.custom");

  const defaultOptions = {
    showHidden: false, depth: 2, colors: false, customInspect: true, showProxy: false, maxArrayLength: 100,
    maxStringLength: 10000, breakLength: 80, compact: 3, sorted: false, getters: false, numericSeparator: false,
  };
  const colors = {
    reset: [0, 0], bold: [1, 22], dim: [2, 22], italic: [3, 23], underline: [4, 24], inverse: [7, 27], strikethrough: [9, 29],
    gray: [90, 39], grey: [90, 39],
  };
  ["black", "red", "green", "yellow", "blue", "magenta", "cyan", "white"].forEach((name, i) => {
    const background = `bg${name[0].toUpperCase()}${name.slice(1)}`;
    Object.assign(colors, { [name]: [30 + i, 39], [`${name}Bright`]: [90 + i, 39], [background]: [40 + i, 49], [`${background}Bright`]: [100 + i, 49] });
  });
  const styles = {
    special: "cyan", number: "yellow", bigint: "yellow", boolean: "yellow", undefined: "grey", null: "bold",
    string: "green", symbol: "green", date: "magenta", regexp: "red",
  };

  function inspect(value, options, depth, colored) {
    const given = typeof options === "object" ? options : { showHidden: options, depth, colors: colored };
    const chosen = { ...defaultOptions };
    for (const [name, option] of Object.entries(given ?? {})) {
      if (option !== undefined || name === "depth" && given === options) chosen[name] = option;
    }
    chosen.stylize = (text, style) => {
      const codes = chosen.colors && colors[styles[style]];
      return codes ? `\x1b[${codes[0]}m${text}\x1b[${codes[1]}m` : text;
    };
    const state = { ...chosen, options: chosen, indent: 0, level: 0, ancestors: [], references: new Map() };
    for (const limit of ["depth", "maxArrayLength", "maxStringLength"]) state[limit] ??= Infinity;
    return show(state, value, 0);
  }
  Object.assign(inspect, { custom, defaultOptions, colors, styles });

  function showString(state, value) {
    const cut = value.length - state.maxStringLength;
    const text = value.slice(0, state.maxStringLength);
    const long = state.compact !== true && text.length > 16 && text.length > state.breakLength - state.indent - 4;
    const lines = long ? text.match(/[^\n]*\n|[^\n]+/g) : [text];
    return lines.map(line => state.stylize(quote(line), "string")).join(` +\n${" ".repeat(state.indent + 2)}`) +
      (cut > 0 ? `... ${plural(cut, "more character")}` : "");
  }

  function show(state, value, level) {
    const type = value === null ? "null" : typeof value;
    if (type === "string") return showString(state, value);
    if (type === "number" || type === "bigint") return state.stylize(number(value, state.numericSeparator), type);
    if (type !== "object" && type !== "function") return state.stylize(String(value), type);

    if (state.customInspect && typeof value[custom] === "function" && value[custom] !== inspect && value.constructor?.prototype !== value) {
      const stand = value[custom](state.depth - level, { ...state.options }, inspect);
      if (typeof stand !== "object" || stand === null) return String(stand).replaceAll("\n", `\n${" ".repeat(state.indent)}`);
      if (stand !== value) return show(state, stand, level);
    }
    if (kind(value) === "Proxy") return `Proxy(${show(state, native.proxyTarget(value), level)})`;
    if (state.ancestors.includes(value)) {
      if (!state.references.has(value)) state.references.set(value, state.references.size + 1);
      return state.stylize(`[Circular *${state.references.get(value)}]`, "special");
    }
    return showObject(state, value, level);
  }

  function showNested(state, value, level, indent = 2) {
    state.indent += indent;
    const text = show(state, value, level);
    state.indent -= indent;
    return text;
  }

  // The name of the nearest class that the value is an instance of, or null.
  function className(state, value) {
    for (let object = value; object !== null; object = Object.getPrototypeOf(object)) {
      const Class = Object.getOwnPropertyDescriptor(object, "constructor")?.value;
      if (typeof Class === "function" && Class.name && Class.prototype && value instanceof Class) return String(Class.name);
    }
    const parent = Object.getPrototypeOf(value);
    return parent === null ? null : `Object <${inspect(parent, { ...state.options, customInspect: false, depth: -1 })}>`;
  }

  function showObject(state, value, level) {
    const name = className(state, value);
    const ownTag = value[Symbol.toStringTag];
    const tag = typeof ownTag === "string" && ownTag !== "" && !name?.includes(ownTag) && !isEnumerable(value, Symbol.toStringTag) ? ` [${ownTag}]` : "";
    const title = (usual, size = "") => (name === null ? `[${usual}${size}: null prototype]` : name + size) + tag;
    const keys = state.showHidden ? Reflect.ownKeys(value) : enumerableKeys(value);
    const shape = { base: "", open: "{", close: "}", keys, items: undefined, list: undefined, ...shapeOf(state, value, { name, tag, title, keys }) };

    if (!shape.items && shape.keys.length === 0) return shape.base ? state.stylize(shape.base, shape.style) : shape.open + shape.close;
    if (level > state.depth) {
      const short = title(Array.isArray(value) ? "Array" : "Object");
      return state.stylize(name === null ? short : `[${short}]`, "special");
    }
    state.ancestors.push(value);
    state.level = level;
    const items = shape.items?.(level + 1) ?? [];
    const fields = shape.keys.map(key => showField(state, value, key, level + 1, shape.list));
    state.ancestors.pop();

    let entries = items.concat(fields);
    if (state.sorted) {
      const compare = state.sorted === true ? undefined : state.sorted;
      entries = shape.list ? items.concat(fields.sort(compare)) : entries.sort(compare);
    }
    if (state.references.has(value)) {
      const mark = state.stylize(`<ref *${state.references.get(value)}>`, "special");
      if (state.compact === true) shape.open = `${mark} ${shape.open}`;
      else shape.base = shape.base ? `${mark} ${shape.base}` : mark;
    }
    return enclose(state, shape, entries, state.level - level);
  }

  // How a kind of object differs from a plain one: what stands before the brace, and what before the fields.
  function shapeOf(state, value, { name, tag, title, keys }) {
    const sort = kind(value);
    const subclass = name === sort && !tag ? "" : `${title(sort)} `;
    switch (sort) {
      case "Arguments":
        return { open: "[Arguments] {" };
      case "Array":
      case "TypedArray": {
        const plain = sort === "Array" && !subclass;
        const open = plain ? "[" : `${title("Array", `(${value.length})`)} [`;
        return { open, close: "]", keys: withoutIndexes(keys), list: value, items: value.length > 0 ? level => showElements(state, value, keys, level) : undefined };
      }
      case "Set":
      case "Map": {
        const members = Array.from(sort === "Set" ? Set.prototype.values.call(value) : Map.prototype.entries.call(value));
        const showMember = (member, level) => (sort === "Set" ? [member] : member).map(part => showNested(state, part, level)).join(" => ");
        const items = level => limited(state, members, member => showMember(member, level));
        return { open: `${title(sort, `(${members.length})`)} {`, items: members.length > 0 ? items : undefined };
      }
      case "WeakMap":
      case "WeakSet":
        return { open: `${title(sort)} {`, items: () => [state.stylize("<items unknown>", "special")] };
      case "Promise":
        return { open: `${title(sort)} {`, items: level => [showOutcome(state, value, level)] };
      case "ArrayBuffer":
        return { open: `${title(sort)} {`, items: level => [showContents(state, value), `[byteLength]: ${show(state, value.byteLength, level)}`] };
      case "DataView":
        return { open: `${title(sort)} {`, items: level => ["byteLength", "byteOffset", "buffer"].map(key => `[${key}]: ${showNested(state, value[key], level)}`) };
      case "RegExp":
        return { base: subclass + RegExp.prototype.toString.call(value), style: "regexp" };
      case "Date":
        return { base: subclass + (Number.isNaN(Date.prototype.getTime.call(value)) ? "Invalid Date" : Date.prototype.toISOString.call(value)), style: "date" };
    }
    if (boxes.includes(sort)) {
      const inner = withoutColors(show(state, unbox(value, sort), 0));
      return { base: `[${sort}${name === sort ? "" : ` (${name})`}: ${inner}]${tag}`, style: sort.toLowerCase(), keys: withoutIndexes(keys) };
    }
    if (typeof value === "function") return { base: showFunction(value), style: "special" };
    if (sort === "Error" || value instanceof Error) return errorShape(state, value, name, keys);
    if (/^(Map|Set) Iterator$/.test(tagOf(value))) {
      // Reading an iterator would use it up.
      return { open: `[${tagOf(value)}] {`, items: () => [state.stylize("<items unknown>", "special")] };
    }
    const shownTitle = name === "Iterator" && tag ? `Object${tag}` : title("Object");
    return name === "Object" && !tag ? {} : { open: `${shownTitle} {` };
  }

  function limited(state, members, showMember) {
    const entries = members.slice(0, Math.max(0, state.maxArrayLength)).map(showMember);
    if (entries.length < members.length) entries.push(`... ${plural(members.length - entries.length, "more item")}`);
    return entries;
  }

  function showElements(state, list, keys, level) {
    const entries = [];
    let next = 0;
    // The keys skip the holes, which may be far too many to visit.
    for (let k = 0; next < list.length && entries.length < state.maxArrayLength; ) {
      const index = isIndex(keys[k]) ? Number(keys[k]) : list.length;
      if (index > next) {
        entries.push(state.stylize(`<${plural(index - next, "empty item")}>`, "undefined"));
        next = index;
      } else {
        entries.push(showProperty(state, list, Object.getOwnPropertyDescriptor(list, index), level, 2));
        next++;
        k++;
      }
    }
    if (next < list.length) entries.push(`... ${plural(list.length - next, "more item")}`);
    return entries;
  }

  function showProperty(state, object, { value, get, set }, level, indent) {
    if (!get && !set) return showNested(state, value, level, indent);
    const label = [get && "Getter", set && "Setter"].filter(Boolean).join("/");
    if (!get || ![true, set ? "set" : "get"].includes(state.getters)) return state.stylize(`[${label}]`, "special");
    const got = get.call(object);
    const text = showNested(state, got, level);
    return typeof got === "object" && got !== null ? `[${label}] ${text}` : `[${label}: ${text}]`;
  }

  function showField(state, object, key, level, inList) {
    const property = Object.getOwnPropertyDescriptor(object, key) ?? { value: object[key], enumerable: true };
    let label;
    if (typeof key === "symbol") label = state.stylize(String(key), "symbol");
    else if (key === "__proto__") label = "['__proto__']";
    else label = /^[a-zA-Z_][a-zA-Z_0-9]*$/.test(key) ? key : state.stylize(quote(key), "string");
    const tight = state.compact === true && !inList;
    const text = showProperty(state, object, property, level, tight ? 3 : 2);
    const gap = tight && withoutColors(text).length > state.breakLength ? `\n${" ".repeat(state.indent + 3)}` : " ";
    return `${property.enumerable ? label : `[${label}]`}:${gap}${text}`;
  }

  function showOutcome(state, promise, level) {
    const outcome = native.promiseState(promise);
    if (!outcome) return state.stylize("<pending>", "special");
    const [rejected, value] = outcome;
    return (rejected ? `${state.stylize("<rejected>", "special")} ` : "") + showNested(state, value, level);
  }

  function showContents(state, buffer) {
    const shown = Array.from(bytesOf(buffer).subarray(0, state.maxArrayLength), byte => byte.toString(16).padStart(2, "0"));
    const more = buffer.byteLength - shown.length;
    return `${state.stylize("[Uint8Contents]", "special")}: <${shown.join(" ")}${more > 0 ? ` ... ${plural(more, "more byte")}` : ""}>`;
  }

  function showFunction(value) {
    if (/^class\b/.test(Function.prototype.toString.call(value))) {
      const parent = Object.getPrototypeOf(value)?.name;
      return `[class ${(Object.hasOwn(value, "name") && value.name) || "(anonymous)"}${parent ? ` extends ${parent}` : ""}]`;
    }
    return `[${tagOf(value)}${value.name ? `: ${String(value.name)}` : " (anonymous)"}]`;
  }

  // The frames of a stack are left out: they are positions in prepared code, not in the program's text.
  function errorShape(state, error, name, keys) {
    const stack = typeof error.stack === "string" ? error.stack : "";
    const framed = /\n\s+at /.test(stack);
    let base = stack === "" || framed ? Error.prototype.toString.call(error) : stack;
    const shownName = String(error.name);
    if (name?.endsWith("Error") && shownName.endsWith("Error") && base.startsWith(shownName) && !shownName.includes(name)) {
      base = (name.includes(shownName) ? name : `${name} [${shownName}]`) + base.slice(shownName.length);
    }
    const repeats = key => ["name", "message", "stack"].includes(key) && (key === "stack" || base.includes(error[key]));
    const hidden = ["cause", "errors"].filter(key => Object.hasOwn(error, key) && !keys.includes(key));
    return {
      base: (framed ? base : `[${base}]`).replaceAll("\n", `\n${" ".repeat(state.indent)}`),
      keys: keys.filter(key => !repeats(key)).concat(hidden),
    };
  }

  return { inspect };
})
