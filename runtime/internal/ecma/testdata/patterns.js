// Well-formed patterns, through every method.
(function ({ below, pick, some, note, times }) {
  const letters = [..."aaabbbcAB1 _\n-", "é", "É", "ſ", "\u212A", "k", "😀", "\uD83D", "\uDE00", "我"];
  const classes = [".", ".", "\\d", "\\w", "\\W", "\\s", "\\S", "[ab]", "[^a]", "[a-c😀]", "[^\\w]", "[^]", "[]", "\\p{Lu}", "\\P{Ll}"];
  const quantifiers = ["*", "+", "?", "*", "+", "{2}", "{0,2}", "{1,3}", "{2,}", "{0}"];
  const openers = ["(", "(", "(", "(?:", "(?:", "(?<x>", "(?<y>", "(?i:", "(?-i:", "(?ms:"];
  const repeated = atom => atom + (below(5) < 2 ? pick(quantifiers) + pick(["", "", "?"]) : "");
  function term(depth) {
    const kind = below(depth > 0 ? 20 : 13);
    if (kind < 7) return repeated(pick(letters));
    if (kind < 11) return repeated(pick(classes));
    if (kind < 12) return pick(["^", "$", "\\b", "\\B"]);
    if (kind < 13) return repeated(pick(["\\1", "\\1", "\\2", "\\k<x>"]));
    if (kind < 18) return repeated(`${pick(openers)}${choice(depth - 1)})`);
    return `${pick(["(?=", "(?!", "(?<=", "(?<!"])}${choice(depth - 1)})`;
  }
  function choice(depth) {
    const sequence = some(3, () => term(depth));
    return below(3) === 0 ? `${sequence}|${choice(depth)}` : sequence;
  }
  const shown = match => match && [[...match], match.index, match.groups, match.indices, match.indices?.groups];

  times(2500, (_, i) => {
    const source = term(2) + choice(2);
    const flags = [..."dgimsy"].filter(() => below(4) === 0).join("") + pick(["", "", "u"]);
    const alphabet = pick([letters, letters.slice(0, 13), letters.slice(0, 7)]);
    const written = some(14, () => pick(alphabet));
    // Text from a tool is another kind of string in goja.
    const text = i % 2 && written.isWellFormed() ? (globalThis.fromHost?.(written) ?? written) : written;
    const template = some(3, () => pick(["<", "$&", "$1", "$2", "$01", "$10", "$0", "$`", "$'", "$$", "$<x>", "$<", "$", "é"]));
    const limit = pick([undefined, undefined, 0, 2, -1]);
    const start = below(3);
    note([source, flags, text, template], () => {
      const regexp = new RegExp(source, flags);
      const ask = method => {
        // V8's methods differ among themselves about a start inside a surrogate pair.
        regexp.lastIndex = text.slice(0, start).isWellFormed() ? start : 0;
        return [method(), regexp.lastIndex];
      };
      return [
        ask(() => shown(regexp.exec(text))),
        ask(() => regexp.test(text)),
        ask(() => text.match(regexp)),
        ask(() => text.search(regexp)),
        ask(() => text.split(regexp, limit)),
        ask(() => text.replace(regexp, template)),
        ask(() => text.replace(regexp, (...args) => args.length + String(args.slice(0, 3)))),
        ask(() => Array.from(regexp[Symbol.matchAll](text), shown)),
      ];
    });
  });
})
