const orders = await tools.orders({ count: 15000 });
function median(values) {
  const sorted = [...values].sort((a, b) => a - b);
  const mid = Math.floor(sorted.length / 2);
  return sorted.length % 2 ? sorted[mid] : (sorted[mid - 1] + sorted[mid]) / 2;
}
const cities = [...new Set(orders.map(o => o.customer.city))].sort();
return cities.map(city => {
  const amounts = orders.filter(o => o.customer.city === city && o.status === "approved").map(o => o.cents);
  return { city, n: amounts.length, median: median(amounts), mean: Math.round(amounts.reduce((a, b) => a + b, 0) / amounts.length), max: Math.max(...amounts) };
});
