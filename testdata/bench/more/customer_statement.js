const orders = await tools.orders({ count: 10000 });
const mine = orders.filter(o => o.customer.name === "customer-314").sort((a, b) => a.created.localeCompare(b.created));
if (mine.length === 0) return { error: "No orders found for customer-314" };
const usd = cents => `$${(cents / 100).toFixed(2)}`;
const due = mine.filter(o => o.status === "approved").reduce((sum, o) => sum + o.cents, 0);
return [
  "| Date | Order | Status | Amount |",
  "|---|---|---|--:|",
  ...mine.map(o => `| ${o.created.slice(0, 10)} | #${o.id} | ${o.status} | ${usd(o.cents)} |`),
  "",
  `**Total due: ${usd(due)}**`,
].join("\n");
