const orders = await tools.orders({ count: 6000 });
const now = Date.parse("2026-04-01T00:00:00Z");
const late = orders
  .filter(({ status }) => status === "pending")
  .map(o => ({ id: o.id, days: Math.floor((now - Date.parse(o.created)) / 86400000), city: o.customer.city }))
  .filter(o => o.days > 14);
const perCity = {};
late.forEach(o => (perCity[o.city] = (perCity[o.city] || 0) + 1));
return { late: late.length, perCity, worst: late.sort((a, b) => b.days - a.days || a.id - b.id)[0] };
