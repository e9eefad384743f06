const raw = await tools.log({ lines: 25000 });
const seen = new Set();
const duplicates = [];
let outOfOrder = 0, previous = 0;
for (const line of raw.split("\n")) {
  if (!line) continue;
  const seq = parseInt(JSON.parse(line).text.replace(/\D/g, ""), 10);
  if (seen.has(seq)) duplicates.push(seq);
  if (seq < previous) outOfOrder++;
  seen.add(seq);
  previous = seq;
}
const first = Math.min(...seen), last = Math.max(...seen);
const missing = [];
for (let n = first; n <= last; n++) if (!seen.has(n)) missing.push(n);
return { checked: seen.size, first, last, outOfOrder, missing: missing.slice(0, 10), duplicates: duplicates.slice(0, 10) };
