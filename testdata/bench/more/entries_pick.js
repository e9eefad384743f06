const orders = await tools.orders({ count: 3000 });
const keep = new Set(["id", "status", "cents"]);
const slim = orders.map(o => Object.fromEntries(Object.entries(o).filter(([k]) => keep.has(k))));
return [slim.length, slim[17]];
