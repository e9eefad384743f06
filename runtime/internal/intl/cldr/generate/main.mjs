// Writes ../data.bin. Run `npm install && npm run generate` here, with conda-forge's Node 26:
// collation tables come from the ICU library that it links.
import { writeFileSync } from "node:fs";
import { deflateRawSync } from "node:zlib";
import { entries } from "./cldr.mjs";
import { collationFiles, collations } from "./collation.mjs";
import { dataOf, everyLocale, ids, inNode, languages, parentOf } from "./locales.mjs";
import { sections } from "./sections.mjs";
import { sharedTables } from "./shared.mjs";

const files = new Map();

function addTable(name, table) {
  const lines = entries(table).filter(([, value]) => value !== undefined).map(([key, value]) => `${key}\t${value}\n`);
  if (lines.length > 0) files.set(name, Buffer.from(lines.sort().join("")));
}

for (const [section, build] of entries({ ...sections, collations })) {
  const tables = Object.fromEntries(ids.map(id => [id, build(id)]));
  for (const id of ids) {
    const own = tables[id];
    const inherited = tables[parentOf(id)] ?? {};
    const changed = Object.keys({ ...inherited, ...own }).filter(key => own[key] !== inherited[key]);
    addTable(`${section}/${id}`, Object.fromEntries(changed.map(key => [key, own[key] ?? ""])));
  }
}

const locales = {};
for (const [tag, id] of entries(dataOf)) locales[tag] = [id, new Intl.Locale(tag).maximize().region, parentOf(id)].join(" ");
addTable("locales", locales);
// These two know fewer locales by name than the others, though their data is the same.
for (const service of ["Collator", "PluralRules"]) {
  addTable(`tags/${service}`, Object.fromEntries(Object.keys(dataOf).map(tag => [tag, new Intl[service](tag).resolvedOptions().locale])));
}
const otherLanguages = everyLocale.filter(id => !id.includes("-") && !languages.includes(id) && inNode(id));
addTable("other-languages", Object.fromEntries(otherLanguages.map(language => [language, 1])));
for (const [name, table] of entries(sharedTables())) addTable(name, table);
for (const [name, content] of collationFiles) files.set(name, content);

// The index has a line "name offset" for each file. An empty line ends it, and DEFLATE streams follow.
let index = "";
let offset = 0;
const streams = [];
for (const [name, content] of files) {
  const stream = deflateRawSync(content, { level: 9 });
  index += `\n${name} ${offset}`;
  offset += stream.length;
  streams.push(stream);
}
writeFileSync(new URL("../data.bin", import.meta.url), Buffer.concat([Buffer.from(`${index}\n\n`), ...streams]));
console.log(`${Object.keys(dataOf).length} locales, ${files.size} files, ${index.length + offset} bytes`);
