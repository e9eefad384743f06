// Seeded questions for Intl. Node and this package both run them, and must give the same answers.
(function (scale, report) {
  let seed = 1;
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  const below = n => Math.floor(random() * n);
  const pick = list => list[below(list.length)];
  const maybe = (chance, list) => (random() < chance ? pick(list) : undefined);
  const words = text => text.trim().split(/\s+/);

  function ask(topic, args, answer) {
    let text;
    try {
      text = JSON.stringify(answer(...args)) ?? "undefined";
    } catch (error) {
      text = error.name;
    }
    report(topic, () => JSON.stringify(args, (key, value) => (typeof value === "bigint" ? `${value}n` : value)), text);
  }

  function repeat(count, topic, makeArgs, answer) {
    for (let i = 0; i < count * scale; i++) ask(topic, makeArgs(), answer);
  }

  const parts = list => list.map(part => Object.values(part).join(":")).join("|");

  const common = words(`en-US en-GB en-CA en-AU en-IN sv-SE de-DE de-CH fr-FR fr-CA es-ES es-MX pt-BR ja-JP zh-CN zh-TW ko-KR`);
  const others = words(`en en-NZ en-IE en-ZA en-SG en-PH en-NG en-DE en-150 en-NL de de-AT fr-BE fr-CH es-AR es-CO es-CL es-US es-419
    pt-PT it-IT it-CH nl-NL nl-BE zh zh-HK zh-Hant zh-Hans-SG ar ar-EG ar-SA ar-AE ar-MA bg bn-BD bn-IN ca cs-CZ da-DK el et fa-IR fi-FI fil he-IL
    hi-IN hr hu id-ID lt lv mr ms nb no pl-PL ro ru-RU sk sl sr sr-Latn sw ta te th-TH tr-TR uk ur vi-VN`);
  const locale = () => (random() < 0.2 ? "en-US" : pick(random() < 0.5 ? common : others));
  const widths = ["long", "short", "narrow"];

  // Numbers

  const specials = [0, -0, 1, -1, 2, 5, 11, 21, 0.5, 1.5, 2.5, 1.005, 999.5, 1000, 999999, 1e6, 2e6, 1e21, 1e-7, NaN, Infinity, -Infinity];
  const finite = () => Number(`${pick(["", "", "-"])}${below(10 ** (1 + below(7)))}e${below(14) - 7}`);
  const number = () => (random() < 0.25 ? pick(specials) : finite());
  const amount = () => (random() < 0.9 ? number() : pick([12345678901234567890123n, -5n, "12345678901234567890.125", " 1e3 ", "0x1f", "", "x", null]));
  const currencies = words("USD USD EUR EUR GBP JPY CNY INR BRL CHF CAD AUD KRW SEK MXN KWD HUF TRY IDR XOF usd XYZ");
  const units = Intl.supportedValuesOf("unit");
  // Node loses the second half of "percent-per-…".
  const unit = (first = pick(units)) => (first !== "percent" && random() < 0.3 ? `${first}-per-${pick(units)}` : first);
  const modes = words("ceil floor expand trunc halfCeil halfFloor halfExpand halfTrunc halfEven");

  const digitOptions = () => ({
    minimumIntegerDigits: maybe(0.05, [2, 5]),
    minimumFractionDigits: maybe(0.2, [0, 1, 2, 4]),
    maximumFractionDigits: maybe(0.3, [0, 1, 2, 4]),
    minimumSignificantDigits: maybe(0.06, [1, 3]),
    maximumSignificantDigits: maybe(0.1, [1, 3, 5]),
    roundingMode: maybe(0.15, modes),
    roundingPriority: maybe(0.06, ["morePrecision", "lessPrecision"]),
    roundingIncrement: maybe(0.04, [2, 5, 25, 50, 1000]),
    trailingZeroDisplay: maybe(0.06, ["stripIfInteger"]),
  });

  const styleOptions = () => pick([
    () => ({}),
    () => ({ style: "percent" }),
    () => ({ style: "unit", unit: unit(), unitDisplay: maybe(0.7, widths) }),
    () => ({
      style: "currency",
      currency: pick(currencies),
      currencyDisplay: maybe(0.4, ["code", "name", "narrowSymbol"]),
      currencySign: maybe(0.2, ["accounting"]),
    }),
  ])();

  const numberOptions = () => ({
    ...styleOptions(),
    ...digitOptions(),
    notation: maybe(0.3, ["compact", "compact", "compact", "scientific", "engineering"]),
    compactDisplay: maybe(0.4, ["long"]),
    signDisplay: maybe(0.2, ["always", "never", "exceptZero", "negative"]),
    useGrouping: maybe(0.15, [true, false, "min2", "always"]),
    numberingSystem: maybe(0.03, ["latn", "deva", "hanidec", "nosuch"]),
  });

  // Where a region's currency has a pattern of its own, Node prints a symbol beside the currency's name.
  const numberArgs = (l = locale(), o = numberOptions()) => (o.currencyDisplay === "name" && /^(tr|en-(DE|NL|150))/.test(l) ? numberArgs() : [l, o]);

  repeat(6000, "number", () => [...numberArgs(), amount()], (l, o, n) => new Intl.NumberFormat(l, o).format(n));
  repeat(1000, "number parts", () => [...numberArgs(), number()], (l, o, n) => parts(new Intl.NumberFormat(l, o).formatToParts(n)));
  // Node's ranges ignore numberingSystem "latn".
  repeat(1000, "number range", () => [...numberArgs(), finite(), finite()], (l, o, a, b) => new Intl.NumberFormat(l, { ...o, numberingSystem: undefined }).formatRange(a, b));
  // Node misplaces the sources of a range's parts around brackets, direction marks and a currency's letters.
  repeat(200, "number range parts", () => [pick(common), pick([{}, { style: "percent" }, { style: "unit", unit: unit() }]), finite(), finite()], (l, o, a, b) => parts(new Intl.NumberFormat(l, o).formatRangeToParts(a, b)));
  // With trailingZeroDisplay, Node misreports roundingPriority.
  repeat(300, "number options", () => [locale(), { ...numberOptions(), trailingZeroDisplay: undefined }], (l, o) => new Intl.NumberFormat(l, o).resolvedOptions());

  const pluralOptions = () => ({ type: maybe(0.4, ["ordinal"]), notation: maybe(0.1, ["compact"]), ...(random() < 0.3 && digitOptions()) });
  const count = () => (random() < 0.6 ? below(125) : number());
  repeat(1500, "plural", () => [locale(), pluralOptions(), count()], (l, o, n) => new Intl.PluralRules(l, o).select(n));
  repeat(200, "plural range", () => [locale(), below(5), 5 + below(30)], (l, a, b) => new Intl.PluralRules(l).selectRange(a, b));
  repeat(100, "plural options", () => [locale(), { ...pluralOptions(), trailingZeroDisplay: undefined }], (l, o) => new Intl.PluralRules(l, o).resolvedOptions());

  // Few locales have these quirks, so chance would miss them.
  for (const l of words("en-150 en-AT en-CH en-DK en-DE en-SE nb no pt-CV pt-PT tr tr-TR tr-CY ca it el")) {
    for (const currency of words("USD EUR TRY CVE ESP")) {
      for (const o of [{}, { currencySign: "accounting" }, { numberingSystem: "deva" }]) {
        ask("currency", [l, currency, o], () => (-1234567.5).toLocaleString(l, { style: "currency", currency, ...o }));
      }
    }
  }
  for (const l of words("ar-EG fr lt pt ru")) {
    for (const notation of words("standard compact scientific engineering")) {
      for (const n of [0.000045, -0.31, 1200, 72783.58, 1e6, 1e21, 12345678901234567890123n]) {
        ask("unit form", [l, notation, n], () => n.toLocaleString(l, { style: "unit", unit: "kilometer", unitDisplay: "long", notation }));
      }
    }
  }

  // Dates

  const usualZones = words(`UTC America/New_York America/Los_Angeles America/Chicago America/Phoenix America/Sao_Paulo America/Toronto Europe/London
    Europe/Dublin Europe/Berlin Europe/Kyiv Asia/Kolkata Asia/Tokyo Asia/Shanghai Asia/Kathmandu Australia/Sydney Africa/Casablanca
    Pacific/Honolulu us/pacific EST PST GMT Etc/GMT+5 +05:30 -08`);
  const allZones = Intl.supportedValuesOf("timeZone");
  // The times are past, so that a new release of the tz database cannot move them.
  const recent = () => Date.UTC(2015 + below(10), below(12), 1 + below(28), pick([0, 12, below(24), below(24)]), pick([0, below(60)]), pick([0, below(60)]), below(1000));
  const styles = ["full", "long", "medium", "short"];
  const digits = ["numeric", "2-digit"];
  const zoneNames = words("short short long shortOffset longOffset shortGeneric longGeneric");

  const dateFields = () => ({
    weekday: maybe(0.3, widths),
    era: maybe(0.05, widths),
    year: maybe(0.7, ["numeric", ...digits]),
    month: maybe(0.85, [...digits, "long", "short", ...widths]),
    day: maybe(0.75, digits),
  });
  const timeFields = () => ({
    hour: maybe(0.93, digits),
    minute: maybe(0.85, digits),
    second: maybe(0.4, digits),
    fractionalSecondDigits: maybe(0.06, [1, 2, 3]),
    dayPeriod: maybe(0.05, widths),
  });
  const dateOptions = () => ({
    ...pick([
      () => ({}),
      () => ({ dateStyle: maybe(0.7, styles), timeStyle: maybe(0.7, styles) }),
      () => ({ ...dateFields(), timeZoneName: maybe(0.05, zoneNames) }),
      () => ({ ...timeFields(), timeZoneName: maybe(0.2, zoneNames) }),
      () => ({ ...dateFields(), ...timeFields(), timeZoneName: maybe(0.2, zoneNames) }),
    ])(),
    calendar: "gregory",
    timeZone: maybe(0.6, usualZones),
    hour12: maybe(0.25, [true, false]),
    hourCycle: maybe(0.1, ["h11", "h12", "h23", "h24"]),
  });
  // An hour cycle in the tag beside another in the options is refused here.
  const extended = words("en-US-u-hc-h23 en-GB-u-hc-h12 de-u-hc-h12 ja-u-hc-h11 ar-EG-u-nu-latn hi-u-nu-deva");
  const dateArgs = (o = dateOptions()) => [((o.hour12 ?? o.hourCycle) === undefined && maybe(0.05, extended)) || locale(), o];
  const methods = ["toLocaleString", "toLocaleDateString", "toLocaleTimeString"];
  const later = time => time + pick([0, 500, 2e4, 6e5, 4e6, 4e7, 9e7, 9e8, 4e9, 4e10]);
  const range = time => [time, later(time)];

  for (const l of [...common, ...others]) {
    for (const method of methods) ask("date default", [l, method], () => new Date(1772370309000)[method](l, { calendar: "gregory" }));
  }
  for (const l of [...common, ...others, "fr-ML"]) {
    for (const [tag, hour12] of [[l], [`${l}-u-hc-h11`], [`${l}-u-hc-h23`], [`${l}-u-hc-h23`, false]]) {
      for (const style of ["long", "short"]) {
        ask("hour cycle", [tag, hour12, style], () => new Date(1772341509000).toLocaleString(tag, { calendar: "gregory", dateStyle: style, timeStyle: style, hour12 }));
      }
    }
  }
  repeat(8000, "date", () => [...dateArgs(), recent(), pick(methods)], (l, o, t, method) => new Date(t)[method](l, o));
  repeat(500, "date parts", () => [...dateArgs(), recent()], (l, o, t) => parts(new Intl.DateTimeFormat(l, o).formatToParts(t)));
  // Node takes letters in a pattern's words for fields, such as the "d" in Spanish "de".
  const wordless = words("en-US en-GB en-IN ja-JP zh-CN ko-KR");
  repeat(500, "date options", () => [pick(wordless), pick([{ ...dateFields(), era: undefined, day: pick(digits) }, { hour: pick(digits), minute: maybe(0.8, digits), hour12: maybe(0.5, [true, false]) }, { dateStyle: pick(styles), timeStyle: maybe(0.5, styles) }])], (l, o) => new Intl.DateTimeFormat(l, o).resolvedOptions());
  repeat(2000, "date range", () => [locale(), dateOptions(), ...range(recent())], (l, o, a, b) => new Intl.DateTimeFormat(l, o).formatRange(a, b));
  repeat(300, "date range parts", () => [locale(), dateOptions(), ...range(recent())], (l, o, a, b) => parts(new Intl.DateTimeFormat(l, o).formatRangeToParts(a, b)));
  repeat(100, "far date", () => [pick(common), { ...dateFields(), timeZone: "UTC" }, (below(2e6) - 1e6) * pick([1e8, 8e9])], (l, o, t) => new Date(t).toLocaleString(l, o));
  repeat(2000, "zone name", () => [locale(), { calendar: "gregory", timeZone: pick(allZones), timeZoneName: pick(zoneNames) }, recent()], (l, o, t) => new Date(t).toLocaleTimeString(l, o));

  // Strings

  const alphabets = [
    "aAbBcChHzZ", "aAb019 -_.", "001279a.", " !\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~\t\n\u0001aA1", "aáàâäåæeéèêoöøœßsuüAÄÉÖ", "cčçhlłnñsšşzžiıİIdđyý",
    "aăâậạeêệoơợ\u0301\u0323\u0302", "абеёжийяАЁЯіїґaZ1", "αάβσςΣωΩa", "あアぁかがカガーゝんｱ漢字a", "王芳李张陈一丁中國国aZ1", "가각나한김이李金a",
    "اأإآبةتىيًa12", "אבשׁךכa", "कखक़ािंँ्१a", "กขเแา่้-a", "😀🚀🧪❤\ufe0f✓€$£½²１Ａa\u200d\ue000",
  ].map(text => [...text]);
  const text = (alphabet, length) => Array.from({ length: below(length) }, () => pick(alphabet)).join("");
  const collatorOptions = () => ({
    numeric: maybe(0.3, [true]),
    sensitivity: maybe(0.4, ["base", "accent", "case", "variant"]),
    caseFirst: maybe(0.2, ["upper", "lower", "false"]),
    ignorePunctuation: maybe(0.2, [true, true, false]),
    usage: maybe(0.05, ["search"]),
    collation: maybe(0.05, ["phonebk", "trad", "stroke", "pinyin"]),
  });
  const wordList = alphabet => Array.from({ length: 12 }, () => text(alphabet, 5));
  repeat(1500, "collation", () => [locale(), collatorOptions(), wordList(pick(alphabets))], (l, o, list) => {
    const { compare } = new Intl.Collator(l, o);
    return list.flatMap((a, i) => list.slice(0, i).map(b => "<=>"[compare(a, b) + 1])).join("");
  });
  repeat(200, "scripts", () => [locale(), alphabets.map(pick)], (l, list) => list.toSorted((a, b) => a.localeCompare(b, l)).join(""));
  repeat(200, "collator options", () => [locale() + (maybe(0.2, ["-u-kn", "-u-kf-upper", "-u-co-phonebk"]) ?? ""), collatorOptions()], (l, o) => new Intl.Collator(l, o).resolvedOptions());
  repeat(400, "case", () => [pick(["en", "tr", "az", "lt", "el", "de", "nl", "is"]), text(pick(alphabets), 8)], (l, s) => [s.toLocaleUpperCase(l), s.toLocaleLowerCase(l)]);

  const pieces = [..."  .,:;!?'’\"-_@/()\n", ...words("the It Mr. U.S. e.g. can't 3.14 1,000 v2 naïve e\u0301 Привет 한국어 مرحبا नमस्ते 👍🏽 👨‍👩‍👧 🇸🇪 © $ \ud83d"), "\r\n", ". "];
  repeat(900, "segments", () => [pick(["grapheme", "word", "sentence"]), text(pieces, 9)], (granularity, s) =>
    Array.from(new Intl.Segmenter("en", { granularity }).segment(s), ({ segment, index, isWordLike }) => [segment, index, isWordLike]));

  // Phrases

  const items = words("a b Iris hielo hilo ocho 8 11 שלום 2");
  const listOptions = () => ({ type: pick(["conjunction", "disjunction", "unit"]), style: pick(widths) });
  repeat(800, "list", () => [locale(), listOptions(), Array.from({ length: below(5) }, () => pick(items))], (l, o, list) => parts(new Intl.ListFormat(l, o).formatToParts(list)));

  const spans = words("year quarter month week day days hour minute second seconds");
  const relativeOptions = () => ({ style: pick(widths), numeric: pick(["auto", "always"]) });
  const offset = () => (random() < 0.7 ? below(7) - 3 : number());
  repeat(1500, "relative", () => [locale(), relativeOptions(), offset(), pick(spans)], (l, o, n, unit) => parts(new Intl.RelativeTimeFormat(l, o).formatToParts(n, unit)));

  const codes = {
    region: words("US GB DE JP BR HK CD CI MM KR TR CZ 419 EU ZZ XK XY us UK DD CT USA"),
    language: words("en en-US en-GB de-CH pt-BR es-419 zh zh-CN zh-TW zh-Hant zh-Hans-HK fr-CA nl-BE sr-Latn-RS yue haw tl iw xx xx-US en-XY EN en_US ca-valencia"),
    script: words("Latn Cyrl Hans Hant Arab latn Xxxx abc"),
    currency: [...currencies, "US"],
    calendar: words("gregory buddhist japanese islamic-civil iso8601 nosuch"),
    dateTimeField: words("era year quarter month weekOfYear weekday day dayPeriod hour minute second timeZoneName week"),
  };
  const nameOptions = type => [{ type, style: maybe(0.3, widths), fallback: maybe(0.2, ["none"]), languageDisplay: maybe(0.3, ["standard"]) }, pick(codes[type])];
  repeat(2000, "names", () => [locale(), ...nameOptions(pick(Object.keys(codes)))], (l, o, code) => new Intl.DisplayNames(l, o).of(code));

  const durationUnits = words("years months weeks days hours minutes seconds milliseconds microseconds nanoseconds");
  const duration = sign => Object.fromEntries(durationUnits.map(unit => [unit, maybe(0.35, [0, sign, sign * below(60), sign * below(3000)])]));
  const durationOptions = () => ({
    style: maybe(0.8, [...widths, "digital"]),
    hours: maybe(0.1, ["numeric", "2-digit", "long"]),
    secondsDisplay: maybe(0.1, ["always", "auto"]),
    milliseconds: maybe(0.1, ["numeric"]),
    fractionalDigits: maybe(0.1, [0, 2]),
  });
  repeat(800, "duration", () => [locale(), durationOptions(), duration(pick([1, 1, 1, -1]))], (l, o, d) => new Intl.DurationFormat(l, o).format(d));
  repeat(50, "duration parts", () => [locale(), durationOptions(), duration(1)], (l, o, d) => parts(new Intl.DurationFormat(l, o).formatToParts(d)));
  repeat(30, "duration options", () => [locale(), durationOptions()], (l, o) => new Intl.DurationFormat(l, o).resolvedOptions());

  // Tags

  const tags = [...common, ...others, ...words(`default EN-us en_US en- e xx und en-UK en-XY iw in-ID tl sh zh-hant-tw zh-SG zh-MO sr-ME de-1996 de-DD
    en-Latn-US en-US-u-nu-deva en-u-kn-true-ca-gregory en-x-mine en-a-bc-a-de en-US-u-nu-nosuch de-1996-1996 x-mine en-US,en`), ""];
  const services = words("NumberFormat Collator PluralRules ListFormat RelativeTimeFormat Segmenter");
  for (const tag of tags) {
    ask("canonical", [tag], Intl.getCanonicalLocales);
    ask("supported", [tag], Intl.NumberFormat.supportedLocalesOf);
    for (const service of services) ask("resolved", [service, tag], () => new Intl[service](tag).resolvedOptions().locale);
    ask("locale", [tag], () => {
      const l = new Intl.Locale(tag);
      return [l.language, l.script, l.region, l.baseName, l.numeric, l.calendar, `${l.maximize()}`, `${l.minimize()}`];
    });
  }
  for (const tag of [...common, ...others]) {
    const l = new Intl.Locale(tag);
    ask("locale info", [tag], () => [l.getWeekInfo(), l.getTextInfo(), l.getHourCycles(), l.getNumberingSystems(), l.getCalendars(), l.getCollations(), l.getTimeZones()]);
  }
})
