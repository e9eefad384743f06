const orders = await tools.orders({ count: 8000 });
const spend = {};
orders.forEach(o => {
  if (o.status === "approved") spend[o.customer.name] = (spend[o.customer.name] || 0) + o.cents;
});
const ranked = Object.entries(spend).sort(([, a], [, b]) => b - a);
const total = ranked.reduce((sum, [, cents]) => sum + cents, 0);
let covered = 0;
const cutoff = ranked.findIndex(([, cents]) => (covered += cents) >= total * 0.8) + 1;
return { customers: ranked.length, customersFor80Pct: cutoff, share: +(cutoff / ranked.length).toFixed(3), top: Object.fromEntries(ranked.slice(0, 5)) };
