const approved = (await tools.orders({ count: 20000 })).filter(o => o.status === "approved");
const promos = {
  "10% off first orders": o => (o.tags.includes("new") ? Math.round(o.cents * 0.1) : 0),
  "$15 off over $200": o => (o.cents > 20000 ? 1500 : 0),
  "5% off, capped at $12": o => Math.min(Math.round(o.cents * 0.05), 1200),
};
const revenue = approved.reduce((s, o) => s + o.cents, 0);
return Object.entries(promos).map(([promo, discount]) => {
  const hits = approved.map(o => ({ customer: o.customer.id, off: discount(o) })).filter(h => h.off > 0);
  const cost = hits.reduce((s, h) => s + h.off, 0);
  return { promo, orders: hits.length, customers: new Set(hits.map(h => h.customer)).size, cost: cost / 100, pctOfRevenue: +((cost / revenue) * 100).toFixed(2) };
});
