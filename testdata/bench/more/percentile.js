const orders = await tools.orders({ count: 20000 });
const values = orders.map(o => o.cents).sort((a, b) => a - b);
const at = p => values[Math.floor(p * (values.length - 1))];
const mean = values.reduce((a, b) => a + b) / values.length;
return { p50: at(0.5), p95: at(0.95), sd: Math.round(Math.sqrt(values.reduce((s, v) => s + (v - mean) ** 2, 0) / values.length)) };
