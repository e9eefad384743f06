// Runs case files in Node, against the tools of shop.mjs, and compares each "value:" line with what Node returns.
//   node values.mjs FILE…           reports the lines that differ, and fails if there are any
//   node values.mjs --write FILE…   puts Node's values in
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";

const { values: { write }, positionals: files } = parseArgs({ options: { write: { type: "boolean" } }, allowPositionals: true });
const folder = mkdtempSync(join(tmpdir(), "values-"));
process.env.TZ = "UTC";
globalThis.require = createRequire(import.meta.url);
let runs = 0;

// What a program gets from a tool's MCP result.
function unwrap({ content, structuredContent, isError }) {
  const text = content.map(block => block.text).join("\n");
  if (isError) throw new Error(text);
  if (structuredContent) return structuredClone(structuredContent);
  try {
    return /^[[{]/.test(text) ? JSON.parse(text) : text;
  } catch {
    return text;
  }
}

async function run(program) {
  // A query makes a fresh copy of the module, and so of the shop's notes.
  const { tools } = await import(`../interop/shop.mjs?${++runs}`);
  const caller = tool => async (args = {}) => unwrap(await tool.call(JSON.parse(JSON.stringify(args))));
  globalThis.tools = { shop: Object.fromEntries(Object.entries(tools).map(([name, tool]) => [name, caller(tool)])) };
  const [, imports, body] = program.match(/^((?:import .*\n)*)([^]*)$/);
  const file = join(folder, `${runs}.mts`);
  writeFileSync(file, `${imports}export default async () => {\n${body}\n};`);
  const { default: main } = await import(pathToFileURL(file));
  return JSON.stringify(await main());
}

for (const file of files) {
  const [preamble, ...cases] = readFileSync(file, "utf8").split(/^(?==== )/m);
  for (const [i, text] of cases.entries()) {
    const end = text.indexOf("\n\n");
    const stored = text.slice(0, end).match(/\nvalue: ?([^\n]*)/);
    if (!stored) continue;
    const name = `${file}: ${text.slice(4, text.indexOf("\n"))}`;
    const value = await run(text.slice(end + 2)).catch(cause => Promise.reject(new Error(name, { cause })));
    cases[i] = text.replace(stored[0], () => `\nvalue: ${value}`);
    if (write || value === stored[1]) continue;
    console.error(`${name}\n  stored: ${stored[1]}\n  Node:   ${value}`);
    process.exitCode = 1;
  }
  if (write) writeFileSync(file, [preamble, ...cases].join(""));
}
rmSync(folder, { recursive: true });
