const team = await tools.team({ size: 300 });
const orders = await tools.orders({ count: 1000 });
return orders.map(o => team.find(m => m.id === o.customer.id)?.name ?? "nobody").filter(n => n !== "nobody").length;
