const orders = await tools.orders({ count: 10000 });
const groups = Object.groupBy(orders, o => o.customer.city);
return Object.fromEntries(Object.entries(groups).map(([city, list]) => [city, { n: list.length, max: Math.max(...list.map(o => o.cents)) }]));
