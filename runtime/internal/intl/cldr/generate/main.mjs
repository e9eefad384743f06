// Writes ../data.bin. Run `npm install && npm run generate` here, with conda-forge's Node 26:
// collation tables come from the ICU library that it links.
import { writeFileSync } from "node:fs";
import { deflateRawSync } from "node:zlib";
import { entries, read, supplemental } from "./cldr.mjs";
import { collationFiles, collations } from "./collation.mjs";
import { sections } from "./sections.mjs";
import { sharedTables } from "./shared.mjs";

const languages = `ar bg bn ca cs da de el en es et fa fi fil fr he hi hr hu id it ja ko lt lv mr ms nb nl no
  pl pt ro ru sk sl sr sv sw ta te th tr uk ur vi zh`.split(/\s+/);

const everyLocale = read("core/availableLocales").availableLocales.full;
const defaultContent = read("core/defaultContent").defaultContent;
const parents = supplemental("parentLocales").parentLocales.parentLocale;
const inNode = tag => new Intl.NumberFormat(tag).resolvedOptions().locale === tag;
const wanted = tag => languages.includes(tag.split("-")[0]) && inNode(tag);
const truncate = tag => tag.split("-").slice(0, -1).join("-");

const ids = everyLocale.filter(wanted);

// A locale's file holds only what differs from its parent's.
function parentOf(id) {
  const parent = parents[id] ?? truncate(id);
  return ids.includes(parent) ? parent : "";
}

// Tags such as en-US and zh-TW have no data of their own.
const dataOf = Object.fromEntries(ids.map(id => [id, id]));
for (const tag of defaultContent.filter(wanted).sort()) dataOf[tag] = dataOf[truncate(tag)];
for (const tag of Object.keys(dataOf)) {
  const { language, script, region } = new Intl.Locale(tag);
  const short = `${language}-${region}`;
  if (script && region && !dataOf[short] && inNode(short)) {
    dataOf[short] = dataOf[`${language}-${new Intl.Locale(short).maximize().script}-${region}`] ?? dataOf[language];
  }
}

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
