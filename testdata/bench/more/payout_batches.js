const orders = await tools.orders({ count: 1200 });
const CAP = 1_000_000; // the bank's limit per transfer, in cents
class Transfer {
  orderIds = [];
  cents = 0;
  get room() { return CAP - this.cents; }
  add(order) { this.orderIds.push(order.id); this.cents += order.cents; }
}
const transfers = [];
for (const order of orders.filter(o => o.status === "approved" && o.cents > 0).sort((a, b) => b.cents - a.cents)) {
  let transfer = transfers.find(t => t.room >= order.cents);
  if (!transfer) transfers.push((transfer = new Transfer()));
  transfer.add(order);
}
return { transfers: transfers.length, plan: transfers.map(t => `${t.orderIds.length} orders, ${(t.cents / 100).toFixed(2)}`) };
