const orders = await tools.orders({ count: 1500 });
const firsts = orders.filter((o, i, all) => all.findIndex(x => x.customer.id === o.customer.id) === i);
const names = orders.map(o => o.customer.name).filter((n, i, all) => all.indexOf(n) === i);
return [firsts.length, names.length];
