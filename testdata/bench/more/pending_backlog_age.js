const orders = await tools.orders({ count: 9000 });
const asOf = Date.parse("2026-03-31T00:00:00Z");
const pending = orders
  .filter(o => o.status === "pending")
  .map(o => ({ ...o, ageDays: Math.floor((asOf - Date.parse(o.created)) / 86_400_000) }));
const bands = [["0-7d", 0, 7], ["8-14d", 8, 14], ["15-21d", 15, 21], ["22d+", 22, Infinity]];
const aging = bands.map(([band, lo, hi]) => {
  const rows = pending.filter(o => o.ageDays >= lo && o.ageDays <= hi);
  return { band, count: rows.length, value: rows.reduce((s, o) => s + o.cents, 0) / 100 };
});
const escalate = pending.toSorted((a, b) => b.ageDays - a.ageDays || b.cents - a.cents).slice(0, 3);
return { aging, escalate: escalate.map(o => `#${o.id} (${o.ageDays}d, ${o.customer.name})`) };
