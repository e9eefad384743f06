class Van {
  static INSURED_CENTS = 400_000;
  static MAX_STOPS = 18;
  orders = [];
  cents = 0;
  constructor(city) { this.city = city; }
  fits(o) { return o.customer.city === this.city && this.orders.length < Van.MAX_STOPS && this.cents + o.cents <= Van.INSURED_CENTS; }
  load(o) { this.orders.push(o.id); this.cents += o.cents; }
}

const drivers = await tools.team({ size: 24 });
const orders = await tools.orders({ count: 800 });
const vans = [];
for (const order of orders.filter(o => o.status === "approved").sort((a, b) => b.cents - a.cents)) {
  let van = vans.find(v => v.fits(order));
  if (!van) vans.push((van = new Van(order.customer.city)));
  van.load(order);
}
const plan = vans.map((v, i) => ({ driver: drivers[i]?.name ?? "unassigned", city: v.city, stops: v.orders.length, value: v.cents / 100 }));
return { vans: plan.length, driversShort: Math.max(0, plan.length - drivers.length), first: plan.slice(0, 4), last: plan.slice(-2) };
