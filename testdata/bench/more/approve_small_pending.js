const orders = await tools.orders({ count: 2000 });
const candidates = orders.filter(o => o.status === "pending" && o.cents < 20000).sort((a, b) => a.created.localeCompare(b.created) || a.id - b.id);
let budget = 1_200_000;
const approved = [], deferred = [];
for (const order of candidates) {
  if (order.cents > budget) {
    deferred.push(order.id);
    continue;
  }
  const ack = await tools.ping({ n: order.id });
  if (ack.n !== order.id) throw new Error(`Unexpected acknowledgement for order ${order.id}`);
  budget -= order.cents;
  approved.push(order.id);
}
return { approved: approved.length, deferred: deferred.length, budgetLeft: budget / 100, nextUp: deferred.slice(0, 10) };
