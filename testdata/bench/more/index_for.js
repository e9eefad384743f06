const orders = await tools.orders({ count: 10000 });
let best = null, total = 0;
for (let i = 0; i < orders.length; i++) {
  const o = orders[i];
  total += o.cents;
  if (!best || o.cents > best.cents) best = o;
}
return { total, best: best.id };
