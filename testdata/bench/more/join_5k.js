const [team, orders] = await Promise.all([tools.team({ size: 1000 }), tools.orders({ count: 5000 })]);
const names = new Map(team.map(m => [m.id, m.name]));
const rows = [];
orders.forEach(o => {
  if (o.tags.includes("gift")) rows.push({ ...o, owner: names.get(o.customer.id) });
});
return [rows.length, new Set(rows.map(r => r.owner)).size, rows.at(-1)];
