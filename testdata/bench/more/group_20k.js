const orders = await tools.orders({ count: 20000 });
const byDay = {};
for (const order of orders) {
  const day = order.created.slice(0, 10);
  (byDay[day] ??= []).push(order);
}
return Object.entries(byDay)
  .map(([day, list]) => ({ day, count: list.length, average: Math.round(list.reduce((sum, o) => sum + o.cents, 0) / list.length) }))
  .sort((a, b) => b.average - a.average)
  .slice(0, 3);
