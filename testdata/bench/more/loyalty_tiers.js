const orders = await tools.orders({ count: 6000 });
const TIERS = [{ name: "platinum", min: 1600 }, { name: "gold", min: 1100 }, { name: "silver", min: 600 }, { name: "bronze", min: 0 }];
const points = new Map();
for (const { customer, cents, tags, status } of orders) {
  const earned = status === "approved" ? Math.floor(cents / 100) * (tags.includes("repeat") ? 2 : 1) : 0;
  points.set(customer.id, (points.get(customer.id) ?? 0) + earned);
}
const summary = Object.fromEntries(TIERS.map(t => [t.name, { customers: 0, nearUpgrade: 0 }]));
points.forEach(p => {
  const i = TIERS.findIndex(t => p >= t.min);
  summary[TIERS[i].name].customers++;
  if (i > 0 && TIERS[i - 1].min - p <= 50) summary[TIERS[i].name].nearUpgrade++;
});
return summary;
