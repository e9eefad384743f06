const [a, b] = await Promise.all([tools.orders({ count: 3000 }), tools.orders({ count: 3100 })]);
const before = new Map(a.map(o => [o.id, o]));
const added = b.filter(o => !before.has(o.id)).length;
const changed = b.filter(o => before.has(o.id) && Object.keys(o).some(k => JSON.stringify(o[k]) !== JSON.stringify(before.get(o.id)[k]))).length;
return { added, changed };
