const ledger = `order,amount
0,0.00
12,450.28
25,479.75
118,344.24
301,336.19
640,181.60
799,272.81
912,221.28`;
const orders = await tools.orders({ count: 800 });
const byId = Object.fromEntries(orders.map(o => [o.id, o]));
const report = { matched: [], wrongAmount: [], notApproved: [], unknown: [] };
for (const row of ledger.split("\n").slice(1)) {
  const [id, amount] = row.split(",").map(Number);
  const order = byId[id];
  if (!order) report.unknown.push(id);
  else if (Math.round(amount * 100) !== order.cents) report.wrongAmount.push({ id, ledger: amount, actual: order.cents / 100 });
  else if (order.status !== "approved") report.notApproved.push({ id, status: order.status });
  else report.matched.push(id);
}
return report;
