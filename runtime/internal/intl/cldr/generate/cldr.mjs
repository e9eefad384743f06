// Reads the cldr-* packages.
import { existsSync, readFileSync } from "node:fs";

const path = file => new URL(`node_modules/cldr-${file}.json`, import.meta.url);

export const read = file => JSON.parse(readFileSync(path(file), "utf8"));

export const supplemental = name => read(`core/supplemental/${name}`).supplemental;

// localized reads a locale's file. CLDR leaves out a file that would be empty.
export function localized(pack, id, name) {
  const file = `${pack}-full/main/${id}/${name}`;
  return existsSync(path(file)) ? read(file).main[id] : {};
}

export const entries = object => Object.entries(object ?? {});

// withPrefix gives the entries whose keys start with prefix, without it and without alternative forms.
export const withPrefix = (object, prefix) =>
  entries(object)
    .filter(([key]) => key.startsWith(prefix) && !key.includes("-alt-"))
    .map(([key, value]) => [key.slice(prefix.length), value]);

// forLocale finds what a supplemental table holds for a locale or for its language.
export const forLocale = (table, id) => table[id] ?? table[id.split("-")[0]];
