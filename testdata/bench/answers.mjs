// Writes answers.json: what V8 gives for each program. The Go tests and benchmarks hold their runs against it.
import { globSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { tools } from "./tools.mjs";

const AsyncFunction = (async () => {}).constructor;
const copying = Object.fromEntries(Object.entries(tools).map(([name, tool]) => [name, async args => structuredClone(await tool(args))]));
const lines = [];
for (const file of globSync(join(import.meta.dirname, "*/*.js")).sort()) {
  const answer = await new AsyncFunction("tools", readFileSync(file, "utf8"))(copying);
  lines.push(`${JSON.stringify(basename(file, ".js"))}: ${JSON.stringify(answer)}`);
}
writeFileSync(join(import.meta.dirname, "answers.json"), `{\n${lines.join(",\n")}\n}\n`);
