const orders = await tools.orders({ count: 3000 });
const byCity = orders.reduce((acc, o) => ({ ...acc, [o.customer.city]: (acc[o.customer.city] ?? 0) + o.cents }), {});
const tags = orders.slice(0, 500).reduce((all, o) => all.concat(o.tags), []);
return [byCity, tags.length];
