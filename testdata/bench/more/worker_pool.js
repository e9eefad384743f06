async function mapLimit(items, limit, fn) {
  const results = new Array(items.length);
  let next = 0;
  await Promise.all(Array.from({ length: limit }, async () => {
    while (next < items.length) { const i = next++; results[i] = await fn(items[i]); }
  }));
  return results;
}
const team = await tools.team({ size: 400 });
const replies = await mapLimit(team, 8, m => tools.ping({ n: m.id }));
return replies.reduce((s, r) => s + r.n, 0);
