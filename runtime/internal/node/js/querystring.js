// The querystring module.
(function (load, native) {
  const escape = value => encodeURIComponent(value);
  const unescape = value => native.percentDecode(String(value));

  function asText(value) {
    const printable = ["string", "boolean", "bigint"].includes(typeof value) || Number.isFinite(value);
    return printable ? String(value) : "";
  }

  function stringify(object, separator, equals, options) {
    if (typeof object !== "object" || object === null) return "";
    const encode = options?.encodeURIComponent ?? escape;
    return Object.entries(object)
      .flatMap(([key, values]) => [values].flat().map(value => encode(key) + (equals || "=") + encode(asText(value))))
      .join(separator || "&");
  }

  function parse(query, separator, equals, options) {
    const fields = Object.create(null);
    if (typeof query !== "string") return fields;
    const custom = options?.decodeURIComponent;
    const decode = text => (custom ? custom(text.replaceAll("+", "%20")) : unescape(text.replaceAll("+", " ")));
    const maxKeys = options?.maxKeys ?? 1000;
    equals ||= "=";
    for (const pair of query.split(separator || "&", maxKeys > 0 && maxKeys < Infinity ? maxKeys : undefined)) {
      if (pair === "") continue;
      const [name, ...rest] = pair.split(equals);
      const [key, value] = [decode(name), decode(rest.join(equals))];
      if (Array.isArray(fields[key])) fields[key].push(value);
      else fields[key] = key in fields ? [fields[key], value] : value;
    }
    return fields;
  }

  return { parse, stringify, escape, unescape, decode: parse, encode: stringify };
})
