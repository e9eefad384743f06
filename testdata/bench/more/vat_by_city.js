const RATES = { Lyon: 0.2, Osaka: 0.1, Quito: 0.15, Perth: 0.1, Tartu: 0.24, Accra: 0.15 };
const orders = await tools.orders({ count: 5000 });
const totals = {};
for (const order of orders.filter(o => o.status === "approved")) {
  const city = order.customer.city;
  const rate = RATES[city];
  if (rate === undefined) {
    console.log(`No VAT rate for ${city}, skipping order ${order.id}`);
    continue;
  }
  const net = Math.round(order.cents / (1 + rate));
  totals[city] ||= { net: 0, vat: 0 };
  totals[city].net += net;
  totals[city].vat += order.cents - net;
}
const rows = Object.entries(totals).map(([city, t]) => [city, (t.net / 100).toFixed(2), (t.vat / 100).toFixed(2)].join(","));
return ["city,net,vat", ...rows.sort()].join("\n");
