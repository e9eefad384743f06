const log = await tools.log({ lines: 2000 });
const numbers = log.split("\n").flatMap((line, i) => (line.includes('"warning"') || line.includes('"failed"') ? [i + 1] : []));
const ranges = [];
for (const n of numbers) {
  const last = ranges.at(-1);
  if (last && n - last[1] <= 2) last[1] = n;
  else ranges.push([n, n]);
}
const labels = ranges.map(([a, b]) => (a === b ? String(a) : `${a}-${b}`));
return { flaggedLines: numbers.length, ranges: labels.length, first20: labels.slice(0, 20).join(", ") };
