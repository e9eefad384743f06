const orders = await tools.orders({ count: 600 });
const chunk = (list, size) => Array.from({ length: Math.ceil(list.length / size) }, (_, i) => list.slice(i * size, (i + 1) * size));
let sum = 0;
for (const batch of chunk(orders.filter(o => o.status === "rejected"), 25)) {
  const replies = await Promise.all(batch.map(o => tools.ping({ n: o.cents })));
  sum += replies.reduce((s, { n }) => s + n, 0);
}
return sum;
