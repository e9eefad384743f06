const [a, b] = await Promise.all([tools.orders({ count: 4000 }), tools.team({ size: 800 })]);
const known = b.map(m => m.id);
const strangers = a.filter(o => !known.includes(o.customer.id));
const ids = new Set(strangers.map(o => o.customer.id));
return [strangers.length, [...ids].sort((x, y) => x - y).slice(0, 3)];
