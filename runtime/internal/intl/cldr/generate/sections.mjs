// Flattens one locale's data into the tables that Go loads, one for each kind of formatter.
import { entries, forLocale, localized, supplemental, withPrefix } from "./cldr.mjs";
import { lineage } from "./locales.mjs";

const cardinals = supplemental("plurals")["plurals-type-cardinal"];
const ordinals = supplemental("ordinals")["plurals-type-ordinal"];
const pluralRanges = supplemental("pluralRanges").plurals;
const dayPeriods = supplemental("dayPeriods").dayPeriodRuleSet;
const { timeData } = supplemental("timeData");
const { calendarPreferenceData } = supplemental("calendarPreferenceData");
const regionCurrencies = supplemental("currencyData").currencyData.region;
const formerRegions = Object.keys(supplemental("aliases").metadata.alias.territoryAlias).filter(code => code.length === 2);
const simpleUnits = Intl.supportedValuesOf("unit");

function put(table, prefix, pairs) {
  for (const [key, value] of pairs) table[prefix + key] = value;
}

const currenciesOf = id => entries(localized("numbers", id, "currencies").numbers?.currencies);

// observedCurrency gives the patterns and separators with which ICU writes a currency.
function observedCurrency(id, currency, numberingSystem = "latn") {
  const partsOf = (amount, currencySign) =>
    new Intl.NumberFormat(id, { style: "currency", currency, currencySign, numberingSystem, currencyDisplay: "narrowSymbol", minimumFractionDigits: 2 }).formatToParts(amount);
  const letters = { currency: "¤", minusSign: "-", integer: "", group: "", decimal: "#,##0.", fraction: "00" };
  const pattern = sign => [1e7, -1e7].map(amount => partsOf(amount, sign).map(part => letters[part.type] ?? part.value).join("")).join(";");
  const [decimal, group] = ["decimal", "group"].map(type => partsOf(1e7).find(part => part.type === type).value);
  return { standard: pattern("standard"), accounting: pattern("accounting"), decimal, group };
}

// currencyQuirks covers the currencies that have a pattern or separators of their own. ICU applies those of
// the region's currency to every other, and takes the separators from the locale that set the pattern.
function currencyQuirks(id) {
  const { region } = new Intl.Locale(id).maximize();
  const current = regionCurrencies[region]?.flatMap(entries).find(([, use]) => !use._to && !use._tender)?.[0];
  const table = {};
  for (const [code, own] of lineage(id).flatMap(currenciesOf)) {
    if (!own.pattern && !own.decimal) continue;
    put(table, `${code}.`, entries(observedCurrency(id, code)));
    if (code === current) put(table, "local.", entries(observedCurrency(new Intl.Locale(id, { region }), "USD")));
  }
  // Norwegian has patterns for every numbering system, of which the packages keep only its own.
  const { standard, accounting } = observedCurrency(id, "USD", "deva");
  if (standard !== observedCurrency(id, "USD").standard) put(table, "foreign.pattern.", entries({ standard, accounting }));
  return table;
}

function number(id) {
  const { numbers } = localized("numbers", id, "numbers");
  const table = { numbering: numbers.defaultNumberingSystem, minimumGrouping: numbers.minimumGroupingDigits };
  for (const [system, symbols] of withPrefix(numbers, "symbols-numberSystem-")) {
    const formats = kind => numbers[`${kind}-numberSystem-${system}`] ?? numbers[`${kind}-numberSystem-latn`];
    const decimal = formats("decimalFormats");
    const currency = formats("currencyFormats");
    put(table, `${system}.`, withPrefix(symbols, ""));
    put(table, `${system}.pattern.`, entries({
      decimal: decimal.standard,
      percent: formats("percentFormats").standard,
      standard: currency.standard,
      accounting: currency.accounting,
      range: formats("miscPatterns").range,
    }));
    put(table, `${system}.currencyName.`, withPrefix(currency, "unitPattern-count-"));
    const compact = { short: decimal.short?.decimalFormat, long: decimal.long?.decimalFormat, currency: currency.short?.standard };
    for (const [style, patterns] of entries(compact)) {
      for (const [key, pattern] of withPrefix(patterns, "1")) {
        const [zeros, count] = key.split("-count-");
        table[`${system}.${style}.${zeros.length}.${count}`] = pattern;
      }
    }
  }
  for (const [code, { symbol, "symbol-alt-narrow": narrow }] of currenciesOf(id)) {
    put(table, `${code}.`, entries({ symbol: symbol === code ? undefined : symbol, narrow }));
  }
  Object.assign(table, currencyQuirks(id));
  for (const [type, rules] of entries({ cardinal: cardinals, ordinal: ordinals })) {
    for (const [count, rule] of withPrefix(forLocale(rules, id), "pluralRule-count-")) {
      if (count !== "other") table[`${type}.${count}`] = rule.split("@")[0].trim();
    }
  }
  for (const [ends, count] of withPrefix(forLocale(pluralRanges, id), "pluralRange-start-")) {
    table[`range.${ends.replace("-end-", ".")}`] = count;
  }
  return table;
}

