const log = await tools.log({ lines: 50000 });
const buckets = {};
for (const line of log.split("\n")) {
  const m = /"result":"(\w+)","text":"([^"]*)"/.exec(line);
  if (!m) continue;
  if (!buckets[m[1]]) buckets[m[1]] = [];
  buckets[m[1]].push(m[2]);
}
const evenly = (items, k) => Array.from({ length: k }, (_, i) => items[Math.floor((i * (items.length - 1)) / (k - 1))]);
return Object.keys(buckets).sort().map(result => ({ result, total: buckets[result].length, sample: evenly(buckets[result], 4) }));
