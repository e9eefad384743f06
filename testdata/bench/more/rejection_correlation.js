const orders = await tools.orders({ count: 15500 });
const sum = xs => xs.reduce((a, b) => a + b, 0);
const mean = xs => sum(xs) / xs.length;
const round = (x, digits = 4) => Math.round(x * 10 ** digits) / 10 ** digits;
function pearson(xs, ys) {
  const mx = mean(xs), my = mean(ys);
  const cov = sum(xs.map((x, i) => (x - mx) * (ys[i] - my)));
  return cov / Math.sqrt(sum(xs.map(x => (x - mx) ** 2)) * sum(ys.map(y => (y - my) ** 2)));
}
const rejected = orders.map(o => (o.status === "rejected" ? 1 : 0));
return {
  rejectionRate: round(mean(rejected)),
  vsAmount: round(pearson(orders.map(o => o.cents), rejected)),
  vsDayOfMonth: round(pearson(orders.map(o => Number(o.created.slice(8, 10))), rejected)),
  vsNewCustomer: round(pearson(orders.map(o => Number(o.tags.includes("new"))), rejected)),
};
