// Each deposit should pay for two pending orders from the same customer.
const deposits = [
  { ref: "TRF-1041", cents: 29281 },
  { ref: "TRF-1042", cents: 57467 },
  { ref: "TRF-1043", cents: 27315 },
  { ref: "TRF-1044", cents: 12702 },
];
const orders = await tools.orders({ count: 12000 });
const pending = orders.filter(o => o.status === "pending");

function findPairs(target) {
  const seen = new Map();
  const pairs = [];
  for (const o of pending) {
    const other = seen.get(`${o.customer.id}:${target - o.cents}`);
    if (other) pairs.push({ customer: o.customer.name, orders: [other.id, o.id] });
    seen.set(`${o.customer.id}:${o.cents}`, o);
  }
  return pairs;
}
return deposits.map(({ ref, cents }) => {
  const pairs = findPairs(cents);
  return { ref, verdict: ["no match", "matched"][pairs.length] ?? "ambiguous", candidates: pairs.slice(0, 3) };
});
