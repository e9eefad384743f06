const orders = await tools.orders({ count: 10000 });
const tags = [...new Set(orders.flatMap(o => o.tags))].sort();
const names = Array.from(new Set(orders.map(o => o.customer.name)));
return { tags, customers: names.length };
