const orders = await tools.orders({ count: 5000 });
const daily = orders.reduce((days, o) => { const d = o.created.split("T")[0]; days[d] = (days[d] || 0) + o.cents; return days; }, {});
let total = 0;
return Object.keys(daily).sort().map(day => ({ day, total: (total += daily[day]) })).slice(-2);
