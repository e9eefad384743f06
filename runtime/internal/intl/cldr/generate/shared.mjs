// Builds the tables that all locales share.
import { entries, read, supplemental, withPrefix } from "./cldr.mjs";

const mapValues = (object, change) => Object.fromEntries(entries(object).map(([key, value]) => [key, change(value)]));

function canonicalZone(timeZone) {
  try {
    return new Intl.DateTimeFormat("en", { timeZone }).resolvedOptions().timeZone;
  } catch {
    return undefined;
  }
}

// ICU also knows zones by three letters, such as PST, which CLDR does not list.
function* threeLetters() {
  const letters = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"];
  for (const first of letters) for (const second of letters) yield `${first}${second}T`;
}

function zones() {
  const ids = {};
  const places = {};
  const zonesOfRegion = {};
  for (const [key, { _alias: aliases, _region: region }] of entries(read("bcp47/bcp47/timezone").keyword.u.tz)) {
    if (!aliases) continue;
    const names = aliases.split(" ");
    for (const name of names) ids[name.toLowerCase()] = canonicalZone(name);
    if (!names[0].includes("/") || names[0].startsWith("Etc/")) continue;
    // The key starts with the region's code, unless the data says otherwise.
    (zonesOfRegion[region ?? key.slice(0, 2).toUpperCase()] ??= []).push(names[0]);
  }
  for (const name of threeLetters()) ids[name.toLowerCase()] = canonicalZone(name);
  const { primaryZones } = supplemental("primaryZones");
  for (const [region, names] of entries(zonesOfRegion)) {
    for (const name of names) places[name] = region;
    places[region] = names.length === 1 ? names[0] : primaryZones[region];
  }

  const { metazoneInfo, metazones } = supplemental("metaZones").metaZones;
  const history = {};
  const seconds = (time, otherwise) => (time ? Date.parse(`${time}Z`) / 1000 : otherwise);
  function walk(path, node) {
    if (!Array.isArray(node)) return entries(node).forEach(([name, child]) => walk([...path, name], child));
    history[path.join("/")] = node.map(({ usesMetazone: use }) => {
      const period = [use._mzone, seconds(use._from, 0), seconds(use._to, seconds("9999-12-31 23:59"))];
      if (use._dstOffset) period.push(use._dstOffset);
      return period.join(" ");
    }).join("|");
  }
  walk([], metazoneInfo.timezone);
  for (const { mapZone } of metazones) places[`${mapZone._other}.${mapZone._territory ?? "001"}`] = mapZone._type;
  return { "zone-ids": ids, "zone-places": places, metazones: history };
}

function aliases() {
  const { languageAlias, scriptAlias, territoryAlias } = supplemental("aliases").metadata.alias;
  const table = {};
  for (const [kind, byCode] of entries({ language: languageAlias, script: scriptAlias, region: territoryAlias })) {
    for (const [code, alias] of entries(byCode)) table[`${kind}.${code}`] = alias._replacement.split(" ")[0];
  }
  return table;
}

export function sharedTables() {
  const { likelySubtags } = supplemental("likelySubtags");
  const { weekData } = supplemental("weekData");
  const week = {};
  for (const kind of ["firstDay", "weekendStart", "weekendEnd"]) {
    for (const [region, day] of withPrefix(weekData[kind], "")) {
      week[`${kind}.${region}`] = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"].indexOf(day) + 1;
    }
  }
  const rightToLeft = entries(read("core/scriptMetadata").scriptMetadata).filter(([, script]) => script.rtl === "YES");
  return {
    ...zones(),
    aliases: aliases(),
    likely: likelySubtags,
    week,
    directions: Object.fromEntries(rightToLeft.map(([script]) => [script, "rtl"])),
    digits: mapValues(supplemental("numberingSystems").numberingSystems, system => system._digits),
    "currency-digits": mapValues(supplemental("currencyData").currencyData.fractions, fraction => fraction._digits),
    values: Object.fromEntries(["currency", "timeZone", "unit"].map(key => [key, Intl.supportedValuesOf(key).join(" ")])),
  };
}
