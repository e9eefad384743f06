const orders = await tools.orders({ count: 9000 });
const sorted = orders.map(o => o.cents).toSorted((a, b) => a - b);
const q = p => sorted[Math.round(p * (sorted.length - 1))];
const [low, high] = [q(0.01), q(0.99)];
return orders.filter(o => o.cents < low || o.cents > high).map(o => o.id).slice(0, 10);
