const orders = await tools.orders({ count: 4000 });
const by = key => (a, b) => (a[key] < b[key] ? -1 : a[key] > b[key] ? 1 : a.id - b.id);
const sorted = [...orders].sort(by("created"));
const names = orders.map(o => o.customer.name).sort((a, b) => a.localeCompare(b));
return [sorted[100].id, names[2000]];
