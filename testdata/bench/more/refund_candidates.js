const orders = await tools.orders({ count: 3000 });
const rejected = orders.filter(o => o.status === "rejected");
const approved = orders.filter(o => o.status === "approved");
// A rejected order is settled if the same customer had another one approved later.
const unsettled = rejected.filter(r => !approved.some(a => a.customer.id === r.customer.id && a.created > r.created));
return {
  rejected: rejected.length,
  neverReordered: unsettled.length,
  refundTotal: unsettled.reduce((s, o) => s + o.cents, 0) / 100,
  largest: unsettled.sort((a, b) => b.cents - a.cents).slice(0, 5).map(({ id, cents, customer }) => ({ id, cents, customer: customer.name })),
};
