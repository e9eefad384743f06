const orders = await tools.orders({ count: 10000 });
const buckets = Array.from({ length: 10 }, (_, i) => ({ from: i * 5000, count: 0 }));
orders.forEach(({ cents }) => { buckets[Math.min(9, Math.floor(cents / 5000))].count += 1; });
return buckets.map(b => `${String(b.from).padStart(6)} ${"#".repeat(b.count / 100)}`).join("\n");
