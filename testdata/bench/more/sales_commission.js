const team = await tools.team({ size: 40 });
const orders = await tools.orders({ count: 7000 });
// Accounts are owned round-robin by customer id. 3% up to the quota, 5% above it.
const QUOTA = 2_600_000;
const commission = sales => Math.round(Math.min(sales, QUOTA) * 0.03 + Math.max(0, sales - QUOTA) * 0.05);
const reps = new Map(team.map(m => [m.id, { name: m.name, sales: 0, accounts: new Set() }]));
for (const o of orders) {
  if (o.status !== "approved") continue;
  const rep = reps.get(o.customer.id % team.length);
  rep.sales += o.cents;
  rep.accounts.add(o.customer.id);
}
const payouts = [...reps.values()].map(({ name, sales, accounts }) => ({ name, sales, accounts: accounts.size, payout: commission(sales) }));
payouts.sort((a, b) => b.payout - a.payout);
return { totalPayout: payouts.reduce((s, p) => s + p.payout, 0), overQuota: payouts.filter(p => p.sales > QUOTA).length, top: payouts.slice(0, 5) };
