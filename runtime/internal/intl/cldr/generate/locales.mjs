// Chooses the locales to carry: all that Node has for these languages.
import { read, supplemental } from "./cldr.mjs";

export const languages = `ar bg bn ca cs da de el en es et fa fi fil fr he hi hr hu id it ja ko lt lv mr ms nb nl no
  pl pt ro ru sk sl sr sv sw ta te th tr uk ur vi zh`.split(/\s+/);

export const everyLocale = read("core/availableLocales").availableLocales.full;
const defaultContent = read("core/defaultContent").defaultContent;
const parents = supplemental("parentLocales").parentLocales.parentLocale;
export const inNode = tag => new Intl.NumberFormat(tag).resolvedOptions().locale === tag;
const wanted = tag => languages.includes(tag.split("-")[0]) && inNode(tag);
const truncate = tag => tag.split("-").slice(0, -1).join("-");

export const ids = everyLocale.filter(wanted);

// A locale's file holds only what differs from its parent's.
export function parentOf(id) {
  const parent = parents[id] ?? truncate(id);
  return ids.includes(parent) ? parent : "";
}

// Tags such as en-US and zh-TW have no data of their own.
export const dataOf = Object.fromEntries(ids.map(id => [id, id]));
for (const tag of defaultContent.filter(wanted).sort()) dataOf[tag] = dataOf[truncate(tag)];
for (const tag of Object.keys(dataOf)) {
  const { language, script, region } = new Intl.Locale(tag);
  const short = `${language}-${region}`;
  if (script && region && !dataOf[short] && inNode(short)) {
    dataOf[short] = dataOf[`${language}-${new Intl.Locale(short).maximize().script}-${region}`] ?? dataOf[language];
  }
}

// lineage lists a locale and those that it inherits from.
export const lineage = id => (id ? [id, ...lineage(parentOf(id))] : []);
