const [team, orders] = await Promise.all([tools.team({ size: 12 }), tools.orders({ count: 2500 })]);
const queues = team.map(m => ({ reviewer: m.name, ids: [], cents: 0 }));
const pending = orders.filter(o => o.status === "pending").sort((a, b) => b.cents - a.cents);
for (const order of pending) {
  const lightest = queues.reduce((min, q) => (q.cents < min.cents ? q : min));
  lightest.ids.push(order.id);
  lightest.cents += order.cents;
}
return queues.map(q => ({ reviewer: q.reviewer, orders: q.ids.length, cents: q.cents, startWith: q.ids[0] }));
