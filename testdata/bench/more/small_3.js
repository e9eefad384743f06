const team = await tools.team({ size: 5 });
const orders = await tools.orders({ count: 10 });
const total = orders.filter(o => o.status === "approved").reduce((s, o) => s + o.cents, 0);
return `${team.map(m => m.name).join(", ")}: ${(total / 100).toFixed(2)}`;
