const orders = await tools.orders({ count: 2000 });
const copy = JSON.parse(JSON.stringify(orders));
copy.forEach(o => { o.customer.name = o.customer.name.replace("customer-", "c"); o.tags.sort(); Object.assign(o, { seen: true }); });
return [copy[5], orders[5].customer.name];