function currency(id) {
  const table = {};
  for (const [code, names] of currenciesOf(id)) {
    table[code] = names.displayName;
    put(table, `${code}.`, withPrefix(names, "displayName-count-"));
  }
  return table;
}

function unit(id) {
  const { units } = localized("units", id, "units");
  const table = {};
  for (const width of ["long", "short", "narrow"]) {
    table[`${width}.per`] = units[width].per.compoundUnitPattern;
    for (const [key, patterns] of entries(units[width])) {
      const name = key.slice(key.indexOf("-") + 1);
      if (!name.split("-per-").every(part => simpleUnits.includes(part))) continue;
      put(table, `${width}.${name}.`, withPrefix(patterns, "unitPattern-count-"));
      table[`${width}.${name}.per`] = patterns.perUnitPattern;
    }
  }
  return table;
}

const gregorian = id => localized("dates", id, "ca-gregorian").dates.calendars.gregorian;

// skeletons lists a locale's own skeletons before those that it inherits: of two that fit as well, the first wins.
function skeletons(id) {
  const levels = [...lineage(id), "und"].map(ancestor => gregorian(ancestor).dateTimeFormats.availableFormats);
  const ordered = levels.flatMap((level, i) => Object.keys(level).filter(key => level[key] !== levels[i + 1]?.[key]).sort());
  // Intl never asks for quarters or weeks.
  return [...new Set(ordered)].filter(key => levels[0][key] && !/[QwW-]/.test(key));
}

function date(id) {
  const calendar = gregorian(id);
  const { fields } = localized("dates", id, "dateFields").dates;
  const { language, region } = new Intl.Locale(id).maximize();
  const hours = timeData[`${language}-${region}`] ?? timeData[region] ?? timeData["001"];
  const calendars = calendarPreferenceData[region] ?? calendarPreferenceData["001"];
  const table = { hour: hours._preferred, calendars: calendars.join(" ").replace("gregorian", "gregory") };
  for (const kind of ["months", "days"]) {
    for (const [context, widths] of entries(calendar[kind])) {
      for (const [width, names] of entries(widths)) table[`${kind}.${context}.${width}`] = Object.values(names).join("|");
    }
  }
  for (const [width, key] of entries({ wide: "eraNames", abbreviated: "eraAbbr", narrow: "eraNarrow" })) {
    table[`eras.format.${width}`] = `${calendar.eras[key][0]}|${calendar.eras[key][1]}`;
    put(table, `period.${width}.`, withPrefix(calendar.dayPeriods.format[width], ""));
  }
  for (const [period, rule] of entries(forLocale(dayPeriods, id))) {
    if (period === "noon") table.hasNoon = 1;
    if (rule._at) continue;
    let hour = parseInt(rule._from);
    do {
      table[`periodAt.${hour}`] = period;
      hour = (hour + 1) % 24;
    } while (hour !== parseInt(rule._before) % 24);
  }
  const { availableFormats, appendItems, intervalFormats } = calendar.dateTimeFormats;
  for (const style of ["full", "long", "medium", "short"]) {
    table[`date.${style}`] = calendar.dateFormats[style]._value ?? calendar.dateFormats[style];
    table[`time.${style}`] = calendar.timeFormats[style];
    table[`glue.${style}`] = calendar["dateTimeFormats-atTime"].standard[style];
  }
  // The packages resolve this one from the locale's own plain pattern, where ICU inherits its parent's.
  if (id === "fr-ML") table["glue.short"] = date("fr")["glue.short"];
  table.rangeGlue = calendar.dateTimeFormats.medium;
  table.skeletons = skeletons(id).map(key => `${key}=${availableFormats[key]}`).join("|");
  // CLDR cannot append these two, so ICU makes do.
  table["append.a"] = `{0} ├'${fields.dayperiod.displayName}': {1}┤`;
  table["append.S"] = "{0} ├'F14': {1}┤";
  const appended = { G: "Era", y: "Year", M: "Month", E: "Day-Of-Week", d: "Day", H: "Hour", m: "Minute", s: "Second", v: "Timezone" };
  for (const [letter, item] of entries(appended)) {
    table[`append.${letter}`] = appendItems[item].replace("{2}", `'${fields[item.toLowerCase()]?.displayName}'`);
  }
  for (const [skeleton, patterns] of withPrefix(intervalFormats, "")) {
    if (skeleton === "intervalFormatFallback") table.rangeFallback = patterns;
    else put(table, `range.${skeleton}.`, withPrefix(patterns, ""));
  }
  // V8 writes a plain space wherever a date has a narrow no-break one.
  return Object.fromEntries(entries(table).map(([key, value]) => [key, String(value).replaceAll("\u202f", " ")]));
}

