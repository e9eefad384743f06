// Builds the collation tables. Go decomposes text first, so they hold only text that is in NFD.
import { Collator } from "./icu.mjs";

const blockSize = 1024;
const isDecomposed = text => text === text.normalize("NFD");
const codeOf = text => text.codePointAt(0);

function* assignedCharacters() {
  for (let code = 0; code <= 0x10ffff; code++) {
    const character = String.fromCodePoint(code);
    if (!/[\p{Cn}\p{Co}\p{Cs}]/u.test(character) && isDecomposed(character)) yield character;
  }
}

function varint(value) {
  const bytes = [];
  for (; value >= 0x80; value = Math.floor(value / 0x80)) bytes.push((value % 0x80) + 0x80);
  return [...bytes, value];
}

const signed = value => varint(value < 0 ? -2 * value - 1 : 2 * value);

// encodeBlock writes records of varints: the step from the last code point, the rest of a contraction
// (length, UTF-8), the number of elements, and for each its three weights, the primary as a step from the last.
function encodeBlock(collator, texts) {
  const bytes = [];
  let lastCode = 0;
  let lastPrimary = 0;
  for (const text of texts) {
    const code = codeOf(text) % blockSize;
    const rest = Buffer.from([...text].slice(1).join(""));
    const elements = collator.weights(text);
    bytes.push(...varint(code - lastCode), ...varint(rest.length), ...rest, ...varint(elements.length));
    lastCode = code;
    for (const [primary, secondary, tertiary] of elements) {
      bytes.push(...signed(primary - lastPrimary), ...varint(secondary), ...varint(tertiary));
      lastPrimary = primary;
    }
  }
  return Buffer.from(bytes);
}

function* blocks(collator, characters) {
  const starters = new Set(characters.map(codeOf));
  const contractions = collator.contractions().map(text => text.normalize("NFD")).filter(text => starters.has(codeOf(text)));
  const texts = [...new Set([...characters, ...contractions])].sort((a, b) => codeOf(a) - codeOf(b) || a.length - b.length);
  for (const [block, members] of Map.groupBy(texts, text => Math.floor(codeOf(text) / blockSize))) {
    yield [`collation/${collator.name}/${block}`, encodeBlock(collator, members)];
  }
}

// reordering lists where a run of primaries starts, and how far the locale moves its lead byte.
function reordering(collator, samples) {
  const runs = [];
  const weighed = samples.map(text => [collator.weights(text)[0]?.[0], text]).filter(([primary]) => primary > collator.variableTop);
  let lastShift = 0;
  for (const [primary, text] of weighed.sort((a, b) => a[0] - b[0])) {
    const shift = collator.leadByte(text) - (primary >>> 24);
    if (shift !== lastShift) runs.push(`${(primary >>> 16) * 0x10000}:${shift}`);
    lastShift = shift;
  }
  return runs.join(" ") || undefined;
}

// onePerRange picks a character for each two-byte start of a primary: scripts move in such ranges.
const onePerRange = (collator, characters) => [...new Map(characters.map(text => [collator.weights(text)[0]?.[0] >>> 16, text])).values()];

const root = new Collator("root");
const characters = [...assignedCharacters()];
const samples = onePerRange(root, characters);
const firstOf = text => [...text.normalize("NFD")][0];

// The blocks of every tailoring that collations has met.
export const collationFiles = new Map(blocks(root, characters));
const reorderings = new Map([[root.name, undefined]]);

function addTailoring(collator) {
  const tailored = collator.tailored().map(firstOf);
  const starters = [...new Set([...tailored, ...collator.contractions().map(firstOf)])];
  for (const [name, content] of blocks(collator, starters)) collationFiles.set(name, content);
  reorderings.set(collator.name, reordering(collator, [...samples, ...onePerRange(collator, tailored)]));
}

// ICU's names for the collations that we carry.
const types = { default: "", search: "search", phonebk: "phonebook", trad: "traditional", pinyin: "pinyin", stroke: "stroke" };

// collations is a locale's section: the tailoring of each collation, and each tailoring's settings.
export function collations(id) {
  const table = { "default.name": new Intl.Collator(id).resolvedOptions().collation };
  for (const type of ["default", "search", ...new Intl.Locale(id).getCollations()]) {
    table[type] = "unsupported";
    if (!(type in types)) continue;
    const collator = new Collator(id, types[type]);
    const { name } = collator;
    if (!reorderings.has(name)) addTailoring(collator);
    table[type] = name;
    table[`${name}.reorder`] = reorderings.get(name);
    for (const setting of ["variableTop", "backwards", "shifted", "upperFirst"]) table[`${name}.${setting}`] = collator[setting] || undefined;
  }
  return table;
}
