const orders = await tools.orders({ count: 20000 });
const groupBy = (items, keyFn) => {
  const groups = new Map();
  for (const item of items) {
    const key = keyFn(item);
    groups.has(key) ? groups.get(key).push(item) : groups.set(key, [item]);
  }
  return groups;
};
const charged = orders.filter(o => o.status !== "rejected");
const exact = [...groupBy(charged, o => `${o.customer.id}|${o.cents}`).values()].filter(g => g.length > 1);
const sameDay = [...groupBy(charged, o => [o.customer.id, o.created.slice(0, 10)].join("|")).values()].filter(g => g.length > 1);
const sameAmount = [...groupBy(charged, o => `${o.customer.city}|${o.created.slice(0, 10)}|${Math.round(o.cents / 100)}`).values()].filter(g => g.length > 1);
return {
  checked: charged.length,
  sameCustomerAndAmount: exact.length,
  sameCustomerAndDay: sameDay.length,
  sameCityDayAndDollars: sameAmount.length,
  examples: [...exact, ...sameDay, ...sameAmount].slice(0, 4).map(g => g.map(o => ({ id: o.id, cents: o.cents }))),
};
