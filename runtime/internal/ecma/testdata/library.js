// The standard methods of strings, arrays and collections, with arguments of every kind.
(function ({ below, pick, some, note, times }) {
  const text = () => some(6, () => pick([..."aab, 1é😀\n", "\uD83D", "$&", "%41", "ß"]));
  const number = () => pick([0, 1, 2, 3, -1, -2, 1.5, -0.5, 7, NaN]);
  const scalar = () => pick([text, text, number, number, number, () => pick([undefined, null, true, "2", 2n])])();
  const list = () => {
    const items = Array.from({ length: below(6) }, () => (below(8) ? scalar() : [scalar(), [scalar()]]));
    if (below(5) === 0) delete items[below(3)];
    return items;
  };
  const pairs = () => Array.from({ length: below(4) }, () => [scalar(), scalar()]);
  const callbacks = [x => x, (x, i) => i % 2, x => typeof x === "string", (a, b) => `${a}|${b}`, x => [x, x]];
  const argument = () => pick([scalar, scalar, scalar, list, () => pick(callbacks)])();
  const shown = value => {
    if (Object.is(value, -0)) return "-0";
    if (typeof value === "function") return "function";
    if (Object(value) !== value) return value;
    const isListed = value[Symbol.iterator] && !Array.isArray(value);
    const members = isListed ? Array.from(value, shown) : Object.keys(value).map(key => [key, shown(value[key])]);
    return [Object.prototype.toString.call(value).slice(8, -1), value.length, ...members];
  };
  const subjects = [
    [text, `at charAt charCodeAt codePointAt concat endsWith includes indexOf isWellFormed lastIndexOf padEnd padStart repeat replace
      replaceAll slice split startsWith substr substring toLowerCase toUpperCase toWellFormed trim trimEnd trimStart`],
    [list, `at concat copyWithin entries every fill filter find findIndex findLast findLastIndex flat flatMap includes indexOf join keys
      lastIndexOf map pop push reduce reduceRight reverse shift slice some splice toReversed toSpliced toString unshift with`],
    [() => Array.from({ length: 8 }, list).reduce((all, more) => all.concat(more, more)), "shift unshift"],
    [list, "sort toSorted", () => []],
    [() => Float32Array.from({ length: below(5) }, number), `at copyWithin fill filter findLast includes indexOf join lastIndexOf map reduce
      set slice subarray toReversed with`],
    [() => list().values(), "drop every filter find flatMap map reduce some take toArray"],
    [() => new Map(pairs()), "delete get getOrInsert getOrInsertComputed has keys set"],
    [() => new Set(list()), "difference intersection isDisjointFrom isSubsetOf isSupersetOf symmetricDifference union", () => [new Set(list())]],
    [() => Object, "entries fromEntries getOwnPropertyNames groupBy hasOwn is isFrozen keys values"],
    [() => Array, "from isArray of"],
    [() => String, "fromCharCode fromCodePoint"],
    [() => Number, "isFinite isInteger isNaN isSafeInteger parseFloat parseInt"],
    [() => Math, "abs ceil clz32 floor imul max min round sign sqrt trunc"],
    [() => globalThis, "Boolean Number String encodeURI encodeURIComponent escape isFinite isNaN unescape"],
    [() => globalThis, "BigInt", () => [argument()]],
    [() => globalThis, "decodeURI decodeURIComponent", () => [some(5, () => pick(["a", "é", "%41", "%2F", "%C3", "%A9", "%", "+"]))]],
    [() => Object, "assign", () => [{}, argument(), argument()]],
  ];
  times(5000, () => {
    const [make, names, makeArguments] = pick([...subjects, subjects[0], subjects[0], subjects[1], subjects[1]]);
    const [subject, name] = [make(), pick(names.split(/\s+/))];
    const args = makeArguments?.() ?? Array.from({ length: below(4) }, argument);
    const state = () => (typeof subject === "string" || Array.isArray(subject) || "size" in subject || "buffer" in subject ? shown(subject) : 0);
    note([name, state(), args.map(shown)], () => [shown(subject[name](...args)), state()]);
  });
})
