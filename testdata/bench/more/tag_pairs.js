const orders = await tools.orders({ count: 5000 });
const pairs = new Map();
orders.forEach(({ tags, customer }) => tags.forEach(tag => { const key = [customer.city, tag].join("/"); pairs.set(key, (pairs.get(key) ?? 0) + 1); }));
return Array.from(pairs).sort(([a, x], [b, y]) => y - x || a.localeCompare(b)).slice(0, 4);
