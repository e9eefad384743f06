const orders = await tools.orders({ count: 7000 });
const cohorts = new Map();
for (const order of orders) {
  const week = Math.ceil(Number(order.created.substring(8, 10)) / 7);
  const cohort = cohorts.get(week) ?? { customers: new Set(), cents: 0 };
  cohort.customers.add(order.customer.id);
  cohort.cents += order.cents;
  cohorts.set(week, cohort);
}
return [...cohorts.entries()].map(([week, c]) => ({ week, customers: c.customers.size, cents: c.cents }));
