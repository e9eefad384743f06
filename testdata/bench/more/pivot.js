const orders = await tools.orders({ count: 6000 });
const cities = [...new Set(orders.map(o => o.customer.city))].sort();
const statuses = [...new Set(orders.map(o => o.status))].sort();
return cities.map(city => ({ city, ...Object.fromEntries(statuses.map(s => [s, orders.filter(o => o.customer.city === city && o.status === s).length])) }));