function zone(id) {
  const names = localized("dates", id, "timeZoneNames").dates.timeZoneNames;
  const { hourFormat, gmtFormat, gmtZeroFormat, regionFormat, fallbackFormat } = names;
  const table = { hourFormat, gmtFormat, gmtZeroFormat, regionFormat, fallbackFormat };
  function add(name, node) {
    table[`${name}.city`] = node.exemplarCity;
    for (const width of ["long", "short"]) {
      put(table, `${name}.${width}.`, entries(node[width]).filter(([, text]) => text !== "∅∅∅"));
    }
  }
  function walk(path, node) {
    if (node._type === "zone") add(path.join("/"), node);
    else for (const [name, child] of entries(node)) walk([...path, name], child);
  }
  walk([], names.zone);
  for (const [name, node] of entries(names.metazone)) add(name, node);
  return table;
}

function phrase(id) {
  const table = {};
  for (const [type, patterns] of withPrefix(localized("misc", id, "listPatterns").listPatterns, "listPattern-type-")) {
    put(table, `list.${type}.`, entries(patterns));
  }
  for (const [name, field] of entries(localized("dates", id, "dateFields").dates.fields)) {
    table[`${name}.name`] = field.displayName;
    if (!/^(year|quarter|month|week|day|hour|minute|second)(-|$)/.test(name)) continue;
    put(table, `${name}.`, withPrefix(field, "relative-type-"));
    for (const [tense, patterns] of withPrefix(field, "relativeTime-type-")) {
      put(table, `${name}.${tense}.`, withPrefix(patterns, "relativeTimePattern-count-"));
    }
  }
  return table;
}

function names(id) {
  const of = file => localized("localenames", id, file).localeDisplayNames ?? {};
  const { localeDisplayPattern, types } = of("localeDisplayNames");
  const table = { ...localeDisplayPattern };
  const kinds = {
    language: of("languages").languages,
    region: of("territories").territories,
    script: of("scripts").scripts,
    variant: of("variants").variants,
    calendar: types?.calendar,
  };
  // ICU also names some codes that are no longer in use, such as UK.
  const regions = new Intl.DisplayNames(id, { type: "region", fallback: "none" });
  for (const code of formerRegions) table[`region.${code}`] = regions.of(code);
  for (const [kind, byCode] of entries(kinds)) {
    for (const [key, name] of entries(byCode)) {
      const [code, alternative] = key.split("-alt-");
      if (!alternative && code !== name) table[`${kind}.${code}`] = name;
      else if (alternative === "short") table[`${kind}.${code}.short`] = name;
    }
  }
  return table;
}

export const sections = { number, currency, unit, date, zone, phrase, names };
