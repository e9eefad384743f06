let total = 0;
for (let page = 0; page < 50; page++) {
  const orders = await tools.orders({ count: 50 });
  total += orders.filter(o => o.status !== "rejected" && new Date(o.created).getUTCDate() > 10).length;
}
return total;
