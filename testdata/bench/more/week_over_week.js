const orders = await tools.orders({ count: 14000 });
const revenueBetween = (from, to) =>
  orders
    .filter(o => o.status === "approved" && o.created >= from && o.created < to)
    .reduce((acc, o) => {
      acc[o.customer.city] = (acc[o.customer.city] ?? 0) + o.cents;
      return acc;
    }, {});
const previous = revenueBetween("2026-03-15", "2026-03-22");
const current = revenueBetween("2026-03-22", "2026-03-29");
return Object.keys({ ...previous, ...current })
  .map(city => {
    const before = previous[city] ?? 0, now = current[city] ?? 0;
    return { city, before, now, changePct: before ? Math.round(((now - before) / before) * 1000) / 10 : null };
  })
  .sort((a, b) => Math.abs(b.changePct) - Math.abs(a.changePct));
