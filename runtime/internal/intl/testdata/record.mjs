// Writes what Node answers to questions.js, one line each: `TZ=America/New_York node record.mjs [scale]`.
// Use Node 26. Commit the answers of scale 1; a larger scale asks more, and the test follows it.
import { readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

const here = name => new URL(name, import.meta.url);
const scale = Number(process.argv[2] ?? 1);
const lines = [scale];
const ask = (0, eval)(readFileSync(here("questions.js"), "utf8"));
ask(scale, (topic, question, answer) => lines.push(answer));
writeFileSync(here("answers.txt.gz"), gzipSync(lines.join("\n"), { level: 9 }));
console.log(`${lines.length - 1} answers`);
