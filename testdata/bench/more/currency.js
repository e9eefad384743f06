const orders = await tools.orders({ count: 1500 });
const rows = orders.map(o => `${new Date(o.created).toISOString().slice(0, 10)} ${o.customer.name.padEnd(14)} ${(o.cents / 100).toFixed(2).replace(/\B(?=(\d{3})+(?!\d))/g, ",")}`);
return rows.slice(-2);
