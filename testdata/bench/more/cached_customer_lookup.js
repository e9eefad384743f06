const orders = await tools.orders({ count: 3000 });
const cache = new Map();
function account(id) {
  if (!cache.has(id)) cache.set(id, tools.ping({ n: id }));
  return cache.get(id);
}
const enriched = await Promise.all(
  orders.filter(o => o.cents > 30000).map(async o => ({ order: o.id, cents: o.cents, account: (await account(o.customer.id)).n })),
);
const perAccount = {};
for (const { account, cents } of enriched) perAccount[account] = (perAccount[account] ?? 0) + cents;
const top = Object.entries(perAccount).sort((a, b) => b[1] - a[1]).slice(0, 5).map(([id, cents]) => ({ account: +id, cents }));
return { orders: enriched.length, lookups: cache.size, top };
