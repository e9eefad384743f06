const orders = await tools.orders({ count: 200 });
return orders.filter(o => o.status === "pending").map(o => ({ id: o.id, customer: o.customer, tags: o.tags }));
