// Patterns of random parts, many of them wrong, and classes for the v flag.
(function ({ below, pick, some, note, times }) {
  const parts = [
    ..."\\\\\\[[]](())){}^$.*+?|--,/&ab12089ckuxdwbB<>:=!_é😀\n",
    ...String.raw`(?: (?<a> (?<b> (?<= (?! (?i \k<a> {1} {2,1} {1, \u0061 \u{61} \x61 \cA \ud83d \ude00 \p{L} \p{sc=Han} \p{Foo} \q{ab|c} && --`.split(" "),
  ];
  const text = "ab-12,kcu\\x{1}\x01\b\0\né😀&/p{L}]AB";
  const run = (source, flags, subject) => note([source, flags], () => {
    const regexp = new RegExp(source, flags);
    return [String(regexp), subject.match(regexp)];
  });
  times(4000, () => {
    const source = some(6, () => pick(parts));
    run(below(3) ? source : `[${source}]`, pick(["g", "g", "gu", "gv"]), text);
  });

  const operands = String.raw`a b B k é \w \W \d \p{Lu} \P{Ll} \p{L} [a-c] [A-Z] \q{ab|c|} \q{ab} \p{RGI_Emoji} \p{Emoji}`.split(" ");
  const operand = depth => (depth > 0 && below(3) === 0 ? set(depth - 1) : pick(operands));
  const set = depth => `[${pick(["", "", "^"])}${operand(depth)}${pick(["", "--", "&&"])}${operand(depth)}]`;
  times(400, () => run(set(2), "gv", "abcABk1 éÉ👩‍👩‍👧🇫🇷#️⃣😀"));
  for (const source of String.raw`\P{Ll} [^\p{Ll}] [\p{L}--[a-c]] [^\W] [\q{ab}] [\w&&[^k]]`.split(" ")) {
    for (const flags of ["giu", "giv"]) run(source, flags, "abABkK\u212Aſé1");
  }
})
