const orders = await tools.orders({ count: 8000 });
const totals = { open: 0, closed: 0 };
for (const [i, o] of orders.entries()) {
  switch (o.status) {
    case "approved":
    case "pending": totals.open += o.cents; break;
    default: totals.closed += i % 2;
  }
}
const out = [];
for (const key in totals) out.push(`${key}=${totals[key]}`);
return out;
