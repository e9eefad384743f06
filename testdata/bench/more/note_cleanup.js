const orders = await tools.orders({ count: 4000 });
const WORDS = { one: 1, two: 2, three: 3, four: 4 };
const truncate = (s, max) => (s.length <= max ? s : s.slice(0, s.lastIndexOf(" ", max - 1)) + "…");
const parsed = orders.map(({ id, note }) => {
  const [, ref, rest] = note.match(/^Order (\d+),\s*(.*)$/) ?? [null, null, note];
  const parcels = WORDS[rest.match(/\b(\w+) parcels?\b/i)?.[1].toLowerCase()] ?? 1;
  const short = rest.replace(/\b(the|and|in)\s+/g, "");
  return { id, refMatches: Number(ref) === id, parcels, label: truncate(short[0].toUpperCase() + short.slice(1), 36) };
});
return {
  notes: parsed.length,
  wrongReference: parsed.filter(p => !p.refMatches).length,
  totalParcels: parsed.reduce((n, p) => n + p.parcels, 0),
  sample: parsed.slice(0, 3),
};
