const orders = await tools.orders({ count: 12000 });
const DAYS = ["Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"];
const stats = DAYS.map(day => ({ day, orders: 0, cents: 0 }));
for (const { status, created, cents } of orders) {
  if (status !== "approved") continue;
  const bucket = stats[new Date(created).getUTCDay()];
  bucket.orders++;
  bucket.cents += cents;
}
return stats.map(({ day, orders, cents }) => ({ day, orders, revenue: (cents / 100).toLocaleString("en-US", { style: "currency", currency: "USD" }) }));
