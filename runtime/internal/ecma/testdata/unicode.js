// Properties and letter case, over Unicode's blocks.
(function ({ below, note, times }) {
  const names = `L Lu Ll Lt M Mn N Nd P S Sc Z Cc Cn Letter punct gc=So General_Category=Decimal_Number Any ASCII Assigned Alphabetic
    Diacritic Emoji Emoji_Presentation Extended_Pictographic Ideographic White_Space space ID_Start Uppercase sc=Han Script=Latin
    sc=Cyrl scx=Hira Script_Extensions=Arabic Han letter gc=Alphabetic Script=L`.split(/\s+/);
  const sample = times(3000, () => String.fromCodePoint(below([0x800, 0x10000, 0x20000][below(3)]))).join("\0");
  const digest = list => list.reduce((hash, found) => (hash * 31 + found.codePointAt(0)) % 1e9, list.length);
  for (const name of names) note(name, () => digest(sample.match(new RegExp(`\\p{${name}}`, "gu")) ?? []));

  const blocks = [[0x40, 0x180], [0x370, 0x38f], [0x3b1, 0x530], [0x1e00, 0x1fd0], [0x2120, 0x2130], [0x10400, 0x10450]];
  const letters = blocks.flatMap(([first, end]) => Array.from({ length: end - first }, (_, i) => String.fromCodePoint(first + i)));
  const all = letters.join("");
  for (const letter of letters) {
    const matches = flags => all.match(new RegExp(RegExp.escape(letter), flags));
    note(letter, () => [matches("gi"), matches("giu"), letter.toUpperCase(), letter.toLowerCase(), letter.normalize("NFKD")]);
  }
})
