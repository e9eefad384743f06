const orders = await tools.orders({ count: 8000 });
const spend = orders.reduce((acc, o) => acc.set(o.customer.id, (acc.get(o.customer.id) || 0) + o.cents), new Map());
return Array.from(spend, ([id, cents]) => ({ id, cents })).sort((a, b) => b.cents - a.cents || a.id - b.id).slice(0, 5);
