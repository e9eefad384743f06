// Records Node's answers to each generator in this folder. Run it here with Node 26:
//
//   node record.mjs [SEED SCALE FOLDER]
//
// With arguments it records another, larger sample, for `go test -recorded FOLDER`.
import { readFileSync, writeFileSync } from "node:fs";
import { runInThisContext } from "node:vm";
import { gzipSync } from "node:zlib";

const [seed = 1, scale = 1, folder = "."] = process.argv.slice(2);
const load = name => runInThisContext(readFileSync(`${name}.js`, "utf8"));
const samples = [
  ["patterns", "UTC"],
  ["syntax", "UTC"],
  ["unicode", "UTC"],
  ["date_text", "America/New_York"],
  ["date_fields", "America/New_York"],
  ["date_fields", "Australia/Lord_Howe"],
  ["library", "UTC"],
  ["numbers", "UTC"],
  ["math", "UTC"],
];
for (const [name, zone] of samples) {
  process.env.TZ = zone;
  const answers = load("harness")(load(name), Number(seed), Number(scale));
  writeFileSync(`${folder}/${name}.${zone.split("/").at(-1)}.gz`, gzipSync(`${name} ${zone} ${seed} ${scale}\n${answers}`));
}
