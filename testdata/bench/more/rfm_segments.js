const orders = await tools.orders({ count: 11000 });
const byCustomer = {};
for (const o of orders) {
  if (o.status !== "approved") continue;
  const c = (byCustomer[o.customer.id] ??= { recency: 0, frequency: 0, monetary: 0, score: 0 });
  c.recency = Math.max(c.recency, new Date(o.created).getTime());
  c.frequency += 1;
  c.monetary += o.cents;
}
const customers = Object.values(byCustomer);
for (const metric of ["recency", "frequency", "monetary"]) {
  [...customers].sort((a, b) => a[metric] - b[metric]).forEach((c, rank) => {
    c.score += 1 + Math.floor((rank * 5) / customers.length);
  });
}
const label = s => (s >= 13 ? "champions" : s >= 10 ? "loyal" : s >= 6 ? "needs attention" : "at risk");
const segments = {};
for (const c of customers) {
  const seg = (segments[label(c.score)] ??= { customers: 0, cents: 0 });
  seg.customers++;
  seg.cents += c.monetary;
}
return segments;
