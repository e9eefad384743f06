const orders = await tools.orders({ count: 5000 });
for (const o of orders) {
  o.dollars = o.cents / 100;
  o.large = typeof o.cents === "number" && o.cents > 40000;
  delete o.note;
}
return JSON.stringify(orders.filter(o => o.large), null, 2).length;
