const results = (await tools.log({ lines: 12000 }))
  .split("\n")
  .filter(Boolean)
  .map(l => JSON.parse(l).result);

const matrix = {};
results.slice(1).forEach((to, i) => {
  const row = (matrix[results[i]] ??= {});
  row[to] = (row[to] ?? 0) + 1;
});

return Object.fromEntries(Object.entries(matrix).map(([from, row]) => {
  const total = Object.values(row).reduce((a, b) => a + b, 0);
  return [from, Object.entries(row).map(([to, n]) => `${to} ${Math.round(n / total * 100)}%`).join(", ")];
}));
