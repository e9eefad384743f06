function dollars(cents) { return Math.round(cents) / 100; }
const isOpen = o => o.status === "pending" || o.status === "approved";
function summarize(o) { return { id: o.id, total: dollars(o.cents), who: o.customer.name }; }
const orders = await tools.orders({ count: 5000 });
return orders.filter(isOpen).map(summarize).sort((a, b) => b.total - a.total || a.id - b.id).slice(0, 5);
