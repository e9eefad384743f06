const orders = await tools.orders({ count: 10000 });
const stats = {};
for (const o of orders) {
  const key = o.customer.name;
  if (!stats[key]) stats[key] = { count: 0, cents: 0, statuses: {} };
  stats[key].count++;
  stats[key].cents += o.cents;
  stats[key].statuses[o.status] = (stats[key].statuses[o.status] || 0) + 1;
}
return Object.entries(stats).sort(([, a], [, b]) => b.cents - a.cents).slice(0, 3);
