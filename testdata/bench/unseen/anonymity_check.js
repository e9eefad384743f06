// Which columns can we share while keeping at least 5 customers in every group?
const K = 5;
const orders = await tools.orders({ count: 4000 });
const columns = {
  city: o => o.customer.city,
  day: o => o.created.slice(0, 10),
  segment: o => o.tags[1],
  amountBand: o => Math.floor(o.cents / 10000),
};
const candidates = [["city", "segment"], ["city", "day"], ["city", "day", "segment"], Object.keys(columns)];

return candidates.map(names => {
  const groups = new Map();
  for (const order of orders) {
    const key = names.map(name => columns[name](order)).join("|");
    if (!groups.has(key)) groups.set(key, new Set());
    groups.get(key).add(order.customer.id);
  }
  const sizes = Array.from(groups.values(), ids => ids.size);
  const smallest = Math.min(...sizes);
  return { columns: names.join("+"), groups: groups.size, smallest, tooSmall: sizes.filter(n => n < K).length, safe: smallest >= K };
});
