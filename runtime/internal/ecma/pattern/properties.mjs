// Writes properties.txt.gz, the Unicode properties that \p{…} can name. Run it with Node 26 in this folder:
//
//   npm install --prefix DIR regenerate-unicode-properties@10.2.2 \
//     unicode-match-property-value-ecmascript@2.2.1 unicode-property-aliases-ecmascript@2.2.0
//   NODE_PATH=DIR/node_modules node properties.mjs
//
// The data is Unicode 17.0 (© Unicode, Inc., Unicode License v3). A line has three fields between tabs: the
// property's names, the steps from one range boundary to the next in base 36, and the strings that it holds.
import { writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { gzipSync } from "node:zlib";

const require = createRequire(import.meta.url);
const valueAliases = require("unicode-match-property-value-ecmascript/data/mappings.js");
const propertyAliases = require("unicode-property-aliases-ecmascript");
const prefixes = { General_Category: "gc=", Script: "sc=", Script_Extensions: "scx=" };

function isKnownToNode(name) {
  try {
    return Boolean(new RegExp(`\\p{${name}}`, "v"));
  } catch {
    return false;
  }
}

const lines = [];
for (const [kind, values] of require("regenerate-unicode-properties")) {
  for (const value of values) {
    const aliases = [...(valueAliases.get(kind) ?? propertyAliases)].filter(([, name]) => name === value).map(([alias]) => alias);
    const names = [...new Set([value, ...aliases])].map(name => (prefixes[kind] ?? "") + name).filter(isKnownToNode);
    const { characters, strings = [] } = require(`regenerate-unicode-properties/${kind}/${value}.js`);
    const steps = characters.data.map((boundary, i, all) => (boundary - (all[i - 1] ?? 0)).toString(36));
    if (names.length > 0) lines.push([names, steps, strings].map(field => field.join(" ")).join("\t"));
  }
}
writeFileSync("properties.txt.gz", gzipSync(lines.join("\n"), { level: 9 }));
