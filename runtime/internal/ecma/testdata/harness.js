// Runs one of the generators in this folder with a seeded source of chance, and gives a line for each answer.
(function (generate, seed, scale) {
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  const below = limit => Math.floor(random() * limit);
  const pick = list => list[below(list.length)];
  const some = (most, make) => Array.from({ length: below(most + 1) }, make).join("");
  const visible = (_, value) => (value === undefined || typeof value === "bigint" || value !== value ? `<${value}>` : value);
  const lines = [];
  function note(input, ask) {
    let answer;
    try {
      answer = ask();
    } catch (error) {
      answer = error.name;
    }
    lines.push(`${JSON.stringify(input, visible)}\t${JSON.stringify(answer, visible)}`);
  }
  const times = (count, step) => Array.from({ length: count * scale }, step);
  generate({ random, below, pick, some, note, times });
  return lines.join("\n");
})
