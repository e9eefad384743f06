class Stats {
  constructor() { this.n = 0; this.sum = 0; this.max = -Infinity; }
  add(v) { this.n++; this.sum += v; if (v > this.max) this.max = v; }
  get mean() { return this.sum / this.n; }
}
const orders = await tools.orders({ count: 6000 });
const by = new Map();
for (const o of orders) {
  if (!by.has(o.status)) by.set(o.status, new Stats());
  by.get(o.status).add(o.cents);
}
return [...by].map(([status, s]) => [status, Math.round(s.mean), s.max]);
