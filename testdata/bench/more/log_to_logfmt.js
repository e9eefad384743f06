const ndjson = await tools.log({ lines: 4000 });
const quote = v => (/^[\w.-]+$/.test(String(v)) ? String(v) : JSON.stringify(v));
const toLogfmt = obj => Object.entries(obj).map(([k, v]) => `${k}=${quote(v)}`).join(" ");
const out = ndjson.split("\n").filter(l => l !== "").map((l, i) => toLogfmt({ seq: i + 1, service: "importer", ...JSON.parse(l) }));
return { lines: out.length, charsBefore: ndjson.length, charsAfter: out.join("\n").length, head: out.slice(0, 3), tail: out.slice(-2) };
