const orders = await tools.orders({ count: 5000 });
const values = orders.map(o => o.cents);
const averages = values.map((_, i) => { const w = values.slice(Math.max(0, i - 6), i + 1); return w.reduce((a, b) => a + b, 0) / w.length; });
return Math.round(Math.max(...averages));
