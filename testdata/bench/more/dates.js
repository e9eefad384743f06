const orders = await tools.orders({ count: 5000 });
const cutoff = new Date("2026-03-15T00:00:00Z");
const recent = orders.filter(o => new Date(o.created) >= cutoff);
const byWeekday = new Array(7).fill(0);
recent.forEach(o => { byWeekday[new Date(o.created).getUTCDay()] += 1; });
recent.sort((a, b) => new Date(b.created) - new Date(a.created) || a.id - b.id);
return { byWeekday, newest: recent[0].id };
