const [team, orders] = await Promise.all([tools.team({ size: 500 }), tools.orders({ count: 2500 })]);
const byId = Object.fromEntries(team.map(m => [m.id, m]));
return orders.filter(o => byId[o.customer.id]).slice(-3).map(o => `${byId[o.customer.id].name} owes ${o.cents}`);
