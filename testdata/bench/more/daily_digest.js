const orders = await tools.orders({ count: 600 });
const latest = orders.map(o => o.created.slice(0, 10)).sort().pop();
const today = orders.filter(o => o.created.startsWith(latest));
const byStatus = Object.groupBy(today, o => o.status);
const money = cents => "$" + (cents / 100).toFixed(2).replace(/\B(?=(\d{3})+\.)/g, ",");
const biggest = today.reduce((a, b) => (a.cents >= b.cents ? a : b));
let message = `*Orders for ${latest}* (${today.length} total)\n`;
for (const [status, rows] of Object.entries(byStatus)) {
  message += `• ${status}: ${rows.length} order${rows.length === 1 ? "" : "s"}, ${money(rows.reduce((s, o) => s + o.cents, 0))}\n`;
}
message += `Largest: #${biggest.id} from ${biggest.customer.name} in ${biggest.customer.city}, ${money(biggest.cents)}`;
return message;
