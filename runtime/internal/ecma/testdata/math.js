// Math's functions. Node's own are not always the nearest float, so the test allows a few neighbours.
(function ({ random, below, pick, note, times }) {
  const edges = [0, -0, 1, -1, 0.5, 2, -3, NaN, Infinity, -Infinity, 1e308, 5e-324];
  const signed = x => (Object.is(x, -0) ? "-0" : Number.isFinite(x) ? x : String(x));
  for (const name of ["exp", "log", "log2", "log10", "sin", "cos", "tan", "asin", "acos", "atan", "atan2", "pow"]) {
    const ask = (x, y) => note([name, signed(x), signed(y)], () => signed(Math[name](x, y)));
    for (const x of edges.slice(0, 10)) for (const y of Math[name].length === 2 ? edges : [0]) ask(x, y);
    times(150, () => ask(pick([2, 2, 20, 500]) * (random() - 0.3), pick([below(40) - 10, random() * 9])));
  }
  times(150, () => {
    const [rate, years] = [1 + below(200) / 1000, below(400)];
    note(["**", rate, years], () => rate ** years);
  });
})
