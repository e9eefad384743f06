const transitDays = { Lyon: 2, Tartu: 3, Osaka: 5, Accra: 7, Perth: 8, Quito: 9 };
const holidays = new Set(["2026-04-03", "2026-04-06"]);
const iso = d => d.toISOString().slice(0, 10);

function addBusinessDays(start, days) {
  const d = new Date(start);
  while (days > 0) {
    d.setUTCDate(d.getUTCDate() + 1);
    if (![0, 6].includes(d.getUTCDay()) && !holidays.has(iso(d))) days--;
  }
  return iso(d);
}

const orders = await tools.orders({ count: 2500 });
const gifts = orders.filter(o => o.status === "approved" && o.tags.includes("gift"));
const late = gifts
  .map(o => ({ id: o.id, city: o.customer.city, eta: addBusinessDays(o.created, transitDays[o.customer.city] ?? 10) }))
  .filter(o => o.eta > "2026-04-02")
  .sort((a, b) => b.eta.localeCompare(a.eta) || a.id - b.id);
const byCity = {};
late.forEach(o => (byCity[o.city] = (byCity[o.city] ?? 0) + 1));
return { gifts: gifts.length, missEaster: late.length, byCity, latest: late.slice(0, 5) };
