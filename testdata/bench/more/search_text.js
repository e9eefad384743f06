const orders = await tools.orders({ count: 5000 });
const hits = orders.filter(o => JSON.stringify(o).toLowerCase().includes("osaka"));
return hits.length;
