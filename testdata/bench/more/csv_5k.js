const orders = await tools.orders({ count: 5000 });
const quote = value => (/[",\n]/.test(value) ? `"${value.replaceAll('"', '""')}"` : value);
const csv = orders.map(o => [o.id, o.status, (o.cents / 100).toFixed(2), quote(o.note), o.customer.name].join(",")).join("\n");
return [csv.length, csv.slice(-60)];
